//! Writing a lit test's checks and reference files anew from what its commands print.

use std::collections::HashSet;
use std::path::PathBuf;

use bstr::ByteSlice;
use itertools::Itertools;

use super::calls::CheckPrefixes;
use super::check_input::{CheckInput, Inputs, capture, final_check};
use super::generators::{Generator, Location};
use super::ir_checks::{self, ToolOutput};
use super::literal_checks::{self, Block};
use super::parts;
use super::references::final_diff;
use super::update_script::run_script;
use super::written_checks::{MATCHES_ANYTHING, WrittenChecks};
use crate::filecheck::Options;
use crate::formats::blessing::Blessing;
use crate::formats::crashes::refuse_new_crash;
use crate::formats::opposites::{refuse_lost_answer, refuse_swap};
use crate::formats::refusal::Refusal;
use crate::outcome::Status;
use crate::paths::parent;
use crate::run::Folders;
use crate::text::{Edit, Snapshot, Source};
use crate::verdict::Verdict;

pub fn edits(blessing: &Blessing, verdict: &Verdict) -> Result<Vec<Edit>, Refusal> {
    if blessing.test.handed.is_some() {
        return match verdict.status {
            Status::Pass => Ok(Vec::new()),
            _ => Err("only lit can run it, so bless cannot see its checks".into()),
        };
    }
    let mut edits = Vec::new();
    if verdict.status == Status::Fail && !references(blessing).is_empty() {
        let inputs = capture(blessing)?;
        edits = reference_edits(blessing, &inputs)?;
        if !blessing.options.regenerate && inputs.checks.iter().all(CheckInput::satisfies_checks) {
            return Ok(edits);
        }
    }
    edits.push(blessing.files[0].with_source(&updated(blessing)?.text)?);
    Ok(edits)
}

/// Whether the checks hold, and would be written again as they are.
pub fn is_current(blessing: &Blessing) -> bool {
    let (source, calls) = (blessing.files[0].source(), calls(blessing));
    blessing.test.handed.is_none()
        && matches!(script_for(blessing, &source, &calls), Ok(None))
        && updated(blessing).is_ok_and(|checks| checks.are_current)
}

pub fn has_only_labels(blessing: &Blessing) -> bool {
    let (source, calls) = (blessing.files[0].source(), calls(blessing));
    let written = WrittenChecks::read(&source.text, &calls);
    !written.checks.is_empty() && written.are_only_labels()
}

pub fn references(blessing: &Blessing) -> Vec<PathBuf> {
    let comparisons = blessing.plan.runs.iter().flat_map(|run| {
        let lines = run.steps.iter().flat_map(|step| &step.script.lines);
        lines.filter_map(|line| final_diff(line, run, &blessing.test))
    });
    comparisons.map(|it| it.reference).collect()
}

fn reference_edits(blessing: &Blessing, inputs: &Inputs) -> Result<Vec<Edit>, Refusal> {
    let mut edits = Vec::new();
    for (path, output) in inputs.compared.iter().unique() {
        let (file, run) = (
            Snapshot::take(blessing.test.base, path)?,
            &blessing.plan.runs[0],
        );
        let (name, old) = (&file.name, file.saved());
        if edits.iter().any(|edit: &Edit| edit.before.path == *path) {
            return Err(format!(
                "its RUN lines need different contents in {name}; give each its own file"
            )
            .into());
        } else if old != output && folders(blessing).replace_in(output) != *output {
            return Err(format!(
                "{name} would contain a path of this checkout; filter the path out before `diff`"
            )
            .into());
        } else if !blessing.options.force {
            let opposites = blessing.test.settings.opposites();
            refuse_new_crash(&run.options, old, output)?;
            refuse_swap(old, output, opposites)?;
            refuse_lost_answer(old, output, opposites)?;
            if output.is_empty() && !old.is_empty() {
                let reason = format!(
                    "a command printed nothing, which would empty {name}; use --force if that is right"
                );
                return Err(reason.into());
            }
        }
        edits.push(file.with_bytes(output.clone()));
    }
    Ok(edits)
}

