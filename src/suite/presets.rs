//! Knowledge of particular programs, as data in the schema that users write.

use anyhow::{Result, bail};

use super::document::SuiteSection;
use super::yaml;
use crate::formats::Format;
use crate::keys::Globs;
use crate::text::did_you_mean;

macro_rules! presets {
    ($($name:literal),*) => {
        pub const NAMES: &[&str] = &[$($name),*];
        const TEXTS: &[&str] = &[$(include_str!(concat!("presets/", $name, ".yaml"))),*];
    };
}

presets!(
    "smtlib", "cvc4", "cvc5", "lit", "llvm", "csharp", "lox", "dejagnu", "go", "rustc", "z3",
    "yices"
);

/// The defaults, the presets that `name` builds on, and `name` itself: weakest first.
pub fn chain(name: Option<&str>) -> Result<Vec<SuiteSection>> {
    let Some(name) = name else {
        return Ok(vec![yaml::parse(
            include_bytes!("presets/defaults.yaml"),
            "the defaults",
        )?]);
    };
    let Some(index) = NAMES.iter().position(|known| *known == name) else {
        bail!(
            "there is no preset `{name}`; {}",
            did_you_mean(name, NAMES.iter().copied())
        );
    };
    let preset: SuiteSection = yaml::parse(TEXTS[index].as_bytes(), name)?;
    let mut chain = chain(preset.own.preset.as_deref())?;
    chain.push(preset);
    Ok(chain)
}

/// What makes `regress init` choose a preset.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Sign {
    pub preset: String,
    pub format: Format,
    /// The folder holds such a file.
    pub files: Globs,
    /// Text that shows such a file to be a test, though it has no directive.
    pub marked_by: Option<String>,
    /// Programs to try as the `binary`.
    #[serde(default)]
    pub binaries: Vec<String>,
}

impl Sign {
    /// Whether the preset is meant for a program of this name.
    pub fn knows(&self, binary: Option<&std::path::Path>) -> bool {
        binary.is_some_and(|binary| self.binaries.iter().any(|name| binary.ends_with(name)))
    }
}

/// The first that fits is the one to take.
pub fn signs() -> Result<Vec<Sign>> {
    yaml::parse(include_bytes!("presets/signs.yaml"), "the signs")
}
