//! Tests in a format that only lit can run, such as googletest.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use tempfile::TempDir;

use crate::outcome::Status;

/// The option of `regress lit` that runs one such test.
pub const ONE_TEST: &str = "--one-test";
/// What its exit statuses mean, besides 0. `regress_handed.py` has the other half.
pub const REPORTED: &[(i32, Status)] = &[
    (1, Status::Fail),
    (70, Status::Skip),
    (71, Status::Xfail),
    (72, Status::Xpass),
    (73, Status::Flaky),
    (74, Status::Timeout),
    (75, Status::Error),
];

/// The lit that found some tests, and the folder in which it has saved them.
pub struct Origin {
    pub launcher: Option<PathBuf>,
    pub folder: TempDir,
}

#[derive(Deserialize)]
pub struct Handed {
    /// From the suite's root. No file needs to have this path.
    pub relative: PathBuf,
    /// The file or folder in which lit found it.
    pub found_at: PathBuf,
    arguments: Vec<String>,
    #[serde(skip)]
    pub(super) origin: Option<Arc<Origin>>,
}

impl Handed {
    /// The arguments with which regress has lit run it.
    pub(super) fn arguments(&self, binary: Option<&OsString>) -> impl Iterator<Item = OsString> {
        let start = [
            "lit".into(),
            ONE_TEST.into(),
            binary.cloned().unwrap_or_default(),
        ];
        start
            .into_iter()
            .chain(self.arguments.iter().map(Into::into))
    }

    pub(super) fn launcher(&self) -> Option<&Path> {
        self.origin.as_ref()?.launcher.as_deref()
    }
}
