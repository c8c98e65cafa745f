//! From the exits of its stages to the exit of a pipeline.

use std::ffi::OsStr;

use itertools::Itertools;

use super::end::Culprit;
use crate::command::{Inversion, Script};
use crate::exec::process::Exit;
use crate::filecheck::FailedCheck;

/// How one command of a pipeline ended.
pub struct Ended<'a> {
    pub name: &'a OsStr,
    /// The `not`s in front of it, outermost first.
    pub inversions: &'a [Inversion],
    pub exit: Exit,
    pub failed_check: Option<FailedCheck>,
}

/// The exit of `not`, `not --crash` or `!`, for a program that ended in this way. LLVM's `not` takes
/// 126 and 127 for a failure to start. lit's shell knows that the program did start.
pub fn inverted(inversion: Inversion, exit: Exit, lit_shell: bool) -> Exit {
    match (inversion, exit) {
        (Inversion::Bang, _) => Exit::Code((exit == Exit::SUCCESS).into()),
        _ if exit.is_failure_to_start() && !lit_shell => exit,
        (Inversion::Not, Exit::Code(code)) => Exit::Code((code == 0).into()),
        (Inversion::NotCrash, Exit::Signal(_)) => Exit::SUCCESS,
        _ => Exit::Code(1),
    }
}

/// The pipeline's exit, and the stage that is to blame for it, with its position.
pub fn decide(stages: Vec<Ended>, script: &Script) -> (Exit, Option<(usize, Culprit)>) {
    let first_judged = if script.pipefail { 0 } else { stages.len() - 1 };
    let exit_of = |stage: &Ended| {
        let inversions = stage.inversions.iter().rev();
        inversions.fold(stage.exit, |exit, &inversion| {
            inverted(inversion, exit, script.lit_shell)
        })
    };
    let failed = (first_judged..stages.len()).map(|at| (at, exit_of(&stages[at])));
    let failed = failed
        .filter(|&(_, exit)| exit != Exit::SUCCESS)
        .collect_vec();

    // The first stage to fail is the cause, unless it only lost its reader.
    let causes = || {
        failed
            .iter()
            .filter(|(_, exit)| *exit != Exit::Signal(libc::SIGPIPE))
    };
    let culprit = causes().next().or(failed.last()).map(|&(at, _)| {
        let Ended {
            name,
            inversions,
            exit,
            failed_check,
        } = &stages[at];
        let culprit = Culprit::Program {
            name: name.into(),
            exit: *exit,
            inversion: inversions.first().copied(),
            failed_check: failed_check.clone().filter(|_| inversions.is_empty()),
        };
        (at, culprit)
    });
    // Bash gives the last status. We put a crash first, so that `exit: nonzero` cannot accept it.
    let crash = causes().find(|(_, exit)| exit.is_crash() || exit.is_failure_to_start());
    (
        crash
            .or(failed.last())
            .map_or(Exit::SUCCESS, |&(_, exit)| exit),
        culprit,
    )
}
