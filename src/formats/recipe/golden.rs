//! The reader of golden files, which hold the expected output beside a test.

use bstr::ByteSlice;

use crate::formats::run_builder::RunBuilder;
use crate::golden::Golden;
use crate::paths::{name_of, relative};
use crate::text::{Edit, Problem, Snapshot, decode, with_lf};

pub fn read(builder: &RunBuilder, template: &str) -> Result<Golden, Problem> {
    let path = builder.path(template)?;
    let name = name_of(&relative(builder.test.base, &path));
    Golden::read(path, &name).map_err(|error| Problem::new(format!("cannot read {name}: {error}")))
}

/// The edit after which a golden file holds this output. Text is saved as the file was. Output that
/// this would alter is saved byte for byte.
pub fn holding(golden: &Snapshot, output: &[u8]) -> Edit {
    let text = with_lf(output);
    if with_lf(golden.saved()) == text {
        return golden.with_bytes(golden.saved().to_vec());
    }
    let is_plain = !text.contains_str("\r\n") && decode(&text).is_ok_and(|same| text == same);
    let as_text = golden.with_text(&text).ok().filter(|_| is_plain);
    as_text.unwrap_or_else(|| golden.with_bytes(output.to_vec()))
}
