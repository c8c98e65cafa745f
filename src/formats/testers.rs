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
    }) && holds(tester, |condition| facts_of_build(condition, test))
}

/// A binary that does not answer counts as one with no feature and no version. Its runs then fail.
fn facts_of_build(condition: &Condition, test: &TestFile) -> [Option<bool>; 2] {
    let build = condition
        .is_about_build()
        .then(|| test.features().ok())
        .flatten()
        .unwrap_or_default();
    [
        any(&condition.features, |name| build.present.contains(name)),
        condition.version.as_ref().map(|range| {
            build
                .version
                .as_ref()
                .is_some_and(|version| range.value.contains(version))
        }),
    ]
}

/// The arguments that a tester adds for this build.
pub fn args_of(tester: &Tester, test: &TestFile) -> Vec<OsString> {
    if let Some(args) = &tester.keys.replace_args {
        return args.0.clone();
    }
    let more = tester
        .keys
        .more_args
        .iter()
        .flatten()
        .filter(|more| !facts_of_build(&more.condition(), test).contains(&Some(false)));
    tester
        .keys
        .args
        .0
        .iter()
        .chain(more.flat_map(|more| &more.args.0))
        .cloned()
        .collect()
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
