//! What each stream must hold. The first of these that has anything counts: the test's own lines,
//! its golden file, and what can be inferred.

use std::sync::Arc;

use itertools::Itertools;

use super::infer::inferred_lines;
use super::rule_keys::MessageSource;
use super::stated::{Stated, StatedLine, StatedStream};
use super::style::Style;
use crate::formats::run_builder::RunBuilder;
use crate::formats::test_file::TestFile;
use crate::keys::switched_on;
use crate::plan::{ExpectedText, Reader, Stream, Whitespace, trimmed};
use crate::text::Problem;

/// For standard output and standard error. `None` means that a stream is not judged.
pub type Expected = [Option<(Arc<ExpectedText>, Whitespace)>; 2];

pub struct Streams {
    /// What holds where there is no golden file.
    written: Expected,
    /// The test has lines of its own for the stream, or stops before its program runs.
    ignores_golden: [bool; 2],
}

impl Streams {
    pub fn new(style: Style, test: &TestFile, stated: &Stated) -> Result<Streams, Problem> {
        let keys = &test.settings.keys.recipe;
        let has_directive = |stream: &StatedStream| {
            stream.scrubber.is_some()
                || stream
                    .lines
                    .iter()
                    .any(|line| line.reader == Reader::Directive)
        };
        // Directives speak for both streams, unless messages do for one.
        let has_directives = style == Style::Directives || stated.streams.iter().any(has_directive);
        let own = Stream::BOTH.map(|stream| {
            let stated = &stated.streams[stream as usize];
            let holds_messages = keys
                .messages
                .as_ref()
                .is_some_and(|messages| streams_of(messages.from).contains(&stream));
            let reader = if has_directive(stated) || !stated.has_rule {
                Reader::Directive
            } else {
                Reader::Rule
            };
            let is_judged =
                stated.has_rule || has_directive(stated) || has_directives && !holds_messages;
            is_judged.then(|| lines(stated.lines.clone(), reader, keys.whitespace))
        });
        let has_text = own.each_ref().map(|own| {
            own.as_ref()
                .is_some_and(|(expected, _)| !expected.text().is_empty())
        });
        let inferred = if has_text == [false; 2] {
            inferred_lines(test)
        } else {
            Vec::new()
        };

        let has_other_expectations = stated.exit.is_some()
            || test.settings.against.is_some()
            || switched_on(&keys.golden).is_some()
            || keys.messages.is_some()
            || stated.streams.iter().any(|stream| stream.has_rule);
        if style == Style::Directives
            && has_text == [false; 2]
            && inferred.is_empty()
            && !has_other_expectations
        {
            return Err(test
                .source
                .problem("this test expects nothing; give it an `EXPECT:` or an `EXIT:` line, or run it --against another program"));
        }
        let runs_program = style != Style::Expects || stated.commands(keys).1.is_some();
        let mut written = own;
        if runs_program && !inferred.is_empty() {
            written[0] = Some(lines(inferred, Reader::Inferred, None));
        }
        Ok(Streams {
            written,
            ignores_golden: has_text.map(|has_text| has_text || !runs_program),
        })
    }

    pub fn expected(&self, builder: &RunBuilder) -> Result<Expected, Problem> {
        let (mut expected, keys) = (self.written.clone(), &builder.test.settings.keys.recipe);
        for (at, pattern) in [&keys.golden, &keys.golden_stderr].into_iter().enumerate() {
            let Some(pattern) = switched_on(pattern).filter(|_| !self.ignores_golden[at]) else {
                continue;
            };
            let golden = super::golden::read(builder, pattern)?;
            if golden.exists
                || expected[at]
                    .as_ref()
                    .is_none_or(|(written, _)| written.text().is_empty())
            {
                expected[at] = Some((
                    Arc::new(ExpectedText::Golden(golden)),
                    keys.whitespace.unwrap_or(Whitespace::Exact),
                ));
            }
        }
        Ok(expected)
    }
}

pub fn streams_of(source: MessageSource) -> &'static [Stream] {
    match source {
        MessageSource::Stdout => &[Stream::Stdout],
        MessageSource::Stderr => &[Stream::Stderr],
        MessageSource::Both => &Stream::BOTH,
    }
}

fn lines(
    mut lines: Vec<StatedLine>,
    reader: Reader,
    whitespace: Option<Whitespace>,
) -> (Arc<ExpectedText>, Whitespace) {
    let whitespace = whitespace.unwrap_or(if reader == Reader::Rule {
        Whitespace::Exact
    } else {
        Whitespace::Trim
    });
    if reader != Reader::Inferred {
        lines.sort_by_key(|line| line.span.range.start);
    }
    // Trimming drops the empty lines at the start, and their spans must go with them.
    let is_dropped =
        |line: &StatedLine| whitespace == Whitespace::Trim && line.text.trim_ascii().is_empty();
    let lines = lines.into_iter().skip_while(is_dropped).collect_vec();
    let text = bstr::concat(lines.iter().flat_map(|line| [&line.text[..], b"\n"]));
    let expected = ExpectedText::Lines {
        text: if whitespace == Whitespace::Trim {
            trimmed(&text)
        } else {
            text
        },
        open_lines: lines
            .iter()
            .positions(|line| line.reader == Reader::OpenAnswer)
            .collect(),
        spans: lines.into_iter().map(|line| line.span).collect(),
        reader,
    };
    (Arc::new(expected), whitespace)
}
