//! Reading a program's diagnostics, and pairing them with those that a test expects.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;
use itertools::Itertools;

use super::candidates::Candidates;
use crate::failure::{Cause, Failure, Message};
use crate::paths::{anchored, real};
use crate::plan::{ExpectedMessage, ExpectedMessages};
use crate::text::{Problem, with_lf};

/// More than this many of one kind tell the reader nothing new.
const MOST_SHOWN: usize = 40;

/// `streams` are as the program printed them, and `cwd` is where it started.
pub fn failures(
    expected: &ExpectedMessages,
    streams: [&[u8]; 2],
    cwd: &Path,
) -> Result<Vec<Failure>, Problem> {
    let (mut messages, mut unread) = (Vec::new(), Vec::new());
    for &stream in expected.streams {
        unread.extend(read(expected, streams[stream as usize], cwd, &mut messages));
    }
    let by_line = (0..messages.len()).into_group_map_by(|&at| messages[at].line);
    let mut fitting = Vec::new();
    let mut anywhere = candidates_anywhere(&expected.wanted, &messages);
    for (index, wanted) in expected.wanted.iter().enumerate() {
        let candidates = match wanted.line {
            Some(_) => [wanted.line, None]
                .iter()
                .filter_map(|line| by_line.get(line))
                .flatten()
                .copied()
                .collect_vec(),
            None => anywhere.remove(&index).unwrap_or_default(),
        };
        let fit = |at: usize| {
            Some(
                fits(wanted, &messages[at])
                    .map(|fits| fits.then_some(at))
                    .transpose()?
                    .map_err(|problem| wanted.span.problem(problem)),
            )
        };
        fitting.push(
            candidates
                .into_iter()
                .filter_map(fit)
                .collect::<Result<Vec<_>, _>>()?,
        );
    }

    // Each expected message needs one of its own, and excuses any further ones that fit it.
    let mut owners = HashMap::new();
    let missing = (0..fitting.len())
        .filter(|&wanted| !expected.wanted[wanted].is_forbidden)
        .filter(|&wanted| !assign(wanted, &fitting, &mut owners, &mut HashSet::new()));
    let missing = missing.map(|at| {
        Cause::MissingMessage(expected.wanted[at].clone().into())
            .at(Some(&expected.wanted[at].span))
    });
    let mut failures = missing.take(MOST_SHOWN).collect_vec();
    // The first expectation that fits a message decides whether it may come.
    let mut may_come = HashMap::new();
    for (wanted, fitting) in expected.wanted.iter().zip(fitting) {
        for message in fitting {
            may_come.entry(message).or_insert(!wanted.is_forbidden);
        }
    }
    let is_optional = |message: &Message| {
        expected
            .optional
            .iter()
            .any(|kind| is_of_kind(message, kind))
    };
    for (_, message) in messages
        .into_iter()
        .enumerate()
        .filter(|(at, message)| {
            !may_come
                .get(at)
                .copied()
                .unwrap_or_else(|| is_optional(message))
        })
        .take(MOST_SHOWN)
    {
        let line = message
            .line
            .filter(|_| message.is_about_test)
            .and_then(|number| expected.test.lines().nth(number.checked_sub(1)?));
        let span = line.map(|line| expected.test.span_of(line.trim_ascii()));
        failures.push(Cause::UnexpectedMessage(message.into()).at(span.as_ref()));
    }
    failures.sort_by_key(|failure| {
        failure
            .span
            .as_ref()
            .map_or(usize::MAX, |span| span.range.start)
    });
    failures
        .extend((!unread.trim_ascii().is_empty()).then(|| Cause::UnreadOutput(unread).at(None)));
    Ok(failures)
}

/// For each expectation that names no line, by its index, the messages that may fit it.
fn candidates_anywhere(
    wanted: &[ExpectedMessage],
    messages: &[Message],
) -> HashMap<usize, Vec<usize>> {
    let required = |index: usize| {
        let ExpectedMessage {
            text,
            contains,
            regex,
            ..
        } = &wanted[index];
        let literals = regex.iter().flat_map(|regex| regex.literals());
        literals
            .chain(text.clone())
            .chain(contains.clone())
            .collect()
    };
    let unplaced = wanted.iter().positions(|it| it.line.is_none());
    let candidates = Candidates::new(unplaced.collect(), required);
    let pairs = messages.iter().enumerate().flat_map(|(at, message)| {
        let fitting = candidates.for_line(message.text.as_bytes());
        fitting.map(move |index| (index, at))
    });
    pairs.into_group_map()
}

