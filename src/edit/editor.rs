//! What every edit needs: a way to read a test, and a way to try it.

use crate::formats::{BlessOptions, Blessing, Refusal, observe};
use crate::outcome::Status;
use crate::plan::Plan;
use crate::report::outcome_of;
use crate::run::Runner;
use crate::suite::{Planner, Test};
use crate::text::Snapshot;
use crate::verdict::Verdict;

#[derive(Clone, Copy)]
pub struct Editor<'a> {
    /// Its configuration must name no paths, so that every test can be found.
    pub planner: &'a Planner<'a>,
    pub runner: &'a Runner<'a>,
    pub options: BlessOptions,
}

impl Editor<'_> {
    /// The test and its companions, as they are now.
    pub(super) fn snapshots(&self, test: &Test) -> Result<Vec<Snapshot>, String> {
        let files = self.planner.files_of(test).into_iter();
        files
            .map(|file| Snapshot::take(&self.planner.config.base, &file))
            .collect()
    }

    pub(super) fn read<'t>(&'t self, test: &'t Test) -> Result<Blessing<'t>, Refusal> {
        let files = self.snapshots(test)?;
        let file = self
            .planner
            .read(test)
            .map_err(|problem| Refusal::because_of("it cannot be run", Some(&problem.into())))?;
        let plan = match self.planner.skip(test) {
            Some(reason) => Plan {
                skip: Some(reason),
                ..Plan::default()
            },
            None => self.planner.format(test).plan_of(&file),
        };
        Ok(Blessing {
            test: file,
            files,
            plan,
            runner: self.runner,
            options: self.options,
        })
    }

    /// Runs the test as it is now, with no fork server. It must not be skipped.
    pub(super) fn prove<'t>(&'t self, test: &'t Test) -> Result<(Blessing<'t>, Verdict), Refusal> {
        let blessing = self.read(test)?;
        let verdict = observe(self.runner, &blessing.plan, true)?;
        if verdict.status == Status::Skip {
            let reason = outcome_of(&blessing.plan, &verdict, blessing.test.base)
                .reason
                .unwrap_or_default();
            return Err(format!("it cannot be tried here, because {reason}").into());
        }
        Ok((blessing, verdict))
    }
}
