//! The reader behind `infer`: expected output from what a test states in its own language.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use bstr::ByteSlice;

use crate::formats::test_file::TestFile;
use crate::text::Span;

pub fn inferred_lines(test: &TestFile) -> Vec<(Vec<u8>, Span)> {
    let source = &test.source;
    let escaped = |name: Option<&OsStr>| name.unwrap_or_default().as_bytes().replace("$", "$$");
    let (stem, name) = (
        escaped(source.path.file_stem()),
        escaped(source.path.file_name()),
    );
    let mut lines = Vec::new();
    for rule in test
        .settings
        .keys
        .recipe
        .infer
        .iter()
        .flatten()
        .filter(|rule| rule.files.is_match(test.relative))
    {
        let template = rule
            .output
            .as_bytes()
            .replace("%{stem}", &stem)
            .replace("%{name}", &name);
        for groups in rule.pattern.value.captures_iter(&source.text) {
            let mut line = Vec::new();
            groups.expand(&template, &mut line);
            lines.push((
                line,
                source.span(groups.get(1).unwrap_or(groups.get_match()).range()),
            ));
        }
    }
    lines
}
