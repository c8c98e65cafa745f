//! The front ends. Each turns the bytes of a test into a [`Plan`], and starts no process.

mod budget;
pub mod directives;
mod draft;
mod expects;
mod features;
mod golden;
pub mod lit;
mod programs;
mod substitute;
mod tags;
mod testers;
mod typos;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

pub use expects::has_tags;
pub use features::Features;
pub use programs::first_program;
pub use typos::comment;

use crate::config::{Format, Settings};
use crate::outcome::Failure;
use crate::plan::Plan;
use crate::text::Source;

/// A test, with all that a format may need to know of it.
pub struct Subject<'a> {
    pub source: Arc<Source>,
    /// From the root of its suite.
    pub relative: &'a Path,
    /// What the names of files start at.
    pub base: &'a Path,
    pub settings: &'a Settings,
    /// The scratch folder of its first run. The others get a number after that name.
    pub scratch: PathBuf,
    /// It may have to ask the binary, so it is called only for a test that needs it.
    pub features: &'a dyn Fn() -> Result<Arc<Features>, String>,
}

pub fn plan(subject: &Subject) -> Result<Plan, Failure> {
    let mut plan = match subject.settings.format {
        Format::Directives => directives::plan(subject),
        Format::Lit => lit::plan(subject),
        Format::Expects => expects::plan(subject),
        Format::Golden => golden::plan(subject),
    }?;
    if plan.runs.is_empty() {
        plan.skip
            .get_or_insert_with(|| "none of the chosen testers applies to it".to_owned());
    }
    Ok(plan)
}

/// The files beside a test that hold its expectations, whether or not they exist.
pub fn companions(subject: &Subject) -> Vec<PathBuf> {
    let settings = subject.settings;
    if settings.format == Format::Directives {
        return vec![directives::sibling_of(&subject.source.path)];
    }
    let templates = || {
        settings.golden.iter().chain(
            settings
                .checks
                .iter()
                .filter_map(|check| check.golden.as_ref()),
        )
    };
    let drafts = settings
        .testers
        .iter()
        .map(|tester| draft::Draft::new(subject, tester, 0, &[]));
    let paths =
        drafts.flat_map(|draft| templates().filter_map(move |template| draft.path(template).ok()));
    paths.unique().collect()
}

impl Subject<'_> {
    fn folder(&self) -> &Path {
        self.source.path.parent().unwrap_or(Path::new("/"))
    }

    /// A problem with the test as a whole.
    fn failure(&self, message: impl Into<String>) -> Failure {
        self.source.span(0..0).failure(message)
    }
}
