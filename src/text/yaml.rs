//! Values as YAML, on one line.

use itertools::Itertools;

pub fn yaml_text(text: &str) -> String {
    let yaml = serde_yaml::to_string(text).unwrap_or_default();
    yaml.lines()
        .exactly_one()
        .map_or_else(|_| yaml_quoted(text), str::to_owned)
}

pub fn yaml_quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub fn yaml_list(items: &[String]) -> String {
    format!(
        "[{}]",
        items.iter().map(|item| yaml_quoted(item)).join(", ")
    )
}
