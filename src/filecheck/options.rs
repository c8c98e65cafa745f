//! The command line, in the syntax of LLVM's tools: one dash or two, `=` or a separate value.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use bstr::ByteSlice;

use super::directive::is_prefix_byte;

pub fn default_comment_prefixes() -> Vec<String> {
    vec!["COM".into(), "RUN".into()]
}

/// When to show the annotated input. Of several requests, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DumpInput {
    Never,
    Fail,
    Always,
    Help,
}

/// Which lines of it to show. Of several requests, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    print-all-options print-debug-counter print-options sort-timers stats stats-json \
    track-memory treat-scalable-fixed-error-as-warning";

impl Options {
    pub fn parse(args: &[OsString]) -> Result<Options, String> {
        let mut options = Options::default();
        let mut args = args.iter().map(|arg| arg.as_encoded_bytes());
        let mut files = Vec::new();
        while let Some(arg) = args.next() {
            match arg {
                b"--" => files.extend(args.by_ref()),
                [b'-', b'-', option @ ..] | [b'-', option @ ..] if !option.is_empty() => options
                    .set(option, &mut args)
                    .map_err(|problem| format!("`{}` {problem}", arg.as_bstr()))?,
                file => files.push(file),
            }
        }
        if let [_, extra, ..] = files[..] {
            return Err(format!("`{}` is a second check file", extra.as_bstr()));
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
    ) -> Result<(), &'static str> {
        if let [b'D', definition @ ..] = option {
            if definition.is_empty() {
                return Err("needs a definition joined to it, as in `-DNAME=TEXT`");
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
            return boolean(attached).map(drop);
        }
        let mut value = || attached.or_else(|| rest.next()).ok_or("needs a value");
        let text = |bytes: &[u8]| bytes.to_str_lossy().into_owned();
        match name {
            "check-prefix" => self.check_prefixes.push(text(value()?)),
            "check-prefixes" => (self.check_prefixes).extend(value()?.split_str(",").map(text)),
            "comment-prefixes" => (self.comment_prefixes).extend(value()?.split_str(",").map(text)),
            "implicit-check-not" => self.implicit_nots.push(value()?.to_vec()),
            "input-file" => self.input_file = Some(value()?).filter(|file| file != b"-").map(path),
            "dump-input" => self.dump_input = self.dump_input.max(Some(dump_input(value()?)?)),
            "dump-input-filter" => {
                self.dump_filter = self.dump_filter.max(Some(dump_filter(value()?)?));
            }
            "dump-input-context" => {
                let lines = text(value()?).parse().map_err(|_| "needs a number")?;
                self.dump_context = self.dump_context.max(Some(lines));
            }
            "crash-diagnostics-dir" | "info-output-file" | "rng-seed" => _ = value()?,
            _ => return Err("is not an option; see `--help`"),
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
                    "`{prefix}` is a check or comment prefix twice over"
                ));
            }
        }
        Ok(())
    }

    /// Whether blanks at the ends of a pattern belong to it.
    pub(super) fn keeps_margins(&self) -> bool {
        self.strict_whitespace && self.match_full_lines
    }

    /// Failures stay short unless some option shows an interest in the annotated input.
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
    let name: &OsStr = &bytes.to_os_str_lossy();
    name.into()
}

fn boolean(value: Option<&[u8]>) -> Result<bool, &'static str> {
    match value {
        None | Some(b"" | b"1" | b"true" | b"True" | b"TRUE") => Ok(true),
        Some(b"0" | b"false" | b"False" | b"FALSE") => Ok(false),
        Some(_) => Err("must be `true` or `false`"),
    }
}

fn dump_input(value: &[u8]) -> Result<DumpInput, &'static str> {
    match value {
        b"never" => Ok(DumpInput::Never),
        b"fail" => Ok(DumpInput::Fail),
        b"always" => Ok(DumpInput::Always),
        b"help" => Ok(DumpInput::Help),
        _ => Err("must be `never`, `fail`, `always` or `help`"),
    }
}

fn dump_filter(value: &[u8]) -> Result<DumpFilter, &'static str> {
    match value {
        b"error" => Ok(DumpFilter::Error),
        b"annotation" => Ok(DumpFilter::Annotation),
        b"annotation-full" => Ok(DumpFilter::AnnotationFull),
        b"all" => Ok(DumpFilter::All),
        _ => Err("must be `error`, `annotation`, `annotation-full` or `all`"),
    }
}
