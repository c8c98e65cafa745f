//! The steps of one run: `compile`, `run` and `checks`, or the commands that a tester brings.

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use super::keys::ArtifactCheck;
use super::rule_keys::Stage;
use super::stated::Stated;
use super::streams::{Expected, streams_of};
use super::{golden, program};
use crate::command::{Dialect, Line, Script, outline};
use crate::formats::run_builder::RunBuilder;
use crate::formats::testers::build_fits;
use crate::keys::{TesterCommand, Written, switched_on};
use crate::plan::{
    Against, ExitRule, Expectation, ExpectedMessages, ExpectedText, Input, LinePattern, Step,
    Stream, TextExpectation, Whitespace,
};
use crate::text::{Problem, Span};

/// Both steps as one script, with another compiler in place of the suite's.
fn with_compiler(
    builder: &RunBuilder,
    compiler: &str,
    compile: &Step,
    run: &Step,
) -> Result<Script, Problem> {
    let other = program::script(builder, compiler, Dialect::Bash)?;
    let mut text = compile.script.lines[0].text.clone();
    if let Some(ours) = outline(&text).get(compile.script.preparations.unwrap_or(0)) {
        text.splice(ours.program.clone(), other.lines[0].text.clone());
    }
    let enter = |step: &Step| Line::of_words(&["cd".into(), step.cwd.clone().into()], None);
    let first = [enter(compile), Line::parse(text, None), enter(run)];
    Ok(builder.script([&first[..], &run.script.lines].concat()))
}

/// `command_line` is the directive that asks for this run.
pub fn of_recipe(
    builder: &RunBuilder,
    stated: &Stated,
    expected: Expected,
    command_line: Option<&Span>,
) -> Result<Vec<Step>, Problem> {
    let (test, keys) = (builder.test, &builder.test.settings.keys.recipe);
    let cwd = builder.cwd(|| test.folder().to_owned())?;
    let (compile, run) = stated.commands(keys);
    let mut steps = Vec::new();
    if let Some(command) = compile {
        let mut step = program::step(builder, command, true, &[], cwd.clone())?;
        step.exit = stated.compiler_exit(keys).cloned().unwrap_or(step.exit);
        step.expectations.extend(
            stated
                .compiler
                .iter()
                .map(|compiler| Expectation::Lines(Arc::clone(&compiler.patterns))),
        );
        steps.push(step);
    }
    if let Some(command) = run {
        let cwd = if stated.compiler.is_some() {
            builder.cwd(|| builder.scratch().to_owned())?
        } else {
            cwd.clone()
        };
        steps.push(program::step(
            builder,
            command,
            compile.is_none(),
            &stated.program_args,
            cwd,
        )?);
    }
    let mut last = steps
        .pop()
        .unwrap_or_else(|| binary_on_test(builder, cwd, command_line));

    // With no `run`, the compiler is the program that is judged, unless the test speaks for it.
    let compiler_exit = stated.compiler_exit(keys).filter(|_| compile.is_some());
    let own = match (run, compiler_exit) {
        (None, Some(exit)) => stated.exit.as_ref().or(Some(exit)),
        (Some(_), Some(_)) if stated.compiler.is_none() => stated.exit.as_ref(),
        _ => stated.exit.as_ref().or(stated.exit_with_messages.as_ref()),
    };
    last.exit = own
        .cloned()
        .or(keys.exit.as_ref().map(|exit| exit.value.into()))
        .unwrap_or(last.exit);
    let file = super::companions::existing(builder, &keys.stdin)?;
    last.stdin = stated
        .stdin
        .clone()
        .map(Input::Text)
        .or(file.map(Input::File));
    if let Some(command) = &test.settings.against {
        let own_scrubber = stated.streams[Stream::Stdout as usize].scrubber.as_ref();
        let script = match (test.settings.bare_against(), steps.first()) {
            (Some(compiler), Some(compile)) => with_compiler(builder, compiler, compile, &last)?,
            (Some(bare), None) => {
                program::script(builder, &format!("{bare} %{{path}}"), Dialect::Bash)?
            }
            (None, _) => program::script(builder, command, Dialect::Bash)?,
        };
        let against = Against {
            script,
            scrubber: program::scrubber(builder, own_scrubber, switched_on(&keys.scrubber))?,
            only_after: None,
        };
        steps.push(Step {
            exit: ExitRule::Any.into(),
            expectations: Vec::new(),
            against: Some(against),
            ..last
        });
        return Ok(steps);
    }
    for ((stream, expected), configured) in Stream::BOTH
        .into_iter()
        .zip(expected)
        .zip([&keys.scrubber, &keys.error_scrubber])
    {
        let Some((expected, whitespace)) = expected else {
            continue;
        };
        let scrubber = program::scrubber(
            builder,
            stated.streams[stream as usize].scrubber.as_ref(),
            switched_on(configured),
        )?;
        last.expectations.push(Expectation::Text(TextExpectation {
            stream,
            scrubber,
            expected,
            whitespace,
        }));
    }
    steps.push(last);

    if let Some(messages) = &keys.messages {
        let regexes = |written: &[Written<regex::bytes::Regex>]| {
            written.iter().map(|regex| regex.value.clone()).collect()
        };
        let at = if messages.of == Stage::Run {
            steps.len() - 1
        } else {
            0
        };
        steps[at]
            .expectations
            .push(Expectation::Messages(Arc::new(ExpectedMessages {
                streams: streams_of(messages.from),
                ignore: regexes(&messages.ignore),
                patterns: regexes(&messages.patterns),
                optional: messages.optional.clone(),
                test: Arc::clone(&test.source),
                wanted: stated.messages.clone(),
            })));
    } else if let Some(message) = stated.messages.first() {
        return Err(message
            .span
            .problem("this expected message cannot be checked; add `messages` to the suite, to say how to read the program's diagnostics"));
    }

    if let Some(artifact) = switched_on(&keys.artifact).filter(|_| compile.is_some()) {
        let (path, compiler) = (builder.path(artifact)?, &mut steps[0]);
        match compiler.exit.rule {
            ExitRule::SUCCESS => compiler.expectations.push(Expectation::File(path)),
            ExitRule::Nonzero => compiler.expectations.push(Expectation::NoFile {
                path,
                span: compiler.exit.span.clone(),
            }),
            _ => {}
        }
    }
    for check in keys.checks.iter().flatten() {
        steps.extend(check_step(builder, check)?);
    }
    if steps.iter().all(checks_nothing) {
        return Err(test
            .source
            .problem("with `exit: any` and no golden file, this test checks nothing"));
    }
    Ok(steps)
}

