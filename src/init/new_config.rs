//! What `init` is told, and the file that it is writing.

use crate::suite::Options;

pub struct Hints<'a> {
    pub run: Option<&'a str>,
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
    pub lowest_level: u32,
}
