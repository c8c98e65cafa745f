//! A plan in words, for `regress explain`.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use bstr::ByteSlice;
use itertools::Itertools;

use super::describe::{wanted_exit, wanted_message};
use super::failure::render_failure;
use super::paste::paste_line;
use crate::command::outline;
use crate::exec::fork_obstacle;
use crate::failure::Rerun;
use crate::paths::{name_of, shortened};
use crate::plan::{Expectation, ExpectedText, Plan, Run, Step, TextExpectation};
use crate::text::{Span, clipped, visible, visible_path};

/// Files are named from `base`.
pub fn describe_plan(plan: &Plan, base: &Path, text: &mut String) -> anyhow::Result<()> {
    text.extend(
        plan.title
            .iter()
            .map(|title| format!("  title: {}\n", visible(title))),
    );
    text.extend(
        plan.skip
            .iter()
            .map(|reason| format!("  skipped: {}\n", visible(reason))),
    );
    text.extend(plan.known_failure.iter().map(|known| {
        format!(
            "  expected to fail: {}{}\n",
            visible(&known.reason),
            from(known.span.as_ref())
        )
    }));
    text.extend((plan.retries > 0).then(|| format!("  retries: {}\n", plan.retries)));
    let problems = plan.typos.iter().chain(
        plan.error
            .iter()
            .filter(|_| plan.ignores_typos || plan.typos.is_empty()),
    );
    text.extend(problems.map(|problem| render_failure(problem.clone(), base)));
    for (number, run) in (1..).zip(&plan.runs) {
        let limit = run.timeout.map_or("no time limit".to_owned(), |limit| {
            format!("time limit {}", humantime::format_duration(limit))
        });
        writeln!(
            text,
            "\nrun {number}: tester {}, {limit}",
            visible(&run.tester)
        )?;
        run.steps
            .iter()
            .try_for_each(|step| describe_step(run, step, text))?;
        describe_forking(run, text)?;
    }
    Ok(())
}

/// For the first program of each line, which is the one that the fork server is there for.
fn describe_forking(run: &Run, text: &mut String) -> Result<()> {
    let Some(listed) = &run.options.forkable else {
        return Ok(writeln!(
            text,
            "  nothing is forked: `fork` is empty, or --no-fork or a wrapper switches it off"
        )?);
    };
    let first_programs = run.steps.iter().flat_map(|step| {
        let lines = step.script.lines.iter();
        lines.filter_map(move |line| Some((step, outline(&line.text).first()?.name()?.to_owned())))
    });
    for (step, name) in first_programs.unique_by(|(_, name)| name.clone()) {
        let Some(program) = run
            .environment
            .find_program(name.as_os_str(), &step.cwd)
            .filter(|path| path.is_file())
        else {
            continue;
        };
        let obstacle = if step.script.needs_bash() {
            Some("bash runs the command")
        } else if run.options.memory_limit.is_some() {
            Some("it has a memory limit")
        } else {
            fork_obstacle(&program, run.environment.entries(), listed)
        };
        let how = obstacle.map_or("is forked".to_owned(), |why| {
            format!("is not forked: {why}")
        });
        writeln!(
            text,
            "  `{}` {how}",
            visible_path(name.file_name().unwrap_or_default().as_ref())
        )?;
    }
    Ok(())
}

fn from(span: Option<&Span>) -> String {
    span.map(|span| format!("  ({}:{})", visible(&span.source.name), span.line()))
        .unwrap_or_default()
}

fn describe_step(run: &Run, step: &Step, text: &mut String) -> Result<()> {
    let here = std::env::current_dir()?;
    let short = |path| visible(&name_of(&shortened(&here, path))).into_owned();

    match &step.script.lines[..] {
        [line] => writeln!(
            text,
            "  $ {}{}",
            paste_line(&Rerun {
                earlier: Vec::new(),
                script: step.script.clone(),
                line: 0,
                stdin: step.stdin.clone(),
                scrubber: None,
                cwd: step.cwd.clone(),
                environment: Arc::clone(&run.environment)
            }),
            from(line.span.as_ref()).replacen('(', "# (", 1)
        )?,
        lines => {
            writeln!(
                text,
                "  in {}{}:",
                short(&step.cwd),
                if step.script.needs_bash() {
                    ", as one bash script"
                } else {
                    ""
                }
            )?;
            text.extend(lines.iter().map(|line| {
                format!(
                    "  $ {line}{}\n",
                    from(line.span.as_ref()).replacen('(', "# (", 1)
                )
            }));
        }
    }
    writeln!(
        text,
        "    must {}{}",
        wanted_exit(step.exit.rule),
        from(step.exit.span.as_ref())
    )?;
    if let Some(against) = &step.against {
        writeln!(
            text,
            "    must agree with: {}",
            against.script.lines.iter().join(" && ")
        )?;
    }
    for expectation in &step.expectations {
        match expectation {
            Expectation::Text(TextExpectation {
                stream,
                scrubber,
                expected,
                ..
            }) => {
                let scrubbed = scrubber
                    .as_ref()
                    .map(|script| format!(", through `{}`,", script.lines[0]))
                    .unwrap_or_default();
                write!(text, "    {}{scrubbed} must ", stream.name())?;
                match &**expected {
                    ExpectedText::Golden(golden) if golden.exists => {
                        writeln!(text, "equal {}", visible(&golden.name))?
                    }
                    ExpectedText::Golden(golden) => writeln!(
                        text,
                        "be empty, since there is no {}",
                        visible(&golden.name)
                    )?,
                    ExpectedText::Lines { text: lines, .. } if lines.is_empty() => {
                        writeln!(text, "be empty")?
                    }
                    ExpectedText::Lines {
                        text: lines, spans, ..
                    } => {
                        const SHOWN: usize = 100;
                        writeln!(text, "be:")?;
                        text.extend(lines.lines().zip(spans).take(SHOWN).map(|(line, span)| {
                            format!("      | {}{}\n", clipped(line, 0), from(Some(span)))
                        }));
                        text.extend(
                            (spans.len() > SHOWN)
                                .then(|| format!("      and {} more lines\n", spans.len() - SHOWN)),
                        );
                    }
                }
            }
            Expectation::Lines(patterns) => text.extend(patterns.iter().map(|each| {
                let which = if each.forbidden {
                    "no other line may"
                } else {
                    "a line must"
                };
                format!(
                    "    {which} match `{}`{}\n",
                    visible(each.pattern.as_str()),
                    from(each.span.as_ref())
                )
            })),
            Expectation::Messages(messages) => {
                for wanted in &messages.wanted {
                    writeln!(
                        text,
                        "    must {}print the message: {}{}",
                        if wanted.is_forbidden { "not " } else { "" },
                        wanted_message(wanted),
                        from(Some(&wanted.span))
                    )?;
                }
                let other = if messages.wanted.is_empty() {
                    ""
                } else {
                    "other "
                };
                writeln!(
                    text,
                    "    {} must contain no {other}message",
                    messages
                        .streams
                        .iter()
                        .map(|stream| stream.name())
                        .join(" and ")
                )?
            }
            Expectation::Checks { prefix, .. } => {
                writeln!(text, "    stdout must satisfy the test's {prefix} lines")?
            }
            Expectation::File(path) => writeln!(text, "    {} must be made", short(path))?,
            Expectation::NoFile { path, .. } => {
                writeln!(text, "    {} must not be made", short(path))?
            }
        }
    }
    Ok(())
}
