//! A short test can ask for many long commands, so their sum has a limit of its own.

use bytesize::ByteSize;

use crate::limits::PLAN_BYTES;

#[derive(Default)]
pub struct Budget {
    spent: usize,
}

impl Budget {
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
