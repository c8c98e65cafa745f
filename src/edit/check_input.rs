//! What a lit test's commands hand to FileCheck.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use bstr::ByteSlice;
use itertools::Itertools;

use super::Refusal;
use super::trial::observe;
use crate::discover::Test;
use crate::filecheck::Options;
use crate::formats::lit::check_call;
use crate::outcome::Status;
use crate::plan::Run;
use crate::run::Engine;
use crate::shell::Line;
use crate::shell::builtins::{Call, file_check};
use crate::text::read_bytes;

/// One FileCheck call on the test's own checks, and what it was given.
pub struct Fed<'a> {
    run: &'a Run,
    line: Line,
    pub options: Options,
    pub input: Vec<u8>,
}

/// The options of the FileCheck call that ends a line, if it reads the test's own checks.
pub fn final_check(line: &Line, test: &Path) -> Option<Options> {
    let last = line.commands().last().filter(|last| !last.is_inverted())?;
    check_call(last).filter(|options| options.check_file.as_deref() == Some(test))
}

/// Runs the script with each final FileCheck call replaced by saving its input.
pub fn feed<'a>(engine: &Engine, test: &Test, run: &'a Run) -> Result<Vec<Fed<'a>>, Refusal> {
    let folder =
        tempfile::tempdir().map_err(|error| format!("cannot make a temporary folder: {error}"))?;
    let (mut saving, mut calls) = (run.clone(), Vec::new());
    for (index, line) in saving.steps[0].script.lines.iter_mut().enumerate() {
        let saved = folder.path().join(index.to_string());
        if let Some(options) = final_check(line, &test.path(engine.config))
            && let Some(saver) = line.saving_last_input(options.input_file.as_deref(), &saved)
        {
            calls.push((std::mem::replace(line, saver), options, saved));
        }
    }
    let attempt = observe(engine, test, &saving, true)?;
    if attempt.status != Status::Pass {
        let reason = "a command fails, whatever the checks say";
        return Err(Refusal::because_of(reason, attempt.failures.first()));
    }
    let load = |(line, options, saved): (Line, Options, PathBuf)| {
        let input =
            read_bytes(&saved).map_err(|error| format!("cannot read the output: {error}"))?;
        Ok(Fed {
            run,
            line,
            options,
            input,
        })
    };
    calls.into_iter().map(load).collect()
}

impl Fed<'_> {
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
            cancelled: &AtomicBool::new(false),
        });
        verdict.status == 0
    }
}
