//! Which tests are wanted, and which were found.

use regex::Regex;

use super::test::Test;

/// Which of the tests under the configuration's paths are wanted.
#[derive(Clone, Debug)]
pub struct Wanted {
    pub levels: std::ops::RangeInclusive<u32>,
    pub filter: Option<Regex>,
    pub filter_out: Option<Regex>,
}

impl Wanted {
    pub const ALL: Wanted = Wanted {
        levels: 0..=u32::MAX,
        filter: None,
        filter_out: None,
    };

    pub fn passes_filters(&self, test: &Test) -> bool {
        let is_match = |regex: &Regex| regex.is_match(&test.name);
        self.filter.as_ref().is_none_or(is_match) && !self.filter_out.as_ref().is_some_and(is_match)
    }
}

#[derive(Default)]
pub struct Found {
    /// By level, suite and name.
    pub tests: Vec<Test>,
    /// Files of the wanted levels that look like tests and are in no list.
    pub unlisted: Vec<Test>,
    /// How many tests lie above the wanted levels.
    pub higher: usize,
    /// Why there are no tests, when there are none.
    pub why_empty: String,
}
