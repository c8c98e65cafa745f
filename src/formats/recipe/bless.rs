//! Rewriting each expectation where it was written: in directives, or in a golden file.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;
use itertools::Itertools;

use super::directive_syntax::Kind;
use super::directive_writer::Writer;
use super::directives::sibling;
use super::golden;
use super::style::Style;
use crate::exec::Exit;
use crate::formats::blessing::Blessing;
use crate::formats::opposites::refuse_swap;
use crate::formats::refusal::Refusal;
use crate::outcome::Status;
use crate::plan::{ExpectedText, Golden, Run, Step, Stream, trimmed};
use crate::text::{Edit, Snapshot, Source, with_lf};
use crate::verdict::Verdict;

/// What a run did, as far as directives speak of it.
#[derive(PartialEq)]
struct Behaviour {
    /// `None` for a stream that is not judged, or that has a golden file.
    streams: [Option<Vec<u8>>; 2],
    exit: Exit,
}

/// The file that holds the directives of a test.
pub fn holder<'b>(style: Style, blessing: &'b Blessing) -> &'b Snapshot {
    let has_sibling = sibling(style, &blessing.test).is_ok_and(|sibling| sibling.is_some());
    &blessing.files[usize::from(has_sibling)]
}

pub fn edits(style: Style, blessing: &Blessing, verdict: &Verdict) -> Result<Vec<Edit>, Refusal> {
    let mut goldens: HashMap<&Path, &[u8]> = HashMap::new();
    let mut agreed: Option<(&Run, &Step, Behaviour)> = None;
    for (run, result) in blessing.plan.runs.iter().zip(&verdict.runs) {
        if run.steps.iter().all(|step| step.texts().next().is_none())
            && style == Style::Directives
            && !result.failures.is_empty()
        {
            let reason = format!(
                "the tester `{}` fails, and no directive speaks for it; if the test is right, give it a DISABLE-TESTER line",
                run.tester
            );
            return Err(Refusal::because_of(reason, result.failures.first()));
        }
        for (step, observed) in run.steps.iter().zip(&result.observed) {
            let mut did = Behaviour {
                streams: [None, None],
                exit: observed.exit,
            };
            for text in step.texts() {
                let output = observed.stream(text.stream);
                match &*text.expected {
                    ExpectedText::Lines { .. } => {
                        did.streams[text.stream as usize] = Some(trimmed(output))
                    }
                    ExpectedText::Golden(Golden { source, .. }) => {
                        if goldens
                            .insert(&source.path, output)
                            .is_some_and(|other| with_lf(other) != with_lf(output))
                        {
                            return Err(format!(
                                "its runs disagree with each other about {}",
                                source.name
                            )
                            .into());
                        }
                    }
                }
            }
            match &agreed {
                _ if did.streams == [None, None] && step.exit.rule.accepts(did.exit) => {}
                _ if did.streams == [None, None] => {
                    let reason = format!(
                        "a command {}, which no golden file can make up for",
                        did.exit
                    );
                    return Err(Refusal::because_of(reason, result.failures.last()));
                }
                None => agreed = Some((run, step, did)),
                Some((other, _, others)) if *others != did => {
                    let [one, two] = [other, run]
                        .map(|run| format!("{} {}", run.tester, run.args).trim().to_owned());
                    let reason = format!("its runs disagree with each other: `{one}` and `{two}`");
                    return Err(Refusal::because_of(reason, result.failures.first()));
                }
                Some(_) => {}
            }
        }
    }
    let outputs = blessing
        .files
        .iter()
        .filter_map(|file| Some((file, *goldens.get(&*file.path)?)));
    let outputs = outputs.filter(|(file, output)| {
        file.bytes.is_some() || !output.is_empty() || verdict.status != Status::Pass
    });
    let mut edits: Vec<Edit> = outputs
        .map(|(file, output)| golden_edit(blessing, file, output))
        .try_collect()?;
    if let Some((_, step, did)) = agreed {
        let holder = holder(style, blessing);
        edits.push(holder.with_source(&directives(blessing, &holder.source(), step, &did)?)?);
    }
    Ok(edits)
}

fn golden_edit(blessing: &Blessing, file: &Snapshot, output: &[u8]) -> Result<Edit, Refusal> {
    if !blessing.options.force {
        refuse_swap(&file.decoded(), output, blessing.test.settings.opposites())?;
        if output.is_empty() && !file.decoded().is_empty() {
            return Err(format!(
                "the program printed nothing, which would empty {}; --force accepts that",
                file.name
            )
            .into());
        }
    }
    Ok(golden::holding(file, output))
}

/// The text of the directives' file once it expects what the step did.
fn directives(
    blessing: &Blessing,
    holder: &Arc<Source>,
    step: &Step,
    did: &Behaviour,
) -> Result<Vec<u8>, Refusal> {
    let (settings, force) = (&blessing.test.settings, blessing.options.force);
    let [stdout, stderr] = did
        .streams
        .each_ref()
        .map(|stream| stream.as_deref().unwrap_or_default());
    let (expected, is_inferred) = match step.text(Stream::Stdout).map(|text| &*text.expected) {
        Some(ExpectedText::Lines { text, reader, .. }) => {
            (&text[..], *reader == crate::plan::Reader::Inferred)
        }
        _ => (&b""[..], false),
    };
    let is_exit_expected = step.exit.rule.accepts(did.exit);
    if !is_exit_expected {
        refuse_crash(did.exit, force)?;
    }
    let is_silent = did.streams[0].is_some() && stdout.is_empty() && stderr.is_empty();
    if !force {
        refuse_swap(expected, stdout, settings.opposites())?;
        if is_silent && did.exit == Exit::SUCCESS {
            return Err("the program printed nothing, so the test would check nothing; --force accepts that".into());
        }
    }
    if stdout
        .lines()
        .chain(stderr.lines())
        .any(|line| line != line.trim_ascii())
    {
        return Err(
            "a line of its output ends in a blank, which no directive can say; \
                    take the blank off with `SCRUBBER: sed 's/ *$//'`"
                .into(),
        );
    }

    let mut writer = Writer::new(holder, settings)?;
    // An answer that the test itself states needs no line, as long as nothing else is expected.
    if !(is_inferred && stdout == expected && stderr.is_empty()) {
        writer.set_lines(Kind::Expect, stdout);
    }
    writer.set_lines(Kind::ExpectError, stderr);
    let exit = did.exit.number().to_string();
    match writer.directives.of(Kind::Exit).last().cloned() {
        Some(directive) if !is_exit_expected => writer.replace(&directive, exit.as_bytes()),
        None if !is_exit_expected || is_silent => writer.add(Kind::Exit, exit.as_bytes()),
        _ => {}
    }
    Ok(writer.finish())
}

fn refuse_crash(exit: Exit, force: bool) -> Result<(), Refusal> {
    let hint = match exit {
        Exit::Signal(_) => "",
        _ if !force && (exit.is_crash() || exit.is_failure_to_start()) => {
            "; --force accepts the status"
        }
        _ => return Ok(()),
    };
    Err(format!("the program {exit}, a crash that no EXIT line expects{hint}").into())
}
