//! Finding the directives in a file's comments.

use std::sync::{Arc, LazyLock};

use aho_corasick::{AhoCorasick, MatchKind};
use bstr::ByteSlice;

use super::style::Style;
use crate::formats::typos::{self, Name, is_number, is_one_word};
use crate::text::{Problem, Source, Span};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Expect,
    ExpectError,
    Exit,
    CommandLine,
    Scrubber,
    ErrorScrubber,
    Requires,
    DisableTester,
    Timeout,
    Xfail,
}

static KINDS: [(Kind, Name); 10] = [
    (Kind::Expect, Name::new("EXPECT", |_| true)),
    (Kind::ExpectError, Name::new("EXPECT-ERROR", |_| true)),
    (Kind::Exit, Name::new("EXIT", is_number)),
    (
        Kind::CommandLine,
        Name::new("COMMAND-LINE", |value| value.starts_with(b"-")),
    ),
    (
        Kind::Scrubber,
        Name::new("SCRUBBER", |value| !value.is_empty()),
    ),
    (
        Kind::ErrorScrubber,
        Name::new("ERROR-SCRUBBER", |value| !value.is_empty()),
    ),
    (Kind::Requires, Name::new("REQUIRES", is_one_word)),
    (
        Kind::DisableTester,
        Name::new("DISABLE-TESTER", is_one_word),
    ),
    (
        Kind::Timeout,
        Name {
            is_common_word: true,
            ..Name::new("TIMEOUT", |value| {
                is_one_word(value) && value[0].is_ascii_digit()
            })
        },
    ),
    (Kind::Xfail, Name::new("XFAIL", |_| true)),
];

static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let spellings = KINDS.iter().map(|(_, name)| format!("{}:", name.name));
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .build(spellings)
        .expect("they are few and short")
});

const BLOCKS: [(&str, &str); 2] = [("/*", "*/"), ("(*", "*)")];

impl Kind {
    pub fn name(self) -> &'static str {
        let entry = KINDS.iter().find(|(kind, _)| *kind == self);
        entry.map_or("", |(_, name)| name.name)
    }
}

#[derive(Clone)]
pub struct Directive {
    pub kind: Kind,
    /// Where its name starts.
    pub start: usize,
    /// Trimmed.
    pub value: Span,
    pub comment: Comment,
}

impl Directive {
    /// The value with its indentation and its trailing blanks. One blank after the colon is not part of it.
    pub fn with_blanks(&self) -> Span {
        let (source, start) = (&self.value.source, self.start + self.kind.name().len() + 1);
        let end = if let Comment::Block(_) = self.comment {
            self.value.range.end
        } else {
            self.value.line_range().end
        };
        source.span(start + usize::from(start < end && source.text[start] == b' ')..end)
    }
}

/// The kind of comment that a directive stands in.
#[derive(Clone, Copy, PartialEq)]
pub enum Comment {
    WholeLine,
    /// With where the comment starts.
    AfterCode(usize),
    /// With what closes it.
    Block(&'static str),
}

pub struct Directives {
    pub all: Vec<Directive>,
}

impl Directives {
    /// `own_leader` starts a comment in this suite, besides the usual ones.
    pub fn read(source: &Arc<Source>, own_leader: Option<&str>) -> Directives {
        let (text, mut all, mut at) = (&source.text, Vec::new(), 0);
        let mut blocks = OpenBlocks::default();
        while let Some(hit) = FINDER.find(aho_corasick::Input::new(text).range(at..)) {
            // Only a stretch of the line is looked at, so that a very long one costs no more.
            let near = hit.start().saturating_sub(4096);
            let line_start = text[near..hit.start()]
                .rfind_byte(b'\n')
                .map_or(near, |end| near + end + 1);
            let (before, after) = (&text[line_start..hit.start()], &text[hit.end()..]);
            at = hit.end();
            let comment = if comment_text(before, own_leader).is_some_and(<[u8]>::is_empty) {
                Some(Comment::WholeLine)
            } else if before.iter().all(|byte| b" \t*".contains(byte)) {
                blocks.closer_at(text, line_start).map(Comment::Block)
            } else {
                inline_comment(
                    before,
                    &after[..after.len().min(4096)],
                    line_start,
                    own_leader,
                )
            };
            let Some(comment) = comment else { continue };
            let mut value = &after[..after.find_byte(b'\n').unwrap_or(after.len())];
            if let Comment::Block(closer) = comment {
                value = &value[..value.find(closer).unwrap_or(value.len())];
            }
            at += value.len();
            let value = source.span_of(value.trim_ascii_end().trim_ascii_start());
            all.push(Directive {
                kind: KINDS[hit.pattern()].0,
                start: hit.start(),
                value,
                comment,
            });
        }
        Directives { all }
    }

    pub fn of(&self, kind: Kind) -> impl Iterator<Item = &Directive> {
        self.all
            .iter()
            .filter(move |directive| directive.kind == kind)
    }

    pub fn has_expectations(&self) -> bool {
        self.all
            .iter()
            .any(|it| matches!(it.kind, Kind::Expect | Kind::ExpectError | Kind::Exit))
    }
}

/// The text after the leader, if the line starts with one.
fn comment_text<'a>(line: &'a [u8], own_leader: Option<&str>) -> Option<&'a [u8]> {
    let after_own = own_leader.and_then(|leader| {
        line.trim_ascii_start()
            .strip_prefix(leader.trim().as_bytes())
    });
    // A leader such as `c` or `REM` is a word of its own.
    let is_word = own_leader.is_some_and(|leader| leader.trim().ends_with(char::is_alphanumeric));
    let after_own =
        after_own.filter(|rest| !is_word || rest.first().is_some_and(u8::is_ascii_whitespace));
    typos::comment(line).or(after_own.map(<[u8]>::trim_ascii_start))
}

