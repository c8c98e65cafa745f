//! What a lit test's commands hand to FileCheck and to `diff`.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use itertools::Itertools;

use super::calls::{check_call, is_port};
use super::references::final_diff;
use crate::command::Line;
use crate::exec::builtins::{Call, file_check};
use crate::filecheck::Options;
use crate::formats::blessing::{Blessing, observe};
use crate::formats::crashes::refuse_crash_sign;
use crate::formats::refusal::Refusal;
use crate::outcome::Status;
use crate::plan::{Plan, Run};
use crate::text::read_bytes;

/// One FileCheck call on the test's own checks, and what it was given.
pub struct CheckInput<'a> {
    run: &'a Run,
    line: Line,
    pub options: Options,
    pub input: Vec<u8>,
}

/// The options of the FileCheck call that ends a line, if it reads the test's own checks.
pub fn final_check(line: &Line, test: &Path) -> Option<Options> {
    let last = line.commands().last().filter(|last| !last.is_inverted())?;
    check_call(&last.invocation()).filter(|options| options.check_file.as_deref() == Some(test))
}

#[derive(Default)]
pub struct Inputs<'a> {
    pub checks: Vec<CheckInput<'a>>,
    /// Each reference file, with what `diff` compares it to.
    pub compared: Vec<(PathBuf, Vec<u8>)>,
}

enum Judge {
    FileCheck(Box<Options>),
    Diff(PathBuf),
}

/// Runs the test with each final FileCheck or `diff` replaced by saving its input.
pub fn capture<'a>(blessing: &'a Blessing) -> Result<Inputs<'a>, Refusal> {
    let mut inputs = Inputs::default();
    for run in &blessing.plan.runs {
        for (line, judge, input) in capture_run(blessing, run)? {
            match judge {
                Judge::Diff(reference) => inputs.compared.push((reference, input)),
                Judge::FileCheck(options) => inputs.checks.push(CheckInput {
                    run,
                    line,
                    options: *options,
                    input,
                }),
            }
        }
    }
    Ok(inputs)
}

fn capture_run(blessing: &Blessing, run: &Run) -> Result<Vec<(Line, Judge, Vec<u8>)>, Refusal> {
    let folder =
        tempfile::tempdir().map_err(|error| format!("cannot make a temporary folder: {error}"))?;
    let (mut saving, mut calls) = (run.clone(), Vec::new());
    for (index, line) in saving.steps[0].script.lines.iter_mut().enumerate() {
        let saved = folder.path().join(index.to_string());
        let check = final_check(line, &blessing.test.source.path)
            .map(|options| (options.input_file.clone(), Judge::FileCheck(options.into())));
        let diff = || {
            final_diff(line, run, &blessing.test).map(|it| (it.output, Judge::Diff(it.reference)))
        };
        if let Some((named_input, judge)) = check.or_else(diff)
            && let Some(saver) = line.saving_last_input(named_input.as_deref(), &saved)
        {
            calls.push((std::mem::replace(line, saver), judge, saved));
        }
    }
    let plan = Plan {
        runs: vec![saving],
        ..Plan::default()
    };
    let verdict = observe(blessing.runner, &plan, false)?;
    if verdict.status != Status::Pass {
        let reason = "a command fails, and new checks cannot fix that";
        return Err(Refusal::because_of(reason, verdict.first_failure()));
    } else if !blessing.options.force && !blessing.test.source.text.contains_str("not --crash") {
        let mut observed = verdict.runs.iter().flat_map(|run| &run.observed);
        refuse_crash_sign(observed.find_map(|step| step.crash_sign.as_deref()))?;
    }
    let load = |(line, judge, saved): (Line, Judge, PathBuf)| match read_bytes(&saved) {
        Ok(input) => Ok((line, judge, input)),
        Err(error) => Err(format!("cannot read the output: {error}").into()),
    };
    calls.into_iter().map(load).collect()
}

impl CheckInput<'_> {
    /// The file name of the program that printed the input.
    pub fn program(&self) -> String {
        let last_pair = self.line.commands().tuple_windows().last();
        let words = last_pair
            .map(|(printer, _)| printer.invocation())
            .unwrap_or_default();
        let name = words.first().and_then(|word| Path::new(word).file_name());
        name.unwrap_or_default().to_string_lossy().into_owned()
    }

    /// As the test has it.
    pub fn command(&self) -> String {
        let written = self.line.span.as_ref().map(|span| span.bytes());
        written.unwrap_or_default().to_str_lossy().into_owned()
    }

    pub fn goes_to_port(&self) -> bool {
        let words = self.line.commands().last().map(|call| call.invocation());
        words.is_some_and(|words| is_port(&words[0]))
    }

    pub fn is_ir(&self) -> bool {
        super::ir_checks::is_ir(&self.input)
    }

    pub fn satisfies_checks(&self) -> bool {
        let words = self.line.commands().last().map(|call| call.invocation());
        let cwd = &self.run.steps[0].cwd;
        let verdict = file_check(Call {
            args: words.as_ref().map_or(&[], |words| &words[1..]),
            cwd,
            environment: &self.run.environment,
            display_root: cwd,
            stdin: &mut || Ok(self.input.clone()),
            is_cancelled: &|| false,
        });
        verdict.status == 0
    }
}
