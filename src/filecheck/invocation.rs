//! One call of FileCheck, from its arguments to its verdict.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::check_file::CheckFile;
use super::input::Input;
use super::limits::{Cancellation, OPTION_FILES};
use super::matcher::Matcher;
use super::options::{self, DumpInput, Options};
use super::report::{Source, report};
use super::verdict::Verdict;
use super::verify::verify;
use crate::text::visible_path;

pub struct Invocation<'a> {
    /// Without the program's name.
    pub args: &'a [OsString],
    /// The value of `FILECHECK_OPTS`.
    pub extra_options: Option<&'a OsStr>,
    /// Where relative paths start.
    pub cwd: &'a Path,
    /// Messages show the paths under this folder relative to it.
    pub display_root: &'a Path,
    pub read_checks: &'a dyn Fn(&Path) -> io::Result<Vec<u8>>,
    /// Called at most once, and only after the checks have been parsed without error.
    pub stdin: &'a mut dyn FnMut() -> io::Result<Vec<u8>>,
    /// Polled as the work goes on. Once it returns true, the call ends with status 2.
    pub is_cancelled: &'a dyn Fn() -> bool,
}

pub fn run(mut invocation: Invocation) -> Verdict {
    let options = match invocation
        .arguments()
        .and_then(|args| Options::parse(&args))
    {
        Ok(options) => options,
        Err(message) => return Verdict::error(1, &message),
    };
    if options.help || options.dump() == DumpInput::Help {
        return Verdict::printing(include_str!("help.txt"));
    }
    if options.version {
        let version = env!("CARGO_PKG_VERSION");
        return Verdict::printing(&format!(
            "regress filecheck {version}, for LLVM version 19\n"
        ));
    }
    invocation
        .check(&options)
        .unwrap_or_else(|message| Verdict::error(2, &message))
}

impl Invocation<'_> {
    /// `FILECHECK_OPTS`, then the arguments, with each `@FILE` replaced by what the file holds.
    fn arguments(&self) -> Result<Vec<OsString>, String> {
        let extra = self.extra_options.unwrap_or_default();
        let mut args = options::split_words(extra.as_encoded_bytes())?;
        args.extend_from_slice(self.args);
        let (mut index, mut files) = (0, 0);
        while let Some(arg) = args.get(index) {
            let file = arg.as_encoded_bytes().strip_prefix(b"@").map(options::path);
            match file.and_then(|file| fs::read(self.cwd.join(file)).ok()) {
                Some(text) => {
                    files += 1;
                    OPTION_FILES
                        .check(files)
                        .map_err(|abort| abort.to_string())?;
                    args.splice(index..=index, options::split_words(&text)?);
                }
                None => index += 1,
            }
        }
        Ok(args)
    }

    fn check(&mut self, options: &Options) -> Result<Verdict, String> {
        let check_file = options.check_file.as_deref();
        let check_file = check_file.ok_or("no check file was named; see `--help`")?;
        options.validate_prefixes()?;
        let checks_from_stdin = check_file == Path::new("-");
        let (path, name) = self.locate(Some(check_file).filter(|_| !checks_from_stdin));
        let text = match checks_from_stdin {
            true => (self.stdin)(),
            false => (self.read_checks)(&path),
        };
        let text = text.map_err(|error| format!("cannot read {name}: {error}"))?;
        let mut source = Source::new(&text, path, name, options);
        let mut cancellation = Cancellation::new(self.is_cancelled);
        let file = match CheckFile::parse(&text, options, &mut cancellation) {
            Ok(file) => file,
            Err(error) => {
                return Ok(Verdict {
                    status: error.status,
                    stderr: source.error(error.at, &error.message).into_bytes(),
                    failures: Vec::from_iter(source.failed_check(error.at, &error.message)),
                    ..Verdict::default()
                });
            }
        };

        let (input_path, input_name) = self.locate(options.input_file.as_deref());
        let input = match options.input_file {
            Some(_) => fs::read(input_path),
            None if checks_from_stdin => Ok(Vec::new()),
            None => (self.stdin)(),
        };
        let input = input.map_err(|error| format!("cannot read {input_name}: {error}"))?;
        if input.is_empty() && !options.allow_empty {
            return Err(format!(
                "the input, {input_name}, is empty; `--allow-empty` accepts that"
            ));
        }
        let input = Input::new(input, options);
        let mut matcher = Matcher::new(&file, &input, options, cancellation);
        let outcome = verify(&mut matcher);
        Ok(Verdict {
            checks: file.checks.len(),
            ..report(&mut matcher, &mut source, &input_name, &outcome)
        })
    }

    /// The full path of a file, or of standard input, and its name in messages.
    fn locate(&self, file: Option<&Path>) -> (PathBuf, String) {
        let Some(file) = file else {
            return (self.cwd.join("-"), "<stdin>".into());
        };
        let path = self.cwd.join(file);
        let shown = path.strip_prefix(self.display_root).unwrap_or(&path);
        let name = visible_path(shown).into_owned();
        (path, name)
    }
}
