//! Which testers apply to a test.

use std::ffi::OsString;

use bstr::ByteSlice;

use super::settings::Tester;
use super::test_file::TestFile;
use crate::keys::{Build, Condition};

/// The conditions that hold or fail for the whole test. `expected` gives the output that it expects,
/// which may mean reading a long golden file.
pub fn applies<'e>(tester: &Tester, test: &TestFile, expected: impl Fn() -> &'e [u8]) -> bool {
    holds(tester, |condition| {
        [
            condition
                .files
                .as_ref()
                .map(|globs| globs.is_match(test.relative)),
            any(&condition.says, |word| {
                expected().fields().any(|field| field == word.as_bytes())
            }),
            any(&condition.expects, |whole| {
                expected().trim_ascii() == whole.trim().as_bytes()
            }),
            any(&condition.contains, |text| {
                test.source.text.contains_str(text)
            }),
        ]
    }) && holds(tester, |condition| facts_of_build(condition.build(), test))
}

/// A binary that does not answer counts as one with no feature and no version. Its runs then fail.
fn facts_of_build(wanted: Build, test: &TestFile) -> [Option<bool>; 2] {
    if wanted.features.is_none() && wanted.version.is_none() {
        return [None; 2];
    }
    let build = test.features().unwrap_or_default();
    let version = build.version.as_ref();
    [
        any(wanted.features, |name| build.has(name)),
        wanted
            .version
            .as_ref()
            .map(|range| version.is_some_and(|it| range.value.contains(it))),
    ]
}

pub fn build_fits(wanted: Build, test: &TestFile) -> bool {
    !facts_of_build(wanted, test).contains(&Some(false))
}

/// The arguments that a tester adds for this build: before all others, and after them.
pub fn args_of(tester: &Tester, test: &TestFile) -> [Vec<OsString>; 2] {
    let (keys, mut first, mut last) = (&tester.keys, Vec::new(), Vec::new());
    for more in keys.more_args.iter().flatten() {
        if build_fits(more.build(), test) {
            let place = if more.first { &mut first } else { &mut last };
            place.extend_from_slice(&more.args.0);
        }
    }
    for args in keys.replace_args.iter().chain([&keys.args]) {
        last.extend_from_slice(&args.0);
    }
    [first, last]
}

/// The conditions on arguments, which differ from one command line of a test to the next.
pub fn suits_args(tester: &Tester, test: &TestFile, own_args: &[OsString]) -> bool {
    let is_passed = |arg: &str| {
        test.settings
            .args
            .iter()
            .chain(own_args)
            .any(|own| own == arg)
    };
    let is_left_out = tester.keys.not_for.iter().flatten().any(|case| {
        any(&case.args, is_passed) != Some(false)
            && any(&case.contains, |text| test.source.text.contains_str(text)) != Some(false)
            && build_fits(case.build(), test)
    });
    !is_left_out && holds(tester, |condition| [any(&condition.args, is_passed)])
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
