//! The files of a test, and the other tests that read them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::file::real;
use crate::discover::{Test, Wanted, discover};
use crate::run::Engine;

/// Which tests read each file, by whatever name.
pub struct Readers(HashMap<PathBuf, Vec<Test>>);

impl Readers {
    pub fn among(engine: &Engine, tests: &[Test]) -> Readers {
        let mut readers: HashMap<PathBuf, Vec<Test>> = HashMap::new();
        for test in tests {
            for file in engine.files_of(test).iter().filter(|file| file.exists()) {
                readers.entry(real(file)).or_default().push(test.clone());
            }
        }
        Readers(readers)
    }

    /// Among all tests, selected or not. The configuration must name no paths.
    pub fn everywhere(engine: &Engine) -> Result<Readers, String> {
        let found = discover(engine.config, &Wanted::ALL).map_err(|error| error.to_string())?;
        Ok(Readers::among(engine, &found.tests))
    }

    pub fn besides<'a>(&'a self, test: &Test, file: &Path) -> impl Iterator<Item = &'a Test> {
        let readers = self.0.get(&real(file)).into_iter().flatten();
        readers.filter(|other| (other.suite, &other.name) != (test.suite, &test.name))
    }
}
