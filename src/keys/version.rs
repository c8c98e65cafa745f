//! Versions of a program, and ranges of them.

use std::cmp::Ordering;

use itertools::Itertools;

use super::values::FromText;

/// The numbers that a version starts with, without zeros at the end: `1.3.0-dev` is `[1, 3]`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(Vec<u64>);

impl Version {
    pub fn parse(text: &str) -> Option<Version> {
        let digits = text
            .trim()
            .split(|c: char| !c.is_ascii_digit() && c != '.')
            .next()?;
        let mut numbers = digits
            .split('.')
            .map_while(|part| part.parse().ok())
            .collect_vec();
        numbers.first()?;
        while numbers.pop_if(|last| *last == 0).is_some() {}
        Some(Version(numbers))
    }
}

/// Each bound, with the ways in which a version may compare to it.
#[derive(Clone, Debug)]
pub struct VersionRange(Vec<(&'static [Ordering], Version)>);

impl VersionRange {
    pub fn contains(&self, version: &Version) -> bool {
        self.0
            .iter()
            .all(|(allowed, bound)| allowed.contains(&version.cmp(bound)))
    }
}

impl FromText for VersionRange {
    const EXPECTED: &'static str = "a range of versions such as \">=1.3\" or \">=1.1, <1.3\"";

    fn from_text(text: &str) -> Result<VersionRange, String> {
        use Ordering::{Equal, Greater, Less};
        const SIGNS: [(&str, &[Ordering]); 5] = [
            (">=", &[Greater, Equal]),
            ("<=", &[Less, Equal]),
            (">", &[Greater]),
            ("<", &[Less]),
            ("=", &[Equal]),
        ];
        let bound = |part: &str| {
            SIGNS.iter().find_map(|&(sign, allowed)| {
                Some((allowed, Version::parse(part.trim().strip_prefix(sign)?)?))
            })
        };
        let bounds: Option<_> = text.split(',').map(bound).collect();
        bounds
            .map(VersionRange)
            .ok_or_else(|| format!("`{text}` is not {}", Self::EXPECTED))
    }
}

impl std::fmt::Display for Version {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&itertools::join(&self.0, "."))
    }
}
