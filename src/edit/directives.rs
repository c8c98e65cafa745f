//! Bringing `EXPECT`, `EXPECT-ERROR` and `EXIT` lines up to date, each where its author put it.

use std::ops::Range;
use std::sync::Arc;

use bstr::ByteSlice;
use similar::{Algorithm, capture_diff_slices_deadline};

use super::Refusal;
use crate::config::Settings;
use crate::formats::comment;
use crate::formats::directives::{Directives, Kind};
use crate::plan::{Expectation, ExpectedText, Plan, Stream, trimmed};
use crate::process::Exit;
use crate::run::Attempt;
use crate::text::{Source, Span};

/// The text of the directives' file once it expects what the runs did.
pub fn updated(
    holder: &Arc<Source>,
    plan: &Plan,
    attempts: &[Attempt],
    settings: &Settings,
    force: bool,
) -> Result<Vec<u8>, Refusal> {
    let mut seen = Vec::new();
    for (run, attempt) in plan.runs.iter().zip(attempts) {
        match (
            expected_output(&run.steps[0].expectations),
            attempt.observed.first(),
        ) {
            (Some(expected), Some(did)) => seen.push((
                run,
                expected,
                (trimmed(&did.stdout), trimmed(&did.stderr), did.exit),
            )),
            _ if attempt.failures.is_empty() => {}
            _ => {
                return Err(Refusal::because_of(
                    format!(
                        "the tester `{}` fails, and no directive speaks for it",
                        run.tester
                    ),
                    attempt.failures.first(),
                ));
            }
        }
    }
    let Some((first, expected, did)) = seen.first() else {
        return Err("no run has expectations to update".into());
    };
    if let Some((other, ..)) = seen.iter().find(|(.., other)| other != did) {
        let label =
            |run: &crate::plan::Run| format!("{} {}", run.tester, run.args).trim().to_owned();
        return Err(format!(
            "its runs disagree with each other: `{}` and `{}`",
            label(first),
            label(other)
        )
        .into());
    }
    let (stdout, stderr, exit) = did;
    let is_expected = first.steps[0].exit.rule.accepts(*exit);
    // A script in front of the program reports a crash as 128 and the signal's number.
    if !is_expected
        && (matches!(exit, Exit::Signal(_)) || !force && matches!(exit, Exit::Code(132..=139)))
    {
        return Err(format!("the program {exit}, a crash that no EXIT line expects").into());
    }
    if !force {
        if let Some((old, new)) = swapped_answer(expected, stdout, &settings.opposites) {
            return Err(format!("the answer went from `{old}` to `{new}`, so one of them is wrong; --force accepts the new one").into());
        }
        if stdout.is_empty() && stderr.is_empty() && *exit == Exit::SUCCESS {
            return Err("the program printed nothing, so the test would check nothing; --force accepts that".into());
        }
    }

    let mut writer = Writer::new(holder, settings);
    // An answer that the test itself states needs no line, as long as nothing else is expected.
    let is_inferred = writer
        .directives
        .of(Kind::Expect)
        .all(|span| span.range.is_empty())
        && stderr.is_empty();
    if !(is_inferred && stdout == *expected) {
        writer.set_lines(Kind::Expect, stdout);
    }
    writer.set_lines(Kind::ExpectError, stderr);
    let exit_line = writer.directives.last(Kind::Exit).cloned();
    match exit_line {
        Some(span) if !is_expected => writer.replace(&span, exit.number().to_string().as_bytes()),
        None if !is_expected || stdout.is_empty() && stderr.is_empty() => {
            writer.add(Kind::Exit, exit.number().to_string().as_bytes())
        }
        _ => {}
    }
    Ok(writer.finish())
}

pub fn expected_output(expectations: &[Expectation]) -> Option<&Vec<u8>> {
    expectations
        .iter()
        .find_map(|expectation| match expectation {
            Expectation::Text {
                stream: Stream::Stdout,
                expected,
                ..
            } => match &**expected {
                ExpectedText::Lines { text, .. } => Some(text),
                ExpectedText::Golden { .. } => None,
            },
            _ => None,
        })
}

/// An answer that turned into its opposite: in the same line, or, when lines came or went, at the
/// same place among the answers.
fn swapped_answer<'a>(
    old: &[u8],
    new: &[u8],
    opposites: &'a [[String; 2]],
) -> Option<(&'a str, &'a str)> {
    opposites.iter().find_map(|pair| {
        let answers = |text: &[u8]| -> Vec<Option<&'a String>> {
            text.lines()
                .map(|line| {
                    pair.iter()
                        .find(|word| line.fields().any(|field| field == word.as_bytes()))
                })
                .collect()
        };
        let (old, new) = (answers(old), answers(new));
        let by_line = old.iter().zip(&new).filter_map(|(old, new)| old.zip(*new));
        let by_answer = old
            .iter()
            .flatten()
            .zip(new.iter().flatten())
            .map(|(old, new)| (*old, *new));
        let is_aligned =
            old.len() == new.len() && old.iter().flatten().count() != new.iter().flatten().count();
        by_line
            .chain(by_answer.filter(|_| !is_aligned))
            .find(|(old, new)| old != new)
            .map(|(old, new)| (&**old, &**new))
    })
}

