//! What a lit test's commands hand to FileCheck.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use itertools::Itertools;

use super::calls::check_call;
use crate::command::Line;
use crate::exec::builtins::{Call, file_check};
use crate::filecheck::Options;
use crate::formats::blessing::{Blessing, observe};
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

/// Runs the script with each final FileCheck call replaced by saving its input.
pub fn capture<'a>(blessing: &Blessing, run: &'a Run) -> Result<Vec<CheckInput<'a>>, Refusal> {
    let folder =
        tempfile::tempdir().map_err(|error| format!("cannot make a temporary folder: {error}"))?;
    let (mut saving, mut calls) = (run.clone(), Vec::new());
    for (index, line) in saving.steps[0].script.lines.iter_mut().enumerate() {
        let saved = folder.path().join(index.to_string());
        if let Some(options) = final_check(line, &blessing.test.source.path)
            && let Some(saver) = line.saving_last_input(options.input_file.as_deref(), &saved)
        {
            calls.push((std::mem::replace(line, saver), options, saved));
        }
    }
    let verdict = observe(
        blessing.runner,
        &Plan {
            runs: vec![saving],
            ..Plan::default()
        },
        false,
    )?;
    if verdict.status != Status::Pass {
        let reason = "a command fails, whatever the checks say";
        return Err(Refusal::because_of(reason, verdict.first_failure()));
    }
    let load = |(line, options, saved): (Line, Options, PathBuf)| {
        let input =
            read_bytes(&saved).map_err(|error| format!("cannot read the output: {error}"))?;
        Ok(CheckInput {
            run,
            line,
            options,
            input,
        })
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
