//! Bringing golden files up to date.

use std::collections::HashMap;
use std::path::Path;

use bstr::ByteSlice;

use super::Refusal;
use super::file::{Edit, Snapshot};
use super::opposites::refuse_swap;
use super::trial::Trial;
use crate::config::Settings;
use crate::plan::{Expectation, ExpectedText, Step};
use crate::text::{decode, with_lf};

pub fn edits(trial: &Trial, settings: &Settings, force: bool) -> Result<Vec<Edit>, Refusal> {
    let outputs = outputs(trial)?;
    let mut edits = Vec::new();
    for golden in &trial.files {
        let Some(output) = outputs.get(&*golden.path) else {
            continue;
        };
        if !force {
            refuse_swap(&golden.decoded(), output, &settings.opposites)?;
            if output.is_empty() && !golden.decoded().is_empty() {
                return Err(format!(
                    "the program printed nothing, which would empty {}; --force accepts that",
                    golden.name
                )
                .into());
            }
        }
        edits.push(holding(golden, output));
    }
    Ok(edits)
}

/// The golden files that a step is held against.
pub fn files_for(step: &Step) -> impl Iterator<Item = (&Path, &str)> {
    step.expectations
        .iter()
        .filter_map(|expectation| match expectation {
            Expectation::Text { expected, .. } => match &**expected {
                ExpectedText::Golden { path, name } => Some((&**path, &**name)),
                ExpectedText::Lines { .. } => None,
            },
            _ => None,
        })
}

/// What the runs printed for each golden file.
fn outputs(trial: &Trial) -> Result<HashMap<&Path, &[u8]>, Refusal> {
    let mut outputs: HashMap<&Path, &[u8]> = HashMap::new();
    for (run, attempt) in trial.runs() {
        for observed in &attempt.observed {
            let step = &run.steps[observed.step];
            if !step.exit.rule.accepts(observed.exit) {
                let reason = format!(
                    "a command {}, which no golden file can make up for",
                    observed.exit
                );
                return Err(Refusal::because_of(reason, attempt.failures.last()));
            }
            for (path, name) in files_for(step) {
                let other = outputs.insert(path, &observed.stdout);
                if other.is_some_and(|other| with_lf(other) != with_lf(&observed.stdout)) {
                    return Err(format!("its runs disagree with each other about {name}").into());
                }
            }
        }
    }
    Ok(outputs)
}

/// Text is saved as the file was. Output that this would alter is saved byte for byte.
fn holding(golden: &Snapshot, output: &[u8]) -> Edit {
    let text = with_lf(output);
    let is_plain = !text.contains_str("\r\n") && decode(&text).is_ok_and(|same| text == same);
    if with_lf(golden.saved()) == text {
        return golden.with_bytes(golden.saved().to_vec());
    }
    let as_text = golden.with_text(&text).ok().filter(|_| is_plain);
    as_text.unwrap_or_else(|| golden.with_bytes(output.to_vec()))
}