/// Adds the messages of one stream, and returns the text that is left.
fn read(
    expected: &ExpectedMessages,
    stream: &[u8],
    cwd: &Path,
    messages: &mut Vec<Message>,
) -> Vec<u8> {
    let stream = with_lf(stream);
    let is_kept = |line: &&[u8]| {
        !expected
            .ignore
            .iter()
            .any(|regex| regex.is_match(line.strip_suffix(b"\n").unwrap_or(line)))
    };
    let mut text = bstr::concat(stream.lines_with_terminator().filter(is_kept));
    for pattern in &expected.patterns {
        let (mut rest, mut copied) = (Vec::new(), 0);
        let reads_lines = pattern.capture_names().contains(&Some("line"));
        for groups in pattern
            .captures_iter(&text)
            .filter(|groups| !groups.get_match().is_empty())
        {
            let (whole, group) = (groups.get_match(), |name| {
                Some(groups.name(name)?.as_bytes())
            });
            let words = |bytes: &[u8]| bytes.to_str_lossy().trim().to_owned();
            messages.push(Message {
                line: group("line").and_then(|number| words(number).parse().ok()),
                // Where messages can name a line, one that names none fits no line of the test.
                is_about_test: (!reads_lines || group("line").is_some())
                    && group("file").is_none_or(|file| {
                        names_test(
                            OsStr::from_bytes(file.trim_ascii()).as_ref(),
                            &expected.test.path,
                            cwd,
                        )
                    }),
                kind: group("kind").map(words).unwrap_or_default(),
                text: words(group("text").unwrap_or(whole.as_bytes())),
                printed: words(whole.as_bytes()),
            });
            rest.extend(&text[copied.min(whole.start())..whole.start()]);
            // A message of whole lines takes its line end along.
            let takes_line_end = rest.last().is_none_or(|&last| last == b'\n')
                && text.get(whole.end()) == Some(&b'\n');
            copied = whole.end() + usize::from(takes_line_end);
        }
        rest.extend(&text[copied..]);
        text = rest;
    }
    text
}

fn names_test(file: &Path, test: &Path, cwd: &Path) -> bool {
    let path = anchored(cwd, file);
    // A program may shorten the path, or have read the test from its standard input.
    path == test
        || file == "<stdin>"
        || file.file_name() == test.file_name() && (!path.exists() || real(&path) == real(test))
}

fn is_of_kind(message: &Message, kind: &str) -> bool {
    message
        .kind
        .to_lowercase()
        .starts_with(&kind.to_lowercase())
}

fn fits(wanted: &ExpectedMessage, message: &Message) -> Result<bool, String> {
    let fits_but_for_regex = (wanted.line.is_none() || message.is_about_test)
        && wanted
            .kind
            .as_ref()
            .is_none_or(|kind| is_of_kind(message, kind))
        && wanted
            .text
            .as_ref()
            .is_none_or(|text| *text == message.text)
        && wanted
            .contains
            .as_ref()
            .is_none_or(|part| message.text.contains(part));
    Ok(fits_but_for_regex
        && wanted
            .regex
            .as_ref()
            .map_or(Ok(true), |regex| regex.is_match(message.text.as_bytes()))?)
}

/// Finds a message for `wanted`, if need be by giving its owner another.
fn assign(
    wanted: usize,
    fitting: &[Vec<usize>],
    owners: &mut HashMap<usize, usize>,
    tried: &mut HashSet<usize>,
) -> bool {
    /// Bounds the stack. No real test has this many expectations that compete for one message.
    const MOST_TRIED: usize = 1000;
    let free = fitting[wanted]
        .iter()
        .find(|message| !owners.contains_key(message));
    let found = free.or_else(|| {
        fitting[wanted].iter().find(|&&message| {
            tried.len() < MOST_TRIED
                && tried.insert(message)
                && assign(owners[&message], fitting, owners, tried)
        })
    });
    found
        .map(|&message| owners.insert(message, wanted))
        .is_some()
}
