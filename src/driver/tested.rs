//! Finding out what a run tests, for its reports.

use std::ffi::OsString;
use std::io;
use std::time::{Duration, SystemTime};

use bstr::ByteSlice;
use itertools::Itertools;

use super::recording::own_arguments;
use crate::events::{Event, Report};
use crate::exec::{End, Exit, run_helper};
use crate::outcome::{Outcome, Tested};
use crate::paths::name_of;
use crate::suite::{Planner, Test, one_per_suite};

const GIT_TIME: Duration = Duration::from_secs(5);

/// Adds what was tested to the first result that it passes on.
pub struct Stamped<'a, R> {
    pub report: R,
    pub planner: &'a Planner<'a>,
    pub tests: &'a [Test],
    pub is_due: bool,
}

impl<R: Report> Report for Stamped<'_, R> {
    fn event(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Finished(outcome) if std::mem::take(&mut self.is_due) => {
                let tested = Some(tested(self.planner, self.tests, &outcome.suite).into());
                self.report.event(Event::Finished(&Outcome {
                    tested,
                    ..outcome.clone()
                }))
            }
            _ => self.report.event(event),
        }
    }
}

/// Only the program of `first_suite`, which has just run, is asked for its version. Another may hang.
fn tested(planner: &Planner, tests: &[Test], first_suite: &str) -> Tested {
    let program = |test: &Test| {
        let name = name_of(
            planner
                .format(test)
                .program(&planner.settings(test))?
                .as_ref(),
        );
        let version = || planner.read(test).ok()?.features().ok()?.version.clone();
        let version = (test.identity(planner.config).0 == first_suite)
            .then(version)
            .flatten();
        Some(version.map_or(name.clone(), |version| format!("{name} {version}")))
    };
    let commit = || {
        let words = ["git", "rev-parse", "--short=12", "HEAD"].map(OsString::from);
        let settings = planner.settings(tests.first()?);
        let git = run_helper(
            &words,
            &settings.environment,
            &settings.root,
            Some(GIT_TIME),
        )
        .ok()?;
        let said = git.stdout.into_bytes().ok()?;
        (git.end == End::Exited(Exit::SUCCESS)).then(|| said.trim().to_str_lossy().into_owned())
    };
    Tested {
        programs: one_per_suite(tests).filter_map(program).unique().collect(),
        commit: commit(),
        date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        command: format!("regress {}", own_arguments()),
    }
}
