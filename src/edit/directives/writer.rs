//! Changing a file's directives, each where its author put it.

use std::ops::Range;
use std::sync::Arc;

use bstr::ByteSlice;

use crate::config::Settings;
use crate::edit::Refusal;
use crate::edit::patch::diff;
use crate::formats::comment;
use crate::formats::directives::{Directives, Kind};
use crate::text::{Source, Span};

/// How comments start, by file extension.
const LEADERS: [(&str, &str); 4] = [
    ("#", "expect sh bash py rb awk tcl jl"),
    ("//", "c cc cpp cs fs go java js kt rs scala swift ts zig"),
    (";", "smt smt2 sy ll lisp scm rkt clj"),
    ("--", "hs lua sql lean"),
];

/// Collects changes to a file's directives, and makes them all at once.
pub struct Writer<'a> {
    source: &'a Arc<Source>,
    pub directives: Directives,
    /// What stands before the name in a new directive.
    leader: Vec<u8>,
    splices: Vec<(Range<usize>, Vec<u8>)>,
}

impl<'a> Writer<'a> {
    /// The source must end in a newline.
    pub fn new(source: &'a Arc<Source>, settings: &Settings) -> Result<Writer<'a>, Refusal> {
        let directives = Directives::read(source, false);
        let leader = match directives.all.first() {
            Some((kind, span)) => leader_of(span, *kind),
            None => [&comment_leader(source, settings)?[..], b" "].concat(),
        };
        Ok(Writer {
            source,
            directives,
            leader,
            splices: Vec::new(),
        })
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
        let stretches = match old.len() == new.len() {
            true => vec![(0..old.len(), 0..new.len())],
            false => diff(&old, &new)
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
                self.splices.push((whole_line(span), Vec::new()));
            }
            let neighbour = &spans[olds.end.saturating_sub(1)];
            let at = if olds.end == 0 {
                whole_line(neighbour).start
            } else {
                whole_line(neighbour).end
            };
            lines
                .iter()
                .skip(spans_here.len())
                .for_each(|line| self.insert(at, &leader_of(neighbour, kind), kind, line));
        }
    }

    pub fn replace(&mut self, span: &Span, value: &[u8]) {
        let lacks_blank = span.range.is_empty() && self.source.text[span.range.start - 1] == b':';
        self.splices.push((
            span.range.clone(),
            [if lacks_blank { &b" "[..] } else { b"" }, value].concat(),
        ));
    }

    /// After the file's first block of directives, or else at its top.
    pub fn add(&mut self, kind: Kind, value: &[u8]) {
        let mut lines = self.directives.all.iter().map(|(_, span)| whole_line(span));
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
        self.splices
            .push((at..at, [line.trim_ascii_end(), b"\n"].concat()));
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

fn whole_line(span: &Span) -> Range<usize> {
    let line = span.line_range();
    let rest = span.source.text[line.start..]
        .lines_with_terminator()
        .next();
    line.start..line.start + rest.map_or(0, <[u8]>::len)
}

/// A wrong guess would break the test, and its syntax error would become the expectation.
fn comment_leader(source: &Source, settings: &Settings) -> Result<Vec<u8>, Refusal> {
    let extension = source.path.extension().unwrap_or_default();
    let of_language = LEADERS
        .iter()
        .find(|(_, extensions)| extensions.split(' ').any(|known| known == extension))
        .map(|(leader, _)| *leader);
    let of_comment = || {
        source.lines().find_map(|line| {
            let first = line.text.fields().next()?;
            let is_leader = comment(first)?.is_empty() || first.starts_with(b"#!");
            is_leader.then(|| if first[0] == b'#' { b"#" } else { first }.to_vec())
        })
    };
    let known = settings.comment.as_deref().or(of_language);
    known.map(Into::into).or_else(of_comment).ok_or_else(|| {
        "it has no comment to show how one starts; set the suite's `comment`, or use --sibling"
            .into()
    })
}
