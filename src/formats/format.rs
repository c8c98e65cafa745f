//! The names that `format` takes.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::front_end::FrontEnd;
use super::keys::Keys;
use super::lit::Lit;
use super::recipe::{Recipe, Style};
use super::test_file::TestFile;
use crate::keys::{Typos, switched_on};
use crate::plan::{KnownFailure, Plan};
use crate::text::Source;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Directives,
    Lit,
    Expects,
    Golden,
}

impl Format {
    pub const ALL: [Format; 4] = [
        Format::Directives,
        Format::Lit,
        Format::Expects,
        Format::Golden,
    ];
    /// The format of tests that carry no sign of any.
    pub const PLAIN: Format = Format::Golden;
    /// The format of a project with no tests yet. It passes no test that expects nothing, and the
    /// plain format reads its signs too.
    pub const STRICT: Format = Format::Directives;

    /// The format whose signs a file shows. Those of the first ones are the surest.
    pub fn of(source: &Arc<Source>) -> Option<Format> {
        let mut formats = [Format::Lit, Format::Expects, Format::Directives].into_iter();
        formats.find(|format| format.recognises(source))
    }

    pub fn plan_of(self, test: &TestFile) -> Plan {
        let ignores_typos = test.settings.keys.common.typos == Some(Typos::Warn);
        let known_failure =
            switched_on(&test.settings.keys.common.xfail).map(|reason| KnownFailure {
                reason: reason.to_owned(),
                span: None,
            });
        let mut plan = Plan {
            ignores_typos,
            known_failure,
            ..Plan::default()
        };
        plan.error = self.plan(test, &mut plan).err();
        if test.settings.against.is_some() && !plan.runs.is_empty() {
            // The mark is about the test's own expectations, which are not checked.
            plan.known_failure = None;
            plan.runs
                .retain(|run| run.steps.iter().any(|step| step.against.is_some()));
            let why = || "--against cannot be used on a test that has its own commands".to_owned();
            plan.skip = plan.skip.or_else(|| plan.runs.is_empty().then(why));
        }
        if plan.error.is_some() {
            (plan.skip, plan.runs) = (None, Vec::new());
        } else if plan.runs.is_empty() {
            plan.skip
                .get_or_insert_with(|| "none of the chosen testers applies to it".to_owned());
        }
        plan
    }

    /// For a suite that names no format.
    pub fn implied_by(keys: &Keys) -> Option<Format> {
        (keys.recipe.run.is_some() || keys.recipe.compile.is_some()).then_some(Format::PLAIN)
    }
}

impl std::ops::Deref for Format {
    type Target = dyn FrontEnd;

    fn deref(&self) -> &Self::Target {
        match self {
            Format::Lit => &Lit,
            Format::Directives => &Recipe(Style::Directives),
            Format::Expects => &Recipe(Style::Expects),
            Format::Golden => &Recipe(Style::Golden),
        }
    }
}
