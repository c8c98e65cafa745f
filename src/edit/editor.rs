//! What every edit needs: a way to read a test, and a way to try it.

use crate::formats::{BlessOptions, Blessing, Refusal, observe};
use crate::outcome::Status;
use crate::plan::Plan;
use crate::report::outcome_of;
use crate::run::Runner;
use crate::suite::{Planner, Test};
use crate::text::{Edit, Snapshot};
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
        self.read_as_if(test, None)
    }

    /// The test as it would be after an edit of its own file. Its commands still get the real file.
    pub(super) fn read_as_if<'t>(
        &'t self,
        test: &'t Test,
        edit: Option<&Edit>,
    ) -> Result<Blessing<'t>, Refusal> {
        let mut files = self.snapshots(test)?;
        let mut file = self
            .planner
            .read(test)
            .map_err(|problem| Refusal::because_of("it cannot be run", Some(&problem.into())))?;
        if let Some(edit) = edit {
            files[0].bytes = Some(edit.after.clone());
            file.source = files[0].source();
        }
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
        self.try_out(self.read(test)?)
    }

    pub(super) fn try_out<'t>(
        &self,
        blessing: Blessing<'t>,
    ) -> Result<(Blessing<'t>, Verdict), Refusal> {
        let verdict = observe(self.runner, &blessing.plan, true)?;
        if verdict.status == Status::Skip {
            let reason = outcome_of(&blessing.plan, &verdict, blessing.test.base)
                .reason
                .unwrap_or_default();
            return Err(format!(
                "it cannot be tried here, because {reason}; use a machine on which the test runs"
            )
            .into());
        }
        Ok((blessing, verdict))
    }
}
