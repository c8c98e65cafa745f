//! What must be true of some test for a key to have any effect.

use std::cell::OnceCell;
use std::env;

use super::test_file::TestFile;
use crate::keys::{CommonKeys, Condition, Globs};
use crate::plan::{Plan, Run};
use crate::text::Source;

pub struct Claim {
    /// The keys and list positions that lead to the value, from its section.
    pub key: Vec<String>,
    /// What to say when it is true of no test.
    pub complaint: String,
    pub strength: Strength,
    /// Tells a claim that a preset makes too, as it does after `regress config` has copied one.
    pub value: String,
    pub holds: Box<dyn Fn(&Candidate) -> bool>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Strength {
    /// It stops every command that runs tests.
    Always,
    /// `bless` and `add` may create what is missing.
    UnlessEditing,
    /// It stops only a run of the whole suite.
    WholeSuite,
}

/// A test that is read and planned only if a claim asks for that.
pub struct Candidate<'a> {
    /// Its source is empty.
    pub file: TestFile<'a>,
    pub make_plan: &'a dyn Fn() -> Plan,
    pub plan: OnceCell<Plan>,
}

impl Candidate<'_> {
    pub fn read(&self) -> Option<TestFile<'_>> {
        Some(TestFile {
            source: Source::read(&self.file.source.path, "").ok()?,
            ..self.file.clone()
        })
    }
    /// Also true of a test that cannot be planned, since its own error says more.
    pub fn has_run(&self, fits: impl Fn(&Run) -> bool) -> bool {
        let plan = self.plan.get_or_init(self.make_plan);
        plan.error.is_some() || plan.runs.iter().any(fits)
    }
}

impl Claim {
    pub fn new(
        key: &[&str],
        complaint: impl Into<String>,
        holds: impl Fn(&Candidate) -> bool + 'static,
    ) -> Claim {
        let (key, complaint) = (
            key.iter().map(|&part| part.to_owned()).collect(),
            complaint.into(),
        );
        Claim {
            key,
            value: complaint.clone(),
            complaint,
            strength: Strength::Always,
            holds: Box::new(holds),
        }
    }

    pub fn with(self, strength: Strength) -> Claim {
        Claim { strength, ..self }
    }

    /// Each glob must fit a test.
    pub fn of_globs(key: &[&str], globs: &Globs) -> Vec<Claim> {
        let claim = |glob: &globset::Glob| {
            let (text, matcher) = (glob.glob().to_owned(), OnceCell::new());
            let complaint = format!(
                "`{text}` matches no test; correct it or remove it. Globs are relative to the suite's `root`, and `*` does not match `/`"
            );
            let glob = glob.clone();
            Claim::new(key, complaint, move |test| {
                matcher
                    .get_or_init(|| glob.compile_matcher())
                    .is_match(test.file.relative)
            })
            .with(Strength::UnlessEditing)
        };
        globs.iter().map(claim).collect()
    }
}

/// The claims of the keys that every format reads.
pub fn common_claims(keys: &CommonKeys) -> Vec<Claim> {
    let mut claims = Vec::new();
    if let Some(folders) = keys.path.clone().filter(|folders| !folders.is_empty()) {
        let complaint = "none of the folders in `path` exists, so the tests would run the wrong programs; build the project, or correct `path`";
        claims.push(Claim::new(&["path"], complaint, move |test| {
            folders
                .iter()
                .any(|folder| test.file.settings.home.join(folder).is_dir())
        }));
    }
    if keys.feature_probe.is_some() {
        claims.push(Claim::new(
            &["feature-probe"],
            "`feature-probe` needs a program to ask; set the suite's `binary`",
            |test| test.file.settings.binary.is_some(),
        ));
    }
    let skips = keys.skip_when.iter().chain(
        keys.testers
            .values()
            .filter_map(|tester| tester.skip_when.as_ref()),
    );
    if skips
        .flatten()
        .any(|skip| skip.exit.is_none() && skip.output.is_none())
    {
        claims.push(Claim::new(
            &["skip-when"],
            "each entry of `skip-when` needs `exit` or `output`",
            |_| false,
        ));
    }
    for (name, tester) in &keys.testers {
        for (side, condition) in [("when", &tester.when), ("unless", &tester.unless)] {
            let globs = condition
                .as_ref()
                .and_then(|condition| condition.files.as_ref());
            claims.extend(
                globs
                    .into_iter()
                    .flat_map(|globs| Claim::of_globs(&["testers", name, side, "files"], globs)),
            );
        }
        // A condition on the build is there to leave the tester out on some builds.
        let depends_on_build = tester
            .when
            .iter()
            .chain(&tester.unless)
            .any(Condition::is_about_build);
        if (tester.when.is_some() || tester.unless.is_some()) && !depends_on_build {
            let (complaint, own) = (
                format!(
                    "the tester `{name}` applies to no test; correct its `when` and `unless`, or remove it"
                ),
                name.clone(),
            );
            let claim = Claim::new(&["testers", name], complaint, move |test| {
                !is_chosen(test, &own) || test.has_run(|run| run.tester == own)
            });
            let value = serde_json::json!([name, tester.when, tester.unless]).to_string();
            claims.push(Claim {
                value,
                ..claim.with(Strength::WholeSuite)
            });
        }
    }
    claims
}

pub fn is_chosen(test: &Candidate, name: &str) -> bool {
    test.file
        .settings
        .testers
        .iter()
        .any(|tester| tester.name == name && tester.chosen)
}

/// For formats in which arguments go only where a test asks for them.
pub fn claims_of_placed_args(keys: &CommonKeys) -> Vec<Claim> {
    let complaint = "no command takes these arguments; write `%{args}` where they belong";
    let has_more = keys
        .args_from
        .as_ref()
        .and_then(env::var_os)
        .is_some_and(|words| !words.is_empty());
    let of_suite = [("args", !keys.args.0.is_empty()), ("args-from", has_more)]
        .into_iter()
        .filter(|(_, is_given)| *is_given);
    let of_suite = of_suite
        .map(|(key, _)| Claim::new(&[key], complaint, |test| test.has_run(|run| run.takes_args)));
    let of_testers = keys
        .testers
        .iter()
        .filter(|(_, tester)| !tester.args.0.is_empty())
        .map(|(name, _)| {
            let own = name.clone();
            Claim::new(&["testers", name, "args"], complaint, move |test| {
                !is_chosen(test, &own) || test.has_run(|run| run.tester == own && run.takes_args)
            })
        });
    of_suite.chain(of_testers).collect()
}

/// A mistake in the settings of a test that shows without reading the test.
pub struct Flaw {
    pub key: &'static str,
    pub message: String,
    /// The command does not name the test. That is fine if the test is alone in its folder.
    pub unless_alone: bool,
}
