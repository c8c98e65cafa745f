//! Lines of a JSON report, and a folder to run `regress` on them.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

/// Each part means something to one of the formats.
pub const HOSTILE: &str = "</pre></script><b>&amp; `x` %0A,a::b ##[error]x # SKIP\0\x1b[2J\u{202e}\n\n::error::x\r\n# heading\nok 9\nBail out!";

/// An object with these fields added or replaced.
pub fn with(mut object: Value, fields: Value) -> Value {
    for (key, value) in fields.as_object().unwrap() {
        object[key] = value.clone();
    }
    object
}

pub fn outcome(test: &str, status: &str) -> Value {
    let run = with(run("base", 0.5), json!({ "status": status }));
    json!({
        "test": test, "suite": "solver", "level": 0, "status": status, "seconds": 0.5,
        "runs": [run], "version": 1,
    })
}

pub fn run(tester: &str, cpu_seconds: f64) -> Value {
    json!({ "tester": tester, "status": "pass", "cpu_seconds": cpu_seconds })
}

pub fn flaky(test: &str, retries_allowed: bool) -> Value {
    with(
        outcome(test, "flaky"),
        json!({ "retries_allowed": retries_allowed }),
    )
}

pub fn failing(test: &str, failure: Value) -> Value {
    let mut outcome = outcome(test, "fail");
    outcome["runs"][0]["failures"] = json!([failure]);
    outcome
}

pub fn failure(message: &str) -> Value {
    json!({ "message": message })
}

pub fn place(file: &str, line: usize) -> Value {
    json!({ "file": file, "line": line, "text": "; EXPECT: unsat", "mark": [10, 15] })
}

pub fn failure_at(place: Value, message: &str) -> Value {
    json!({ "message": message, "place": place })
}

pub fn section(kind: &str, text: &str) -> Value {
    json!({ "title": "stdout", "kind": kind, "text": text })
}

pub fn hostile() -> Value {
    let failure = json!({
        "message": HOSTILE,
        "place": with(place(HOSTILE, 1), json!({ "text": HOSTILE })),
        "sections": [section("diff", HOSTILE), section("output", HOSTILE)],
        "rerun": HOSTILE,
    });
    with(
        failing(HOSTILE, failure),
        json!({ "suite": HOSTILE, "title": HOSTILE }),
    )
}

/// Passing tests, one for each letter of `names`, as shard `shard` of `shards`.
pub fn shard(names: &str, (shard, shards): (usize, usize), tests: usize) -> Vec<Value> {
    let selected = json!({ "selection": { "tests": tests, "shard": shard, "shards": shards } });
    names
        .chars()
        .map(|name| with(outcome(&name.to_string(), "pass"), selected.clone()))
        .collect()
}

pub fn json_lines(outcomes: &[Value]) -> String {
    outcomes.iter().map(|it| format!("{it}\n")).collect()
}

#[derive(Debug)]
pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn of(command: &mut Command) -> Finished {
        let output = command.output().unwrap();
        let done = Finished {
            code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        };
        assert!(!done.stderr.contains("panicked"), "{}", done.stderr);
        done
    }
}

pub struct Folder(pub TempDir);

impl Folder {
    /// Holds the reports as `1.jsonl`, `2.jsonl` and so on.
    pub fn with(reports: &[&[Value]]) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        for (index, report) in reports.iter().enumerate() {
            folder.write(&format!("{}.jsonl", index + 1), json_lines(report));
        }
        folder
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_regress"));
        command
            .args(args.split(' '))
            .current_dir(&self.0)
            .env_clear()
            .env("GITHUB_STEP_SUMMARY", self.0.path().join("summary.md"));
        command
    }

    pub fn regress(&self, args: &str) -> Finished {
        Finished::of(&mut self.command(args))
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
