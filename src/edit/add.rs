//! Making a file into a test: its expectations, its level, its place and its list entry.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::Refusal;
use super::bless::{Wishes, accept, propose};
use super::directives::{Writer, expected_output};
use super::file::{Edit, Snapshot};
use super::relevel::{enlist, in_level_folder, level_for, move_to};
use crate::config::{Config, Format};
use crate::discover::{Test, Wanted, discover, is_included, level_of_folder, list_of};
use crate::formats::directives::Kind;
use crate::run::Engine;
use crate::shell;

pub struct Addition<'a> {
    pub file: &'a Path,
    pub args: &'a [OsString],
    pub sibling: bool,
    /// In place of the one that its time suggests.
    pub level: Option<u32>,
    pub force: bool,
}

pub struct Added {
    pub test: Test,
    pub seconds: f64,
    /// The file was inside the suite, and so was moved and not copied.
    pub was_moved: bool,
    pub list: Option<String>,
    /// What was written, as a unified diff.
    pub patch: Vec<u8>,
}

/// Changes nothing unless the new test passes.
pub fn add(engine: &Engine, addition: &Addition) -> Result<Added, Refusal> {
    let config = engine.config;
    let staged = place(config, addition)?;
    let suite = &config.suites[staged.suite];
    engine
        .check_programs(std::slice::from_ref(&staged))
        .map_err(|error| error.to_string())?;
    let given = Test::new(
        config,
        staged.suite,
        addition.file.to_owned(),
        Some(staged.level),
    );
    let snapshots = |test: &Test| -> Result<Vec<Snapshot>, Refusal> {
        [test.path(config)]
            .into_iter()
            .chain(engine.companions(test))
            .map(|file| Snapshot::take(&file, &config.base))
            .collect()
    };
    let (originals, before) = (snapshots(&given)?, snapshots(&staged)?);
    let is_in_place = staged.path(config) == addition.file;
    if let Some(taken) = before
        .iter()
        .zip(&originals)
        .find(|(new, old)| new.bytes.is_some() && new.path != old.path)
    {
        return Err(format!(
            "{} exists already; give the file another name",
            taken.0.name
        )
        .into());
    }

    let (test, seconds) =
        write_and_place(engine, addition, &staged, &originals, &before).or_else(|refusal| {
            before
                .iter()
                .try_for_each(Snapshot::restore)
                .map_err(|error| format!("cannot undo the addition: {error}"))?;
            _ = staged.path(config).parent().map(fs::remove_dir);
            Err(refusal)
        })?;

    let was_moved = addition.file.starts_with(&suite.root) && test.path(config) != addition.file;
    if was_moved && !is_in_place {
        let copied = originals
            .iter()
            .zip(&before)
            .filter(|(old, new)| old.path != new.path && old.is_current());
        copied.for_each(|(old, _)| _ = fs::remove_file(&old.path));
    }
    let written = snapshots(&test)?
        .into_iter()
        .zip(originals)
        .filter_map(|(now, old)| {
            Some(Edit {
                after: now.bytes?,
                before: Snapshot {
                    name: now.name,
                    ..old
                },
            })
            .filter(Edit::changes_anything)
        });
    let list = list_of(config, suite)
        .ok()
        .flatten()
        .map(|list| list.source.name.clone());
    Ok(Added {
        patch: written.flat_map(|edit| edit.patch()).collect(),
        test,
        seconds,
        was_moved,
        list,
    })
}

/// Where the file is tried out: in the lowest level's folder, with the highest level's limits.
fn place(config: &Config, addition: &Addition) -> Result<Test, Refusal> {
    let name = addition
        .file
        .file_name()
        .filter(|_| addition.file.is_file())
        .ok_or("there is no such file")?;
    let tests = discover(config, &Wanted::ALL)
        .map_err(|error| error.to_string())?
        .tests;
    let first_level = addition.level.unwrap_or(0);
    let candidates = config
        .suites
        .iter()
        .enumerate()
        .filter_map(|(index, suite)| {
            let own = || {
                tests
                    .iter()
                    .filter(|test| test.suite == index && test.path(config) != addition.file)
                    .map(|test| &test.relative)
            };
            let is_level_folder =
                |folder: &&Path| folder.file_name().and_then(level_of_folder).is_some();
            let level_folder =
                own().find_map(|path| path.ancestors().skip(1).find(is_level_folder));
            let inside = addition.file.strip_prefix(&suite.root).ok();
            let paths = [
                inside.and_then(|path| in_level_folder(path, first_level)),
                level_folder.and_then(|folder| in_level_folder(&folder.join(name), first_level)),
                inside
                    .map(Path::to_owned)
                    .filter(|_| suite.format != Format::Directives || own().next().is_some()),
                own().next().map(|path| path.with_file_name(name)),
                Some(Path::new(&format!("regress{first_level}")).join(name)),
                Some(PathBuf::from(name)),
            ];
            Some((
                inside.is_some(),
                index,
                paths
                    .into_iter()
                    .flatten()
                    .find(|path| is_included(suite, path))?,
            ))
        });
    let mut candidates: Vec<_> = candidates.collect();
    if candidates.iter().any(|(is_inside, ..)| *is_inside) {
        candidates.retain(|(is_inside, ..)| *is_inside);
    }
    let level = addition.level.or(config.levels.keys().next_back().copied());
    match &candidates[..] {
        [] => Err("no suite's `include` matches a file of this name".into()),
        [(_, suite, path)] => Ok(Test::new(config, *suite, path.clone(), level)),
        _ => Err("several suites could take it; choose one with --suite".into()),
    }
}

