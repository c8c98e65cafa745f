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

/// GitLab refuses a file of 30 MB.
const MOST_BYTES: usize = 25_000_000;
/// Past this much text in all, a failure keeps only its message. It bounds our memory too.
const DETAIL_BUDGET: usize = 8 << 20;
const MORE: &str = "(more in the JSON report)";

pub struct Junit {
    out: Box<dyn Write>,
    /// In the order in which the tests ended.
    entries: Vec<Entry>,
    detail_bytes: usize,
}

struct Entry {
    suite: String,
    /// As if the test had passed.
    case: TestCase,
    status: Status,
    is_bad: bool,
    /// The message and the details, unless it passed or there is no room for them.
    words: Option<(String, String)>,
}

impl Entry {
    fn test_case(&self) -> TestCase {
        let mut case = self.case.clone();
        let (message, details) = match &self.words {
            _ if self.status == Status::Pass => return case,
            Some((message, details)) => (&**message, &**details),
            None => (self.status.name(), MORE),
        };
        let kind = match self.status {
            Status::Error => NonSuccessKind::Error,
            _ => NonSuccessKind::Failure,
        };
        if self.status == Status::Flaky && !self.is_bad {
            let mut attempt = TestRerun::new(kind);
            attempt
                .set_type("flaky")
                .set_message(message)
                .set_stack_trace(details);
            case.status.add_rerun(attempt);
            // For the readers that do not know `flakyFailure`.
            case.set_system_out(details);
            return case;
        }
        case.status = match self.is_bad {
            true => TestCaseStatus::non_success(kind),
            false => TestCaseStatus::skipped(),
        };
        case.status
            .set_type(self.status.name())
            .set_message(message)
            .set_description(details);
        case
    }
}

impl Junit {
    pub fn new(out: Box<dyn Write>) -> Junit {
        Junit {
            out,
            entries: Vec::new(),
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
        let words =
            (outcome.status != Status::Pass).then(|| (headline(outcome), self.details(outcome)));
        self.entries.push(Entry {
            suite: suite.into_owned(),
            case,
            status: outcome.status,
            is_bad: outcome.is_bad(),
            words,
        });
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
            text += &format!("{}\n{MORE}", headline(outcome));
        } else {
            self.detail_bytes += failures.len();
            text += &failures;
        }
        // Both servers take this tag in a test's output for the name of a file to publish.
        text.replace("[[ATTACHMENT|", r"[[ATTACHMENT\x7c")
    }

    fn write(&mut self, summary: &Summary) -> io::Result<()> {
        // Escaping can make a text six times as long, so only the XML itself tells its size.
        let mut xml = self.xml(summary)?;
        while xml.len() > MOST_BYTES && self.shorten() {
            xml = self.xml(summary)?;
        }
        // Written in a second step, because the serializer would hide why a write failed.
        self.out.write_all(xml.as_bytes())?;
        self.out.flush()
    }

    /// Drops the words of half the tests that have some, keeping those of the first failures.
    /// Says whether there were any.
    fn shorten(&mut self) -> bool {
        let explained = self.entries.iter_mut().filter(|it| it.words.is_some());
        let explained = explained.sorted_by_key(|entry| !entry.is_bad);
        let count = explained.len();
        (explained.skip(count / 2)).for_each(|entry| entry.words = None);
        count > 0
    }

    fn xml(&self, summary: &Summary) -> io::Result<String> {
        let mut suites = BTreeMap::<_, Vec<_>>::new();
        for entry in &self.entries {
            let cases = suites.entry(&*entry.suite).or_default();
            cases.push(entry.test_case());
        }
        let mut report = quick_junit::Report::new("regress");
        report.set_time(duration(summary.seconds));
        for (name, mut cases) in suites {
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
        report.to_string().map_err(io::Error::other)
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
