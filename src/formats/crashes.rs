//! A report of a crash must not become an expectation.

use bstr::ByteSlice;

use super::Refusal;
use crate::plan::RunOptions;
use crate::text::{Pattern, clipped};

/// Refuses output that reports a kind of crash which the `expected` text does not.
pub fn refuse_new_crash(
    options: &RunOptions,
    expected: &[u8],
    output: &[u8],
) -> Result<(), Refusal> {
    let line_in = |text: &[u8], sign: &Pattern| {
        let mut lines = sign.may_match(text).then(|| text.lines())?;
        lines
            .find(|it| sign.is_match(it) == Ok(true))
            .map(<[u8]>::to_vec)
    };
    let new = options
        .crash_signs
        .iter()
        .find_map(|sign| line_in(output, sign).filter(|_| line_in(expected, sign).is_none()));
    refuse_crash_sign(new.as_deref())
}

pub fn refuse_crash_sign(line: Option<&[u8]>) -> Result<(), Refusal> {
    match line {
        Some(line) => Err(format!(
            "the program reports a crash (use --force to record it anyway): {}",
            clipped(line, 0)
        )
        .into()),
        None => Ok(()),
    }
}
