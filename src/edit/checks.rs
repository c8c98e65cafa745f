//! Writing a lit test's checks anew from what its commands print.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::ir_checks::{self, Origin, ToolOutput};
use super::literal_checks::{self, Block};
use super::{Refusal, bless::Wishes};
use crate::discover::Test;
use crate::filecheck::{self, Options};
use crate::formats::lit::check_call;
use crate::outcome::Status;
use crate::plan::{Plan, Run, Step};
use crate::run::{self, Engine};
use crate::text::{Source, read_bytes};
use crate::workspace::remove_tree;

/// What one FileCheck call on the test's own checks was given.
struct Fed {
    /// The file name of the program that printed it.
    program: String,
    command: String,
    options: Options,
    input: Vec<u8>,
}

pub fn updated(
    engine: &Engine,
    test: &Test,
    source: &Arc<Source>,
    plan: &Plan,
    wishes: Wishes,
) -> Result<Vec<u8>, Refusal> {
    let origin = ir_checks::origin(&source.text);
    if let (Origin::OtherGenerator(script), false) = (&origin, wishes.force) {
        return Err(format!(
            "its checks come from {script}, so use that; --regenerate --force replaces them"
        )
        .into());
    }
    let fed: Vec<Fed> = plan
        .runs
        .iter()
        .map(|run| feed(engine, test, run))
        .flatten_ok()
        .try_collect()?;
    if fed.is_empty() {
        return Err(
            "no RUN line ends in a FileCheck of this file, so there is nothing to update".into(),
        );
    }
    let is_generated =
        matches!(origin, Origin::Generated) || literal_checks::is_generated(&source.text);
    let has_checks = |each: &Fed| {
        let lines = filecheck::check_lines(
            &source.text,
            &each.options.check_prefixes,
            &each.options.comment_prefixes,
        );
        lines.iter().any(|&(_, is_label)| !is_label)
    };
    if !is_generated && !wishes.regenerate && fed.iter().any(has_checks) {
        return Err("its checks are hand-written; --regenerate replaces them".into());
    }

    let prints_ir = |each: &&Fed| ir_checks::is_ir(&each.input);
    if matches!(origin, Origin::Generated)
        || !is_generated && fed.iter().all(|each| prints_ir(&each))
    {
        // One run of the tool may well print a module with no function left in it.
        let tools = match ir_checks::tool(&source.text) {
            Some(tool) => vec![tool],
            None if fed.iter().any(|each| prints_ir(&each)) => fed
                .iter()
                .filter(prints_ir)
                .map(|each| each.program.clone())
                .collect(),
            None => fed.iter().map(|each| each.program.clone()).collect(),
        };
        let outputs = fed.into_iter().filter(|each| tools.contains(&each.program));
        let outputs = outputs.map(|each| ToolOutput {
            tool_command: each.command,
            prefixes: each.options.check_prefixes,
            output: each.input,
        });
        return Ok(ir_checks::regenerate(&source.text, &outputs.collect_vec())?);
    }
    let scratch = plan.runs.iter().filter_map(|run| run.scratch.as_deref());
    let changeable_paths = scratch
        .chain(source.path.parent())
        .chain([&*engine.config.base])
        .collect_vec();
    let blocks = fed
        .iter()
        .map(|each| Block {
            options: &each.options,
            output: &each.input,
        })
        .collect_vec();
    literal_checks::regenerate(source, &blocks, &changeable_paths)
}

/// Runs the script with each of those calls replaced by saving its input.
fn feed(engine: &Engine, test: &Test, run: &Run) -> Result<Vec<Fed>, Refusal> {
    let folder =
        tempfile::tempdir().map_err(|error| format!("cannot make a temporary folder: {error}"))?;
    let (mut script, mut calls) = (run.steps[0].script.clone(), Vec::new());
    for (index, line) in script.lines.iter_mut().enumerate() {
        let commands = line.commands().collect_vec();
        let Some((last, before)) = commands
            .split_last()
            .filter(|(last, _)| !last.is_inverted())
        else {
            continue;
        };
        let Some(options) =
            check_call(last).filter(|options| options.check_file == Some(test.path(engine.config)))
        else {
            continue;
        };
        let program = before
            .last()
            .and_then(|command| command.invocation().into_iter().next())
            .unwrap_or_default();
        let program = Path::new(&program)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let saved = folder.path().join(index.to_string());
        let command = line
            .span
            .as_ref()
            .map(|span| String::from_utf8_lossy(span.bytes()).into_owned())
            .unwrap_or_default();
        if let Some(saving) = line.saving_last_input(options.input_file.as_deref(), &saved) {
            *line = saving;
            calls.push((
                Fed {
                    program,
                    command,
                    options,
                    input: Vec::new(),
                },
                saved,
            ));
        }
    }

    let saving = Run {
        steps: vec![Step {
            script,
            ..run.steps[0].clone()
        }],
        ..run.clone()
    };
    let attempt = engine.attempt(
        test,
        &saving,
        run::Options {
            may_fork: true,
            ..run::Options::default()
        },
    );
    run.scratch.iter().for_each(|scratch| remove_tree(scratch));
    if attempt.status != Status::Pass {
        return Err(Refusal::because_of(
            "a command fails, whatever the checks say",
            attempt.failures.first(),
        ));
    }
    let load = |(fed, saved): (Fed, std::path::PathBuf)| match read_bytes(&saved) {
        Ok(input) => Ok(Fed { input, ..fed }),
        Err(error) => Err(format!("cannot read what `{}` printed: {error}", fed.program).into()),
    };
    calls.into_iter().map(load).collect()
}
