//! Which testers apply to a test.

use std::ffi::OsString;

use bstr::ByteSlice;

use super::settings::Tester;
use super::test_file::TestFile;
use crate::keys::Condition;

/// The conditions that hold or fail for the whole test. `expected` is the output that it expects.
pub fn applies(tester: &Tester, test: &TestFile, expected: &[u8]) -> bool {
    holds(tester, |condition| {
        [
            condition
                .files
                .as_ref()
                .map(|globs| globs.is_match(test.relative)),
            any(&condition.says, |word| {
                expected.fields().any(|field| field == word.as_bytes())
            }),
            any(&condition.expects, |whole| {
                expected.trim_ascii() == whole.trim().as_bytes()
            }),
            any(&condition.contains, |text| {
                test.source.text.contains_str(text)
            }),
        ]
    })
}

/// The condition on arguments, which differ from one command line of a test to the next.
pub fn suits_args(tester: &Tester, test: &TestFile, own_args: &[OsString]) -> bool {
    let is_passed = |arg: &str| {
        test.settings
            .args
            .iter()
            .chain(own_args)
            .any(|own| own == arg)
    };
    holds(tester, |condition| [any(&condition.args, is_passed)])
}

/// Every fact of `when` must be true, and none of `unless`. A key that is not given has no fact.
fn holds<const N: usize>(tester: &Tester, facts: impl Fn(&Condition) -> [Option<bool>; N]) -> bool {
    let has = |condition: &Option<Condition>, fact| {
        condition
            .as_ref()
            .is_some_and(|it| facts(it).contains(&Some(fact)))
    };
    !has(&tester.keys.when, false) && !has(&tester.keys.unless, true)
}

fn any(values: &Option<Vec<String>>, holds: impl Fn(&str) -> bool) -> Option<bool> {
    Some(values.as_ref()?.iter().any(|value| holds(value)))
}
