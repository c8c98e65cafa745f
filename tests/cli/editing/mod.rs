//! `bless`, `add`, `lint`, `init`, `levels` and `--watch`.

mod add;
mod bless;
mod bugs;
mod checks;
mod comments;
mod durability;
mod encodings;
mod files;
mod goldens;
mod init;
mod init_guesses;
mod init_layouts;
mod levels;
mod lint;
mod property;
mod refusals;
mod scripts;
mod watch;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Child, Stdio};

use bstr::BString;
use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Project, Ran};

const LIT_SUITE: &str = "suites:\n  lit: { preset: lit, include: '*.{test,ll}' }\n";

/// A project with one test.
fn with_test(config: &str, name: &str, text: impl AsRef<[u8]>) -> Project {
    let project = Project::new(config);
    project.write(name, text);
    project
}

/// Every file and folder but our own state, with each file's bytes.
fn contents(project: &Project) -> BTreeMap<PathBuf, BString> {
    let walk = walkdir::WalkDir::new(project.path("")).into_iter();
    let paths = walk.filter_entry(|entry| entry.file_name() != ".regress");
    let paths = paths.map(|entry| entry.unwrap().into_path());
    paths
        .map(|path| (path.clone(), fs::read(path).unwrap_or_default().into()))
        .collect()
}

fn bytes(project: &Project, name: &str) -> BString {
    fs::read(project.path(name)).unwrap().into()
}

#[track_caller]
fn changes_nothing(project: &Project, args: &str) -> Ran {
    let before = contents(project);
    let ran = project.regress(args);
    assert_eq!(contents(project), before, "{}", ran.stdout);
    ran
}

#[track_caller]
fn refuses(project: &Project, args: &str, reason: &str) {
    changes_nothing(project, args)
        .exits(1)
        .says("REFUSED")
        .says(reason);
}

/// Afterwards the tests pass, and blessing again changes nothing.
#[track_caller]
fn blesses(project: &Project, args: &str) {
    project.regress(args).exits(0).says("BLESSED");
    project.regress("").exits(0);
    changes_nothing(project, args)
        .exits(0)
        .says("updated 0 tests");
}

/// `regress` in the background. A test that fails does not leave it running.
struct Running(Child);

impl Running {
    /// Both of its streams go to `.log`.
    fn start(project: &Project, args: &str) -> Running {
        let log = fs::File::create(project.path(".log")).unwrap();
        let mut command = project.command(args);
        command
            .stdin(Stdio::piped())
            .stderr(log.try_clone().unwrap())
            .stdout(log);
        Running(command.spawn().unwrap())
    }

    fn interrupt(self) -> Option<i32> {
        self.signal(Signal::INT)
    }

    fn signal(mut self, signal: Signal) -> Option<i32> {
        kill_process(Pid::from_child(&self.0), signal).unwrap();
        self.0.wait().unwrap().code()
    }

    fn answer(mut self, input: &str) -> Option<i32> {
        std::io::Write::write_all(&mut self.0.stdin.take().unwrap(), input.as_bytes()).unwrap();
        self.0.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
