//! Writing a lit test's checks anew from what its commands print.

use std::sync::Arc;

use itertools::Itertools;

use super::Refusal;
use super::bless::Wishes;
use super::check_input::{Fed, feed, final_check};
use super::ir_checks::{self, Origin, ToolOutput};
use super::literal_checks::{self, Block};
use super::opposites::refuse_swap;
use crate::discover::Test;
use crate::filecheck;
use crate::plan::Plan;
use crate::run::Engine;
use crate::text::Source;

pub struct Checks {
    /// The test, with its new checks.
    pub text: Vec<u8>,
    /// They are the old ones, and they hold.
    pub are_current: bool,
}

pub fn updated(
    engine: &Engine,
    test: &Test,
    source: &Arc<Source>,
    plan: &Plan,
    wishes: Wishes,
) -> Result<Checks, Refusal> {
    let origin = ir_checks::origin(&source.text);
    if let Origin::OtherGenerator(script) = &origin {
        return Err(
            format!("its checks come from {script}; use that, or remove its NOTE line").into(),
        );
    }
    let is_literal = literal_checks::is_generated(&source.text);
    let is_generated = origin == Origin::Generated || is_literal;
    let has_checks = || labels(source, plan).contains(&false);
    if !is_generated && !wishes.regenerate && has_checks() {
        return Err("its checks are hand-written; --regenerate replaces them".into());
    }
    let fed = plan.runs.iter().map(|run| feed(engine, test, run));
    let fed: Vec<Fed> = fed.flatten_ok().try_collect()?;
    let text = if fed.is_empty() {
        source.text.clone()
    } else if origin == Origin::Generated || !is_literal && fed.iter().all(Fed::is_ir) {
        ir_checks::regenerate(&source.text, &tool_outputs(source, &fed))?
    } else {
        let scratch = plan.runs.iter().filter_map(|run| run.scratch.as_deref());
        let folders = scratch
            .chain(source.path.parent())
            .chain([&*engine.config.base]);
        let blocks = fed.iter().map(|each| Block {
            options: &each.options,
            output: &each.input,
        });
        literal_checks::regenerate(source, &blocks.collect_vec(), &folders.collect_vec())?
    };
    if !wishes.force && has_checks() {
        refuse_swap(&source.text, &text, &engine.settings(test).opposites)?;
    }
    let are_current = text == source.text && fed.iter().all(Fed::satisfies_checks);
    Ok(Checks { text, are_current })
}

pub fn has_only_labels(source: &Source, plan: &Plan) -> bool {
    let labels = labels(source, plan);
    !labels.is_empty() && !labels.contains(&false)
}

/// For each check that `bless` would replace, whether it is a label.
fn labels(source: &Source, plan: &Plan) -> Vec<bool> {
    let lines = plan.runs.iter().flat_map(|run| &run.steps[0].script.lines);
    let calls = lines.filter_map(|line| final_check(line, &source.path));
    let checks = calls.flat_map(|options| {
        filecheck::check_lines(
            &source.text,
            &options.check_prefixes,
            &options.comment_prefixes,
        )
    });
    checks.map(|(_, is_label)| is_label).collect()
}

/// What the tool printed. One of its runs may well print a module with no function left in it.
fn tool_outputs(source: &Source, fed: &[Fed]) -> Vec<ToolOutput> {
    let printers = fed.iter().filter(|each| each.is_ir()).map(Fed::program);
    let tools = ir_checks::tool(&source.text).map_or_else(|| printers.collect(), |tool| vec![tool]);
    let of_tool = fed
        .iter()
        .filter(|each| tools.is_empty() || tools.contains(&each.program()));
    let output = |each: &Fed| ToolOutput {
        tool_command: each.command(),
        prefixes: each.options.check_prefixes.clone(),
        output: each.input.clone(),
    };
    of_tool.map(output).collect()
}
