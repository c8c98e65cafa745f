//! What `init` is told, and the file that it is writing.

use crate::suite::Options;

pub struct Hints<'a> {
    /// Each suite gets the one that passes most of its tests.
    pub commands: &'a [String],
    /// Those of the tests. Empty when `init` is to find them.
    pub extensions: &'a [String],
    pub golden: Option<&'a str>,
    pub options: &'a Options,
    pub jobs: usize,
}

#[derive(Default)]
pub struct NewConfig {
    /// The keys above `suites`, and the suites, as YAML.
    pub top: String,
    pub suites: String,
    pub names: Vec<String>,
    /// What was recognised, one line each.
    pub found: Vec<String>,
    /// The keys that the user must fill in before the first run.
    pub to_do: Vec<String>,
    /// `None` while there is no test.
    pub lowest_level: Option<u32>,
}
