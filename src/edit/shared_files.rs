//! The files of a test, and the other tests that read them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::paths::real;
use crate::suite::{Planner, Test, Wanted, discover};

/// Which tests read each file, by whatever name.
pub struct SharedFiles(HashMap<PathBuf, Vec<Test>>);

impl SharedFiles {
    pub fn among(planner: &Planner, tests: &[Test]) -> SharedFiles {
        let mut shared: HashMap<PathBuf, Vec<Test>> = HashMap::new();
        for test in tests {
            for file in planner.files_of(test).iter().filter(|file| file.exists()) {
                shared.entry(real(file)).or_default().push(test.clone());
            }
        }
        SharedFiles(shared)
    }

    /// Among all tests, selected or not. The configuration must name no paths.
    pub fn everywhere(planner: &Planner) -> anyhow::Result<SharedFiles> {
        let found = discover(planner.config, &Wanted::ALL)?;
        Ok(SharedFiles::among(planner, &found.tests))
    }

    pub fn besides<'a>(&'a self, test: &Test, file: &Path) -> impl Iterator<Item = &'a Test> {
        let shared = self.0.get(&real(file)).into_iter().flatten();
        shared.filter(|other| (other.suite, &other.name) != (test.suite, &test.name))
    }
}
