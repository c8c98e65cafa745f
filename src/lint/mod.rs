//! Finding tests that check less than their authors think, without running any.

mod checks;
mod files;
mod vacuous;

use std::sync::Arc;

pub use vacuous::vacuous;

use crate::config::Format;
use crate::discover::{Found, Test};
use crate::formats::directives::{self, Directives};
use crate::outcome::Failure;
use crate::run::{Engine, in_parallel};
use crate::text::{Source, Span};

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    pub file: String,
    pub line: usize,
    pub message: String,
}

impl Finding {
    fn about_file(file: &str, message: impl Into<String>) -> Finding {
        Finding {
            file: file.to_owned(),
            line: 1,
            message: message.into(),
        }
    }

    fn of(test: &Test, failure: Failure) -> Finding {
        match failure.place {
            Some(place) => Finding {
                file: place.file,
                line: place.line,
                message: failure.message,
            },
            None => Finding::about_file(&test.name, failure.message),
        }
    }
}

/// Sorted by file and line.
pub fn lint(engine: &Engine, found: &Found, jobs: usize) -> Vec<Finding> {
    let of_test = |test: &Test| {
        lint_test(engine, test)
            .into_iter()
            .map(|failure| Finding::of(test, failure))
            .collect::<Vec<_>>()
    };
    let mut findings: Vec<Finding> = in_parallel(&found.tests, jobs, of_test)
        .into_iter()
        .flatten()
        .collect();
    findings.extend(
        found.unlisted.iter().map(|test| {
            Finding::about_file(&test.name, "this file is in no list, so it never runs")
        }),
    );
    findings.extend(files::orphans(engine));
    findings.sort();
    findings.dedup();
    findings
}

fn lint_test(engine: &Engine, test: &Test) -> Vec<Failure> {
    let source = match engine.read(test) {
        Ok(source) => source,
        Err(failure) => return vec![failure],
    };
    let settings = engine.settings(test);
    let mut failures = if settings.format == Format::Directives {
        of_directives(&source)
    } else {
        Vec::new()
    };
    match engine.plan_source(test, Arc::clone(&source), &settings) {
        Ok(mut plan) => {
            failures.append(&mut plan.typos);
            if settings.format == Format::Lit {
                failures.extend(checks::unused(&source, &plan, &settings));
                failures.extend(
                    engine
                        .features(&settings)
                        .iter()
                        .flat_map(|features| checks::misspelt_features(&source, features)),
                );
            }
        }
        // Without its program, a suite cannot know its features.
        Err(_)
            if settings.skip.is_some()
                || settings.feature_probe.is_some() && engine.missing_program(test).is_some() => {}
        Err(failure) => failures.push(failure),
    }
    failures
}

fn of_directives(test: &Arc<Source>) -> Vec<Failure> {
    let own = Directives::read(test, false);
    match directives::holder(test) {
        Ok(sibling) if !Arc::ptr_eq(&sibling, test) => {
            let hidden = |(kind, span): &(directives::Kind, Span)| {
                span.failure(format!(
                    "this `{}:` is hidden by {}, which holds the test's directives",
                    kind.name(),
                    sibling.name
                ))
            };
            own.all
                .iter()
                .map(hidden)
                .chain(Directives::read(&sibling, true).typos)
                .collect()
        }
        _ => own.typos,
    }
}
