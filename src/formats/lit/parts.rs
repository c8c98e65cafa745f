//! Tests that `split-file` cuts into several inputs.

use bstr::ByteSlice;

use crate::formats::refusal::Refusal;

/// The index of the line that opens the first part. What stands above it is in no part.
pub fn first_part(test: &[u8]) -> Option<usize> {
    let is_split = test.contains_str("split-file");
    test.lines().position(opens_part).filter(|_| is_split)
}

/// The checks of IR stand among its functions, and must not spill into a part that has none.
pub fn refuse_spill(old: &[u8], new: &[u8]) -> Result<(), Refusal> {
    let (Some(old), Some(new)) = (last_part(old), last_part(new)) else {
        return Ok(());
    };
    match old == new || old.iter().any(|line| line.starts_with(b"define ")) {
        true => Ok(()),
        false => Err("its new checks would end up in its last `split-file` part; move the IR to the end of the test".into()),
    }
}

fn last_part(test: &[u8]) -> Option<Vec<&[u8]>> {
    first_part(test)?;
    Some(
        test.lines()
            .rev()
            .take_while(|it| !opens_part(it))
            .collect(),
    )
}

fn opens_part(line: &[u8]) -> bool {
    let after_leader = line.strip_prefix(b"//").or(line.get(1..));
    after_leader.is_some_and(|rest| rest.starts_with(b"--- "))
}
