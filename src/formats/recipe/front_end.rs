//! The recipe formats, as the rest of regress sees them.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use super::directive_syntax::Directives;
use super::directives::{SIBLING, sibling_of};
use super::golden_search::holds_directives;
use super::rules::matches;
use super::style::Style;
use super::tag_syntax::Tags;
use super::{add, bless, companions, lint, planning, program, starter, variations};
use crate::formats::blessing::{Blessing, NewTest, Prepared};
use crate::formats::claim::{Claim, Flaw};
use crate::formats::front_end::FrontEnd;
use crate::formats::keys::Keys;
use crate::formats::refusal::Refusal;
use crate::formats::settings::Settings;
use crate::formats::starter::{Draft, Guesses, StarterKey, Symptoms, Variation};
use crate::formats::test_file::TestFile;
use crate::formats::traits::{Traits, Unmarked};
use crate::keys::{KeyGroup, switched_on};
use crate::plan::Plan;
use crate::text::{Edit, Problem, Source};
use crate::verdict::Verdict;

pub struct Recipe(pub Style);

impl FrontEnd for Recipe {
    fn traits(&self) -> Traits {
        let is_cvc4 = self.0 == Style::Directives;
        Traits {
            name: match self.0 {
                Style::Directives => "directives",
                Style::Expects => "expects",
                Style::Golden => "golden",
            },
            keeps_base_tester: is_cvc4,
            calls_binary_by_name: false,
            has_level_folders: is_cvc4,
            regenerates: false,
            unmarked: if is_cvc4 {
                Unmarked::IsBrokenTest
            } else {
                Unmarked::IsTest
            },
        }
    }

    fn unread_keys(&self, keys: &Keys) -> Vec<String> {
        keys.lit.given()
    }

    fn claims(&self, keys: &Keys) -> Vec<Claim> {
        super::claims::claims(self.0, &keys.recipe)
    }

    fn lint_claims(&self, keys: &Keys) -> Vec<Claim> {
        super::claims::of_rules(&keys.recipe)
    }

    fn flaws(&self, settings: &Settings) -> Vec<Flaw> {
        super::claims::flaws(settings)
    }

    fn may_ignore(&self, keys: &Keys) -> bool {
        keys.recipe
            .rules
            .iter()
            .flat_map(|rules| rules.iter())
            .any(|rule| rule.ignore)
    }

    fn ignores(&self, test: &TestFile) -> bool {
        matches(test).iter().any(|found| found.rule.ignore)
    }

    fn missing_setting(&self, settings: &Settings) -> Option<&'static str> {
        let keys = &settings.keys.recipe;
        let (compile, run) = (switched_on(&keys.compile), switched_on(&keys.run));
        let needs_binary = match compile.or(run) {
            None => self.0 == Style::Directives,
            Some(_) => [compile, run]
                .iter()
                .flatten()
                .any(|it| it.contains("%{binary}")),
        };
        match (self.0, compile, run) {
            _ if needs_binary && settings.binary.is_none() => Some("`binary`, or pass --binary"),
            (Style::Expects, None, _) => Some("a `compile` command"),
            (Style::Golden, None, None) => Some("a `run` command"),
            _ => None,
        }
    }

    fn program(&self, settings: &Settings) -> Option<OsString> {
        settings
            .binary
            .clone()
            .or_else(|| program::first_program(settings))
    }

    fn plan(&self, test: &TestFile, plan: &mut Plan) -> Result<(), Problem> {
        planning::fill(self.0, test, plan)
    }

    fn companions(&self, test: &TestFile) -> Vec<PathBuf> {
        let sibling = sibling_of(&test.source.path);
        [sibling]
            .into_iter()
            .chain(companions::paths(test))
            .unique()
            .collect()
    }

    fn companion_endings(&self, keys: &Keys) -> Vec<String> {
        let sibling = (self.0 == Style::Directives).then(|| SIBLING.to_owned());
        sibling
            .into_iter()
            .chain(companions::endings(&keys.recipe))
            .collect()
    }

    fn lint(&self, test: &TestFile, plan: &Plan) -> Vec<Problem> {
        lint::findings(self.0, test, plan)
    }

    fn bless(&self, blessing: &Blessing, verdict: &Verdict) -> Result<Vec<Edit>, Refusal> {
        bless::edits(self.0, blessing, verdict)
    }

    fn prepare(&self, blessing: &Blessing, new: &NewTest) -> Result<Prepared, Refusal> {
        add::prepare(self.0, blessing, new)
    }

    fn recognises(&self, source: &Arc<Source>) -> bool {
        match self.0 {
            Style::Directives => {
                Directives::read(source, None).has_expectations()
                    || holds_directives(&sibling_of(&source.path))
            }
            Style::Expects => Tags::read(source).named("Expects").next().is_some(),
            Style::Golden => false,
        }
    }

    fn starter_keys(&self, guesses: &Guesses) -> Vec<StarterKey> {
        starter::keys(self.0, guesses)
    }

    fn variations(&self, draft: &Draft, guesses: &Guesses, symptoms: &Symptoms) -> Vec<Variation> {
        match self.0 {
            Style::Golden => variations::variations(draft, guesses, symptoms),
            Style::Directives | Style::Expects => Vec::new(),
        }
    }
}
