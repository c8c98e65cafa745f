#![no_main]

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use regress::fuzzing::{Command, Line, outline, quote};

fn invocations(line: &Line) -> Vec<Vec<std::ffi::OsString>> {
    line.commands().map(Command::invocation).collect()
}

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    if text.contains(&0) {
        return;
    }
    // Each program has a place in the text, whether or not the parser knows the command.
    for command in outline(text) {
        assert!(command.program.end <= command.end && command.end <= text.len());
    }

    // What we print for pasting is the command that we ran.
    let line = Line::parse(text.to_vec(), None);
    if line.commands().next().is_some() {
        let printed = line.to_string();
        assert_eq!(
            invocations(&Line::parse(printed.clone().into(), None)),
            invocations(&line),
            "{printed}"
        );
    }

    let word = OsStr::from_bytes(text);
    let quoted = Line::parse(format!("a {}", quote(word)).into(), None);
    assert_eq!(invocations(&quoted), [["a".as_ref(), word]]);
});
