//! From the ends of its stages to the end of a pipeline.

use std::os::unix::ffi::OsStrExt;

use super::execute::Shell;
use super::pipeline::{Ended, Stage};
use super::prefixes::Inversion;
use crate::process::Exit;
use crate::text::visible;

/// The pipeline's exit, and a sentence on the stage that is to blame for it.
pub fn decide(shell: &mut Shell, stages: &[Stage], ended: Vec<Ended>) -> Exit {
    let judged = stages.iter().zip(ended).skip(if shell.script.pipefail {
        0
    } else {
        stages.len() - 1
    });
    let mut failed = Vec::new();
    for (stage, ended) in judged {
        let own = *ended.as_ref().unwrap_or(&Exit::Code(1));
        let inversions = if ended.is_ok() {
            &stage.inversions[..]
        } else {
            &[]
        };
        let exit = inversions
            .iter()
            .rev()
            .fold(own, |exit, inversion| inversion.apply(exit));
        if exit != Exit::SUCCESS {
            let wish = match inversions.first() {
                None => "",
                Some(Inversion::Not) => ", which `not` does not accept",
                Some(Inversion::NotCrash) => ", and `not --crash` wants a signal",
            };
            let sentence = format!("`{}` {own}{wish}", visible(stage.words[0].as_bytes()));
            failed.push((exit, ended.err().unwrap_or(sentence)));
        }
    }
    // The first stage to fail is the cause, unless it only lost its reader.
    let is_cause = |(exit, _): &&(Exit, String)| *exit != Exit::Signal(libc::SIGPIPE);
    let cause = failed.iter().find(is_cause).or(failed.last());
    shell.culprit = cause.map(|(_, sentence)| sentence.clone());
    if !shell
        .culprit
        .as_ref()
        .is_some_and(|sentence| sentence.starts_with("`FileCheck`"))
    {
        shell.failed_checks.clear();
    }
    // Bash gives the last status. A crash goes first, so that no `exit: nonzero` can accept it.
    let crash = failed
        .iter()
        .filter(is_cause)
        .find(|(exit, _)| matches!(exit, Exit::Signal(_)));
    crash
        .or(failed.last())
        .map_or(Exit::SUCCESS, |(exit, _)| *exit)
}
