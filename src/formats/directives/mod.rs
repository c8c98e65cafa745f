//! CVC4's and cvc5's format: `EXPECT`, `EXIT`, `COMMAND-LINE` and the like, in comments.

mod expected;
mod read;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;

pub use read::{Directives, Kind};

use super::budget::Budget;
use super::draft::Draft;
use super::{Subject, testers};
use crate::config::{Typos, parse_duration};
use crate::outcome::Failure;
use crate::paths::suffixed;
use crate::plan::{KnownFailure, Plan, Step};
use crate::shell::{self, Line, Script};
use crate::text::{Source, Span, did_you_mean, failure_at};
use expected::Expected;

const SIBLING: &str = ".expect";

pub fn sibling_of(test: &Path) -> PathBuf {
    suffixed(test, SIBLING)
}

/// The file that holds a test's directives: its sibling if it has one, or else the test itself.
pub fn holder(test: &Arc<Source>) -> Result<Arc<Source>, Failure> {
    let sibling = sibling_of(&test.path);
    match sibling.symlink_metadata() {
        Ok(_) => Source::read(&sibling, &format!("{}{SIBLING}", test.name)),
        Err(_) => Ok(Arc::clone(test)),
    }
}

pub(super) fn plan(subject: &Subject) -> Result<Plan, Failure> {
    let holder = holder(&subject.source)?;
    holder.refuse_bare_carriage_returns()?;
    let mut directives = Directives::read(&holder, !Arc::ptr_eq(&holder, &subject.source));
    let mut plan = Plan {
        typos: std::mem::take(&mut directives.typos),
        ..Plan::default()
    };
    // A typo is the likelier cause of whatever else is wrong.
    fill(&mut plan, subject, &directives).map_err(|failure| match plan.typos.first() {
        Some(typo) if subject.settings.typos == Typos::Error => typo.clone(),
        _ => failure,
    })?;
    Ok(plan)
}

fn fill(plan: &mut Plan, subject: &Subject, directives: &Directives) -> Result<(), Failure> {
    let text = |span: &Span| span.bytes().to_str_lossy().into_owned();
    let timeout = directives
        .last(Kind::Timeout)
        .map(|span| parse_duration(&text(span)).map_err(|problem| span.failure(problem)));
    let timeout = timeout.transpose()?;
    let disabled = disabled_testers(subject, directives)?;
    let expected = Expected::read(subject, directives)?;
    plan.skip = unmet_requirement(subject, directives)?;
    plan.known_failure = directives.last(Kind::Xfail).map(|span| KnownFailure {
        reason: text(span),
        span: span.clone(),
    });

    let applying: Vec<_> = testers::applying(subject, &expected.output)
        .filter(|tester| !disabled.contains(&*tester.name))
        .collect();
    let mut command_lines: Vec<_> = directives.of(Kind::CommandLine).map(Some).collect();
    if command_lines.is_empty() {
        command_lines.push(None);
    }
    let mut budget = Budget::default();
    for span in command_lines {
        let args = shell::split(span.map_or(b"", Span::bytes))
            .ok_or_else(|| failure_at(span, "a quote is never closed"))?;
        for tester in applying
            .iter()
            .filter(|tester| testers::suits_args(tester, subject, &args))
        {
            let draft = Draft::new(subject, tester, plan.runs.len(), &args);
            let steps = match &tester.commands {
                Some(commands) => testers::own_steps(&draft, commands)?,
                None => vec![usual_step(&draft, span, &expected)?],
            };
            let run = draft.finish(steps, timeout)?;
            budget
                .spend(run.command_bytes())
                .map_err(|problem| failure_at(span, problem))?;
            plan.runs.push(run);
        }
    }
    Ok(())
}

fn usual_step(
    draft: &Draft,
    command_line: Option<&Span>,
    expected: &Expected,
) -> Result<Step, Failure> {
    let (subject, folder) = (draft.subject, draft.subject.folder());
    let cwd = draft.cwd(|| folder.to_owned())?;
    let mut words = draft.command();
    words.push(if cwd == folder {
        draft.file_name()
    } else {
        subject.source.path.clone().into()
    });
    let script = Script {
        builtins: false,
        ..Script::new(vec![Line::of_words(&words, command_line.cloned())])
    };
    Ok(Step {
        exit: expected.exit.clone(),
        expectations: expected.of_streams(draft)?,
        ..draft.step(script, cwd)
    })
}

fn disabled_testers<'a>(
    subject: &'a Subject,
    directives: &Directives,
) -> Result<HashSet<&'a str>, Failure> {
    let testers = &subject.settings.testers;
    let known = || {
        testers
            .iter()
            .flat_map(|tester| [&tester.name].into_iter().chain(&tester.also_disables))
            .map(String::as_str)
    };
    let mut disabled = HashSet::new();
    for span in directives.of(Kind::DisableTester) {
        let written = span.bytes().to_str_lossy();
        let Some(name) = known().find(|name| *name == written) else {
            return Err(span.failure(format!(
                "there is no such tester; {}",
                did_you_mean(&written, known())
            )));
        };
        disabled.insert(name);
        let followers = testers
            .iter()
            .filter(|tester| tester.name == name)
            .flat_map(|tester| &tester.also_disables);
        disabled.extend(followers.map(String::as_str));
    }
    Ok(disabled)
}

fn unmet_requirement(
    subject: &Subject,
    directives: &Directives,
) -> Result<Option<String>, Failure> {
    for span in directives.of(Kind::Requires) {
        let features = (subject.features)().map_err(|problem| span.failure(problem))?;
        let written = span.bytes().to_str_lossy();
        let (name, is_wanted) = written
            .strip_prefix("no-")
            .map_or((&*written, true), |name| (name, false));
        if !features.known().any(|known| known == name) {
            let hint = did_you_mean(name, features.known());
            return Err(span.failure(format!("there is no such feature; {hint}")));
        }
        if features.present.contains(name) != is_wanted {
            return Ok(Some(format!("it requires {written}")));
        }
    }
    Ok(None)
}
