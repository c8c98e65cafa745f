//! A plain folder of inputs: the configuration gives the commands, and a file the output. The
//! steps made here serve the `expects` format too.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use bstr::ByteSlice;

use super::draft::Draft;
use super::{Subject, programs, testers};
use crate::config::ArtifactCheck;
use crate::filecheck;
use crate::outcome::Failure;
use crate::paths::{name_of, relative};
use crate::plan::{ExitRule, Expectation, ExpectedText, Plan, Run, Step, Stream};
use crate::shell::{self, Dialect};
use crate::text::clipped;

pub(super) fn plan(subject: &Subject) -> Result<Plan, Failure> {
    let settings = subject.settings;
    let runs = runs(subject, &[], |draft| {
        let cwd = draft.cwd(|| subject.folder().to_owned())?;
        let commands = settings.compile.iter().chain(&settings.run).enumerate();
        let mut steps = commands
            .map(|(at, command)| step(draft, command, at == 0, &[], cwd.clone()))
            .collect::<Result<Vec<_>, _>>()?;
        // With no `run`, the compiler is the program that is judged.
        let last = steps
            .last_mut()
            .ok_or_else(|| Failure::new("the suite gives neither `run` nor `compile`"))?;
        expect_of_program(draft, last)?;
        steps.extend(artifact_checks(draft)?);
        if steps
            .iter()
            .all(|step| step.exit.rule == ExitRule::Any && step.expectations.is_empty())
        {
            return Err(
                subject.failure("with `exit: any` and no golden file, this test checks nothing")
            );
        }
        Ok(steps)
    })?;
    Ok(Plan {
        title: title(&subject.source.text),
        typos: check_typos(subject),
        runs,
        ..Plan::default()
    })
}

/// One run for each tester, with `usual_steps` unless the tester has commands of its own.
pub(super) fn runs(
    subject: &Subject,
    own_args: &[OsString],
    usual_steps: impl Fn(&Draft) -> Result<Vec<Step>, Failure>,
) -> Result<Vec<Run>, Failure> {
    let run = |(number, tester)| {
        let draft = Draft::new(subject, tester, number, own_args);
        let steps = match &draft.tester.commands {
            Some(commands) => testers::own_steps(&draft, commands)?,
            None => usual_steps(&draft)?,
        };
        draft.finish(steps, None)
    };
    testers::for_args(subject, own_args)
        .enumerate()
        .map(run)
        .collect()
}

/// The first of `compile` and `run` is the one that takes the suite's `binary` and `args`.
pub(super) fn step(
    draft: &Draft,
    command: &str,
    is_first: bool,
    more: &[OsString],
    cwd: PathBuf,
) -> Result<Step, Failure> {
    let mut command = programs::with_words(command, &shell::join(more));
    if is_first {
        command = programs::with_binary_and_args(&command, draft.subject.settings);
    }
    let script = draft.configured(&command, Dialect::Bash)?;
    // `%{command}` holds the wrapper already.
    Ok(draft.step(
        if command.contains("%{command}") {
            script
        } else {
            draft.wrapped(script)
        },
        cwd,
    ))
}

/// The suite's `exit` and `golden`.
pub(super) fn expect_of_program(draft: &Draft, step: &mut Step) -> Result<(), Failure> {
    let settings = draft.subject.settings;
    step.exit = settings.exit.into();
    if let Some(expected) = golden_file(draft, settings.golden.as_ref())? {
        let scrubber = draft.scrubber(None, settings.scrubber.as_ref())?;
        step.expectations.push(Expectation::Text {
            stream: Stream::Stdout,
            scrubber,
            expected,
        });
    }
    Ok(())
}

fn golden_file(
    draft: &Draft,
    template: Option<&String>,
) -> Result<Option<Arc<ExpectedText>>, Failure> {
    let path = template.map(|template| draft.path(template)).transpose()?;
    Ok(path
        .filter(|path| path.symlink_metadata().is_ok())
        .map(|path| {
            Arc::new(ExpectedText::Golden {
                name: name_of(&relative(draft.subject.base, &path)),
                path,
            })
        }))
}

fn prefix_of(check: &ArtifactCheck) -> Option<String> {
    check
        .prefix
        .clone()
        .or(check.golden.is_none().then(|| "CHECK".to_owned()))
}

/// A step for each of the suite's `checks` that the test has lines or a file for.
pub(super) fn artifact_checks(draft: &Draft) -> Result<Vec<Step>, Failure> {
    let source = &draft.subject.source;
    let mut steps = Vec::new();
    for check in &draft.subject.settings.checks {
        let has_lines = |prefix: &String| {
            !filecheck::check_lines(
                &source.text,
                std::slice::from_ref(prefix),
                &filecheck::default_comment_prefixes(),
            )
            .is_empty()
        };
        let by_lines = prefix_of(check)
            .filter(has_lines)
            .map(|prefix| Expectation::Checks {
                file: source.path.clone(),
                prefix,
            });
        let by_file = golden_file(draft, check.golden.as_ref())?;
        let by_file = by_file.map(|expected| Expectation::Text {
            stream: Stream::Stdout,
            scrubber: None,
            expected,
        });
        let expectations: Vec<Expectation> = by_lines.into_iter().chain(by_file).collect();
        if !expectations.is_empty() {
            let cwd = draft.cwd(|| draft.scratch().to_owned())?;
            steps.push(Step {
                expectations,
                ..draft.step(draft.configured(&check.run, Dialect::Bash)?, cwd)
            });
        }
    }
    Ok(steps)
}

pub(super) fn check_typos(subject: &Subject) -> Vec<Failure> {
    let prefixes: Vec<String> = subject
        .settings
        .checks
        .iter()
        .filter_map(prefix_of)
        .collect();
    if prefixes.is_empty() {
        return Vec::new();
    }
    let findings = filecheck::typos(
        &subject.source.text,
        &prefixes,
        &filecheck::default_comment_prefixes(),
    )
    .into_iter();
    findings
        .take(super::typos::MOST)
        .map(|found| subject.source.span(found.span).failure(found.message))
        .collect()
}

/// The text of a comment that is all of the first line.
fn title(text: &[u8]) -> Option<String> {
    const COMMENTS: [(&str, &str); 8] = [
        ("{ ", "}"),
        ("(*", "*)"),
        ("/*", "*/"),
        ("//", ""),
        ("# ", ""),
        ("-- ", ""),
        (";", ""),
        ("% ", ""),
    ];
    let line = text.lines().next()?.trim_ascii();
    let inside = |(open, close): (&str, &str)| {
        line.strip_prefix(open.as_bytes())?
            .strip_suffix(close.as_bytes())
    };
    let title = COMMENTS
        .into_iter()
        .find_map(inside)?
        .trim_with(|c| c.is_whitespace() || "/*;".contains(c));
    (!title.is_empty()).then(|| clipped(title, 0))
}
