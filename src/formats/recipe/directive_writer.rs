//! Changing a file's directives, each where its author put it.

use std::ops::Range;
use std::sync::Arc;

use bstr::ByteSlice;
use itertools::{EitherOrBoth, Itertools, izip};

use super::directive_syntax::{Comment, Directive, Directives, Kind};
use crate::formats::comments::{comment_leader, top_of};
use crate::formats::refusal::Refusal;
use crate::formats::settings::Settings;
use crate::keys::switched_on;
use crate::text::{Source, Span, Splice, diff_lines, spliced};

/// Collects changes to a file's directives, and makes them all at once.
pub struct Writer<'a> {
    source: &'a Arc<Source>,
    pub directives: Directives,
    /// What stands before the name of the first directive in a file that has none.
    leader: Option<Vec<u8>>,
    splices: Vec<Splice>,
    /// Why some change cannot be made.
    problem: Option<String>,
}

impl<'a> Writer<'a> {
    /// The source must end in a newline.
    pub fn new(source: &'a Arc<Source>, settings: &Settings) -> Writer<'a> {
        let own_leader = switched_on(&settings.keys.recipe.comment);
        Writer {
            source,
            directives: Directives::read(source, own_leader),
            leader: comment_leader(source, own_leader),
            splices: Vec::new(),
            problem: None,
        }
    }

    /// Whether it knows how to write a comment in this file.
    pub fn can_add(&self) -> bool {
        self.leader.is_some() || !self.directives.all.is_empty()
    }

    pub fn removes_lines(&self) -> bool {
        self.splices.iter().any(|(_, text)| text.is_empty())
    }

    /// Replaces lines that are no directives, if each `old` one stands word for word at its span,
    /// and there are as many `new` ones.
    pub fn replace_lines(&mut self, spans: &[Span], old: &[u8], new: &[u8]) -> bool {
        if spans.len() != old.lines().count() || spans.len() != new.lines().count() {
            return false;
        }
        let starts = self
            .source
            .lines()
            .map(|it| self.source.span_of(it).range.start);
        let starts = starts.collect_vec();
        let splice = |(span, old, new): (&Span, &[u8], &[u8])| {
            let is_word_for_word = span.source.path == self.source.path
                && span.bytes().trim_ascii() == old.trim_ascii();
            // The spans count the carriage returns that our source has lost.
            let column = span.range.start - span.line_range().start + span.bytes().find(old)?;
            let start = starts.get(span.line() - 1).filter(|_| is_word_for_word)? + column;
            Some((start..start + old.len(), new.to_vec()))
        };
        let splices: Option<Vec<_>> = izip!(spans, old.lines(), new.lines()).map(splice).collect();
        splices.map(|it| self.splices.extend(it)).is_some()
    }

    /// Makes the directives of one kind say these lines.
    pub fn set_lines(&mut self, kind: Kind, text: &[u8]) {
        let all = self.directives.of(kind).cloned().collect_vec();
        // Empty lines at either end count for nothing, so they may stay.
        let has_text = |directive: &Directive| !directive.value.range.is_empty();
        let own = match all
            .iter()
            .position(has_text)
            .zip(all.iter().rposition(has_text))
        {
            Some((first, last)) => &all[first..=last],
            None if text.is_empty() => &[],
            None => &all[..],
        };
        let (old, new) = (
            own.iter().map(|it| it.value.bytes()).collect_vec(),
            text.lines().collect_vec(),
        );
        if old.is_empty() {
            return new.iter().for_each(|line| self.add(kind, line));
        }
        let stretches = match old.len() == new.len() {
            true => vec![(0..old.len(), 0..new.len())],
            false => diff_lines(&old, &new)
                .iter()
                .map(|op| (op.old_range(), op.new_range()))
                .collect(),
        };
        for (olds, news) in stretches {
            for pair in own[olds.clone()].iter().zip_longest(&new[news]) {
                match pair {
                    EitherOrBoth::Both(directive, line) if directive.value.bytes() == *line => {}
                    EitherOrBoth::Both(directive, line) => self.replace(directive, line),
                    EitherOrBoth::Left(directive) => self.remove(directive),
                    EitherOrBoth::Right(line) => {
                        self.insert(&own[olds.end.saturating_sub(1)], olds.end > 0, kind, line)
                    }
                }
            }
        }
    }

    pub fn replace(&mut self, directive: &Directive, value: &[u8]) {
        self.note_clash(directive.comment, value);
        let range = directive.value.range.clone();
        let gap = if range.is_empty() && self.source.text[range.start - 1] == b':' {
            &b" "[..]
        } else {
            b""
        };
        self.splices.push((range, [gap, value].concat()));
    }

    fn remove(&mut self, directive: &Directive) {
        let range = match directive.comment {
            Comment::WholeLine => whole_line(&directive.value),
            Comment::AfterCode(start) => {
                self.source.text[..start].trim_ascii_end().len()..directive.value.range.end
            }
            Comment::Block(closer) => self.extent_in_block(directive, closer),
        };
        self.splices.push((range, Vec::new()));
    }

    /// With its comment, or its line, if that holds nothing else.
    fn extent_in_block(&self, directive: &Directive, closer: &str) -> Range<usize> {
        let (text, line) = (&self.source.text, whole_line(&directive.value));
        let (start, end) = (directive.start, directive.value.range.end);
        let (before, after) = (
            &text[line.start..start],
            text[end..line.end].trim_ascii_start(),
        );
        let without_stars = before.trim_end_with(|c| c == '*' || c.is_whitespace());
        let opener = usize::from(!without_stars.is_empty());
        let code = without_stars[..without_stars.len() - opener].trim_ascii_end();
        match (opener, after.strip_prefix(closer.as_bytes())) {
            (0, None) => line,
            (1, Some(rest)) if code.is_empty() && rest.trim_ascii().is_empty() => line,
            (1, Some(rest)) => line.start + code.len()..line.end - rest.len(),
            _ => line.start + before.trim_ascii_end().len()..end,
        }
    }

    /// After the file's first block of directives, or else at its top.
    pub fn add(&mut self, kind: Kind, value: &[u8]) {
        let is_adjacent = |above: &Directive, below: &Directive| {
            whole_line(&above.value).end == whole_line(&below.value).start
        };
        match self
            .directives
            .all
            .chunk_by(is_adjacent)
            .next()
            .and_then(<[_]>::last)
            .cloned()
        {
            Some(last) => self.insert(&last, true, kind, value),
            None => {
                let Some(leader) = &self.leader else {
                    let problem = "regress cannot tell how a comment starts in this file; set the suite's `comment`, or use --sibling";
                    self.problem = Some(problem.to_owned());
                    return;
                };
                let at = top_of(&self.source.text);
                self.splices.push((
                    at..at,
                    [&leader[..], b" ", &spelt(kind, value), b"\n"].concat(),
                ));
            }
        }
    }

    /// Writes a directive beside another, in the same kind of comment.
    fn insert(&mut self, neighbour: &Directive, is_after: bool, kind: Kind, value: &[u8]) {
        self.note_clash(neighbour.comment, value);
        let (line, new) = (whole_line(&neighbour.value), spelt(kind, value));
        let leader_from = |start: usize| &self.source.text[start..neighbour.start];
        let new_line = |start| {
            (
                if is_after { line.end } else { line.start },
                [leader_from(start), &new, b"\n"].concat(),
            )
        };
        let (at, text) = match neighbour.comment {
            Comment::WholeLine => new_line(line.start),
            Comment::AfterCode(start) => new_line(start),
            Comment::Block(_) => {
                let leader = leader_from(line.start);
                let line_break = match leader.iter().all(|byte| b" \t*".contains(byte)) {
                    true => [b"\n", leader].concat(),
                    false => [b"\n".to_vec(), b" ".repeat(leader.len())].concat(),
                };
                match is_after {
                    true => (neighbour.value.range.end, [line_break, new].concat()),
                    false => (neighbour.start, [new, line_break].concat()),
                }
            }
        };
        self.splices.push((at..at, text));
    }

    pub fn finish(self) -> Result<Vec<u8>, Refusal> {
        match self.problem {
            Some(problem) => Err(problem.into()),
            None => Ok(spliced(&self.source.text, self.splices)),
        }
    }

    fn note_clash(&mut self, comment: Comment, value: &[u8]) {
        if let Comment::Block(closer) = comment
            && value.contains_str(closer)
        {
            self.problem = Some(format!(
                "its output contains `{closer}`, which would end the comment; put its directives in line comments"
            ));
        }
    }
}

fn spelt(kind: Kind, value: &[u8]) -> Vec<u8> {
    [kind.name().as_bytes(), b": ", value]
        .concat()
        .trim_ascii_end()
        .to_vec()
}

fn whole_line(span: &Span) -> Range<usize> {
    let line = span.line_range();
    let rest = span.source.text[line.start..]
        .lines_with_terminator()
        .next();
    line.start..line.start + rest.map_or(0, <[u8]>::len)
}
