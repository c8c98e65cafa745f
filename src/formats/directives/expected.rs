//! What the directives of a test expect of each of its runs.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::sync::Arc;

use bstr::ByteSlice;

use super::{Directives, Kind};
use crate::formats::Subject;
use crate::formats::draft::Draft;
use crate::outcome::Failure;
use crate::plan::{ExitRule, Expectation, ExpectedExit, ExpectedText, Stream, trimmed};
use crate::text::Span;

pub struct Expected<'a> {
    pub exit: ExpectedExit,
    /// The trimmed text of standard output.
    pub output: Vec<u8>,
    /// Each with the test's own scrubber for it.
    streams: [(Stream, Arc<ExpectedText>, Option<&'a Span>); 2],
}

type Lines = Vec<(Vec<u8>, Span)>;

impl<'a> Expected<'a> {
    pub fn read(subject: &Subject, directives: &'a Directives) -> Result<Expected<'a>, Failure> {
        let exit = exit(subject, directives)?;
        let lines_of = |kind| -> Lines {
            // Trimming drops the empty lines at the start, and so must their spans.
            let spans = directives.of(kind).skip_while(|span| span.range.is_empty());
            spans
                .map(|span| (span.bytes().to_vec(), span.clone()))
                .collect()
        };
        let (mut stdout, stderr) = (lines_of(Kind::Expect), lines_of(Kind::ExpectError));
        if stdout.is_empty() && stderr.is_empty() {
            stdout = inferred(subject);
            if stdout.is_empty() && exit.span.is_none() {
                return Err(subject.failure(
                    "this test expects nothing; give it an `EXPECT:` or an `EXIT:` line",
                ));
            }
        }
        let text = |lines: &Lines| trimmed(&bstr::join("\n", lines.iter().map(|(line, _)| line)));
        let stream = |stream, lines: Lines, scrubber| {
            let expected = ExpectedText::Lines {
                text: text(&lines),
                spans: lines.into_iter().map(|(_, span)| span).collect(),
            };
            let scrubber = directives
                .last(scrubber)
                .filter(|span| !span.range.is_empty());
            (stream, Arc::new(expected), scrubber)
        };
        Ok(Expected {
            exit,
            output: text(&stdout),
            streams: [
                stream(Stream::Stdout, stdout, Kind::Scrubber),
                stream(Stream::Stderr, stderr, Kind::ErrorScrubber),
            ],
        })
    }

    pub fn of_streams(&self, draft: &Draft) -> Result<Vec<Expectation>, Failure> {
        let expectations = self.streams.iter().map(|(stream, expected, own_scrubber)| {
            let fallback = draft.subject.settings.scrubber.as_ref();
            Ok(Expectation::Text {
                stream: *stream,
                scrubber: draft.scrubber(
                    *own_scrubber,
                    fallback.filter(|_| *stream == Stream::Stdout),
                )?,
                expected: Arc::clone(expected),
            })
        });
        expectations.collect()
    }
}

fn exit(subject: &Subject, directives: &Directives) -> Result<ExpectedExit, Failure> {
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

fn inferred(subject: &Subject) -> Lines {
    let source = &subject.source;
    let escaped = |name: Option<&OsStr>| name.unwrap_or_default().as_bytes().replace("$", "$$");
    let (stem, name) = (
        escaped(source.path.file_stem()),
        escaped(source.path.file_name()),
    );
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
