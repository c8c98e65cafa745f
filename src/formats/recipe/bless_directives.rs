//! The directives that say what a run did, and what they must never come to say.

use std::sync::Arc;

use bstr::ByteSlice;

use super::directive_syntax::Kind;
use super::directive_writer::Writer;
use crate::exec::Exit;
use crate::formats::blessing::Blessing;
use crate::formats::opposites::answers;
use crate::formats::refusal::Refusal;
use crate::plan::{ExitRule, ExpectedText, Step, Stream};
use crate::text::{Source, Span, spliced};

/// What a run did, as far as directives speak of it.
#[derive(PartialEq)]
pub struct Behaviour {
    /// `None` for a stream that is not judged, or that has a golden file.
    pub streams: [Option<Vec<u8>>; 2],
    pub exit: Exit,
}

/// The text of the directives' file once it expects what the step did.
pub fn rewritten(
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
    let is_exit_expected = step.exit.rule.accepts(did.exit);
    let is_silent = did.streams[0].is_some() && stdout.is_empty() && stderr.is_empty();
    if is_silent && did.exit == Exit::SUCCESS && !force {
        return Err(
            "the program printed nothing, so the test would check nothing; --force accepts that"
                .into(),
        );
    }
    let mut lines = stdout.lines().chain(stderr.lines());
    if lines.any(|line| line != line.trim_ascii()) {
        return Err(
            "a line of its output ends in a blank, which no directive can say; \
                    take the blank off with `SCRUBBER: sed 's/ *$//'`"
                .into(),
        );
    }

    let mut needs_lines = true;
    if let Some(ExpectedText::Lines {
        text,
        spans,
        are_inferred: true,
    }) = step.text(Stream::Stdout).map(|it| &*it.expected)
    {
        // A stated answer stays a fact about the test. Any other text would go stale behind EXPECT.
        let is_answer = answers(text, settings.opposites()).next().is_some();
        let is_only_change = stderr.is_empty() && is_exit_expected;
        needs_lines = stdout != text || !stderr.is_empty();
        if needs_lines && !is_answer {
            match in_place(holder, spans, text, stdout).filter(|_| is_only_change) {
                Some(text) => return Ok(text),
                None if force => {}
                None => {
                    let line = spans.first().map_or(1, Span::line);
                    return Err(format!(
                        "`infer` takes its expected output from line {line}, which bless cannot \
                         rewrite; edit the test, or let --force write EXPECT lines that outrank it"
                    )
                    .into());
                }
            }
        }
    }

    let mut writer = Writer::new(holder, settings)?;
    if needs_lines {
        writer.set_lines(Kind::Expect, stdout);
    }
    writer.set_lines(Kind::ExpectError, stderr);
    let exit = did.exit.number().to_string();
    match writer.directives.of(Kind::Exit).last().cloned() {
        Some(directive) if !is_exit_expected => writer.replace(&directive, exit.as_bytes()),
        None if !is_exit_expected || is_silent => writer.add(Kind::Exit, exit.as_bytes()),
        _ => {}
    }
    writer.finish()
}

/// The test with each inferred line replaced, if each stands in it word for word.
fn in_place(holder: &Source, spans: &[Span], old: &[u8], new: &[u8]) -> Option<Vec<u8>> {
    let is_certain = spans.iter().all(|span| span.source.path == holder.path)
        && spans
            .iter()
            .map(|it| it.bytes().trim_ascii())
            .eq(old.lines())
        && spans.len() == new.lines().count();
    let source = &spans.first().filter(|_| is_certain)?.source;
    let splices = spans.iter().zip(new.lines()).map(|(span, line)| {
        let range = source.span_of(span.bytes().trim_ascii()).range;
        (range, line.to_vec())
    });
    // The holder's lines end in LF, the last one too.
    let text = spliced(&source.text, splices.collect()).replace("\r\n", "\n");
    Some([text.strip_suffix(b"\n").unwrap_or(&text), b"\n"].concat())
}

/// Only a test that says how it fails may come to fail in another way, or no longer.
pub fn refuse_new_exit(step: &Step, exit: Exit, force: bool) -> Result<(), Refusal> {
    let states_failure = step.exit.span.is_some() && step.exit.rule != ExitRule::SUCCESS;
    let reason = match exit {
        _ if step.exit.rule.accepts(exit) => return Ok(()),
        Exit::Signal(_) => ", a crash that no EXIT line expects",
        _ if force => return Ok(()),
        _ if exit.is_crash() || exit.is_failure_to_start() => {
            ", a crash that no EXIT line expects; --force accepts the status"
        }
        _ if states_failure => return Ok(()),
        _ => ", which the test does not expect; --force accepts the status",
    };
    Err(format!("the program {exit}{reason}").into())
}
