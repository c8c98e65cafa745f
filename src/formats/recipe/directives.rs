//! The reader of CVC4's directives: `EXPECT`, `EXIT`, `COMMAND-LINE` and the like.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::directive_syntax::{Directive, Directives, Kind, misspelt_directives};
use super::stated::{Stated, StatedLine};
use super::style::Style;
use crate::command;
use crate::formats::settings::Tester;
use crate::formats::test_file::TestFile;
use crate::keys::{parse_duration, switched_on};
use crate::paths::suffixed;
use crate::plan::{ExitRule, ExpectedExit, KnownFailure, Plan, Reader, Whitespace};
use crate::text::{Problem, Source, Span, did_you_mean};

pub const SIBLING: &str = ".expect";

pub fn sibling_of(test: &Path) -> PathBuf {
    suffixed(test, SIBLING)
}

/// The sibling that holds a test's directives in its place, if it has one.
pub fn sibling(style: Style, test: &TestFile) -> Result<Option<Arc<Source>>, Problem> {
    let path = sibling_of(&test.source.path);
    if path.symlink_metadata().is_err() || super::companions::paths(test).contains(&path) {
        return Ok(None);
    }
    let sibling = Source::read(&path, &format!("{}{SIBLING}", test.source.name))?;
    // Where tests need no directives, a file of this name may be something else.
    Ok(Some(sibling).filter(|sibling| {
        style == Style::Directives || !Directives::read(sibling, None).all.is_empty()
    }))
}

/// Returns whether the test has any directive. `taken` are the lines that rules have taken, in order.
pub fn read(
    style: Style,
    test: &TestFile,
    taken: &[usize],
    stated: &mut Stated,
    plan: &mut Plan,
) -> Result<bool, Problem> {
    let sibling = sibling(style, test)?;
    let (holder, keys) = (
        sibling.as_ref().unwrap_or(&test.source),
        &test.settings.keys.recipe,
    );
    let leader = switched_on(&keys.comment);
    let is_free = |span: &Span| {
        sibling.is_some() || taken.is_empty() || taken.binary_search(&span.line()).is_err()
    };
    let mut directives = Directives::read(holder, leader);
    directives.all.retain(|directive| is_free(&directive.value));
    let has_any = !directives.all.is_empty();
    if style == Style::Directives || has_any {
        holder.refuse_bare_carriage_returns()?;
    }
    // Where something else says what a test must print, a comment is likely to be prose.
    if style == Style::Directives
        || has_any
        || style == Style::Golden && switched_on(&keys.golden).is_none()
    {
        plan.typos.extend(misspelt_directives(
            holder,
            leader,
            style,
            sibling.is_some(),
            &is_free,
        ));
    }

    let keeps_blanks = keys
        .whitespace
        .is_some_and(|whitespace| whitespace != Whitespace::Trim);
    for directive @ Directive { kind, value, .. } in &directives.all {
        match kind {
            Kind::Expect | Kind::ExpectError => {
                let span = if keeps_blanks {
                    directive.with_blanks()
                } else {
                    value.clone()
                };
                let line = StatedLine {
                    text: span.bytes().to_vec(),
                    span,
                    reader: Reader::Directive,
                };
                stated.streams[usize::from(*kind == Kind::ExpectError)]
                    .lines
                    .push(line);
            }
            Kind::Scrubber => {
                stated.streams[0].scrubber = Some(value.clone()).filter(|it| !it.range.is_empty())
            }
            Kind::ErrorScrubber => {
                stated.streams[1].scrubber = Some(value.clone()).filter(|it| !it.range.is_empty())
            }
            Kind::Exit => {
                let number = value.text().parse().map_err(|_| {
                    value.problem("EXIT takes a number, or -N for death by signal N")
                })?;
                stated.exit = Some(ExpectedExit {
                    rule: ExitRule::numbered(number),
                    span: Some(value.clone()),
                });
            }
            Kind::CommandLine => {
                let args = command::split(value.bytes())
                    .ok_or_else(|| value.problem("a quote is never closed"))?;
                stated.command_lines.push((args, Some(value.clone())));
            }
            Kind::Requires if plan.skip.is_none() => plan.skip = unmet_requirement(test, value)?,
            Kind::Requires => {}
            Kind::DisableTester => stated
                .disabled_testers
                .extend(disabled_by(value, &test.settings.testers)?),
            Kind::Timeout => {
                stated.timeout =
                    Some(parse_duration(&value.text()).map_err(|problem| value.problem(problem))?)
            }
            Kind::Xfail => {
                plan.known_failure = Some(KnownFailure {
                    reason: value.text(),
                    span: Some(value.clone()),
                })
            }
        }
    }
    Ok(has_any)
}

/// The tester that a `DISABLE-TESTER` line names, and those that go with it.
fn disabled_by(line: &Span, testers: &[Tester]) -> Result<Vec<String>, Problem> {
    fn followers(tester: &Tester) -> impl Iterator<Item = &String> {
        tester.keys.also_disables.iter().flatten()
    }
    let name = line.text();
    let known = || {
        testers
            .iter()
            .flat_map(|tester| [&tester.name].into_iter().chain(followers(tester)))
            .map(String::as_str)
    };
    if !known().contains(&*name) {
        return Err(line.problem(format!(
            "there is no such tester; {}",
            did_you_mean(&name, known())
        )));
    }
    let named = testers.iter().filter(|tester| tester.name == name);
    Ok(named.flat_map(followers).chain([&name]).cloned().collect())
}

fn unmet_requirement(test: &TestFile, line: &Span) -> Result<Option<String>, Problem> {
    let features = test.features().map_err(|problem| line.problem(problem))?;
    let written = line.text();
    let (name, is_wanted) = written
        .strip_prefix("no-")
        .map_or((&*written, true), |name| (name, false));
    if !features.known().any(|known| known == name) {
        return Err(line.problem(format!(
            "there is no such feature; {}",
            did_you_mean(name, features.known())
        )));
    }
    Ok((features.present.contains(name) != is_wanted).then(|| format!("it requires {written}")))
}