/// Collects changes to a file's directives, and makes them all at once.
pub struct Writer<'a> {
    source: &'a Arc<Source>,
    pub directives: Directives,
    /// What stands before the name in a new directive.
    leader: Vec<u8>,
    splices: Vec<(Range<usize>, Vec<u8>)>,
}

impl<'a> Writer<'a> {
    pub fn new(source: &'a Arc<Source>, settings: &Settings) -> Writer<'a> {
        let directives = Directives::read(source, false);
        let of_directive = directives
            .all
            .first()
            .map(|(kind, span)| leader_of(span, *kind));
        let of_comment = source
            .lines()
            .filter(|line| !line.text.starts_with(b"#!"))
            .find_map(|line| {
                let leader = line.text[..line.text.len() - comment(line.text)?.len()].trim_ascii();
                Some(leader[..leader.len().min(2)].to_vec())
            });
        let fresh = settings
            .comment
            .clone()
            .map(String::into_bytes)
            .or(of_comment)
            .unwrap_or_else(|| b"#".to_vec());
        let leader = of_directive.unwrap_or_else(|| [&fresh[..], b" "].concat());
        Writer {
            source,
            directives,
            leader,
            splices: Vec::new(),
        }
    }

    /// Makes the directives of one kind say these lines.
    pub fn set_lines(&mut self, kind: Kind, text: &[u8]) {
        let all: Vec<Span> = self.directives.of(kind).cloned().collect();
        // Empty lines at either end count for nothing, so they may stay.
        let first = all
            .iter()
            .position(|span| !span.range.is_empty())
            .unwrap_or(0);
        let spans = &all[first
            ..all
                .iter()
                .rposition(|span| !span.range.is_empty())
                .map_or(0, |last| last + 1)];
        let (old, new): (Vec<&[u8]>, Vec<&[u8]>) = (
            spans.iter().map(Span::bytes).collect(),
            text.lines().collect(),
        );
        if old.is_empty() {
            return new.iter().for_each(|line| self.add(kind, line));
        }
        let deadline = std::time::Instant::now() + std::time::Duration::from_secs(2);
        let stretches = match old.len() == new.len() {
            true => vec![(0..old.len(), 0..new.len())],
            false => capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline))
                .iter()
                .map(|op| (op.old_range(), op.new_range()))
                .collect(),
        };
        for (olds, news) in stretches {
            let (spans_here, lines) = (&spans[olds.clone()], &new[news]);
            spans_here
                .iter()
                .zip(lines)
                .filter(|(span, line)| span.bytes() != **line)
                .for_each(|(span, line)| self.replace(span, line));
            for span in spans_here.iter().skip(lines.len()) {
                self.splices.push((self.whole_line(span), Vec::new()));
            }
            let neighbour = &spans[olds.end.saturating_sub(1)];
            let at = if olds.end == 0 {
                self.whole_line(neighbour).start
            } else {
                self.whole_line(neighbour).end
            };
            lines
                .iter()
                .skip(spans_here.len())
                .for_each(|line| self.insert(at, &leader_of(neighbour, kind), kind, line));
        }
    }

    fn replace(&mut self, span: &Span, value: &[u8]) {
        let lacks_blank = span.range.is_empty() && self.source.text[span.range.start - 1] == b':';
        self.splices.push((
            span.range.clone(),
            [if lacks_blank { &b" "[..] } else { b"" }, value].concat(),
        ));
    }

    /// After the file's first block of directives, or else at its top.
    pub fn add(&mut self, kind: Kind, value: &[u8]) {
        let mut lines = self
            .directives
            .all
            .iter()
            .map(|(_, span)| self.whole_line(span));
        let after_block = lines.next().map(|first| {
            lines.fold(
                first.end,
                |end, next| if next.start == end { next.end } else { end },
            )
        });
        let shebang = self
            .source
            .text
            .lines_with_terminator()
            .next()
            .filter(|line| line.starts_with(b"#!"));
        self.insert(
            after_block.or(shebang.map(<[u8]>::len)).unwrap_or(0),
            &self.leader.clone(),
            kind,
            value,
        );
    }

    fn insert(&mut self, at: usize, leader: &[u8], kind: Kind, value: &[u8]) {
        let line = [leader, kind.name().as_bytes(), b": ", value].concat();
        let line = line.trim_ascii_end();
        let follows_open_line = at > 0 && self.source.text[at - 1] != b'\n';
        self.splices.push((
            at..at,
            if follows_open_line {
                [b"\n", line].concat()
            } else {
                [line, b"\n"].concat()
            },
        ));
    }

    fn whole_line(&self, span: &Span) -> Range<usize> {
        let line = span.line_range();
        line.start..self.source.text.len().min(line.end + 1)
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.splices
            .sort_by_key(|(range, _)| (range.start, range.end));
        let (mut text, mut copied) = (Vec::new(), 0);
        for (range, replacement) in self.splices {
            text.extend(
                [
                    &self.source.text[copied..range.start.max(copied)],
                    &replacement,
                ]
                .concat(),
            );
            copied = copied.max(range.end);
        }
        [&text, &self.source.text[copied..]].concat()
    }
}

fn leader_of(span: &Span, kind: Kind) -> Vec<u8> {
    let line = &span.source.text[span.line_range()];
    line[..line.find(kind.name()).unwrap_or(0)].to_vec()
}
