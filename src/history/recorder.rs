//! Writing a pass into the history as it goes, and keeping the history small.

use std::io;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use rusqlite::{Transaction, TransactionBehavior};

use super::{History, set_aside_if_damaged};
use crate::events::{Event, Report};
use crate::exec::Launcher;
use crate::outcome::{Outcome, Status};

/// The oldest passes go when there are more than this many, or their results take more bytes.
const KEPT_PASSES: i64 = 200;
const KEPT_BYTES: i64 = 128 << 20;
/// A test that none of this many passes ran is forgotten.
const REMEMBERED_PASSES: i64 = 5000;

/// A failure stands until the testers that failed have run again.
const UPDATE_LATEST: &str = "
    INSERT INTO latest VALUES (?1, ?2, ?3, ?4, ?5, ?6)
    ON CONFLICT DO UPDATE SET status = ?3, seconds = ?4, pass = ?5, failed_testers = ?6
    WHERE NOT ?7 OR NOT EXISTS (
        SELECT value FROM json_each(failed_testers) EXCEPT SELECT value FROM json_each(?8))";

struct Pending {
    suite: String,
    test: String,
    status: Status,
    seconds: f64,
    is_bad: bool,
    /// As JSON arrays.
    testers: String,
    failed_testers: String,
    line: String,
}

/// Never fails as a report: what went wrong is kept for the summary.
pub struct Recorder<'a> {
    history: History,
    pass: i64,
    launcher: &'a Launcher,
    /// The user has left testers out.
    is_partial: bool,
    /// `--against` replaces the tests' own expectations, so a pass does not mend a failure of those.
    is_second_opinion: bool,
    pending: Vec<Pending>,
    error: Option<anyhow::Error>,
}

impl History {
    pub fn begin(
        &self,
        started: SystemTime,
        command: &str,
        resume: &str,
        tests: usize,
    ) -> Result<i64> {
        let micros = started.duration_since(SystemTime::UNIX_EPOCH)?.as_micros() as i64;
        let insert =
            "INSERT INTO passes (started_micros, command, resume, tests) VALUES (?, ?, ?, ?)";
        self.connection
            .execute(insert, (micros, command, resume, tests as i64))
            .map_err(|e| set_aside_if_damaged(&self.file, e.into()))?;
        Ok(self.connection.last_insert_rowid())
    }
}

impl<'a> Recorder<'a> {
    pub fn new(
        history: History,
        pass: i64,
        launcher: &'a Launcher,
        is_partial: bool,
        is_second_opinion: bool,
    ) -> Recorder<'a> {
        Recorder {
            is_partial,
            is_second_opinion,
            history,
            pass,
            launcher,
            pending: Vec::new(),
            error: None,
        }
    }

    pub fn finish(mut self) -> Result<()> {
        match self.error.take() {
            Some(error) => Err(error),
            None => self.write(Duration::from_secs(5), true),
        }
        .map_err(|error| set_aside_if_damaged(&self.history.file, error))
    }

    fn add(&mut self, outcome: &Outcome) {
        let Ok(line) = serde_json::to_string(outcome) else {
            return;
        };
        let (suite, test) = (outcome.suite.clone(), outcome.test.clone());
        let testers = |least: Status| {
            let runs = outcome.runs.iter().filter(|run| run.status >= least);
            let suffix = if self.is_second_opinion {
                " --against"
            } else {
                ""
            };
            serde_json::Value::from_iter(runs.map(|run| run.tester.clone() + suffix)).to_string()
        };
        self.pending.push(Pending {
            testers: testers(Status::Skip),
            failed_testers: testers(Status::Flaky),
            suite,
            test,
            status: outcome.status,
            seconds: outcome.seconds,
            is_bad: outcome.is_bad(),
            line,
        });
    }

    fn write(&mut self, patience: Duration, is_last: bool) -> Result<()> {
        self.history.connection.busy_timeout(patience)?;
        let writing = self
            .history
            .connection
            .transaction_with_behavior(TransactionBehavior::Immediate)?;
        for each in &self.pending {
            writing
                .prepare_cached("INSERT INTO results VALUES (?, ?)")?
                .execute((self.pass, &each.line))?;
            let latest = (
                &each.suite,
                &each.test,
                each.status.name(),
                each.seconds,
                self.pass,
                &each.failed_testers,
                self.is_partial || self.is_second_opinion,
                &each.testers,
            );
            writing.prepare_cached(UPDATE_LATEST)?.execute(latest)?;
        }
        let bad = self.pending.iter().filter(|each| each.is_bad).count() as i64;
        let bytes = self
            .pending
            .iter()
            .map(|each| each.line.len() as i64)
            .sum::<i64>();
        let programs: Vec<_> = self
            .launcher
            .programs()
            .iter()
            .map(|path| path.to_string_lossy().into_owned())
            .collect();
        // A resumed pass adds to the programs that it had started before.
        writing.execute(
            "UPDATE passes SET done = done + ?, bad = bad + ?, bytes = bytes + ?, programs = (
                SELECT json_group_array(value) FROM (
                    SELECT value FROM json_each(programs) UNION SELECT value FROM json_each(?)))
             WHERE id = ?",
            (
                self.pending.len() as i64,
                bad,
                bytes,
                serde_json::to_string(&programs)?,
                self.pass,
            ),
        )?;
        if is_last {
            prune(&writing, self.pass)?;
        }
        writing.commit()?;
        self.pending.clear();
        Ok(())
    }
}

/// The two newest passes stay whatever their size, so that they can be compared.
fn prune(writing: &Transaction, pass: i64) -> rusqlite::Result<()> {
    let newest_to_go: Option<i64> = writing.query_row(
        "SELECT max(id) FROM (
            SELECT id, count(*) OVER newer AS passes, sum(bytes) OVER newer AS bytes FROM passes
            WINDOW newer AS (ORDER BY id DESC))
         WHERE passes > ? OR (bytes > ? AND passes > 2)",
        (KEPT_PASSES, KEPT_BYTES),
        |row| row.get(0),
    )?;
    if let Some(id) = newest_to_go {
        writing.execute("DELETE FROM results WHERE pass <= ?", [id])?;
        writing.execute("DELETE FROM passes WHERE id <= ?", [id])?;
    }
    if pass % 100 == 0 {
        writing.execute(
            "DELETE FROM latest WHERE pass < ?",
            [pass - REMEMBERED_PASSES],
        )?;
    }
    Ok(())
}

impl Report for Recorder<'_> {
    fn event(&mut self, event: Event) -> io::Result<()> {
        match event {
            _ if self.error.is_some() => {}
            Event::Finished(outcome) => self.add(outcome),
            Event::Tick { .. } if !self.pending.is_empty() => {
                // While another run is writing, the results wait for the next tick.
                let is_busy = |error: &anyhow::Error| {
                    error
                        .downcast_ref()
                        .and_then(rusqlite::Error::sqlite_error_code)
                        == Some(rusqlite::ErrorCode::DatabaseBusy)
                };
                self.error = self
                    .write(Duration::from_millis(5), false)
                    .err()
                    .filter(|error| !is_busy(error));
            }
            _ => {}
        }
        Ok(())
    }
}