fn write_and_place(
    engine: &Engine,
    addition: &Addition,
    staged: &Test,
    originals: &[Snapshot],
    before: &[Snapshot],
) -> Result<(Test, f64), Refusal> {
    let (config, suite) = (engine.config, &engine.config.suites[staged.suite]);
    let write = |edit: Edit| edit.apply(&[&suite.root]);
    for (old, new) in originals
        .iter()
        .zip(before)
        .filter(|(old, new)| old.path != new.path)
    {
        let Some(bytes) = &old.bytes else { continue };
        write(Edit {
            before: new.clone(),
            after: bytes.clone(),
        })?;
        _ = fs::metadata(&old.path)
            .and_then(|metadata| fs::set_permissions(&new.path, metadata.permissions()));
    }
    if suite.format != Format::Directives && (addition.sibling || !addition.args.is_empty()) {
        return Err("--sibling and arguments after `--` are for the directives format".into());
    }
    let states_its_own = match suite.format {
        Format::Directives => write_first_directives(engine, addition, staged, &write)?,
        Format::Golden | Format::Expects => {
            let wants_golden =
                engine.settings(staged).golden.is_some() && suite.format == Format::Golden;
            let lacking =
                before.iter().zip(originals).nth(1).filter(|(new, old)| {
                    wants_golden && new.bytes.is_none() && old.bytes.is_none()
                });
            lacking
                .map(|(golden, _)| write(golden.edit(b"")?))
                .transpose()?
                .is_none()
        }
        Format::Lit => false,
    };

    let wishes = Wishes {
        force: addition.force,
        regenerate: false,
    };
    let proposal = propose(engine, staged, wishes)?;
    if let Some(reason) = proposal.skip {
        return Err(format!("it cannot be timed here, because {reason}").into());
    } else if states_its_own && !proposal.is_empty() && !addition.force {
        return Err("it fails the expectations that it came with; --force replaces them".into());
    } else if !proposal.is_empty() {
        accept(engine, staged, &proposal, wishes)?;
    }

    let level = addition
        .level
        .unwrap_or_else(|| level_for(config, proposal.seconds));
    let mut test = Test::new(config, staged.suite, staged.relative.clone(), None);
    let list = list_of(config, suite).map_err(|error| error.to_string())?;
    let given = addition.file.strip_prefix(&suite.root).ok();
    if test.level != level {
        test = move_to(engine, &test, level)?;
        _ = staged.path(config).parent().map(fs::remove_dir);
    }
    list.map_or(Ok(()), |list| {
        enlist(config, &list.source.path, given, &test)
    })?;
    Ok((test, proposal.seconds))
}

/// Writes the `COMMAND-LINE`, and `EXPECT` lines for `bless` to correct. They start as the answer
/// that the file states, so that a wrong answer is refused. True if it had expectations already.
fn write_first_directives(
    engine: &Engine,
    addition: &Addition,
    test: &Test,
    write: &dyn Fn(Edit) -> Result<(), Refusal>,
) -> Result<bool, Refusal> {
    let (base, settings) = (&engine.config.base, engine.settings(test));
    let (own, sibling) = (
        Snapshot::take(&test.path(engine.config), base)?,
        Snapshot::take(&engine.companions(test)[0], base)?,
    );
    if addition.sibling
        && sibling.bytes.is_none()
        && !Writer::new(&own.source(), &settings)
            .directives
            .all
            .is_empty()
    {
        return Err("it holds directives, which a sibling would hide; leave out --sibling".into());
    }
    let holder = if addition.sibling || sibling.bytes.is_some() {
        sibling
    } else {
        own
    };
    let source = holder.source();
    let mut writer = Writer::new(&source, &settings);
    if !addition.args.is_empty() {
        writer.add(Kind::CommandLine, shell::join(addition.args).as_bytes());
    }
    let states_its_own = [Kind::Expect, Kind::ExpectError, Kind::Exit]
        .into_iter()
        .any(|kind| writer.directives.last(kind).is_some());
    if !states_its_own {
        let plan = engine.plan(test).ok();
        let inferred = plan.as_ref().and_then(|plan| {
            plan.runs
                .iter()
                .find_map(|run| expected_output(&run.steps[0].expectations))
        });
        inferred
            .map_or(&b"?"[..], Vec::as_slice)
            .lines()
            .for_each(|line| writer.add(Kind::Expect, line));
    }
    write(holder.edit(&writer.finish())?)?;
    Ok(states_its_own)
}
