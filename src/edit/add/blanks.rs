//! A new test's first expectations: blanks for `bless` to fill in.

use std::fs;

use bstr::ByteSlice;

use super::Addition;
use crate::config::Format;
use crate::discover::Test;
use crate::edit::directives::{Writer, expected_output};
use crate::edit::file::Snapshot;
use crate::edit::journal::Journal;
use crate::edit::{Refusal, goldens};
use crate::formats::directives::{Directives, Kind, sibling_of};
use crate::run::Engine;
use crate::shell;

/// Whether the test came with expectations, which must then hold as they are.
pub fn write(
    engine: &Engine,
    addition: &Addition,
    test: &Test,
    journal: &mut Journal,
) -> Result<bool, Refusal> {
    let settings = engine.settings(test);
    match settings.format {
        Format::Directives => directives(engine, addition, test, journal),
        _ if addition.sibling || !addition.args.is_empty() => {
            Err("--sibling and arguments after `--` are for the directives format".into())
        }
        Format::Golden if settings.golden.is_some() => golden_files(engine, test, journal),
        Format::Golden | Format::Expects => Ok(true),
        // Hand-written checks are refused in any case.
        Format::Lit => Ok(false),
    }
}

/// The `EXPECT` lines start as the answer that the file states, so that a wrong one is refused.
fn directives(
    engine: &Engine,
    addition: &Addition,
    test: &Test,
    journal: &mut Journal,
) -> Result<bool, Refusal> {
    let own = Snapshot::take(engine.config, &test.path(engine.config))?;
    let sibling = Snapshot::take(engine.config, &sibling_of(&own.path))?;
    let holder = match (&sibling.bytes, addition.sibling) {
        (None, false) => own,
        (None, true) if !Directives::read(&own.source(), false).all.is_empty() => {
            return Err(
                "it holds directives, which a sibling would hide; leave out --sibling".into(),
            );
        }
        _ => sibling,
    };
    let source = holder.source();
    let mut writer = Writer::new(&source, &engine.settings(test))?;
    let args = shell::join(addition.args);
    let has_args =
        (writer.directives.of(Kind::CommandLine)).any(|it| it.bytes() == args.as_bytes());
    if !args.is_empty() && !has_args {
        if shell::split(args.as_bytes()).as_deref() != Some(addition.args) || args.contains('\n') {
            return Err("a COMMAND-LINE cannot hold these arguments".into());
        }
        writer.add(Kind::CommandLine, args.as_bytes());
    }
    let has_expectations = [Kind::Expect, Kind::ExpectError, Kind::Exit]
        .into_iter()
        .any(|kind| writer.directives.last(kind).is_some());
    if !has_expectations {
        let plan = engine.plan(test).unwrap_or_default();
        for line in plan
            .runs
            .iter()
            .find_map(expected_output)
            .unwrap_or(b"?")
            .lines()
        {
            writer.add(Kind::Expect, line);
        }
    }
    journal.write(holder.with_source(&writer.finish())?)?;
    Ok(has_expectations)
}

/// An empty file for the output of each run.
fn golden_files(engine: &Engine, test: &Test, journal: &mut Journal) -> Result<bool, Refusal> {
    let files = engine.companions(test);
    if files.iter().any(|file| file.exists()) {
        return Ok(true);
    }
    for file in &files {
        journal.write(Snapshot::take(engine.config, file)?.with_bytes(Vec::new()))?;
    }
    // A plan names only files that exist. Those of `checks` and of idle testers go again.
    let plan = engine.plan(test).unwrap_or_default();
    let firsts = plan
        .runs
        .iter()
        .map(|run| run.steps.iter().flat_map(goldens::files_for).next());
    let needed: Vec<_> = firsts.flatten().map(|(path, _)| path).collect();
    for file in files
        .iter()
        .filter(|file| !needed.contains(&file.as_path()))
    {
        _ = fs::remove_file(file);
    }
    Ok(false)
}
