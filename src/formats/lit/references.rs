//! The file that a `diff` at the end of a RUN line holds the output against.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use itertools::Itertools;

use crate::command::{Command, Line, Script};
use crate::formats::test_file::TestFile;
use crate::paths::anchored;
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
    let script = &run.steps.first()?.script;
    let mut programs = script
        .lines
        .iter()
        .flat_map(Line::commands)
        .map(Command::invocation);
    let leaves_folder = programs.any(|words| words.first().is_some_and(|it| it == "cd"));
    let reference = |word: &OsString| {
        let is_whole = Path::new(word).is_absolute();
        let file = anchored(&run.steps[0].cwd, word);
        let is_certain = is_whole || *word != "-" && !leaves_folder && file.exists();
        let fits =
            is_certain && is_kept_in_suite(&file, run, test) && is_only_compared(word, script);
        fits.then_some((is_whole, file))
    };
    // A relative path may also be a file that the program has written where it started.
    let (reference, output) = match [&first, &second].map(reference) {
        [Some((_, file)), None] | [Some((true, file)), Some((false, _))] => (file, second),
        [None, Some((_, file))] | [Some((false, _)), Some((true, file))] => (file, first),
        _ => return None,
    };
    Some(Comparison {
        reference,
        output: (output != "-").then(|| output.into()),
    })
}

/// A file that another command names is an input, as in a round trip, or an output.
fn is_only_compared(file: &OsString, script: &Script) -> bool {
    script.lines.iter().all(|line| {
        let compared = line.commands().filter_map(|it| operands(&it.invocation()));
        let compared = compared.flatten().filter(|it| it == file).count();
        let goes_on = |at: &usize| {
            let next = line.text.get(at + file.len());
            next.is_some_and(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(byte))
        };
        let named = line
            .text
            .find_iter(file.as_bytes())
            .filter(|at| !goes_on(at));
        named.count() <= compared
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

fn is_kept_in_suite(file: &Path, run: &Run, test: &TestFile) -> bool {
    file.starts_with(&test.settings.root)
        && file != test.source.path
        && !file.is_dir()
        && !(run.scratch.iter().chain(&run.output_folder)).any(|it| file.starts_with(it))
}