struct Checks {
    /// The test, with its new checks.
    text: Vec<u8>,
    /// They are the old ones, and they hold.
    are_current: bool,
}

fn updated(blessing: &Blessing) -> Result<Checks, Refusal> {
    let (source, mut calls) = (&blessing.files[0].source(), calls(blessing));
    let script = script_for(blessing, source, &calls)?;
    calls.extend(script.is_some().then(|| any_call(blessing)));
    let old = WrittenChecks::read(&source.text, &calls);
    let (noted, options) = (Generator::of_note(&source.text), blessing.options);
    let is_literal = noted.is_none() && literal_checks::is_generated(&source.text);
    if noted.is_none() && !is_literal && !options.regenerate && !old.are_only_labels() {
        return Err("its checks are hand-written; edit them yourself, or replace them with `bless --regenerate`".into());
    }
    let (text, are_current) = match script {
        Some((args, location)) => (run_script(blessing, source, &location, &args)?, false),
        None => {
            let inputs = capture(blessing)?;
            let text = generated_here(blessing, source, &old, &inputs.checks)?;
            let are_current = text == source.text
                && inputs.compared.is_empty()
                && inputs.checks.iter().all(CheckInput::satisfies_checks);
            (text, are_current)
        }
    };
    if text == source.text {
        return Ok(Checks { text, are_current });
    }

    let text = without_folders(blessing, &old, &text);
    let new = WrittenChecks::read(&text, &calls);
    if calls.iter().any(|it| !it.check_prefixes.is_empty())
        && new.checks.iter().all(|it| it.pattern == MATCHES_ANYTHING)
    {
        return Err("no checks can be generated from its output".into());
    } else if !options.regenerate {
        let hand_written = match &noted {
            Some(generator) => old.foreign_to(generator),
            None if is_literal => literal_checks::hand_written(&old),
            None => Vec::new(),
        };
        if noted.is_some() || is_literal {
            old.refuse_loss(&hand_written, &new)?;
        }
    }
    if !options.force {
        let [old, new] = [&old, &new].map(checked_text);
        let opposites = blessing.test.settings.opposites();
        refuse_new_crash(&blessing.plan.runs[0].options, &old, &new)?;
        refuse_swap(&old, &new, opposites)?;
        refuse_lost_answer(&old, &new, opposites)?;
    }
    Ok(Checks { text, are_current })
}

/// The FileCheck calls whose checks `bless` would replace.
fn calls(blessing: &Blessing) -> Vec<Options> {
    let lines = blessing.plan.steps().flat_map(|step| &step.script.lines);
    lines
        .filter_map(|line| final_check(line, &blessing.test.source.path))
        .collect()
}

/// The prefixes of every call, since a script also rewrites those of lines that only bash can read.
fn any_call(blessing: &Blessing) -> Options {
    let mut prefixes = CheckPrefixes::default();
    for step in blessing.plan.steps() {
        prefixes.add(&step.script, &blessing.test.source.path);
    }
    Options {
        check_prefixes: prefixes.checks,
        comment_prefixes: prefixes.comments,
        ..Options::default()
    }
}

/// The project's script and its options, unless the checks are ones that we write ourselves.
fn script_for(
    blessing: &Blessing,
    source: &Source,
    calls: &[Options],
) -> Result<Option<(Vec<String>, Location)>, Refusal> {
    let Some(generator) = Generator::of_note(&source.text) else {
        let lines = blessing.plan.steps().flat_map(|step| &step.script.lines);
        let checked = lines.filter(|line| final_check(line, &source.path).is_some());
        let mut commands = checked.filter_map(|line| Some(line.span.as_ref()?.text()));
        let serving = commands.find_map(|command| Generator::serving(&command));
        let serving = serving.filter(|_| !literal_checks::is_generated(&source.text));
        return Ok(serving.and_then(|it| Some((it.first_args.clone(), it.locate(&source.path)?))));
    };
    let name = &generator.name;
    let lack = match ir_checks::is_supported(&source.text) {
        _ if name != ir_checks::SCRIPT => format!("its checks come from {name}"),
        Err(lack) => lack,
        Ok(()) if calls.is_empty() => {
            return Ok(generator.locate(&source.path).map(|it| (Vec::new(), it)));
        }
        Ok(()) => return Ok(None),
    };
    match generator.locate(&source.path) {
        Some(location) => Ok(Some((Vec::new(), location))),
        None => Err(format!("{lack}, and the update script was not found in utils/, llvm/utils/ or scripts/ above the test").into()),
    }
}

