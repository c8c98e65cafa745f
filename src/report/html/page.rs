//! What the pages of `--html` and of `compare --html` have in common.

use itertools::Itertools;
use serde_json::Value;

pub const SHARED_STYLE: &str = include_str!("page.css");
const SHARED_SCRIPT: &str = include_str!("dom.js");

/// Joins modules into one inline script, in which they share a scope. It has no files to import
/// from, so the imports, which are there for the type checker, are dropped.
pub fn script(modules: &[&str]) -> String {
    let lines = [SHARED_SCRIPT]
        .iter()
        .chain(modules)
        .flat_map(|module| module.lines());
    let mut in_import = false;
    let mut code = lines.filter(|line| {
        let dropped = in_import || line.starts_with("import ");
        in_import = dropped && !line.ends_with(';');
        !dropped
    });
    code.join("\n")
}

/// JSON for a `script` element, which `</script` or `<!--` in a string would otherwise derail.
pub fn embed(value: &Value) -> String {
    value.to_string().replace('<', r"\u003c")
}

/// Seconds to a tenth of a millisecond, which keeps the page small.
pub fn rounded(seconds: f64) -> f64 {
    (seconds.clamp(0.0, 1e9) * 1e4).round() / 1e4
}
