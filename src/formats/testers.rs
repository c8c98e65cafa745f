//! Which testers apply to a test.

use std::ffi::OsString;

use bstr::ByteSlice;

use super::settings::Tester;
use super::test_file::TestFile;
use crate::keys::Condition;

/// `args` are the test's own, and `expected` is the output that it expects.
pub fn applies(tester: &Tester, test: &TestFile, args: &[OsString], expected: &[u8]) -> bool {
    let any = |values: &Option<Vec<String>>, holds: &dyn Fn(&str) -> bool| {
        Some(values.as_ref()?.iter().any(|value| holds(value)))
    };
    // One fact for each key that is given.
    let facts = |condition: &Option<Condition>| {
        let Some(Condition {
            files,
            says,
            expects,
            args: passed,
            contains,
        }) = condition
        else {
            return Vec::new();
        };
        let facts = [
            files.as_ref().map(|globs| globs.is_match(test.relative)),
            any(says, &|word| {
                expected.fields().any(|field| field == word.as_bytes())
            }),
            any(expects, &|whole| {
                expected.trim_ascii() == whole.trim().as_bytes()
            }),
            any(passed, &|arg| {
                test.settings.args.iter().chain(args).any(|own| own == arg)
            }),
            any(contains, &|text| test.source.text.contains_str(text)),
        ];
        facts.into_iter().flatten().collect()
    };
    !facts(&tester.keys.when).contains(&false) && !facts(&tester.keys.unless).contains(&true)
}
