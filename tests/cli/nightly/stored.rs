//! What users stored with version 1 of each format must open in every later release.

use rusqlite::Connection;
use serde_json::Value;

use crate::support::{Project, SH_SUITE};

const REPORT_LINE: &str = r#"{"test":"a.sh","suite":"sh","level":0,"status":"flaky","seconds":0.5,"runs":[{"tester":"base","status":"flaky","args":"-e","seconds":0.5,"cpu_seconds":0.25,"peak_bytes":4096,"forked":true,"failures":[{"message":"line 1 of stdout was `no`","place":{"file":"a.sh","line":1,"text":"; EXPECT: yes","mark":[10,13]},"sections":[{"title":"stdout","kind":"diff","text":"- yes\n+ no"}],"rerun":"sh -e a.sh"}]}],"title":"One","previous":"pass","selection":{"tests":1,"shard":1,"shards":1,"digest":7},"version":1}"#;

const HISTORY: &str = "
    CREATE TABLE passes (
        id INTEGER PRIMARY KEY AUTOINCREMENT, started_micros INTEGER NOT NULL, command TEXT NOT NULL,
        resume TEXT NOT NULL, tests INTEGER NOT NULL, programs TEXT NOT NULL DEFAULT '[]',
        done INTEGER NOT NULL DEFAULT 0, bad INTEGER NOT NULL DEFAULT 0, bytes INTEGER NOT NULL DEFAULT 0);
    CREATE TABLE results (pass INTEGER NOT NULL, outcome TEXT NOT NULL);
    CREATE INDEX results_by_pass ON results (pass);
    CREATE TABLE latest (
        suite TEXT NOT NULL, test TEXT NOT NULL, status TEXT NOT NULL, seconds REAL NOT NULL,
        pass INTEGER NOT NULL, failed_testers TEXT NOT NULL, PRIMARY KEY (suite, test)) WITHOUT ROWID;
    INSERT INTO passes VALUES (1, 1798761600000000, '0 -v', '{}', 1, '[]', 1, 1, 500);
    INSERT INTO latest VALUES ('sh', 'a.sh', 'flaky', 0.5, 1, '[\"base\"]');
    PRAGMA user_version = 1;";

fn stored() -> [Value; 1] {
    [serde_json::from_str(REPORT_LINE).unwrap()]
}

#[test]
fn a_version_1_report_opens_whole() {
    let project = Project::new("");
    assert_eq!(
        project
            .write("old.jsonl", REPORT_LINE)
            .run("report old.jsonl")
            .exits(1)
            .results,
        stored()
    );
}

#[test]
fn a_version_1_history_opens_whole() {
    let project = Project::new(SH_SUITE);
    project
        .write("a.sh", super::PASSES)
        .write("b.sh", super::PASSES)
        .write(".regress/history.sqlite", "");
    let store = Connection::open(project.path(".regress/history.sqlite")).unwrap();
    store.execute_batch(HISTORY).unwrap();
    store
        .execute("INSERT INTO results VALUES (1, ?)", [REPORT_LINE])
        .unwrap();

    project
        .regress("history")
        .says("2027-01-01T00:00:00Z")
        .says("regress 0 -v");
    project.run("--failed").gives(&[("a.sh", "pass")]);
    assert_eq!(project.run("report 1").results, stored());
}
