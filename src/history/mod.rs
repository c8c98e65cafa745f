//! Past runs, in SQLite under `.regress/`. Nothing that goes wrong here may stop the tests.

mod recorder;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, anyhow, bail};
pub use recorder::Recorder;
use rusqlite::{Connection, ErrorCode, OptionalExtension, Row, TransactionBehavior};

use crate::outcome::{Outcome, Status};

const FILE_NAME: &str = "history.sqlite";
const SCHEMA_VERSION: u32 = 1;

/// `results` holds each outcome as its line of the JSON report. `latest` outlives old passes, so
/// that a rarely run test keeps its status and time.
const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS passes (
        id INTEGER PRIMARY KEY AUTOINCREMENT, started_micros INTEGER NOT NULL, command TEXT NOT NULL,
        resume TEXT NOT NULL, tests INTEGER NOT NULL, programs TEXT NOT NULL DEFAULT '[]',
        done INTEGER NOT NULL DEFAULT 0, bad INTEGER NOT NULL DEFAULT 0, bytes INTEGER NOT NULL DEFAULT 0);
    CREATE TABLE IF NOT EXISTS results (pass INTEGER NOT NULL, outcome TEXT NOT NULL);
    CREATE INDEX IF NOT EXISTS results_by_pass ON results (pass);
    CREATE TABLE IF NOT EXISTS latest (
        suite TEXT NOT NULL, test TEXT NOT NULL, status TEXT NOT NULL, seconds REAL NOT NULL,
        pass INTEGER NOT NULL, failed_testers TEXT NOT NULL, PRIMARY KEY (suite, test)) WITHOUT ROWID;";

pub struct History {
    connection: Connection,
    file: PathBuf,
}

/// The last that is known of a test.
#[derive(Clone, Copy)]
pub struct Latest {
    pub status: Status,
    pub seconds: f64,
}

pub struct PastInvocation {
    pub id: i64,
    pub started: SystemTime,
    pub command: String,
    /// What `--resume` needs to know, in a form that only it reads.
    pub resume: String,
    pub programs: Vec<PathBuf>,
    pub tests: usize,
    pub done: usize,
    pub bad: usize,
}

/// No write takes a minute, so the owner of an older lock was killed.
fn remove_stale_lock(file: &Path) {
    let lock = crate::paths::suffixed(file, ".lock");
    let made = fs::metadata(&lock).and_then(|lock| lock.modified());
    if made.is_ok_and(|made| made.elapsed().is_ok_and(|age| age.as_secs() > 60)) {
        _ = fs::remove_dir(lock);
    }
}