/// The comment that opens directly before a directive's name, in the middle of a line.
fn inline_comment(
    before: &[u8],
    after: &[u8],
    line_start: usize,
    own_leader: Option<&str>,
) -> Option<Comment> {
    // `#include` is code. Any other line that starts as a comment is prose, or a directive switched off.
    let is_preprocessor =
        matches!(before.trim_ascii_start(), [b'#', next, ..] if next.is_ascii_lowercase());
    if comment_text(before, own_leader).is_some() && !is_preprocessor || is_in_string(before, after)
    {
        return None;
    }
    let opened = before.trim_ascii_end();
    let with_one_star = &opened[..opened
        .len()
        .min(opened.trim_end_with(|c| c == '*').len() + 1)];
    if let Some((_, closer)) = BLOCKS
        .iter()
        .find(|(opener, _)| with_one_star.ends_with_str(opener))
    {
        return Some(Comment::Block(closer));
    }
    let own = own_leader
        .map(str::trim)
        .filter(|leader| !leader.ends_with(char::is_alphanumeric));
    let leader = [";", "%", "#", "//", "--"]
        .into_iter()
        .chain(own)
        .find(|leader| opened.ends_with_str(leader))?;
    let code = opened.trim_end_with(|c| leader.contains(c));
    let stands_apart = code.last().is_some_and(|last| b" \t;)".contains(last))
        || opened.len() < before.len() && !code.ends_with(b"\\");
    stands_apart.then_some(Comment::AfterCode(line_start + code.len()))
}

/// A quote with no partner on the line, such as an apostrophe, opens no string.
fn is_in_string(before: &[u8], after: &[u8]) -> bool {
    let (mut open, mut bytes) = (None, before.iter());
    while let Some(&byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            _ if open == Some(byte) => open = None,
            b'"' | b'\'' | b'`' if open.is_none() => open = Some(byte),
            _ => {}
        }
    }
    open.is_some_and(|quote| {
        after
            .lines()
            .next()
            .is_some_and(|rest| rest.contains(&quote))
    })
}

/// Follows block comments through a text, from its start to its end.
#[derive(Default)]
struct OpenBlocks {
    read_to: usize,
    /// The closer of the block that is open, and where that stands.
    open: Option<(&'static str, usize)>,
    has_unclosed: [bool; 2],
}

impl OpenBlocks {
    /// What closes the block comment that `position` lies in. Positions must not go back.
    fn closer_at(&mut self, text: &[u8], position: usize) -> Option<&'static str> {
        loop {
            if let Some((closer, _)) = self.open.filter(|&(_, end)| position <= end) {
                return Some(closer);
            }
            let star = self.read_to + text.get(self.read_to..position)?.find_byte(b'*')?;
            self.read_to = star + 1;
            let from_opener = &text[star.saturating_sub(1)..];
            // `tests/*` opens no comment.
            let stands_apart = star < 2 || !text[star - 2].is_ascii_alphanumeric();
            let kind = BLOCKS
                .iter()
                .position(|(opener, _)| stands_apart && from_opener.starts_with_str(opener));
            if let Some(kind) = kind.filter(|&kind| !self.has_unclosed[kind]) {
                let closer = BLOCKS[kind].1;
                self.open = text[self.read_to..]
                    .find(closer)
                    .map(|length| (closer, self.read_to + length));
                self.has_unclosed[kind] = self.open.is_none();
                self.read_to = self.open.map_or(self.read_to, |(_, end)| end + 1);
            }
        }
    }
}

/// A sibling holds nothing but directives, so a line there that lacks its leader is a typo too.
pub fn misspelt_directives(
    source: &Arc<Source>,
    own_leader: Option<&str>,
    style: Style,
    is_sibling: bool,
    is_free: &dyn Fn(&Span) -> bool,
) -> Vec<Problem> {
    let typo = |line: &[u8]| {
        let line = line.trim_ascii_start();
        let in_block = || {
            BLOCKS.iter().find_map(|(opener, closer)| {
                let text = line
                    .strip_prefix(opener.as_bytes())?
                    .trim_start_with(|c| c == '*' || c.is_whitespace());
                Some(&text[..text.find(closer)?])
            })
        };
        let comment = comment_text(line, own_leader).or_else(in_block);
        let text = comment.or(is_sibling.then_some(line))?;
        let spelt_right = KINDS.iter().find(|(_, it)| {
            text.strip_prefix(it.name.as_bytes())
                .is_some_and(|rest| rest.starts_with(b":"))
        });
        match spelt_right {
            Some(_) if comment.is_some() => None,
            Some((_, name)) => Some(source.span_of(text).problem(format!(
                "a directive must be in a comment; write `% {}:`",
                name.name
            ))),
            None => {
                let (word, name) = typos::near_miss(text, KINDS.iter().map(|(_, name)| name))?;
                // Many languages have a convention of their own in lower case, such as `// expect:`.
                let is_ours =
                    style == Style::Directives || !word.iter().any(u8::is_ascii_lowercase);
                is_ours.then(|| source.span_of(word).problem(typos::message(word, name)))
            }
        }
    };
    source
        .lines()
        .filter_map(typo)
        .filter(|typo| typo.span.as_ref().is_none_or(is_free))
        .take(typos::MOST)
        .collect()
}
