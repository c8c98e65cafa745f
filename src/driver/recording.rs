//! The history as a run uses it: whatever goes wrong with it becomes a note, and the run goes on.

use std::io;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Result, anyhow};

use super::resume::Fingerprint;
use crate::events::{Event, Report};
use crate::exec::Launcher;
use crate::history::{History, Latest, Recorder};
use crate::suite::{Config, Options, Test};

pub struct Recording<'a> {
    started: SystemTime,
    state: State<'a>,
}

enum State<'a> {
    Open(History),
    Recording(Recorder<'a>),
    Broken(anyhow::Error),
}

impl<'a> Recording<'a> {
    pub fn open(folder: &Path) -> Recording<'a> {
        let state = History::open(folder).map_or_else(State::Broken, State::Open);
        Recording {
            started: SystemTime::now(),
            state,
        }
    }

    /// For what cannot be done without it.
    pub fn history(&self) -> Result<&History> {
        match &self.state {
            State::Open(history) => Ok(history),
            State::Broken(error) => Err(anyhow!("the history cannot be read: {error}")),
            State::Recording(_) => Err(anyhow!("the history is being written")),
        }
    }

    pub fn latest(&mut self, config: &Config, tests: &[Test]) -> Vec<Option<Latest>> {
        if let State::Open(history) = &self.state {
            match history.latest(tests.iter().map(|test| test.identity(config))) {
                Ok(latest) => return latest,
                Err(error) => self.state = State::Broken(error),
            }
        }
        vec![None; tests.len()]
    }

    /// `resumed` is the pass to add to, in place of a new one.
    pub fn start(
        &mut self,
        resumed: Option<i64>,
        fingerprint: &Fingerprint,
        tests: usize,
        options: &Options,
        launcher: &'a Launcher,
    ) {
        let is_partial = !options.testers.is_empty() || !options.skipped_testers.is_empty();
        let begin = |history: &History| {
            history.begin(
                self.started,
                &own_arguments(),
                &serde_json::to_string(fingerprint)?,
                tests,
            )
        };
        self.state =
            match std::mem::replace(&mut self.state, State::Broken(anyhow!("it is closed"))) {
                State::Open(history) if tests > 0 => {
                    match resumed.map_or_else(|| begin(&history), Ok) {
                        Ok(pass) => State::Recording(Recorder::new(
                            history,
                            pass,
                            launcher,
                            is_partial,
                            options.against.is_some(),
                        )),
                        Err(error) => State::Broken(error),
                    }
                }
                other => other,
            };
    }

    /// A note for the summary, if the run was not recorded.
    pub fn close(self) -> Option<String> {
        let error = match self.state {
            State::Open(_) => None,
            State::Recording(recorder) => recorder.finish().err(),
            State::Broken(error) => Some(error),
        };
        error.map(|error| format!("this run could not be saved in the history: {error}"))
    }
}

impl Report for Recording<'_> {
    fn event(&mut self, event: Event) -> io::Result<()> {
        match &mut self.state {
            State::Recording(recorder) => recorder.event(event),
            _ => Ok(()),
        }
    }
}

/// The arguments that we were started with, quoted for a shell.
pub fn own_arguments() -> String {
    crate::command::join(&std::env::args_os().skip(1).collect::<Vec<_>>())
}
