//! The command line, in the syntax of LLVM's tools: one dash or two, `=` or a separate value.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use bstr::ByteSlice;
use clap::ValueEnum;
use itertools::Itertools;

use super::directive::is_prefix_byte;

pub fn default_comment_prefixes() -> Vec<String> {
    vec!["COM".into(), "RUN".into()]
}

/// When to show the annotated input. If given more than once, the later variant wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum DumpInput {
    Never,
    Fail,
    Always,
    Help,
}

/// Which input lines to show. If given more than once, the later variant wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum DumpFilter {
    Error,
    Annotation,
    AnnotationFull,
    All,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub check_file: Option<PathBuf>,
    /// `None` for standard input.
    pub input_file: Option<PathBuf>,
    pub check_prefixes: Vec<String>,
    pub comment_prefixes: Vec<String>,
    pub has_default_prefix: bool,
    /// What follows each `-D`.
    pub definitions: Vec<Vec<u8>>,
    pub implicit_nots: Vec<Vec<u8>>,
    pub allow_empty: bool,
    pub allow_unused_prefixes: bool,
    pub allow_dag_overlap: bool,
    pub enable_var_scope: bool,
    pub ignore_case: bool,
    pub match_full_lines: bool,
    pub strict_whitespace: bool,
    pub verbose: bool,
    pub very_verbose: bool,
    pub dump_input: Option<DumpInput>,
    pub dump_filter: Option<DumpFilter>,
    pub dump_context: Option<usize>,
    pub help: bool,
    pub version: bool,
}

/// Options that every LLVM tool takes, and that mean nothing here.
const IGNORED_FLAGS: &str = "color debug-counter-break-on-last disable-symbolication \
    print-all-options print-debug-counter print-debug-counter-queries print-options sort-timers \
    stats stats-json track-memory treat-scalable-fixed-error-as-warning";

enum OptionError {
    Unknown,
    /// The rest of a sentence that starts with the argument.
    BadValue(String),
}

impl From<&str> for OptionError {
    fn from(problem: &str) -> Self {
        Self::BadValue(problem.to_owned())
    }
}

/// Whether the arguments hold an option that only some other FileCheck can know. `@FILE` arguments
/// are not expanded.
pub fn has_unknown_option(args: &[OsString]) -> bool {
    matches!(Options::read(args), Err((_, OptionError::Unknown)))
}

impl Options {
    pub fn parse(args: &[OsString]) -> Result<Options, String> {
        Self::read(args).map_err(|(arg, error)| match error {
            OptionError::Unknown => format!("`{}` is not an option; see `--help`", arg.as_bstr()),
            OptionError::BadValue(problem) => format!("`{}` {problem}", arg.as_bstr()),
        })
    }

    /// An error comes with the argument that caused it.
    fn read(args: &[OsString]) -> Result<Options, (&[u8], OptionError)> {
        let mut options = Options::default();
        let mut args = args.iter().map(|arg| arg.as_encoded_bytes());
        let mut files = Vec::new();
        while let Some(arg) = args.next() {
            match arg {
                b"--" => files.extend(args.by_ref()),
                [b'-', b'-', option @ ..] | [b'-', option @ ..] if !option.is_empty() => options
                    .set(option, &mut args)
                    .map_err(|error| (arg, error))?,
                file => files.push(file),
            }
        }
        if let [_, extra, ..] = files[..] {
            return Err((extra, "is a second check file".into()));
        }
        options.check_file = files.pop().map(path);
        options.verbose |= options.very_verbose;
        options.has_default_prefix = options.check_prefixes.is_empty();
        if options.has_default_prefix {
            options.check_prefixes.push("CHECK".into());
        }
        if options.comment_prefixes.is_empty() {
            options.comment_prefixes = default_comment_prefixes();
        }
        Ok(options)
    }

