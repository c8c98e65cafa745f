//! What a call of FileCheck gives back.

use std::path::PathBuf;

use crate::text::visible;

#[derive(Debug, Default)]
pub struct Verdict {
    /// 0 when every check held, 1 when one failed or an option is unknown, 2 for other trouble.
    pub status: u8,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// The failed or malformed checks that have a line; those from options have none.
    pub failures: Vec<FailedCheck>,
    /// How many checks the file has.
    pub checks: usize,
}

#[derive(Clone, Debug)]
pub struct FailedCheck {
    pub file: PathBuf,
    /// Counted from 1.
    pub line: usize,
    pub summary: String,
    pub near_miss: Option<Box<NearMiss>>,
}

/// The line of the input that came closest to a check.
#[derive(Clone, Debug)]
pub struct NearMiss {
    /// The check, with `0` for each of its patterns.
    pub wanted: Vec<u8>,
    pub line: Vec<u8>,
    /// The parts of the line that do not fit, each from the start of its first word.
    pub unfit: Vec<u8>,
}

impl Verdict {
    pub(super) fn error(status: u8, message: &str) -> Self {
        Self {
            status,
            stderr: format!("error: {}\n", visible(message)).into_bytes(),
            ..Self::default()
        }
    }

    pub(super) fn printing(text: &str) -> Self {
        Self {
            stdout: text.into(),
            ..Self::default()
        }
    }
}
