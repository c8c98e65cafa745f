//! Expectations that a test has and that nothing reads.

use super::directive_syntax::{Directive, Directives};
use super::directives::sibling;
use super::style::Style;
use crate::formats::test_file::TestFile;
use crate::keys::switched_on;
use crate::text::Problem;

pub fn findings(style: Style, test: &TestFile) -> Vec<Problem> {
    let Ok(Some(sibling)) = sibling(style, test) else {
        return Vec::new();
    };
    let own = Directives::read(
        &test.source,
        switched_on(&test.settings.keys.recipe.comment),
    );
    let hidden = |directive: &Directive| {
        directive.value.problem(format!(
            "this `{}:` is hidden by {}, which holds the test's directives",
            directive.kind.name(),
            sibling.name
        ))
    };
    own.all.iter().map(hidden).collect()
}
