//! The directives that say what a run did, and what they must never come to say.

use bstr::ByteSlice;

use super::directive_syntax::Kind;
use super::directive_writer::Writer;
use crate::answers::answers;
use crate::exec::Exit;
use crate::formats::blessing::Blessing;
use crate::formats::refusal::Refusal;
use crate::plan::{ExitRule, ExpectedText, Reader, Step, Stream, Whitespace};
use crate::text::Span;

/// What a new test expects until its program has run.
pub const BLANK: &[u8] = b"?";

/// What a run did, as far as directives speak of it.
#[derive(PartialEq)]
pub struct Behaviour {
    /// `None` for a stream that is not judged, or that has a golden file.
    pub streams: [Option<Vec<u8>>; 2],
    pub exit: Exit,
}

/// Makes the directives' file expect what the step did.
pub fn rewrite(
    writer: &mut Writer,
    blessing: &Blessing,
    step: &Step,
    did: &Behaviour,
) -> Result<(), Refusal> {
    let (settings, force) = (&blessing.test.settings, blessing.options.force);
    let printed = |stream: Stream| did.streams[stream as usize].as_deref();
    let is_empty = |stream| printed(stream).unwrap_or_default().is_empty();
    let is_silent = printed(Stream::Stdout).is_some() && Stream::BOTH.into_iter().all(is_empty);
    let had_text =
        (step.texts()).any(|it| ![&[], BLANK].contains(&it.expected.text().trim_ascii()));
    let was_blank = step
        .texts()
        .any(|it| it.expected.text().trim_ascii() == BLANK);
    if is_silent && (had_text || was_blank && did.exit == Exit::SUCCESS) && !force {
        return Err(
            "the program printed nothing, so the test would check no output; --force accepts that"
                .into(),
        );
    }

    // Nothing is inferred once a directive speaks of either stream.
    let adds_error_lines = !is_empty(Stream::Stderr);
    for expectation in step.texts() {
        let (
            ExpectedText::Lines {
                text,
                spans,
                reader,
                ..
            },
            Some(new),
        ) = (&*expectation.expected, printed(expectation.stream))
        else {
            continue;
        };
        let loses_inferred = *reader == Reader::Inferred && adds_error_lines;
        if new == text && !loses_inferred {
            continue;
        }
        // A stated answer stays a fact about the test. Any other text would go stale behind EXPECT.
        let is_answer = answers(text, settings.opposites()).next().is_some();
        let is_in_directives = match reader {
            Reader::Directive => true,
            Reader::Inferred if is_answer => true,
            _ if !loses_inferred && writer.replace_lines(spans, text, new) => false,
            Reader::Inferred if force => true,
            _ => return Err(not_rewritable(expectation.stream.name(), spans.first())),
        };
        if is_in_directives {
            refuse_outer_blanks(new, expectation.whitespace)?;
            writer.set_lines(
                [Kind::Expect, Kind::ExpectError][expectation.stream as usize],
                new,
            );
        }
    }

    let [exit, old_exit] = [
        did.exit.number().to_string(),
        step.exit.span.as_ref().map_or(String::new(), Span::text),
    ];
    let directive = writer.directives.of(Kind::Exit).last().cloned();
    match (directive, &step.exit.span) {
        // A test whose last line of output has gone must still expect something.
        (None, None) if is_silent && writer.removes_lines() => {
            writer.add(Kind::Exit, exit.as_bytes())
        }
        _ if step.exit.rule.accepts(did.exit) => {}
        (Some(directive), _) => writer.replace(&directive, exit.as_bytes()),
        (None, None) => writer.add(Kind::Exit, exit.as_bytes()),
        (None, Some(span)) => {
            let spans = std::slice::from_ref(span);
            let is_number = old_exit.parse::<i32>().is_ok();
            if !(is_number && writer.replace_lines(spans, old_exit.as_bytes(), exit.as_bytes())) {
                return Err(not_rewritable("exit status", Some(span)));
            }
        }
    }
    Ok(())
}

fn not_rewritable(what: &str, place: Option<&Span>) -> Refusal {
    let place = place.map_or(String::new(), |it| format!(" from line {}", it.line()));
    format!("a pattern in levels.yaml reads its expected {what}{place}, and bless cannot tell how to rewrite that; edit the test by hand").into()
}

fn refuse_outer_blanks(text: &[u8], whitespace: Whitespace) -> Result<(), Refusal> {
    let counts = matches!(whitespace, Whitespace::Exact | Whitespace::Trim);
    if counts && text.lines().any(|line| line != line.trim_ascii()) {
        return Err(
            "a line of its output starts or ends in a blank, which an EXPECT line cannot express; \
                    take the blank off with a SCRUBBER, such as `sed 's/ *$//'`"
                .into(),
        );
    }
    Ok(())
}

/// Only a test that says how it fails may come to fail in another way, or no longer.
pub fn refuse_new_exit(step: &Step, exit: Exit, force: bool) -> Result<(), Refusal> {
    let states_failure = step.exit.span.is_some() && step.exit.rule != ExitRule::SUCCESS;
    let reason = match exit {
        _ if step.exit.rule.accepts(exit) => return Ok(()),
        Exit::Signal(_) => {
            ", a crash that no EXIT line expects; if the crash is intended, add that line by hand"
        }
        _ if force => return Ok(()),
        _ if exit.is_crash() || exit.is_failure_to_start() => {
            ", a crash that no EXIT line expects; --force accepts the status"
        }
        _ if states_failure => return Ok(()),
        _ => ", which the test does not expect; --force accepts the status",
    };
    Err(format!("the program {exit}{reason}").into())
}
