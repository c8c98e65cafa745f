//! The lit format, as the rest of regress sees it.

use std::sync::Arc;

use bstr::ByteSlice;

use super::{add, bless, lint, planning};
use crate::formats::blessing::{Blessing, NewTest, Prepared};
use crate::formats::front_end::FrontEnd;
use crate::formats::keys::Keys;
use crate::formats::refusal::Refusal;
use crate::formats::starter::{Guesses, StarterKey, Value};
use crate::formats::test_file::TestFile;
use crate::formats::traits::{Traits, Unmarked};
use crate::keys::KeyGroup;
use crate::plan::Plan;
use crate::text::{Edit, Problem, Source, yaml_list};
use crate::verdict::Verdict;

pub struct Lit;

impl FrontEnd for Lit {
    fn traits(&self) -> Traits {
        Traits {
            name: "lit",
            keeps_base_tester: false,
            calls_binary_by_name: true,
            has_level_folders: false,
            regenerates: true,
            unmarked: Unmarked::MayBeInput,
        }
    }

    fn unread_keys(&self, keys: &Keys) -> Vec<String> {
        let mut testers = keys.common.testers.values();
        let commands = testers
            .any(|tester| tester.commands.is_some())
            .then(|| "commands".to_owned());
        keys.recipe.given().into_iter().chain(commands).collect()
    }

    fn plan(&self, test: &TestFile, plan: &mut Plan) -> Result<(), Problem> {
        planning::fill(test, plan)
    }

    fn lint(&self, test: &TestFile, plan: &Plan) -> Vec<Problem> {
        if plan.error.is_some() {
            return Vec::new();
        }
        let features = test
            .features()
            .map(|features| lint::misspelt_features(&test.source, &features));
        [
            lint::unused(&test.source, plan, &test.settings),
            features.unwrap_or_default(),
        ]
        .concat()
    }

    fn bless(&self, blessing: &Blessing, verdict: &Verdict) -> Result<Vec<Edit>, Refusal> {
        bless::edits(blessing, verdict)
    }

    fn is_current(&self, blessing: &Blessing) -> bool {
        let plan = &blessing.plan;
        plan.errors().is_empty()
            && plan.skip.is_none()
            && plan.known_failure.is_none()
            && bless::is_current(blessing)
    }

    fn mark(&self, blessing: &Blessing, new: &NewTest) -> Result<Option<Edit>, Refusal> {
        add::first_lines(blessing, new)
    }

    /// Hand-written checks are refused by `bless` in any case. Bare labels pass, and ask for checks.
    fn prepare(&self, blessing: &Blessing, new: &NewTest) -> Result<Prepared, Refusal> {
        if new.xfail.is_some() {
            add::refuse_missing_checks(blessing)?;
        }
        let regenerate = bless::has_only_labels(blessing);
        Ok(Prepared {
            regenerate,
            has_expectations: bless::references(blessing).iter().any(|it| it.exists()),
            ..Prepared::default()
        })
    }

    /// A `RUN:` line after any comment leader, of which assemblers have many.
    fn recognises(&self, source: &Arc<Source>) -> bool {
        let mut leaders = source
            .lines()
            .filter_map(|line| line.split_once_str("RUN:"));
        leaders.any(|(leader, _)| leader.iter().all(|byte| b";#/%@!*- \t".contains(byte)))
    }

    fn starter_keys(&self, guesses: &Guesses) -> Vec<StarterKey> {
        let path = match &guesses.program_folders[..] {
            [] => Value::Example("[build/bin]"),
            folders => Value::Known(yaml_list(folders)),
        };
        vec![
            path.named("path", "where the programs of the RUN lines are"),
            Value::Example("[asserts]").named("features", "for REQUIRES, UNSUPPORTED and XFAIL"),
            Value::Example("{ \"%cc\": clang -cc1 }").named("substitutions", ""),
        ]
    }
}
