//! Finding the reducer for a test.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::{env, fs};

use super::copy::Original;
use crate::command::outline;
use crate::paths::real;

/// The command of the first reducer that fits the test and is installed.
pub fn reducer(original: &Original) -> Option<Vec<OsString>> {
    let settings = original.planner.settings(original.test);
    let reducers = settings.keys.common.reducers.iter().flatten();
    let mut fitting = reducers.filter(|reducer| reducer.files.is_match(&original.test.relative));
    fitting.find_map(|reducer| {
        let (name, args) = reducer.run.0.split_first()?;
        let environment = &original.run.environment;
        let program = beside_program_under_test(original, name)
            .or_else(|| environment.find_program(name, &settings.home))
            .or_else(|| newest_numbered(name, environment.get("PATH")?))?;
        Some([&[program.into()], args].concat())
    })
}

/// A reducer of the same release reads the same language.
fn beside_program_under_test(original: &Original, name: &OsStr) -> Option<PathBuf> {
    let settings = original.planner.settings(original.test);
    let lines = original
        .run
        .steps
        .iter()
        .flat_map(|step| &step.script.lines);
    lines
        .flat_map(|line| outline(&line.text))
        .find_map(|command| {
            let word = command.name()?.as_os_str();
            let program = original
                .run
                .environment
                .find_program(word, &settings.home)?;
            let folder = real(&program)
                .parent()
                .filter(|_| !settings.is_utility(word))?
                .to_owned();
            which::which_in_global(name, Some(folder)).ok()?.next()
        })
}

/// Debian adds the release to a name, as in `llvm-reduce-19`.
fn newest_numbered(name: &OsStr, search_path: &OsStr) -> Option<PathBuf> {
    let numbered = |entry: fs::DirEntry| {
        let file_name = entry.file_name().into_string().ok()?;
        let number = file_name.strip_prefix(name.to_str()?)?.strip_prefix('-')?;
        Some((number.parse::<u32>().ok()?, entry.path()))
    };
    let folders = env::split_paths(search_path).filter(|folder| folder.is_absolute());
    let entries = folders.flat_map(fs::read_dir).flatten().flatten();
    entries.filter_map(numbered).max().map(|(_, path)| path)
}
