//! A test, with all that a format may need to know of it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::features::{Features, Probes};
use super::lit::handed::Handed;
use super::settings::Settings;
use crate::paths::parent;
use crate::text::Source;

#[derive(Clone)]
pub struct TestFile<'a> {
    pub source: Arc<Source>,
    /// From the root of its suite.
    pub relative: &'a Path,
    /// The arguments of each line of the list that names it, where the list gives any.
    pub listed_args: &'a [Vec<OsString>],
    /// The names of files start here.
    pub base: &'a Path,
    pub settings: Arc<Settings>,
    /// The scratch folder of its first run. The others get a number after that name.
    pub scratch: PathBuf,
    pub probes: &'a Probes,
    /// Set for a test that only lit can run. Its source is then not read.
    pub handed: Option<&'a Handed>,
}

impl TestFile<'_> {
    pub fn folder(&self) -> &Path {
        parent(&self.source.path)
    }

    /// This may have to ask the binary, so call it only for a test that needs to know.
    pub fn features(&self) -> Result<Arc<Features>, String> {
        self.probes.features(&self.settings)
    }
}
