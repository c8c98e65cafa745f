//! The directive lines of a file.

use std::sync::Arc;

use crate::formats::typos::{self, Name, is_number, is_one_word};
use crate::outcome::Failure;
use crate::text::{Source, Span};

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

const KINDS: [Kind; 10] = {
    use Kind::*;
    [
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
    ]
};

/// In the order of [`KINDS`].
const NAMES: [Name; 10] = [
    Name::new("EXPECT", |_| true),
    Name::new("EXPECT-ERROR", |_| true),
    Name::new("EXIT", is_number),
    Name::new("COMMAND-LINE", |value| value.starts_with(b"-")),
    Name::new("SCRUBBER", |value| !value.is_empty()),
    Name::new("ERROR-SCRUBBER", |value| !value.is_empty()),
    Name::new("REQUIRES", is_one_word),
    Name::new("DISABLE-TESTER", is_one_word),
    Name {
        is_common_word: true,
        ..Name::new("TIMEOUT", |value| {
            is_one_word(value) && value[0].is_ascii_digit()
        })
    },
    Name::new("XFAIL", |_| true),
];

impl Kind {
    pub fn name(self) -> &'static str {
        NAMES[self as usize].name
    }
}

#[derive(Default)]
pub struct Directives {
    /// Each with the span of its trimmed value.
    pub all: Vec<(Kind, Span)>,
    pub typos: Vec<Failure>,
}

impl Directives {
    /// A sibling holds nothing else, so a directive there that lacks its leader is a typo.
    pub fn read(source: &Arc<Source>, is_sibling: bool) -> Directives {
        let mut found = Directives::default();
        for line in source.lines() {
            let comment = typos::comment(line.text);
            let Some(text) = comment.or(is_sibling.then_some(line.text.trim_ascii_start())) else {
                continue;
            };
            let directive = KINDS.into_iter().find_map(|kind| {
                Some((
                    kind,
                    text.strip_prefix(kind.name().as_bytes())?
                        .strip_prefix(b":")?
                        .trim_ascii(),
                ))
            });
            match (directive, comment) {
                (Some((kind, value)), Some(_)) => found.all.push((kind, source.span_of(value))),
                _ if found.typos.len() >= typos::MOST => {}
                (Some((kind, _)), None) => {
                    let message = format!(
                        "a directive stands in a comment; write `% {}:`",
                        kind.name()
                    );
                    found.typos.push(source.span_of(text).failure(message));
                }
                (None, _) => {
                    found
                        .typos
                        .extend(typos::near_miss(text, &NAMES).map(|(word, name)| {
                            source.span_of(word).failure(typos::message(word, name))
                        }))
                }
            }
        }
        found
    }

    pub fn of(&self, kind: Kind) -> impl Iterator<Item = &Span> {
        self.all
            .iter()
            .filter(move |(each, _)| *each == kind)
            .map(|(_, span)| span)
    }

    /// The one that counts, of a directive that takes a single value.
    pub fn last(&self, kind: Kind) -> Option<&Span> {
        self.of(kind).last()
    }
}
