//! A command means what it would mean to bash.

use std::process::{Command, Stdio};

use fastrand::Rng;
use itertools::Itertools;

use crate::support::{Project, text};

const WORDS: &[&str] = &[
    "a",
    "''",
    "'b  c'",
    r#""d \" \\ \$ \e""#,
    r"f\ g",
    "h'i'\"j\"",
    "*.txt",
    "?.txt",
    "'*'.txt",
    "*.none",
    "d/*",
    "*/?",
    ".*rc",
    "a=b",
    "1",
    "#c",
    "x#y",
    "!",
    "{}",
    "[",
    "$",
    "a$",
    r"$'\x41'",
    "-n",
    "é",
    "{a,b}",
    "$V",
    "[ab].txt",
];
const READERS: &[&str] = &[
    "cat",
    "sort",
    "tr a b",
    "wc -l",
    "env V=2 sh -c 'cat; echo $V'",
    "sh -c 'cat; echo e >&2; exit 4'",
];
const WRITERS: &[&str] = &[
    "echo",
    "echo",
    "printf '<%s>'",
    "true",
    "false",
    ":",
    "V='1 2' printenv V #",
    "sh -c 'echo o $V; echo e >&2; exit 3'",
];
const REDIRECTIONS: &[&str] = &[
    "> out",
    ">>out",
    "2>&1",
    ">&2",
    "2>/dev/null",
    "> out 2>&1",
    "2>&1 >out",
    "&> out",
    "2>> out",
    "< a.txt",
];
const ALONE: &[&str] = &[
    "cd d",
    "cd ./d/..",
    "export V=3",
    "cat out",
    "cat absent",
    "ls",
];

fn pick(rng: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[rng.usize(..choices.len())]
}

/// Only the last stage is redirected, and all read their input, so that no stages race.
fn pipeline(rng: &mut Rng) -> String {
    if rng.u8(..5) == 0 {
        return pick(rng, ALONE).to_owned();
    }
    let mut words = vec![pick(rng, &["", "", "", "!"]), pick(rng, WRITERS)];
    words.extend((0..rng.u8(..4)).map(|_| pick(rng, WORDS)));
    let readers = rng.u8(..3);
    for _ in 0..readers {
        words.extend([pick(rng, &["|", "|&"]), pick(rng, READERS)]);
    }
    if rng.bool() {
        words.push(pick(
            rng,
            &REDIRECTIONS[..REDIRECTIONS.len() - usize::from(readers > 0)],
        ));
    }
    words.join(" ")
}

fn command(rng: &mut Rng) -> String {
    let rest = (0..rng.u8(..3))
        .map(|_| format!("{} {}", pick(rng, &[" &&", " ||", ";"]), pipeline(rng)))
        .join("");
    pipeline(rng) + &rest
}

/// Bash gives each command's output and status, and the same command must then pass with those.
#[test]
fn generated_commands_agree_with_bash() {
    // Set the variable for a longer search.
    let cases = std::env::var("REGRESS_COMMAND_CASES").map_or(200, |count| count.parse().unwrap());
    let (project, mut rng) = (Project::new(""), Rng::with_seed(1));
    let (mut commands, mut overrides) = (Vec::new(), Vec::new());
    for case in 0..cases {
        for (side, file) in ["bash", "ours"]
            .iter()
            .cartesian_product(["a.txt", "b.txt", "é.txt", "out", ".arc", "d/x", "d/a.txt"])
        {
            project.write(format!("{side}/{case}/{file}"), "line a\n");
        }
        let command = command(&mut rng);
        let mut bash = Command::new("bash");
        bash.args(["-o", "pipefail", "-c", &command])
            .current_dir(project.path(format!("bash/{case}")));
        let output = bash
            .env("LC_ALL", "C.UTF-8")
            .stdin(Stdio::null())
            .output()
            .unwrap();
        project.write(format!("golden/{case}"), output.stdout);
        overrides.push(serde_json::json!({
            "match": format!("{case}/a.txt"),
            "run": format!("%{{binary}} %s; {}", command.replace('%', "%%")),
            "exit": output.status.code().unwrap().to_string(),
            "golden": format!("../../golden/{case}"),
        }));
        commands.push(command);
    }
    let suite = serde_json::json!({ "root": "ours", "include": "*/a.txt", "binary": "true", "run": "false", "env": { "LC_ALL": "C.UTF-8" }, "overrides": overrides });
    project.write(
        "levels.yaml",
        serde_json::json!({ "suites": { "s": suite } }).to_string(),
    );

    let ran = project.run("");
    for (case, command) in commands.iter().enumerate() {
        let result = ran.result(&format!("ours/{case}/a.txt"));
        assert_eq!(text(result, "status"), "pass", "{command}\n{result}");
        let [ours, theirs] =
            ["ours", "bash"].map(|side| project.read(format!("{side}/{case}/out")));
        assert_eq!(ours, theirs, "{command}");
    }
}