fn checks_nothing(step: &Step) -> bool {
    step.exit.rule == ExitRule::Any && step.expectations.is_empty()
}

/// The recipe of a suite that gives no command.
fn binary_on_test(builder: &RunBuilder, cwd: PathBuf, command_line: Option<&Span>) -> Step {
    let test = builder.test;
    let mut words = builder.command();
    words.push(if cwd == test.folder() {
        builder.file_name()
    } else {
        test.source.path.clone().into()
    });
    let script = Script {
        builtins: false,
        ..Script::new(vec![Line::of_words(&words, command_line.cloned())])
    };
    builder.step(script, cwd)
}

pub fn prefix_of(check: &ArtifactCheck) -> Option<String> {
    check
        .prefix
        .clone()
        .or(check.golden.is_none().then(|| "CHECK".to_owned()))
}

/// `None` when the test has neither lines nor a file for this check.
pub fn check_step(builder: &RunBuilder, check: &ArtifactCheck) -> Result<Option<Step>, Problem> {
    let source = &builder.test.source;
    let has_lines = |prefix: &String| {
        let comments = crate::filecheck::default_comment_prefixes();
        !crate::filecheck::check_lines(&source.text, std::slice::from_ref(prefix), &comments)
            .is_empty()
    };
    let by_lines = prefix_of(check)
        .filter(has_lines)
        .map(|prefix| Expectation::Checks {
            file: source.path.clone(),
            prefix,
        });
    let golden = check
        .golden
        .as_ref()
        .map(|template| golden::read(builder, template))
        .transpose()?;
    let by_file = golden.filter(|golden| golden.exists).map(|golden| {
        Expectation::Text(TextExpectation {
            stream: Stream::Stdout,
            scrubber: None,
            whitespace: builder
                .test
                .settings
                .keys
                .recipe
                .whitespace
                .unwrap_or(Whitespace::Exact),
            expected: Arc::new(ExpectedText::Golden(golden)),
        })
    });
    let expectations = by_lines.into_iter().chain(by_file).collect_vec();
    if expectations.is_empty() {
        return Ok(None);
    }
    let cwd = builder.cwd(|| builder.scratch().to_owned())?;
    Ok(Some(Step {
        expectations,
        ..builder.step(program::script(builder, &check.run, Dialect::Bash)?, cwd)
    }))
}

pub fn of_tester(builder: &RunBuilder, commands: &[TesterCommand]) -> Result<Vec<Step>, Problem> {
    let step = |command: &TesterCommand| {
        let prints = command.prints.iter().map(|prints| {
            Expectation::Lines(
                [LinePattern {
                    pattern: Arc::clone(&prints.value),
                    forbidden: false,
                    span: None,
                }]
                .into(),
            )
        });
        let cwd = builder.cwd(|| builder.test.folder().to_owned())?;
        Ok(Step {
            exit: command
                .exit
                .as_ref()
                .map_or(ExitRule::SUCCESS, |exit| exit.value)
                .into(),
            expectations: prints.collect(),
            ..builder.step(program::script(builder, &command.run, Dialect::Bash)?, cwd)
        })
    };
    let steps = commands
        .iter()
        .filter(|command| build_fits(command.build(), builder.test))
        .map(step)
        .collect::<Result<Vec<_>, Problem>>()?;
    if steps.iter().all(checks_nothing) {
        return Err(Problem::new(format!(
            "the commands of the tester `{}` check nothing",
            builder.tester.name
        )));
    }
    Ok(steps)
}
