use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use bstr::ByteSlice;

use super::arguments::{Setup, find_tests};
use super::print;
use crate::config::Typos;
use crate::paths::{name_of, shortened};
use crate::plan::{Expectation, ExpectedText, Plan, Run, Step};
use crate::report::failure::render;
use crate::run::{Engine, wanted_exit};
use crate::shell::paste_line;
use crate::text::{Span, clipped, visible};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// The test
    file: PathBuf,
    #[command(flatten)]
    setup: Setup,
}

pub fn main(args: Args) -> Result<u8> {
    if args.file.is_dir() {
        bail!("explain takes one test, not a folder; `regress list` names the tests in a folder");
    }
    let (config, found) = find_tests(&args.setup.target(&[args.file])?)?;
    let workspace = Workspace::planned(&config.home);
    let engine = Engine::new(&config, &workspace);
    let (mut text, mut status) = (String::new(), 0);
    for test in &found.tests {
        let (suite, settings) = (&config.suites[test.suite], engine.settings(test));
        let format = suite.format.name();
        writeln!(
            text,
            "{}\n  suite {}, format {format}, level {}",
            visible(&test.name),
            visible(&suite.name),
            test.level
        )?;
        text.extend(
            engine
                .missing_program(test)
                .map(|problem| format!("  {problem}\n")),
        );
        match engine.plan(test) {
            Ok(plan) => {
                status |= u8::from(!plan.typos.is_empty() && settings.typos == Typos::Error);
                describe(&plan, &mut text)?;
            }
            Err(failure) => {
                status = 1;
                text += &render(&failure, console::colors_enabled());
            }
        }
    }
    print(text)?;
    Ok(status)
}

fn describe(plan: &Plan, text: &mut String) -> Result<()> {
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
            from(Some(&known.span))
        )
    }));
    text.extend((plan.retries > 0).then(|| format!("  retries: {}\n", plan.retries)));
    text.extend(
        plan.typos
            .iter()
            .map(|typo| render(typo, console::colors_enabled())),
    );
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
    text.extend(
        step.needs
            .iter()
            .map(|file| format!("  if {} was made:\n", short(file))),
    );
    match &step.script.lines[..] {
        [line] => writeln!(
            text,
            "  $ {}{}",
            paste_line(&step.script, 0, None, &step.cwd, &run.environment),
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
    for expectation in &step.expectations {
        match expectation {
            Expectation::Text {
                stream,
                scrubber,
                expected,
            } => {
                let scrubbed = scrubber
                    .as_ref()
                    .map(|script| format!(", through `{}`,", script.lines[0]))
                    .unwrap_or_default();
                write!(text, "    {}{scrubbed} must ", stream.name())?;
                match &**expected {
                    ExpectedText::Golden { name, .. } => writeln!(text, "equal {}", visible(name))?,
                    ExpectedText::Lines { text: lines, .. } if lines.is_empty() => {
                        writeln!(text, "be empty")?
                    }
                    ExpectedText::Lines { text: lines, spans } => {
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
            Expectation::Checks { prefix, .. } => {
                writeln!(text, "    stdout must satisfy the test's {prefix} lines")?
            }
            Expectation::NoFile { path, .. } => {
                writeln!(text, "    {} must not be made", short(path))?
            }
        }
    }
    Ok(())
}
