//! The assignments of a Makefile.

use bstr::ByteSlice;

use super::variables::Assignment;
use crate::text::Source;

pub fn assignments(source: &Source) -> Vec<Assignment<'_>> {
    let (mut assignments, mut continues) = (Vec::<Assignment>::new(), false);
    for line in source.lines() {
        let text = line.trim_ascii_end();
        let code = text.split_str("#").next().unwrap_or(text);
        let code = code.strip_suffix(b"\\").unwrap_or(code);
        if let Some(open) = assignments.last_mut().filter(|_| continues) {
            open.words.extend(code.fields());
        } else if let Some((name, values)) = code.split_once_str("=") {
            assignments.push(Assignment {
                name: name.trim_end_with(|c| "+:?".contains(c)).trim_ascii(),
                opening: &code[..=name.len()],
                appends: name.ends_with(b"+"),
                words: values.fields().collect(),
            });
        } else {
            continue;
        }
        continues = text.ends_with(b"\\");
    }
    assignments
}