impl History {
    pub fn open(state: &Path) -> Result<History> {
        let file = state.join(FILE_NAME);
        // Where the file system has no locks, SQLite can lock by making a folder.
        let lacks_locks = crate::exec::lacks_locks(&state.join(".gitignore"));
        let vfs = if lacks_locks { "unix-dotfile" } else { "unix" };
        if lacks_locks {
            remove_stale_lock(&file);
        }
        let mut connection = Connection::open_with_flags_and_vfs(&file, Default::default(), vfs)?;
        connection.busy_timeout(Duration::from_secs(3))?;
        let mut prepare = || -> Result<()> {
            // The journal is enough for a killed process. After a power cut we start afresh.
            connection.execute_batch("PRAGMA synchronous = OFF; PRAGMA journal_mode = TRUNCATE")?;
            match connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
                SCHEMA_VERSION => Ok(()),
                0 => {
                    connection.execute_batch("PRAGMA auto_vacuum = FULL")?;
                    let creation =
                        connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
                    creation.execute_batch(SCHEMA)?;
                    creation.pragma_update(None, "user_version", SCHEMA_VERSION)?;
                    Ok(creation.commit()?)
                }
                newer => bail!(
                    "it has schema version {newer}, from a later regress; upgrade regress, or delete {FILE_NAME}"
                ),
            }
        };
        prepare().map_err(|error| set_aside_if_damaged(&file, error))?;
        Ok(History { connection, file })
    }

    /// For commands that only read, and that have nothing to say without it.
    pub fn open_existing(state: &Path) -> Result<History> {
        if !state.join(FILE_NAME).exists() {
            bail!("no run is recorded here yet; run the tests first");
        }
        History::open(state).context("cannot read the history")
    }

    /// For each suite and test, in order.
    pub fn latest<'a>(
        &self,
        tests: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Result<Vec<Option<Latest>>> {
        let read = || -> Result<_> {
            let reading = self.connection.unchecked_transaction()?;
            let mut query = reading
                .prepare("SELECT status, seconds FROM latest WHERE suite = ? AND test = ?")?;
            let latest = |row: &Row| {
                let name = row.get_ref(0)?.as_str()?;
                let status = Status::ALL
                    .into_iter()
                    .find(|status| status.name() == name)
                    .unwrap_or(Status::Error);
                Ok(Latest {
                    status,
                    seconds: row.get(1)?,
                })
            };
            tests
                .map(|test| Ok(query.query_row(test, latest).optional()?))
                .collect()
        };
        read().map_err(|error| set_aside_if_damaged(&self.file, error))
    }

    /// A test that has moved keeps what is known of it. Each move is a suite, the old name and the new.
    pub fn rename<'a>(
        &self,
        moves: impl Iterator<Item = (&'a str, &'a str, &'a str)>,
    ) -> Result<()> {
        let writing = self.connection.unchecked_transaction()?;
        let update = "UPDATE OR REPLACE latest SET test = ?3 WHERE suite = ?1 AND test = ?2";
        for each in moves {
            writing.prepare_cached(update)?.execute(each)?;
        }
        Ok(writing.commit()?)
    }

    /// Newest first.
    pub fn passes(&self) -> Result<Vec<PastInvocation>> {
        let columns = "id, started_micros, command, resume, programs, tests, done, bad";
        let mut query = self
            .connection
            .prepare(&format!("SELECT {columns} FROM passes ORDER BY id DESC"))?;
        let passes = query.query_map([], |row| {
            let count = |column| row.get::<_, i64>(column).map(|count| count as usize);
            Ok(PastInvocation {
                id: row.get(0)?,
                started: SystemTime::UNIX_EPOCH + Duration::from_micros(count(1)? as u64),
                command: row.get(2)?,
                resume: row.get(3)?,
                programs: serde_json::from_str(row.get_ref(4)?.as_str()?).unwrap_or_default(),
                tests: count(5)?,
                done: count(6)?,
                bad: count(7)?,
            })
        })?;
        Ok(passes.collect::<Result<_, _>>()?)
    }

    /// `last`, `last~N` or a number.
    pub fn find(&self, name: &str) -> Result<PastInvocation> {
        let mut passes = self.passes()?.into_iter();
        let found = match name.strip_prefix("last") {
            Some("") => passes.next(),
            Some(back) => back
                .strip_prefix('~')
                .and_then(|count| passes.nth(count.parse().ok()?)),
            None => passes.find(|pass| pass.id.to_string() == name),
        };
        found.ok_or_else(|| {
            anyhow!("the history has no run `{name}`; `regress history` lists those it has")
        })
    }

    /// Newest first, with the number and the start of each run.
    pub fn results_of(&self, test: &str) -> Result<Vec<(i64, SystemTime, Outcome)>> {
        let mut query = self.connection.prepare(
            "SELECT id, started_micros, outcome FROM results JOIN passes ON pass = id
             WHERE outcome ->> 'test' = ? ORDER BY id DESC",
        )?;
        let rows = query.query_and_then([test], |row| {
            let since_epoch = Duration::from_micros(row.get::<_, i64>(1)? as u64);
            let outcome = serde_json::from_str(row.get_ref(2)?.as_str()?)?;
            Ok((row.get(0)?, SystemTime::UNIX_EPOCH + since_epoch, outcome))
        })?;
        rows.collect()
    }

    pub fn outcomes(&self, pass: i64) -> Result<Vec<Outcome>> {
        let mut query = self
            .connection
            .prepare("SELECT outcome FROM results WHERE pass = ? ORDER BY rowid")?;
        let lines = query.query_map([pass], |row| row.get::<_, String>(0))?;
        lines
            .map(|line| Ok(serde_json::from_str(&line?)?))
            .collect()
    }
}

/// Moves a damaged file out of the way, so that the next run starts a new one.
fn set_aside_if_damaged(file: &Path, error: anyhow::Error) -> anyhow::Error {
    let code = error
        .downcast_ref()
        .and_then(rusqlite::Error::sqlite_error_code);
    let is_damaged = matches!(
        code,
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
    );
    match is_damaged && fs::rename(file, file.with_extension("damaged")).is_ok() {
        true => anyhow!(
            "it is damaged, and was renamed to history.damaged; the next run starts a new one"
        ),
        false => error,
    }
}
