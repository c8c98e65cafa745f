//! Projects whose program under test is `subject.c`, and ways to look at processes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use rustix::process::{Pid, test_kill_process};

use crate::support::{Project, eventually};

pub const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/survival/subject.c");

/// The arguments that choose a way to start, and what the subject then notes for its first start.
pub const WAYS: &[(&str, &str)] = &[
    ("--no-fork", "normal"),
    #[cfg(linux_glibc)]
    ("", "forked"),
];

pub static SUBJECT: LazyLock<PathBuf> = LazyLock::new(|| {
    // Renamed into place, because another test process may be running the old one.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let built = folder.path().join("subject");
    succeed(cc(&built).arg(SOURCE));
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("subject");
    fs::rename(built, &path).unwrap();
    path
});

pub fn cc(output: &Path) -> Command {
    let mut cc = Command::new("cc");
    cc.args(["-w", "-pthread", "-o"]).arg(output);
    cc
}

#[track_caller]
pub fn succeed(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?}");
}

/// `*.sh` are tests with directives and `*.test` have `RUN:` lines. `keys` hold for both suites.
pub fn project(keys: &str) -> Project {
    let project = Project::new("");
    fs::create_dir(project.path("bin")).unwrap();
    succeed(Command::new("cp").arg(&*SUBJECT).arg(project.path("bin")));
    configure(&project, keys);
    project
}

pub fn configure(project: &Project, keys: &str) {
    let (starts, home) = (project.path("starts"), project.path(""));
    let shared = format!(
        "path: [bin], fork: [subject], env: {{ STARTS: {starts:?}, PROJECT: {home:?} }}, timeout: 1m"
    );
    // Either suite may be empty, and yet a missing program is an error.
    let own = format!(
        "optional: true, overrides: [{{ match: '**', optional: false }}, {{ match: '**', {keys} }}]"
    );
    project.write(
        "levels.yaml",
        format!(
            "suites:
  sh: {{ format: directives, include: '**/*.sh', binary: subject, {shared}, {own} }}
  lit: {{ format: lit, include: '**/*.test', {shared}, {own} }}"
        ),
    );
}

/// How the subject was started since this was last asked, as words.
pub fn starts(project: &Project) -> String {
    let noted = fs::read_to_string(project.path("starts")).unwrap_or_default();
    project.write("starts", "");
    noted.trim().replace('\n', " ")
}

/// `regress` started by bash, in a script where `"$@"` stands for it and its arguments.
pub fn through_bash(project: &Project, script: &str, args: &str) -> Command {
    let regress = project.command(args);
    let mut bash = Command::new("bash");
    bash.args(["-c", script, "bash"])
        .arg(regress.get_program())
        .args(regress.get_args())
        .current_dir(project.path(""))
        .stdin(Stdio::null());
    for (removed, _) in regress.get_envs() {
        bash.env_remove(removed);
    }
    bash
}

/// A `regress` in the background, which a failed assertion does not leave behind.
pub struct Background(pub Child);

impl Drop for Background {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The process ids that scripts have added to the file `pids`.
pub fn noted_pids(project: &Project) -> Vec<Pid> {
    let noted = fs::read_to_string(project.path("pids")).unwrap_or_default();
    (noted.split_whitespace())
        .map(|number| Pid::from_raw(number.parse().unwrap()).unwrap())
        .collect()
}

pub fn is_alive(pid: Pid) -> bool {
    let stat = fs::read_to_string(format!("/proc/{}/stat", pid.as_raw_pid()));
    !stat.is_ok_and(|stat| stat.contains(") Z ")) && test_kill_process(pid).is_ok()
}

#[track_caller]
pub fn all_end(pids: &[Pid]) {
    assert!(!pids.is_empty());
    eventually("every process ended", || {
        !pids.iter().copied().any(is_alive)
    });
}

/// Notes itself, its parent (a fork server, or `regress`) and two children, and ignores signals.
const STUBBORN: &str = r#"# EXIT: 0
trap '' INT TERM HUP
sleep 1000 & plain=$!
$(command -v setsid) sleep 1000 &
echo $$ $PPID $plain $! >>pids
wait"#;

pub fn stubborn_project() -> Project {
    let project = project("");
    let script = match cfg!(linux_glibc) {
        true => STUBBORN.to_owned(),
        false => STUBBORN.replace("$(command -v setsid)", ""),
    };
    project.write("a.sh", "# EXPECT: yes\necho no");
    project.write("b.sh", script).write("c.sh", "# EXIT: 0\n");
    project
}
