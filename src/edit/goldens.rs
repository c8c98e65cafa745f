//! Bringing golden files up to date.

use std::collections::BTreeMap;
use std::path::PathBuf;

use bstr::ByteSlice;

use super::Refusal;
use crate::plan::{Expectation, ExpectedText, Plan};
use crate::run::Attempt;

/// What each golden file must hold for the runs to pass.
pub fn wanted(plan: &Plan, attempts: &[Attempt]) -> Result<BTreeMap<PathBuf, Vec<u8>>, Refusal> {
    let mut wanted = BTreeMap::new();
    for (run, attempt) in plan.runs.iter().zip(attempts) {
        for observed in &attempt.observed {
            let step = &run.steps[observed.step];
            if !step.exit.rule.accepts(observed.exit) {
                let reason = format!(
                    "a command {}, which no golden file can make up for",
                    observed.exit
                );
                return Err(Refusal::because_of(reason, attempt.failures.last()));
            }
            for expectation in &step.expectations {
                let Expectation::Text { expected, .. } = expectation else {
                    continue;
                };
                let ExpectedText::Golden { path, name } = &**expected else {
                    continue;
                };
                let output = observed.stdout.replace("\r\n", "\n");
                if wanted
                    .insert(path.clone(), output.clone())
                    .is_some_and(|other| other != output)
                {
                    return Err(format!("its runs disagree with each other about {name}").into());
                }
            }
        }
    }
    Ok(wanted)
}
