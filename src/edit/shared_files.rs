//! The files of a test, and the other tests that read them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::mentions::Mentions;
use crate::paths::real;
use crate::suite::{Planner, Test};

/// Which tests read each file, by whatever name, and whether or not it exists yet.
pub struct SharedFiles<'t>(HashMap<PathBuf, Vec<&'t Test>>);

impl<'t> SharedFiles<'t> {
    /// A test also counts as a reader of those of the `sought` files that its text names, as in an
    /// include. If there are any, every test is read.
    pub fn among(planner: &Planner, tests: &'t [Test], sought: &[PathBuf]) -> SharedFiles<'t> {
        let mentions = Mentions::of(sought);
        let mut shared: HashMap<PathBuf, Vec<&Test>> = HashMap::new();
        for test in tests {
            let mut files = planner.files_of(test);
            files.extend(mentions.in_test(planner.config, test));
            for file in files {
                shared.entry(real(&file)).or_default().push(test);
            }
        }
        SharedFiles(shared)
    }

    pub fn readers(&self, file: &Path) -> &[&'t Test] {
        self.0.get(&real(file)).map_or(&[], Vec::as_slice)
    }

    pub fn other_reader(&self, test: &Test, file: &Path) -> Option<&'t Test> {
        let mut readers = self.readers(file).iter().copied();
        readers.find(|other| (other.suite, &other.name) != (test.suite, &test.name))
    }
}
