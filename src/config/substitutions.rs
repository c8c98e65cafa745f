//! The keys `substitutions` and `regex-substitutions`, in the order in which they apply.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::{Keys, Substitution};

pub fn in_order(keys: &Keys, builtins: bool) -> Vec<Substitution> {
    static TOOL_PATH: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?-u)(^|[ |])/[!-~]*/(FileCheck|not|count)(?:-\d+)?( |$)"#)
            .expect("it is valid")
    });
    // A lit configuration names these tools by path, and the built-in ones stand in for them.
    let own_tools = |value: &String| {
        let may_name_one = ["/FileCheck", "/not", "/count"]
            .iter()
            .any(|name| value.contains(name));
        match builtins && may_name_one {
            true => TOOL_PATH
                .replace_all(&TOOL_PATH.replace_all(value, "$1$2$3"), "$1$2$3")
                .into_owned(),
            false => value.clone(),
        }
    };

    // In the order written, except that `%cc_flags` must go before the `%cc` that it holds.
    let mut names: Vec<&String> = Vec::new();
    for name in keys.substitutions.keys().filter(|name| !name.is_empty()) {
        names.insert(
            names
                .iter()
                .position(|other| name.contains(*other))
                .unwrap_or(names.len()),
            name,
        );
    }
    let texts = names.into_iter().map(|name| Substitution::Text {
        name: name.clone(),
        value: own_tools(&keys.substitutions[name]).into(),
    });
    let regexes = keys
        .regex_substitutions
        .iter()
        .flat_map(|pairs| pairs.iter());
    let regexes = regexes.map(|(pattern, template)| Substitution::Regex {
        pattern: Arc::clone(&pattern.value),
        template: own_tools(template),
    });
    texts.chain(regexes).collect()
}
