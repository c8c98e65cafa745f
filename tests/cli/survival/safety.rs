//! What a program prints stays text, what we print is safe to paste, and our files are private.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use super::fixture::{WAYS, project, through_bash};
use crate::support::{Project, Ran, SH_SUITE};

#[test]
fn output_cannot_steer_the_terminal_or_pose_as_a_result() {
    let project = project("");
    let noise = "\x1b[2J\x1b[1A\x1b]0;title\x07\u{9b}2J\x08\x0b\x0c\u{202e}\rPASS x\nPASS x\n\
        \u{2028}PASS x\nlevel 0: 9 pass\n::error::x\n##[error]x\nok 9 - x\n";
    project.write("noise", noise);
    project.write("diff.sh", "# EXPECT: a\ncat noise; cat noise >&2");
    project.write(
        "scrub.sh",
        "# SCRUBBER: sh -c 'cat >&2; exit 1'\n# EXPECT: a\ncat noise",
    );
    project.write(
        "check.test",
        "RUN: subject -c cat <%S/noise | FileCheck %s\nCHECK: PASS y",
    );
    project.write("name\x1b[2J\nPASS x.sh", "# EXPECT: \x1b[2J\n");
    for args in WAYS
        .iter()
        .map(|way| way.0)
        .chain(["--tap -", "--json -", "--junit -"])
    {
        let ran = project.regress(&format!("-v {args}"));
        ran.exits(1).says(r"\x1b]0;title\x07").never_says("##[");
        for line in ran.stdout.split('\n').chain(ran.stderr.split('\n')) {
            let steers = |c: char| c.is_control() || "\u{202e}\u{2028}".contains(c);
            assert!(!line.contains(steers), "{line:?}");
            for pose in ["PASS", "level 0: 9", "::", "ok 9"] {
                assert!(!line.trim_start().starts_with(pose), "{line:?}");
            }
        }
    }
}

/// Fails a test of each kind in this folder, and pastes its `rerun:` line into bash.
fn paste_reruns(name: &[u8]) {
    let project = Project::new("");
    let name = OsStr::from_bytes(name);
    let write = |file: &Path, text: &str| _ = project.write(Path::new(name).join(file), text);
    let config = "env: { WORD: \"it's $here\" }\nsuites:
  sh: { format: directives, include: '*.sh', binary: sh }
  lit: { format: lit, include: '*.test' }";
    write("levels.yaml".as_ref(), config);
    let script = "echo \"$WORD\" | tr -d ' '";
    let tests = [
        ("sh", format!("# EXPECT: other\n{script}")),
        (
            "test",
            format!("# RUN: sh %s >%t\n# RUN: not cat %t\n{script}"),
        ),
        (
            "bash.test",
            format!("# RUN: for x in 1; do not sh %s; done\n{script}"),
        ),
    ];
    for (suffix, text) in tests {
        write(&Path::new(name).with_added_extension(suffix), &text);
    }
    let ran = Ran::of(project.command("").arg(Path::new(".").join(name)));
    ran.exits(1).says("3 fail");
    let lines = ran.stdout.lines();
    let reruns: Vec<_> = lines.filter_map(|l| l.strip_prefix("  rerun: ")).collect();
    assert_eq!(reruns.len(), 3, "{}", ran.stdout);
    for rerun in reruns {
        // History expansion is on, as at a prompt.
        project.write("pasted", format!("set -o history -H\n{rerun}\n"));
        let pasted = Ran::of(&mut through_bash(&project, "bash pasted", ""));
        assert_eq!(
            (&*pasted.stdout, &*pasted.stderr),
            ("it's$here\n", ""),
            "{rerun}"
        );
    }
}

#[test]
fn a_rerun_line_works_for_any_path() {
    let names: &[&[u8]] = &[
        b"two words",
        b"it's \"quoted\"",
        b"$(echo x) `echo y` $HOME",
        b"-dash",
        b"a;b&c|d>e",
        b"*?[a]{b,c}",
        b"~ !! #",
        b"100%s %t",
        b"a:b",
        b"##[x]",
        b"back\\slash",
        b"new\nline\t\x1b[2J",
        #[cfg(target_os = "linux")]
        b"latin-\xe9",
    ];
    names.iter().for_each(|name| paste_reruns(name));
}

#[test]
fn scratch_folders_are_private_whatever_the_folders_above_them_allow() {
    let project = project("");
    project.write("a.test", "RUN: false");
    fs::create_dir_all(project.path(".regress/scratch")).unwrap();
    Ran::of(&mut through_bash(&project, r#"umask 0; exec "$@""#, "")).exits(1);
    let slot = fs::metadata(project.path(".regress/scratch/0")).unwrap();
    assert_eq!(slot.permissions().mode() & 0o777, 0o700);
    assert!(project.path(".regress/scratch/0/0").is_dir());
}

#[test]
fn links_in_a_checkout_do_not_lead_our_writing_or_clearing_elsewhere() {
    let links = [
        (".regress", ""),
        (".regress/scratch", ""),
        (".regress/scratch/0", ""),
        (".regress/scratch/0.lock", "new"),
        (".regress/.gitignore", "new"),
    ];
    for (link, target) in links {
        let (project, outside) = (Project::new(SH_SUITE), Project::new(""));
        project.write("a.sh", "# EXIT: 0\n");
        outside.write("0/precious", "");
        fs::create_dir_all(project.path(link).parent().unwrap()).unwrap();
        symlink(outside.path(target), project.path(link)).unwrap();
        Ran::of(project.command("").env("TMPDIR", project.path(""))).exits(0);
        assert!(outside.path("0/precious").exists(), "{link}");
        assert_eq!(fs::read_dir(outside.path("")).unwrap().count(), 1, "{link}");
    }
}

#[test]
fn reports_hold_no_inherited_variable() {
    let project = project("");
    project.write("a.sh", "# EXPECT: a\n");
    project.write(
        "b.test",
        "RUN: export OWN=1\nRUN: env MORE=2 not subject -c :",
    );
    project.write("c.test", "RUN: for x in 1; do false; done");
    let path = format!("{}:/hunter2", std::env::var("PATH").unwrap());
    let mut command = project.command("-v --json out/j --junit out/x --tap out/t --html out/h");
    let ran = Ran::of(command.env("TOKEN", "hunter2").env("PATH", path));
    ran.says("3 fail").says("OWN=1").never_says("hunter2");
    let written = ["out", ".regress"].map(|folder| walkdir::WalkDir::new(project.path(folder)));
    let files = written.into_iter().flatten().flatten();
    for file in files.filter(|entry| entry.file_type().is_file()) {
        let bytes = fs::read(file.path()).unwrap();
        assert!(
            !String::from_utf8_lossy(&bytes).contains("hunter2"),
            "{file:?}"
        );
    }
}
