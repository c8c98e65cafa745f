//! A RUN line and what it printed.

use super::module::Module;

pub struct Run<'a> {
    pub command: &'a str,
    pub prefixes: &'a [String],
    pub module: Module<'a>,
}

impl<'a> Run<'a> {
    pub fn uses(&self, prefix: &str) -> bool {
        self.prefixes.iter().any(|own| own == prefix)
    }

    /// Each prefix, with the list up to and including it: the prefixes whose variables it may use.
    pub fn scopes(&self) -> impl Iterator<Item = (&'a str, &'a [String])> + use<'a> {
        let prefixes = self.prefixes;
        (0..prefixes.len()).map(move |at| (prefixes[at].as_str(), &prefixes[..=at]))
    }
}
