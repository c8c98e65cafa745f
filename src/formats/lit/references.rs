//! The file that a `diff` at the end of a RUN line holds the output against.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use itertools::Itertools;

use crate::command::Line;
use crate::formats::test_file::TestFile;
use crate::paths::normalized;
use crate::plan::Run;

/// The options of `diff` that take the next word as their value.
const TAKE_VALUES: [&str; 8] = ["-C", "-F", "-I", "-L", "-U", "-W", "-x", "--label"];

pub struct Comparison {
    pub reference: PathBuf,
    /// `None` for standard input.
    pub output: Option<PathBuf>,
}

pub fn final_diff(line: &Line, run: &Run, test: &TestFile) -> Option<Comparison> {
    let last = line.commands().last().filter(|last| !last.is_inverted())?;
    let [first, second] = operands(&last.invocation())?;
    let is_reference = |word: &OsString| is_kept_in_suite(word.as_ref(), run, test);
    let (reference, output) = match [&first, &second].map(is_reference) {
        [true, false] => (first, second),
        [false, true] => (second, first),
        _ => return None,
    };
    // A file that another command reads is an input, as in a round trip.
    let lines = run.steps.iter().flat_map(|step| &step.script.lines);
    let is_only_compared = |line: &Line| {
        let compared = line.commands().filter_map(|it| operands(&it.invocation()));
        let compared = compared.flatten().filter(|it| *it == reference).count();
        let path = reference.as_bytes();
        let goes_on = |at: &usize| {
            let next = line.text.get(at + path.len());
            next.is_some_and(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(byte))
        };
        line.text.find_iter(path).filter(|at| !goes_on(at)).count() <= compared
    };
    lines.into_iter().all(is_only_compared).then(|| Comparison {
        reference: normalized(reference.as_ref()),
        output: (output != "-").then(|| output.into()),
    })
}

fn operands(words: &[OsString]) -> Option<[OsString; 2]> {
    Path::new(words.first()?).ends_with("diff").then_some(())?;
    let is_operand = |(before, word): &(&OsString, &OsString)| {
        (*word == "-" || !word.as_bytes().starts_with(b"-"))
            && !TAKE_VALUES.iter().any(|option| before == option)
    };
    let operands = words.iter().tuple_windows().filter(is_operand);
    operands.map(|(_, word)| word.clone()).collect_array()
}

/// A scratch folder may lie in the suite too, and `%t` is always the test's name and `.tmp`.
fn is_kept_in_suite(file: &Path, run: &Run, test: &TestFile) -> bool {
    let (file, own) = (normalized(file), &test.source.path);
    let temporary = [own.file_name().unwrap_or_default().as_bytes(), b".tmp"].concat();
    file.starts_with(&test.settings.root)
        && file != *own
        && !file.is_dir()
        && run.scratch.as_ref().is_none_or(|it| !file.starts_with(it))
        && !file.as_os_str().as_bytes().contains_str(temporary)
}
