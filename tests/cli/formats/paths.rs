//! A path stays one word, whatever it holds.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::Path;

use crate::support::{Project, Ran, SH_SUITE, text};

const NAMES: [&[u8]; 11] = [
    b"a b",
    b"it's",
    b"\"q\"",
    b"$HOME`x`",
    b"%s%%t",
    b"-n",
    b"*?[a]{b,c}",
    b"a;b&(c)#",
    b"back\\slash!",
    b"caf\xe9",
    b"new\nline",
];

const CONFIG: &str = r#"suites:
  directives: { format: directives, include: "**/*.sh", binary: sh }
  lit: { preset: lit }
  lit-shell: { preset: lit, shell: lit, include: "**/*.lit" }
  expects: { format: expects, include: "**/*.cs", compile: "cp %{name} %t.exe", artifact: "%t.exe", run: "grep -q mark %t.exe" }
  golden: { include: "**/*.in", run: ./tool %s, golden: "%s.out" }
  golden-by-bash: { include: "**/*.in", run: '(true) && ./tool "%s"', golden: "%s.out" }
"#;

const LINES: &str = "RUN: cp %s %t.1 && cp \"%s\" '%t.2' && cmp %t.1 \"%T\"/*.2\nRUN: cat %t.? < '%s' | FileCheck %s\nCHECK: RUN\n";

#[test]
fn awkward_names_run_in_every_format() {
    let project = Project::new("");
    let home = Path::new(OsStr::from_bytes(b"it's \"$a\" 100%s \xff"));
    project
        .write(home.join("levels.yaml"), CONFIG)
        .script("tool", "cat \"$1\"");
    std::fs::rename(project.path("tool"), project.path(home.join("tool"))).unwrap();
    let by_bash =
        format!("{LINES}RUN: test \"$(cat \"%s\")\" = \"`cat %s`\" && test -n \"$(cat %s)\"\n");
    let files = [
        (".sh", "# SCRUBBER: cmp - %s\n# EXIT: 0\ncat \"$0\""),
        (".test", LINES),
        (".bash.test", &by_bash),
        (".lit", LINES),
        (".cs", "mark"),
        (".in", "text\n"),
        (".in.out", "text\n"),
    ];
    for name in NAMES {
        for (suffix, text) in files {
            let path = [name, b"/", name, suffix.as_bytes()].concat();
            project.write(home.join(OsStr::from_bytes(&path)), text);
        }
    }
    let ran = Ran::with_report(project.command("").current_dir(project.path(home)));
    ran.exits(0);
    let passed = ran
        .results
        .iter()
        .filter(|result| text(result, "status") == "pass");
    assert_eq!(passed.count(), 7 * NAMES.len());
}

#[test]
fn links_are_followed_and_loops_are_not() {
    let project = Project::new("");
    project
        .write("suite/levels.yaml", SH_SUITE)
        .write("outside/a.sh", "# EXIT: 0");
    let links = [
        ("../outside", "suite/linked"),
        ("../outside/a.sh", "suite/b.sh"),
        (".", "suite/loop"),
        ("absent", "suite/dangling.sh"),
        ("self.sh", "suite/self.sh"),
        ("suite", "door"),
    ];
    for (target, link) in links {
        symlink(target, project.path(link)).unwrap();
    }
    let statuses = [
        ("linked/a.sh", "pass"),
        ("b.sh", "pass"),
        ("dangling.sh", "error"),
        ("self.sh", "error"),
    ];
    project.run("suite").gives(&statuses);
    project.run("door").gives(&statuses);
    project
        .run("door/b.sh --config suite/levels.yaml")
        .gives(&[("b.sh", "pass")]);
}
