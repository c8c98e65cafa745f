//! One slip in any value of `levels.yaml` ends in an error or a failure.

use serde_json::{Value, json};

use crate::support::Project;

/// A slip in these leaves every check as it was.
const HARMLESS: [&str; 1] = ["/suites/solver/skip-when/0/output"];

fn configuration() -> Value {
    json!({
        "levels": { "1": { "match": ["slow.sh"], "timeout": "1m" } },
        "suites": {
            "solver": {
                "format": "directives", "root": "solver", "include": ["*.sh"], "binary": "sh",
                "args": ["-eu"], "comment": "##", "scrubber": "sed s/[0-9]/N/",
                "env": { "WORD": "word" }, "path": ["tools"],
                "infer": [{ "files": "stated.sh", "pattern": "status (.*)", "output": "is $1" }],
                "skip-when": [{ "output": "unsupported" }],
                "testers": { "again": { "when": { "files": ["slow.sh"], "says": ["word"] }, "args": ["-o", "noglob"] } },
            },
            "programs": {
                "root": "programs", "include": ["**/*.in"], "cwd": "programs",
                "compile": "cp %s %t.sh", "artifact": "%t.sh", "run": "sh %t.sh",
                "golden": "%s.out", "golden-stderr": "%{stem}.err", "stdin": "%s.txt", "whitespace": "collapse",
                "checks": [{ "run": "cat %t.sh", "prefix": "CODE" }],
                "overrides": [{ "match": ["bad/**", "worse/*"], "exit": "nonzero" }],
            },
            "script": {
                "root": "script", "include": ["*.my"], "run": "sh %{name}", "args-file": "%s.args",
                "rules": [
                    { "pattern": "#prints (.*)", "stdout": "$1" },
                    { "pattern": "#fails (.*)", "message": { "text": "$1", "kind": "error" }, "exit": "65" },
                ],
                "messages": { "from": "stderr", "ignore": ["^note"], "patterns": ["^(?<kind>error) (?<line>1) (?<text>.*)"] },
            },
            "lit": { "preset": "lit", "root": "lit", "args": ["flag"], "substitutions": { "%say": "echo" }, "preamble": ["touch made"] },
        }
    })
}

const FILES: [(&str, &str); 14] = [
    ("solver/slow.sh", "# EXPECT: word N\nhelper\n"),
    ("solver/stated.sh", "# status fine\necho is fine\n"),
    ("programs/a.in", "# CODE: cat\ncat; echo warning >&2\n"),
    ("programs/a.in.txt", "some   text\n"),
    ("programs/a.in.out", "some text\n"),
    ("programs/a.err", "warning\n"),
    ("programs/bad/a.in", "exit 1"),
    ("programs/worse/a.in", "exit 2"),
    ("script/a.my", "echo $1 #prints given\n"),
    ("script/a.my.args", "given\n"),
    (
        "script/b.my",
        "printf 'note\\nerror 1 bad\\n' >&2; exit 65 #fails bad\n",
    ),
    (
        "lit/a.test",
        "RUN: %say %{args} | FileCheck %s --match-full-lines\nCHECK: flag\n",
    ),
    ("lit/b.test", "RUN: test -f made\n"),
    ("tools/.keep", ""),
];

/// A level is a number, which JSON cannot have as a key.
fn as_yaml(configuration: &Value) -> String {
    configuration.to_string().replace("\"1\":", "1: ")
}

/// The pointer of each text in a value.
fn texts(value: &Value, pointer: &str) -> Vec<String> {
    match value {
        Value::Object(map) => map
            .iter()
            .flat_map(|(key, value)| texts(value, &format!("{pointer}/{key}")))
            .collect(),
        Value::Array(list) => list
            .iter()
            .enumerate()
            .flat_map(|(at, value)| texts(value, &format!("{pointer}/{at}")))
            .collect(),
        _ => vec![pointer.to_owned()],
    }
}

#[test]
fn no_slip_goes_unnoticed() {
    let project = Project::new(&as_yaml(&configuration()));
    FILES
        .iter()
        .for_each(|(name, text)| _ = project.write(name, text));
    project
        .script("tools/helper", "echo $WORD 7")
        .regress("")
        .exits(0);
    let mut unnoticed = Vec::new();
    for pointer in texts(&configuration(), "") {
        let mut slipped = configuration();
        let value = slipped.pointer_mut(&pointer).unwrap();
        let mut text = value.as_str().unwrap().to_owned();
        text.insert(text.len() - 1, 'q');
        *value = text.into();
        if project
            .write("levels.yaml", as_yaml(&slipped))
            .regress("")
            .code
            == Some(0)
        {
            unnoticed.push(pointer);
        }
    }
    // Each of these tests has a directive behind `#`, which is a comment leader in any suite.
    unnoticed.retain(|pointer| pointer != "/suites/solver/comment");
    assert_eq!(unnoticed, HARMLESS);
}
