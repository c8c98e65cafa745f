//! All that the rest of regress may ask of a format.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use super::blessing::{Blessing, NewTest, Prepared};
use super::claim::{Claim, Flaw, claims_of_placed_args};
use super::keys::Keys;
use super::refusal::Refusal;
use super::settings::Settings;
use super::starter::{Guesses, StarterKey};
use super::test_file::TestFile;
use super::traits::Traits;
use crate::plan::Plan;
use crate::text::{Edit, Problem, Source};
use crate::verdict::Verdict;

pub trait FrontEnd {
    fn traits(&self) -> Traits;

    /// Those of the given keys that this format does not read.
    fn unread_keys(&self, keys: &Keys) -> Vec<String>;

    /// What must be true of some test for these keys to have an effect.
    fn claims(&self, keys: &Keys) -> Vec<Claim> {
        claims_of_placed_args(&keys.common)
    }

    /// What is wrong with these settings, whatever the test.
    fn flaws(&self, _: &Settings) -> Vec<Flaw> {
        Vec::new()
    }

    /// Whether these keys can declare a file to be no test, by its text.
    fn may_ignore(&self, _: &Keys) -> bool {
        false
    }

    fn ignores(&self, _: &TestFile) -> bool {
        false
    }

    /// What must be added to these settings before any test can run, as in "give it ...".
    fn missing_setting(&self, _: &Settings) -> Option<&'static str> {
        None
    }

    /// The program without which no test can run, when that can be known.
    fn program(&self, settings: &Settings) -> Option<OsString> {
        settings.binary.clone()
    }

    /// Fills in the plan of a test. What it has filled in before an error stays.
    fn plan(&self, test: &TestFile, plan: &mut Plan) -> Result<(), Problem>;

    /// The other files that hold a test's expectations, whether or not they exist. It does not
    /// read the test.
    fn companions(&self, _: &TestFile) -> Vec<PathBuf> {
        Vec::new()
    }

    /// How the names of companions end under these keys.
    fn companion_endings(&self, _: &Keys) -> Vec<String> {
        Vec::new()
    }

    /// What `lint` reports, besides the typos and the error of the plan.
    fn lint(&self, test: &TestFile, plan: &Plan) -> Vec<Problem>;

    /// What `lint` reports of keys that none of these tests makes use of.
    fn lint_claims(&self, _: &Keys) -> Vec<Claim> {
        Vec::new()
    }

    /// The edits after which a test expects what its runs did.
    fn bless(&self, blessing: &Blessing, verdict: &Verdict) -> Result<Vec<Edit>, Refusal>;

    /// Whether a test passes and would be regenerated as it is, where one run can tell both.
    fn is_current(&self, _: &Blessing) -> bool {
        false
    }

    /// Writes what must stand in a new test before it is first read, if anything.
    fn mark(&self, _: &Blessing, _: &NewTest) -> Result<Option<Edit>, Refusal> {
        Ok(None)
    }

    /// Makes a new test ready for `bless`.
    fn prepare(&self, blessing: &Blessing, new: &NewTest) -> Result<Prepared, Refusal>;

    /// Whether a file shows the signs of this format.
    fn recognises(&self, source: &Arc<Source>) -> bool;

    /// The keys that `init` writes for a suite.
    fn starter_keys(&self, guesses: &Guesses) -> Vec<StarterKey>;
}
