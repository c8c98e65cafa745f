//! A short test can ask for many long commands, so their sum has a limit of its own.

use bytesize::ByteSize;

use crate::limits::PLAN_BYTES;
use crate::plan::{Run, Step};

#[derive(Default)]
pub struct Budget {
    spent: usize,
}

impl Budget {
    /// Counts the commands of a run, and its scrubbers.
    pub fn spend_on(&mut self, run: &Run) -> Result<(), String> {
        let scrubbers = run
            .steps
            .iter()
            .flat_map(Step::texts)
            .filter_map(|text| text.scrubber.as_ref());
        let scripts = run.steps.iter().map(|step| &step.script).chain(scrubbers);
        self.spend(
            scripts
                .flat_map(|script| &script.lines)
                .map(|line| line.text.len())
                .sum(),
        )
    }

    pub fn spend(&mut self, bytes: usize) -> Result<(), String> {
        self.spent += bytes;
        if self.spent > PLAN_BYTES {
            let limit = ByteSize(PLAN_BYTES as u64);
            return Err(format!(
                "the commands of this test add up to more than the limit of {limit}"
            ));
        }
        Ok(())
    }
}
