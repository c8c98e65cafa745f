//! The suite's own FileCheck, for the calls that ours cannot answer.

use std::env;
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use crate::command::split;
use crate::exec::environment::{Environment, is_executable};
use crate::filecheck::has_unknown_option;

/// The one that a lit configuration gives.
pub fn named(environment: &Environment) -> Option<PathBuf> {
    environment.get("REGRESS_FILECHECK").map(PathBuf::from)
}

/// That, or else the first on `PATH` that is not a link to regress.
fn find(environment: &Environment) -> Option<PathBuf> {
    let on_path = env::split_paths(environment.get("PATH")?).map(|folder| folder.join("FileCheck"));
    let own = env::current_exe().ok()?;
    named(environment).into_iter().chain(on_path).find(|path| {
        let is_other = |file: PathBuf| file.file_name() != own.file_name();
        path.is_absolute() && is_executable(path) && path.canonicalize().is_ok_and(is_other)
    })
}

/// `None` also when we know every option of the call.
pub fn for_unknown_option(args: &[OsString], environment: &Environment) -> Option<PathBuf> {
    let more = environment
        .get("FILECHECK_OPTS")
        .and_then(|text| split(text.as_bytes()));
    let is_unknown = has_unknown_option(args) || more.is_some_and(|more| has_unknown_option(&more));
    is_unknown.then(|| find(environment))?
}
