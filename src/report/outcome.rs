//! Making the outcome of a verdict: what every report shows, and what the history stores.

use std::path::Path;

use bstr::ByteSlice;
use itertools::Itertools;

use super::describe::{message, skip_reason};
use super::paste::paste_line;
use super::{diagnosis, diff};
use crate::exec::Culprit;
use crate::failure::{Cause, Excerpt, Failure, Printed};
use crate::filecheck::FailedCheck;
use crate::outcome::{
    Explanation, FORMAT_VERSION, Outcome, Place, RunOutcome, Section, SectionKind, Status,
};
use crate::paths::{name_of, relative};
use crate::plan::{Plan, Run};
use crate::text::{Span, clipped, visible};
use crate::verdict::{RunVerdict, Verdict};

/// The outcome of a test, still without the test's names and level. Files are named from `base`.
pub fn outcome_of(plan: &Plan, verdict: &Verdict, base: &Path) -> Outcome {
    let explained = |failures: &[Failure]| {
        failures
            .iter()
            .map(|failure| explain(failure, base))
            .collect()
    };
    let run_outcome = |(run, result): (&Run, &RunVerdict)| RunOutcome {
        tester: run.tester.clone(),
        status: result.status,
        args: run.args.clone(),
        seconds: rounded(result.seconds),
        cpu_seconds: rounded(result.usage.cpu_seconds),
        peak_bytes: result.usage.peak_bytes,
        forked: result.usage.forked,
        huge_pages: result.usage.has_huge_code,
        retries: result.retries,
        reason: result.skip.as_ref().map(skip_reason),
        failures: explained(&result.failures),
        log: result.log.iter().map(section).collect(),
    };
    let runs = plan
        .runs
        .iter()
        .zip(&verdict.runs)
        .map(run_outcome)
        .collect_vec();
    let warnings = plan.typos.iter().filter(|_| plan.ignores_typos);
    let diagnosis = verdict
        .status
        .needs_attention()
        .then(|| diagnosis::of_test(plan, verdict))
        .flatten();
    Outcome {
        kind: diagnosis.as_ref().map(|it| it.kind),
        cause: diagnosis.and_then(|it| it.cause),
        status: verdict.status,
        seconds: rounded(verdict.seconds()),
        title: plan.title.clone(),
        reason: match verdict.status {
            Status::Skip => plan
                .skip
                .clone()
                .or_else(|| runs.iter().find_map(|run| run.reason.clone())),
            Status::Xfail => plan
                .known_failure
                .as_ref()
                .map(|known| known.reason.clone()),
            _ => None,
        },
        failures: explained(&verdict.failures),
        warnings: warnings
            .map(|typo| explain(&typo.clone().into(), base))
            .collect(),
        expectations: verdict.runs.iter().map(|run| run.expectations).sum(),
        retries_allowed: verdict.retries_allowed,
        version: FORMAT_VERSION,
        runs,
        ..Outcome::default()
    }
}

/// To a microsecond, which keeps reports short.
fn rounded(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}

pub fn explain(failure: &Failure, base: &Path) -> Explanation {
    let (failed_check, mismatch) = match &failure.cause {
        Cause::Exit {
            culprit: Some(Culprit::Program { failed_check, .. }),
            ..
        }
        | Cause::Checks {
            failed: failed_check,
            ..
        } => (failed_check.as_ref(), None),
        Cause::Text(mismatch)
        | Cause::MissingGolden {
            mismatch: Some(mismatch),
            ..
        } => (None, Some(mismatch)),
        _ => (None, None),
    };
    let check_place = |check: &FailedCheck| Place {
        file: name_of(&relative(base, &check.file)),
        line: check.line,
        ..Place::default()
    };
    let diff = mismatch.map(|mismatch| diff::describe(mismatch).1);
    Explanation {
        message: message(failure),
        place: failure.span.as_ref().map(place).map(Box::new),
        check: failed_check.map(check_place).map(Box::new),
        sections: diff
            .into_iter()
            .chain(failure.output.iter().map(section))
            .collect(),
        rerun: failure.rerun.as_deref().map(paste_line),
    }
}

fn section(excerpt: &Excerpt) -> Section {
    let title = match &excerpt.of {
        Printed::Stream(stream) => stream.name().to_owned(),
        Printed::BeforeScrubber(stream) => format!("{} before the scrubber", stream.name()),
        Printed::ScrubberErrors => "the scrubber's stderr".to_owned(),
        Printed::FileCheckReport => "FileCheck".to_owned(),
        Printed::ByCommand(command) => format!("$ {command}"),
    };
    Section {
        title,
        kind: SectionKind::Output,
        text: excerpt.text.clone(),
    }
}

fn place(span: &Span) -> Place {
    let (text, line) = (&span.source.text, span.line_range());
    let (start, end) = (span.range.start.min(line.end), span.range.end.min(line.end));
    let show = |part: &[u8], focus| match part.len() < 200 {
        true => visible(&part.replace("\t", " ")).into_owned(),
        false => clipped(part, focus),
    };
    let before = show(&text[line.start..start], start - line.start);
    let marked = show(&text[start..end], 0);
    Place {
        file: span.source.name.clone(),
        line: span.line(),
        mark: (before.len(), before.len() + marked.len()),
        text: before + &marked + &show(&text[end..line.end], 0),
    }
}
