//! CVC4's and cvc5's format: `EXPECT`, `EXIT`, `COMMAND-LINE` and the like, in comments.

mod read;

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;

pub use read::{Directives, Kind};

use super::draft::Draft;
use super::{Subject, testers};
use crate::config::parse_duration;
use crate::outcome::Failure;
use crate::paths::suffixed;
use crate::plan::{
    ExitRule, Expectation, ExpectedExit, ExpectedText, KnownFailure, Plan, Step, Stream, trimmed,
};
use crate::shell::{self, Line, Script};
use crate::text::{Source, Span, did_you_mean};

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
        Some(typo) if subject.settings.typos == crate::config::Typos::Error => typo.clone(),
        _ => failure,
    })?;
    Ok(plan)
}

fn fill(plan: &mut Plan, subject: &Subject, directives: &Directives) -> Result<(), Failure> {
    let text = |span: &Span| span.bytes().to_str_lossy().into_owned();
    let exit = expected_exit(subject, directives)?;
    let timeout = directives
        .last(Kind::Timeout)
        .map(|span| parse_duration(&text(span)).map_err(|problem| span.failure(problem)));
    let timeout = timeout.transpose()?;
    let disabled = disabled_testers(subject, directives)?;
    let [stdout, stderr] = expected_streams(subject, directives)?;
    plan.skip = unmet_requirement(subject, directives)?;
    plan.known_failure = directives.last(Kind::Xfail).map(|span| KnownFailure {
        reason: text(span),
        span: span.clone(),
    });

    let mut command_lines: Vec<(Vec<OsString>, Option<&Span>)> = Vec::new();
    for span in directives.of(Kind::CommandLine) {
        let words =
            shell::split(span.bytes()).ok_or_else(|| span.failure("a quote is never closed"))?;
        command_lines.push((words, Some(span)));
    }
    if command_lines.is_empty() {
        command_lines.push((Vec::new(), None));
    }

    let ExpectedText::Lines { text: expected, .. } = &*stdout else {
        unreachable!("directives expect lines")
    };
    for (args, span) in &command_lines {
        for tester in
            testers::applying(subject, expected, args).filter(|t| !disabled.contains(&&*t.name))
        {
            let draft = Draft::new(subject, tester, plan.runs.len(), args);
            let steps = match &tester.commands {
                Some(commands) => testers::own_steps(&draft, commands)?,
                None => vec![usual_step(
                    &draft,
                    *span,
                    directives,
                    &exit,
                    [&stdout, &stderr],
                )?],
            };
            plan.runs.push(draft.finish(steps, timeout)?);
        }
    }
    Ok(())
}

fn usual_step(
    draft: &Draft,
    command_line: Option<&Span>,
    directives: &Directives,
    exit: &ExpectedExit,
    [stdout, stderr]: [&Arc<ExpectedText>; 2],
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
    let expectation = |stream, kind, fallback, expected| {
        let own = directives.last(kind).filter(|span| !span.range.is_empty());
        Ok(Expectation::Text {
            stream,
            scrubber: draft.scrubber(own, fallback)?,
            expected: Arc::clone(expected),
        })
    };
    let expectations = vec![
        expectation(
            Stream::Stdout,
            Kind::Scrubber,
            subject.settings.scrubber.as_ref(),
            stdout,
        )?,
        expectation(Stream::Stderr, Kind::ErrorScrubber, None, stderr)?,
    ];
    Ok(Step {
        exit: exit.clone(),
        expectations,
        ..draft.step(script, cwd)
    })
}

fn expected_exit(subject: &Subject, directives: &Directives) -> Result<ExpectedExit, Failure> {
    let mut exit = subject.settings.exit.into();
    for span in directives.of(Kind::Exit) {
        let number = span
            .bytes()
            .to_str()
            .ok()
            .and_then(|text| text.parse().ok());
        let number = number
            .ok_or_else(|| span.failure("EXIT takes a number, or -N for death by signal N"))?;
        exit = ExpectedExit {
            rule: ExitRule::numbered(number),
            span: Some(span.clone()),
        };
    }
    Ok(exit)
}

fn expected_streams(
    subject: &Subject,
    directives: &Directives,
) -> Result<[Arc<ExpectedText>; 2], Failure> {
    let lines_of = |kind| {
        directives
            .of(kind)
            .map(|span| (span.bytes().to_vec(), span.clone()))
            .collect::<Vec<_>>()
    };
    let mut streams = [lines_of(Kind::Expect), lines_of(Kind::ExpectError)];
    if streams.iter().flatten().all(|(line, _)| line.is_empty()) {
        streams[0] = inferred(subject);
        if streams[0].is_empty() && directives.last(Kind::Exit).is_none() {
            return Err(subject
                .failure("this test expects nothing; give it an `EXPECT:` or an `EXIT:` line"));
        }
    }
    Ok(streams.map(|lines| {
        // Trimming drops the empty lines at the start, and so must their spans.
        let (lines, spans): (Vec<_>, _) = lines
            .into_iter()
            .skip_while(|(line, _)| line.is_empty())
            .unzip();
        Arc::new(ExpectedText::Lines {
            text: trimmed(&bstr::join("\n", lines)),
            spans,
        })
    }))
}

fn inferred(subject: &Subject) -> Vec<(Vec<u8>, Span)> {
    let source = &subject.source;
    let stem = source
        .path
        .file_stem()
        .unwrap_or_default()
        .as_bytes()
        .replace("$", "$$");
    let name = source
        .path
        .file_name()
        .unwrap_or_default()
        .as_bytes()
        .replace("$", "$$");
    let mut lines = Vec::new();
    for rule in subject
        .settings
        .infer
        .iter()
        .filter(|rule| rule.files.is_match(subject.relative))
    {
        let template = rule
            .output
            .as_bytes()
            .replace("%{stem}", &stem)
            .replace("%{name}", &name);
        for groups in rule.pattern.value.captures_iter(&source.text) {
            let mut line = Vec::new();
            groups.expand(&template, &mut line);
            lines.push((
                line,
                source.span(groups.get(1).unwrap_or(groups.get_match()).range()),
            ));
        }
    }
    lines
}

fn disabled_testers<'a>(
    subject: &'a Subject,
    directives: &Directives,
) -> Result<Vec<&'a str>, Failure> {
    let testers = &subject.settings.testers;
    let known = || {
        testers
            .iter()
            .flat_map(|tester| [&tester.name].into_iter().chain(&tester.also_disables))
            .map(String::as_str)
    };
    let mut disabled = Vec::new();
    for span in directives.of(Kind::DisableTester) {
        let written = span.bytes().to_str_lossy();
        let Some(name) = known().find(|name| *name == written) else {
            return Err(span.failure(format!(
                "there is no such tester; {}",
                did_you_mean(&written, known())
            )));
        };
        disabled.push(name);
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
            return Err(span.failure(format!(
                "there is no such feature; {}",
                did_you_mean(name, features.known())
            )));
        }
        if features.present.contains(name) != is_wanted {
            return Ok(Some(format!("it requires {written}")));
        }
    }
    Ok(None)
}