    fn set<'a>(
        &mut self,
        option: &'a [u8],
        rest: &mut impl Iterator<Item = &'a [u8]>,
    ) -> Result<(), OptionError> {
        if let [b'D', definition @ ..] = option {
            if definition.is_empty() {
                return Err("needs a definition joined to it, as in `-DNAME=TEXT`".into());
            }
            self.definitions.push(definition.to_vec());
            return Ok(());
        }
        let (name, attached) = match option.split_once_str("=") {
            Some((name, value)) => (name, Some(value)),
            None => (option, None),
        };
        let name = &*name.to_str_lossy();
        if let Some(flag) = self.flag(name) {
            *flag = boolean(attached)?;
            return Ok(());
        }
        if IGNORED_FLAGS.split(' ').any(|ignored| ignored == name) {
            return Ok(boolean(attached).map(drop)?);
        }
        let mut value = || attached.or_else(|| rest.next()).ok_or("needs a value");
        let text = |bytes: &[u8]| bytes.to_str_lossy().into_owned();
        match name {
            "check-prefix" | "check-prefixes" => {
                (self.check_prefixes).extend(value()?.split_str(",").map(text))
            }
            "comment-prefixes" => (self.comment_prefixes).extend(value()?.split_str(",").map(text)),
            "implicit-check-not" => self.implicit_nots.push(value()?.to_vec()),
            "input-file" => self.input_file = Some(value()?).filter(|file| file != b"-").map(path),
            "dump-input" => self.dump_input = self.dump_input.max(Some(choice(value()?)?)),
            "dump-input-filter" => {
                self.dump_filter = self.dump_filter.max(Some(choice(value()?)?));
            }
            "dump-input-context" => {
                let lines = text(value()?).parse().map_err(|_| "needs a number")?;
                self.dump_context = self.dump_context.max(Some(lines));
            }
            "crash-diagnostics-dir"
            | "dump-input-label-width"
            | "info-output-file"
            | "rng-seed" => _ = value()?,
            _ => return Err(OptionError::Unknown),
        }
        Ok(())
    }

    fn flag(&mut self, name: &str) -> Option<&mut bool> {
        Some(match name {
            "allow-deprecated-dag-overlap" => &mut self.allow_dag_overlap,
            "allow-empty" => &mut self.allow_empty,
            "allow-unused-prefixes" => &mut self.allow_unused_prefixes,
            "enable-var-scope" => &mut self.enable_var_scope,
            "ignore-case" => &mut self.ignore_case,
            "match-full-lines" => &mut self.match_full_lines,
            "strict-whitespace" => &mut self.strict_whitespace,
            "v" => &mut self.verbose,
            "vv" => &mut self.very_verbose,
            "h" | "help" | "help-hidden" | "help-list" | "help-list-hidden" => &mut self.help,
            "version" => &mut self.version,
            _ => return None,
        })
    }

    /// Kept apart from parsing, because these mistakes have another exit status.
    pub(super) fn validate_prefixes(&self) -> Result<(), String> {
        let mut seen = foldhash::HashSet::default();
        for prefix in self.check_prefixes.iter().chain(&self.comment_prefixes) {
            if prefix.is_empty() || !prefix.bytes().all(is_prefix_byte) {
                return Err(format!(
                    "the prefix `{prefix}` must be letters, digits, `-` and `_`"
                ));
            }
            if !seen.insert(prefix) {
                return Err(format!(
                    "`{prefix}` is given twice as a check or comment prefix"
                ));
            }
        }
        Ok(())
    }

    /// Whether blanks at the ends of a pattern belong to it.
    pub(super) fn keeps_outer_blanks(&self) -> bool {
        self.strict_whitespace && self.match_full_lines
    }

    /// The input is not dumped by default, unless an option that adjusts the dump is given.
    pub(super) fn dump(&self) -> DumpInput {
        let implied = self.verbose || self.dump_filter.is_some() || self.dump_context.is_some();
        let default = if implied {
            DumpInput::Fail
        } else {
            DumpInput::Never
        };
        self.dump_input.unwrap_or(default)
    }
}

/// Splits `FILECHECK_OPTS`, or the contents of an `@FILE`, into arguments.
pub(super) fn split_words(text: &[u8]) -> Result<Vec<OsString>, String> {
    let words = shlex::bytes::split(&text.replace("\r\n", "\n"))
        .ok_or_else(|| format!("a quote is never closed in `{}`", text.as_bstr()))?;
    Ok(words.iter().map(|word| path(word).into()).collect())
}

pub(super) fn path(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

fn boolean(value: Option<&[u8]>) -> Result<bool, &'static str> {
    match value {
        None | Some(b"" | b"1" | b"true" | b"True" | b"TRUE") => Ok(true),
        Some(b"0" | b"false" | b"False" | b"FALSE") => Ok(false),
        Some(_) => Err("must be `true` or `false`"),
    }
}

fn choice<T: ValueEnum>(value: &[u8]) -> Result<T, OptionError> {
    T::from_str(&value.to_str_lossy(), false).map_err(|_| {
        let choices = T::value_variants().iter().filter_map(T::to_possible_value);
        let names = choices.map(|it| format!("`{}`", it.get_name())).join(", ");
        OptionError::BadValue(format!("must be one of {names}"))
    })
}
