//! LLVM's format: `RUN:` lines, with FileCheck to judge what they print.

mod calls;
mod conditionals;
mod expand;
mod expression;
mod keywords;
mod slips;

use itertools::Itertools;

pub use calls::{CheckPrefixes, check_call};
pub use keywords::Keywords;

use super::draft::Draft;
use super::{Features, Subject, testers, typos};
use crate::filecheck;
use crate::outcome::Failure;
use crate::plan::{KnownFailure, Plan};
use crate::shell::{Line, Script};
use keywords::Expression;

pub(super) fn plan(subject: &Subject) -> Result<Plan, Failure> {
    let source = &subject.source;
    source.refuse_bare_carriage_returns()?;
    let keywords = Keywords::read(source)?;
    if !keywords.has_command() && subject.settings.preamble.is_empty() {
        let typo = slips::find(source, &[]).into_iter().next();
        return Err(typo.unwrap_or_else(|| subject.failure("this test has no `RUN:` line")));
    }
    let features = (subject.features)().map_err(Failure::new)?;
    let mut plan = Plan {
        retries: keywords.retries,
        skip: skip_reason(&keywords, &features)?,
        ..Plan::default()
    };
    for Expression { text, span } in &keywords.xfail {
        if text == "*" || holds(text, &features).map_err(|problem| span.failure(problem))? {
            plan.known_failure = Some(KnownFailure {
                reason: format!("XFAIL: {text}"),
                span: span.clone(),
            });
        }
    }

    let mut prefixes = CheckPrefixes::default();
    for tester in testers::for_args(subject, &[]) {
        let draft = Draft::new(subject, tester, plan.runs.len(), &[]);
        let script: Script = match expand::lines(&draft, &keywords, &features) {
            Ok(lines) => draft.script(lines),
            // Where a test does not apply, its substitutions may not exist.
            Err(_) if plan.skip.is_some() => break,
            Err(failure) => return Err(failure),
        };
        if plan.skip.is_none() && script.lines.iter().all(Line::is_empty) {
            if !keywords.has_conditional() {
                return Err(
                    subject.failure("every `RUN:` line is empty, so this test checks nothing")
                );
            }
            plan.skip = Some("its `%if` conditions leave no command".to_owned());
        }
        prefixes.add(&script, &source.path);
        let step = draft.step(
            draft.wrapped(script),
            draft.cwd(|| draft.scratch().to_owned())?,
        );
        plan.runs.push(draft.finish(vec![step], None)?);
    }

    plan.typos = slips::find(source, &prefixes.checks);
    if subject.settings.builtins && !prefixes.checks.is_empty() {
        let findings = filecheck::typos(&source.text, &prefixes.checks, &prefixes.comments);
        plan.typos.extend(
            findings
                .into_iter()
                .take(typos::MOST)
                .map(|found| source.span(found.span).failure(found.message)),
        );
    }
    Ok(plan)
}

fn holds(expression: &str, features: &Features) -> Result<bool, String> {
    expression::evaluate(expression, &features.present, &mut |_| {})
}

fn skip_reason(keywords: &Keywords, features: &Features) -> Result<Option<String>, Failure> {
    let kinds = [
        (&keywords.requires, false, "it requires"),
        (&keywords.unsupported, true, "it is unsupported with"),
    ];
    for (expressions, skips_when, words) in kinds {
        let mut reasons = Vec::new();
        for Expression { text, span } in expressions {
            if holds(text, features).map_err(|problem| span.failure(problem))? == skips_when {
                reasons.push(text);
            }
        }
        if !reasons.is_empty() {
            return Ok(Some(format!("{words} {}", reasons.iter().join(", "))));
        }
    }
    Ok(None)
}
