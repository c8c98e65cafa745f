use std::fs;
use std::process::Command;

use regress::outcome::{
    Failure, Outcome, Place, RunOutcome, Section, SectionKind, Selection, Status,
};
use tempfile::TempDir;

/// Each part means something to one of the formats.
pub const HOSTILE: &str = "</pre></script><b>&amp; `x` %0A,a::b ##[error]x # SKIP\0\x1b[2J\u{202e}\n\n::error::x\r\n# heading\nok 9\nBail out!";

pub fn outcome(test: &str, status: Status) -> Outcome {
    let runs = vec![RunOutcome {
        status,
        ..run("base", 0.5)
    }];
    Outcome {
        test: test.into(),
        suite: "solver".into(),
        status,
        seconds: 0.5,
        runs,
        ..Outcome::default()
    }
}

pub fn run(tester: &str, cpu_seconds: f64) -> RunOutcome {
    RunOutcome {
        tester: tester.into(),
        status: Status::Pass,
        cpu_seconds,
        ..RunOutcome::default()
    }
}

pub fn failing(test: &str, failure: Failure) -> Outcome {
    let mut outcome = outcome(test, Status::Fail);
    outcome.runs[0].failures.push(failure);
    outcome
}

pub fn place(file: &str, line: usize) -> Place {
    Place {
        file: file.into(),
        line,
        text: "; EXPECT: unsat".into(),
        mark: (10, 15),
    }
}

pub fn failure_at(place: Place, message: impl Into<String>) -> Failure {
    Failure {
        place: Some(place.into()),
        ..Failure::new(message)
    }
}

pub fn section(kind: SectionKind, text: &str) -> Section {
    Section {
        title: "stdout".into(),
        kind,
        text: text.into(),
    }
}

pub fn hostile() -> Outcome {
    let failure = Failure {
        sections: vec![
            section(SectionKind::Diff, HOSTILE),
            section(SectionKind::Output, HOSTILE),
        ],
        rerun: Some(HOSTILE.into()),
        ..failure_at(
            Place {
                text: HOSTILE.into(),
                ..place(HOSTILE, 1)
            },
            HOSTILE,
        )
    };
    Outcome {
        suite: HOSTILE.into(),
        title: Some(HOSTILE.into()),
        ..failing(HOSTILE, failure)
    }
}

/// Passing tests, one for each letter of `names`, as shard `shard` of `shards`.
pub fn shard(names: &str, (shard, shards): (usize, usize), tests: usize) -> Vec<Outcome> {
    let selection = Some(Selection {
        digest: 0,
        tests,
        shard,
        shards,
    });
    names
        .chars()
        .map(|name| Outcome {
            selection,
            ..outcome(&name.to_string(), Status::Pass)
        })
        .collect()
}

pub fn json_lines(outcomes: &[Outcome]) -> String {
    outcomes
        .iter()
        .map(|it| serde_json::to_string(it).unwrap() + "\n")
        .collect()
}

#[derive(Debug)]
pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub struct Folder(pub TempDir);

impl Folder {
    /// Holds the reports as `1.jsonl`, `2.jsonl` and so on.
    pub fn with(reports: &[&[Outcome]]) -> Folder {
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

    pub fn regress(&self, args: &str) -> Finished {
        let output = Command::new(env!("CARGO_BIN_EXE_regress"))
            .args(args.split(' '))
            .current_dir(&self.0)
            .env_clear()
            .env("GITHUB_STEP_SUMMARY", self.0.path().join("summary.md"))
            .output()
            .unwrap();
        Finished {
            code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
