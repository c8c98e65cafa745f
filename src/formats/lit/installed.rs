//! Finding the installed lit, and the Python that goes with it.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, fs};

use bstr::ByteSlice;

/// Where a build keeps its own lit, from a folder at or above the tests or the user.
pub const BUILD_LAUNCHERS: &[&str] = &["bin/llvm-lit", "build/bin/llvm-lit"];
const OUR_LAUNCHER: &str = include_str!("python/launcher.py");
const OUR_MARK: &str = "Written by `regress lit --write-launcher`";

/// The script that starts lit: the one that `REGRESS_LIT` names, the build's own, one on `PATH`,
/// or one that comes with an LLVM.
pub fn launcher(of_build: Option<PathBuf>) -> Option<PathBuf> {
    let on_path = |name: &str| {
        which::which_all(name)
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
    };
    let named = env::var_os("REGRESS_LIT").map(PathBuf::from);
    let tools = ["FileCheck", "llvm-config"].into_iter().flat_map(on_path);
    let prefixes =
        tools.filter_map(|tool| Some(tool.canonicalize().ok()?.ancestors().nth(2)?.to_owned()));
    let mut packaged: Vec<PathBuf> = fs::read_dir("/usr/lib")
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    packaged.retain(|folder| folder.to_string_lossy().starts_with("/usr/lib/llvm-"));
    packaged.sort_by(|a, b| b.cmp(a));
    let with_llvm = prefixes
        .chain(packaged)
        .map(|prefix| prefix.join("build/utils/lit/lit.py"));
    let mut all = named
        .into_iter()
        .chain(of_build)
        .chain(["llvm-lit", "lit"].into_iter().flat_map(on_path))
        .chain(with_llvm);
    all.find(|script| is_python(script) && !is_our_launcher(script))
        .and_then(|script| std::path::absolute(script).ok())
}

/// lit may live in a virtual environment, which the first line of its launcher then names.
pub fn python(launcher: Option<&Path>) -> PathBuf {
    let start = launcher.map(start_of).unwrap_or_default();
    let named = start
        .lines()
        .next()
        .and_then(|line| line.strip_prefix(b"#!")?.trim().to_path().ok());
    named
        .filter(|path| path.is_file())
        .unwrap_or(Path::new("python3"))
        .to_owned()
}

/// A Python script that runs `regress lit`, since CMake starts its lit with Python.
pub fn our_launcher(regress: &str) -> String {
    // JSON writes a string as Python does.
    OUR_LAUNCHER.replace(
        "\"@REGRESS@\"",
        &serde_json::Value::from(regress).to_string(),
    )
}

pub fn is_our_launcher(script: &Path) -> bool {
    start_of(script).contains_str(OUR_MARK)
}

/// This also tells lit from a link to our own binary.
fn is_python(script: &Path) -> bool {
    let start = start_of(script);
    start.starts_with(b"#!")
        && start
            .lines()
            .next()
            .is_some_and(|line| line.contains_str("python"))
}

fn start_of(script: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    _ = fs::File::open(script).and_then(|file| file.take(256).read_to_end(&mut start));
    start
}