fn generated_here(
    blessing: &Blessing,
    source: &Source,
    old: &WrittenChecks,
    inputs: &[CheckInput],
) -> Result<Vec<u8>, Refusal> {
    let is_new_ir = !literal_checks::is_generated(&source.text)
        && inputs.iter().all(CheckInput::is_ir)
        && literal_checks::leader(source).starts_with(b";");
    if inputs.is_empty() {
        Ok(source.text.clone())
    } else if Generator::of_note(&source.text).is_some() || is_new_ir {
        let text = ir_checks::regenerate(&source.text, &tool_outputs(source, inputs))?;
        parts::refuse_spill(&source.text, &text).map(|()| text)
    } else {
        let blocks = inputs.iter().map(|each| Block {
            options: &each.options,
            output: &each.input,
            goes_to_port: each.goes_to_port(),
        });
        let folders = changeable_folders(blessing, literal_checks::FOLDER);
        literal_checks::regenerate(source, old, &blocks.collect_vec(), &folders)
    }
}

fn folders<'a>(blessing: &Blessing) -> Folders<'a> {
    changeable_folders(blessing, "{{.+}}")
}

/// Those that differ from one checkout to the next.
fn changeable_folders<'a>(
    Blessing { test, plan, .. }: &Blessing,
    stand_in: &'a str,
) -> Folders<'a> {
    let outputs = plan
        .runs
        .iter()
        .filter_map(|it| it.output_folder.as_deref());
    let outputs = outputs.flat_map(|folder| [folder, parent(folder)]);
    let scratch = plan
        .runs
        .iter()
        .filter_map(|run| run.scratch.as_deref())
        .chain(outputs);
    let settings = &test.settings;
    let fixed = [
        parent(&test.source.path),
        test.base,
        &settings.root,
        &settings.home,
    ];
    Folders::new(scratch.chain(fixed).map(|folder| (folder, stand_in)))
}

/// A new line may be a check that quotes a path. The author's lines stay as they are.
fn without_folders(blessing: &Blessing, old: &WrittenChecks, text: &[u8]) -> Vec<u8> {
    let (folders, old): (_, HashSet<_>) = (folders(blessing), old.lines.iter().collect());
    let lines = text.lines().map(|line| match old.contains(&line) {
        true => [line, b"\n"].concat(),
        false => [&folders.replace_in(line)[..], b"\n"].concat(),
    });
    lines.concat()
}

/// Roughly the output that the checks ask for.
fn checked_text(written: &WrittenChecks) -> Vec<u8> {
    let wanted = written.checks.iter().filter(|it| it.suffix != b"NOT");
    let lines = wanted.map(|it| it.pattern.replace("{{^}}", "").replace("{{$}}", ""));
    bstr::join("\n", lines)
}

/// What the tool printed. One of its runs may well print a module with no function left in it.
fn tool_outputs(source: &Source, inputs: &[CheckInput]) -> Vec<ToolOutput> {
    let printers = inputs
        .iter()
        .filter(|each| each.is_ir())
        .map(CheckInput::program);
    let tools = ir_checks::tool(&source.text).map_or_else(|| printers.collect(), |tool| vec![tool]);
    let of_tool = inputs
        .iter()
        .filter(|each| tools.is_empty() || tools.contains(&each.program()));
    let output = |each: &CheckInput| ToolOutput {
        tool_command: each.command(),
        prefixes: each.options.check_prefixes.clone(),
        output: each.input.clone(),
    };
    of_tool.map(output).collect()
}
