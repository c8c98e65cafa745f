//! A folder of tests, and `regress` run in it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const REGRESS: &str = env!("CARGO_BIN_EXE_regress");

/// Shell scripts with directives in their comments.
pub const SH_SUITE: &str =
    "suites:\n  sh: { format: directives, include: '**/*.sh', binary: sh }\n";

pub struct Project {
    folder: TempDir,
}

impl Project {
    /// With this `levels.yaml`, or with none if it is empty.
    pub fn new(config: &str) -> Project {
        let project = Project {
            folder: TempDir::with_prefix("project").unwrap(),
        };
        if !config.is_empty() {
            project.write("levels.yaml", config);
        }
        project
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Project {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// An executable `sh` script.
    pub fn script(&self, name: &str, body: &str) -> &Project {
        // Written by another process: a descriptor of ours could leak into a child that another
        // test is starting, and the script would then be "busy".
        self.write(format!("{name}.text"), format!("#!/bin/sh\n{body}\n"));
        let (text, path) = (self.path(format!("{name}.text")), self.path(name));
        assert!(
            Command::new("cp")
                .arg(&text)
                .arg(&path)
                .status()
                .unwrap()
                .success()
        );
        fs::remove_file(text).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `regress` with these arguments, split as a shell would, and none of the user's settings.
    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(REGRESS);
        command
            .args(shlex::split(args).unwrap())
            .current_dir(self.path(""))
            .stdin(Stdio::null());
        for name in [
            "TEST_REGEX",
            "TEST_TIMEOUT",
            "LIT_OPTS",
            "FILECHECK_OPTS",
            "CLICOLOR_FORCE",
        ] {
            command.env_remove(name);
        }
        command
    }

    /// Any subcommand.
    pub fn regress(&self, args: &str) -> Ran {
        Ran::of(&mut self.command(args))
    }

    /// A run, with its JSON report.
    pub fn run(&self, args: &str) -> Ran {
        Ran::with_report(&mut self.command(args))
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    pub results: Vec<Value>,
}

impl Ran {
    pub fn of(command: &mut Command) -> Ran {
        let Output {
            status,
            stdout,
            stderr,
        } = command.output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        let ran = Ran {
            code: status.code(),
            stdout: text(stdout),
            stderr: text(stderr),
            results: Vec::new(),
        };
        assert!(!ran.stderr.contains("panicked"), "{}", ran.stderr);
        ran
    }

    pub fn with_report(command: &mut Command) -> Ran {
        let report = tempfile::NamedTempFile::new().unwrap();
        let ran = Ran::of(command.arg("--json").arg(report.path()));
        Ran {
            results: results_in(report.path()),
            ..ran
        }
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Ran {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    /// In either stream.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Ran {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no `{text}` in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn never_says(&self, text: &str) -> &Ran {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "`{text}` in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn result(&self, test: &str) -> &Value {
        let found = self.results.iter().find(|result| result["test"] == test);
        found.unwrap_or_else(|| panic!("no result for {test} in:\n{}{}", self.stdout, self.stderr))
    }

    /// Exactly these tests ran, with these statuses.
    #[track_caller]
    pub fn gives(&self, expected: &[(&str, &str)]) -> &Ran {
        let pair = |result| -> (&str, &str) { (text(result, "test"), text(result, "status")) };
        let (mut actual, mut expected): (Vec<_>, _) =
            (self.results.iter().map(pair).collect(), expected.to_vec());
        actual.sort_unstable();
        expected.sort_unstable();
        assert_eq!(actual, expected, "\n{}{}", self.stdout, self.stderr);
        self
    }
}

pub fn text<'a>(result: &'a Value, key: &str) -> &'a str {
    result[key].as_str().unwrap()
}

pub fn results_in(report: &Path) -> Vec<Value> {
    let lines = fs::read_to_string(report).unwrap_or_default();
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Waits for something that must happen. The limit only keeps a broken build from hanging.
#[track_caller]
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let limit = Instant::now() + Duration::from_secs(60);
    while !has_happened() {
        assert!(Instant::now() < limit, "it never happened that {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A file's name, its text, and the status that it must get.
pub type Case<'a> = (&'a str, &'a str, &'a str);

/// Writes the cases into a project and runs them. No other test may run.
#[track_caller]
pub fn check_in(project: &Project, args: &str, cases: &[Case]) -> Ran {
    for (name, text, _) in cases {
        project.write(name, text);
    }
    let statuses: Vec<_> = cases
        .iter()
        .map(|&(name, _, status)| (name, status))
        .collect();
    let ran = project.run(args);
    ran.gives(&statuses);
    ran
}
