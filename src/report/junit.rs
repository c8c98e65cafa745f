//! JUnit XML, in the subset that both Jenkins and GitLab read.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use itertools::Itertools;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestRerun, TestSuite};

use crate::events::{Event, Report, Summary};
use crate::outcome::{Outcome, Status};
use crate::report::failure::plain_failures;
use crate::report::wording::{headline, no_result};
use crate::text::visible;

/// GitLab refuses a file of 30 MB, so past this many bytes a failure keeps only its message.
const DETAIL_BUDGET: usize = 8 << 20;

pub struct Junit {
    out: Box<dyn Write>,
    suites: BTreeMap<String, Vec<TestCase>>,
    detail_bytes: usize,
}

impl Junit {
    pub fn new(out: Box<dyn Write>) -> Junit {
        Junit {
            out,
            suites: BTreeMap::new(),
            detail_bytes: 0,
        }
    }

    fn add(&mut self, outcome: &Outcome) {
        let (suite, test) = (visible(&outcome.suite), visible(&outcome.test));
        let mut case = TestCase::new(&test, TestCaseStatus::success());
        // Jenkins reads this as a package and a class. GitLab shows it in place of the suite.
        case.set_classname(format!("{suite}.level{}", outcome.level));
        case.set_time(duration(outcome.seconds));
        case.extra.insert("file".into(), test.into());
        if let Some(title) = &outcome.title {
            case.add_property(("title", &*visible(title)));
        }
        if outcome.status != Status::Pass {
            self.explain(outcome, &mut case);
        }
        self.suites
            .entry(suite.into_owned())
            .or_default()
            .push(case);
    }

    fn explain(&mut self, outcome: &Outcome, case: &mut TestCase) {
        let (message, details) = (headline(outcome), self.details(outcome));
        let kind = match outcome.status {
            Status::Error => NonSuccessKind::Error,
            _ => NonSuccessKind::Failure,
        };
        if outcome.status == Status::Flaky && !outcome.is_bad() {
            let mut attempt = TestRerun::new(kind);
            attempt
                .set_type("flaky")
                .set_message(message)
                .set_stack_trace(&details);
            case.status.add_rerun(attempt);
            // For the readers that do not know `flakyFailure`.
            case.set_system_out(details);
            return;
        }
        case.status = match outcome.is_bad() {
            true => TestCaseStatus::non_success(kind),
            false => TestCaseStatus::skipped(),
        };
        case.status
            .set_type(outcome.status.name())
            .set_message(message)
            .set_description(details);
    }

    /// GitLab shows the text of a failure and not its `message`, so the text must stand alone.
    fn details(&mut self, outcome: &Outcome) -> String {
        let title = outcome
            .title
            .as_ref()
            .map(|title| format!("{}\n", visible(title)));
        let mut text = title.unwrap_or_default();
        let failures = plain_failures(outcome);
        if failures.is_empty() || outcome.status == Status::Xfail {
            text += &headline(outcome);
        } else if self.detail_bytes + failures.len() > DETAIL_BUDGET {
            text += &format!("{}\n(more in the JSON report)", headline(outcome));
        } else {
            self.detail_bytes += failures.len();
            text += &failures;
        }
        // Both servers take this tag in a test's output for the name of a file to publish.
        text.replace("[[ATTACHMENT|", r"[[ATTACHMENT\x7c")
    }

    fn write(&mut self, summary: &Summary) -> io::Result<()> {
        let mut report = quick_junit::Report::new("regress");
        report.set_time(duration(summary.seconds));
        for (name, mut cases) in std::mem::take(&mut self.suites) {
            cases.sort_by(|a, b| a.name.cmp(&b.name));
            let times = cases.iter().filter_map(|case| case.time);
            let mut suite = TestSuite::new(name);
            suite.set_time(times.fold(Duration::ZERO, Duration::saturating_add));
            suite.add_test_cases(cases);
            report.add_test_suite(suite);
        }
        if summary.not_run > 0 {
            report.add_test_suite(incomplete_suite(summary));
        }
        // Written in a second step, because the serializer would hide why a write failed.
        let xml = report.to_string().map_err(io::Error::other)?;
        self.out.write_all(xml.as_bytes())?;
        self.out.flush()
    }
}

impl Report for Junit {
    fn event(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Finished(outcome) => self.add(outcome),
            Event::End(summary) => self.write(summary)?,
            Event::Begin { .. } | Event::Tick { .. } => {}
        }
        Ok(())
    }
}

/// JUnit has no word for a run that was cut short, so one made-up test says it.
fn incomplete_suite(summary: &Summary) -> TestSuite {
    let message = no_result(summary.not_run);
    let details = [&message]
        .into_iter()
        .chain(&summary.notes)
        .map(visible)
        .join("\n");
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status
        .set_type("incomplete")
        .set_message(message)
        .set_description(details);
    let mut case = TestCase::new("every selected test has a result", status);
    case.set_classname("regress.run").set_time(Duration::ZERO);
    let mut suite = TestSuite::new("regress");
    suite.add_test_case(case);
    suite
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}
