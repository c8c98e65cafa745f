//! The options that follow `UTC_ARGS:`.

use std::collections::VecDeque;

use regex::Regex;

pub const LATEST_VERSION: u8 = 5;

/// Which definitions outside functions are checked.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum CheckGlobals {
    #[default]
    None,
    /// Only the metadata that is reachable from the functions' checks.
    Smart,
    All,
}

#[derive(Debug, Default)]
pub struct Options {
    pub version: u8,
    pub tool: Option<String>,
    pub function_signature: bool,
    pub check_attributes: bool,
    pub scrub_attributes: bool,
    pub check_globals: CheckGlobals,
    pub include_generated_funcs: bool,
    pub preserve_names: bool,
    pub reset_variable_names: bool,
    pub omit_unused_prefixes: bool,
    pub disabled: bool,
    /// Goes before a name such as `%tmp1`, to tell it from the variable for `%1`.
    pub name_prefix: String,
    global_names: Vec<Regex>,
    /// Each with whether it keeps or drops the lines that it matches.
    filters: Vec<(Regex, bool)>,
}

impl Options {
    pub fn parse(arguments: &str) -> Result<Self, String> {
        let mut words: VecDeque<_> = split(arguments)?.into();
        let mut options = Self {
            version: 1,
            ..Self::default()
        };
        let mut check_globals = None;
        while let Some(word) = words.pop_front() {
            let (name, attached) = word.split_once('=').unzip();
            let name = name.unwrap_or(&word);
            let mut values: Vec<_> = attached.map(str::to_owned).into_iter().collect();
            while words.front().is_some_and(|next| !next.starts_with('-')) {
                values.extend(words.pop_front());
            }
            match name {
                "--check-globals" => check_globals = Some(CheckGlobals::parse(&values)?),
                _ => options.set(name, &values)?,
            }
        }
        options.function_signature |= options.version >= 2;
        options.check_globals = check_globals.unwrap_or(match options.version {
            ..4 => CheckGlobals::None,
            4.. => CheckGlobals::Smart,
        });
        Ok(options)
    }

    fn set(&mut self, name: &str, values: &[String]) -> Result<(), String> {
        match (name, values) {
            ("--function-signature", []) => self.function_signature = true,
            ("--check-attributes", []) => self.check_attributes = true,
            ("--scrub-attributes", []) => self.scrub_attributes = true,
            ("--include-generated-funcs", []) => self.include_generated_funcs = true,
            ("-p" | "--preserve-names", []) => self.preserve_names = true,
            ("--reset-variable-names", []) => self.reset_variable_names = true,
            ("--no-generate-body-for-unused-prefixes", []) => self.omit_unused_prefixes = true,
            ("--disable" | "--enable", []) => self.disabled = name == "--disable",
            ("--version", [number]) => self.version = version(number)?,
            ("--tool", [tool]) => self.tool = Some(tool.clone()),
            ("--prefix-filecheck-ir-name", [prefix]) => self.name_prefix = prefix.clone(),
            ("--filter" | "--filter-out", [pattern]) => self
                .filters
                .push((compile(name, pattern)?, name == "--filter")),
            ("--global-value-regex", [_, ..]) => {
                for pattern in values {
                    let definition = format!("^[@!]{pattern} = ");
                    self.global_names.push(compile(name, &definition)?);
                }
            }
            // These do not affect the checks.
            ("-v" | "--verbose" | "-u" | "--update-only" | "--force-update", []) => {}
            _ => {
                let given = format!("{name} {}", values.join(" "));
                return Err(format!("UTC_ARGS `{}` is not supported", given.trim_end()));
            }
        }
        Ok(())
    }

    pub fn is_filtered(&self) -> bool {
        !self.filters.is_empty()
    }

    /// The first filter to match decides. A line that none matches stays unless `--filter` is used.
    pub fn wants_instruction(&self, line: &str) -> bool {
        match self.filters.iter().find(|(it, _)| it.is_match(line)) {
            Some(&(_, keeps)) => keeps,
            None => !self.filters.iter().any(|&(_, keeps)| keeps),
        }
    }

    pub fn wants_global(&self, definition: &str) -> bool {
        let names = &self.global_names;
        names.is_empty() || names.iter().any(|name| name.is_match(definition))
    }
}

impl CheckGlobals {
    fn parse(values: &[String]) -> Result<Self, String> {
        match values.join(" ").as_str() {
            "" | "all" => Ok(Self::All),
            "smart" => Ok(Self::Smart),
            "none" => Ok(Self::None),
            other => Err(format!(
                "UTC_ARGS `--check-globals {other}` is not supported: use none, smart or all"
            )),
        }
    }
}

/// Whether generation is off after a `UTC_ARGS:` line that is not the NOTE line.
pub fn disabled_after(arguments: &str, disabled: bool) -> Result<bool, String> {
    let switch = |_, word: &String| match word.as_str() {
        "--disable" => Ok(true),
        "--enable" => Ok(false),
        _ => Err(format!(
            "UTC_ARGS `{word}` is not supported outside the NOTE line"
        )),
    };
    split(arguments)?.iter().try_fold(disabled, switch)
}

fn split(arguments: &str) -> Result<Vec<String>, String> {
    shlex::split(arguments).ok_or_else(|| "UTC_ARGS has an unclosed quote".to_owned())
}

fn version(number: &str) -> Result<u8, String> {
    match number.parse() {
        Ok(version @ 1..=LATEST_VERSION) => Ok(version),
        _ => Err(format!(
            "UTC_ARGS `--version {number}` is not supported: use 1 to {LATEST_VERSION}"
        )),
    }
}

fn compile(option: &str, pattern: &str) -> Result<Regex, String> {
    Regex::new(pattern)
        .map_err(|_| format!("UTC_ARGS `{option}` has an unsupported pattern: `{pattern}`"))
}
