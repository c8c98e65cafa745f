//! Writing a lit test's checks anew from what its commands print.

use itertools::Itertools;

use super::check_input::{CheckInput, capture, final_check};
use super::ir_checks::{
    Origin, ToolOutput, {self},
};
use super::literal_checks::{
    Block, {self},
};
use crate::filecheck;
use crate::formats::blessing::Blessing;
use crate::formats::opposites::refuse_swap;
use crate::formats::refusal::Refusal;
use crate::plan::Plan;
use crate::text::Source;

pub struct Checks {
    /// The test, with its new checks.
    pub text: Vec<u8>,
    /// They are the old ones, and they hold.
    pub are_current: bool,
}

pub fn updated(blessing: &Blessing) -> Result<Checks, Refusal> {
    let Blessing {
        test,
        plan,
        options,
        ..
    } = blessing;
    let source = &blessing.files[0].source();
    let origin = ir_checks::origin(&source.text);
    if let Origin::OtherGenerator(script) = &origin {
        return Err(
            format!("its checks come from {script}; use that, or remove its NOTE line").into(),
        );
    }
    let is_literal = literal_checks::is_generated(&source.text);
    let is_generated = origin == Origin::Generated || is_literal;
    let has_checks = || labels(source, plan).contains(&false);
    if !is_generated && !options.regenerate && has_checks() {
        return Err("its checks are hand-written; --regenerate replaces them".into());
    }
    let inputs = plan.runs.iter().map(|run| capture(blessing, run));
    let inputs: Vec<CheckInput> = inputs.flatten_ok().try_collect()?;
    let text = if inputs.is_empty() {
        source.text.clone()
    } else if origin == Origin::Generated || !is_literal && inputs.iter().all(CheckInput::is_ir) {
        ir_checks::regenerate(&source.text, &tool_outputs(source, &inputs))?
    } else {
        let scratch = plan.runs.iter().filter_map(|run| run.scratch.as_deref());
        let folders = scratch.chain(source.path.parent()).chain([test.base]);
        let blocks = inputs.iter().map(|each| Block {
            options: &each.options,
            output: &each.input,
        });
        literal_checks::regenerate(source, &blocks.collect_vec(), &folders.collect_vec())?
    };
    if !options.force && has_checks() {
        refuse_swap(&source.text, &text, test.settings.opposites())?;
    }
    let are_current = text == source.text && inputs.iter().all(CheckInput::satisfies_checks);
    Ok(Checks { text, are_current })
}

pub fn has_only_labels(source: &Source, plan: &Plan) -> bool {
    let labels = labels(source, plan);
    !labels.is_empty() && !labels.contains(&false)
}

/// For each check that `bless` would replace, whether it is a label.
fn labels(source: &Source, plan: &Plan) -> Vec<bool> {
    let lines = plan.steps().flat_map(|step| &step.script.lines);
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
