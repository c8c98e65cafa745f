//! The built-in reducer. It knows no language, only lines, brackets and words.

use std::io;
use std::ops::Range;

use bstr::ByteSlice;
use itertools::Itertools;

/// The parts to delete, in order.
type Cut = Vec<Range<usize>>;
/// Tries several texts at once, and says of each whether it is still of interest.
type Judge<'a> = &'a dyn Fn(&[Vec<u8>]) -> io::Result<Vec<bool>>;
type Rule<'a> = &'a dyn Fn(&[u8]) -> bool;

struct Search<'a> {
    text: Vec<u8>,
    at_once: usize,
    /// Rules out a text without running it.
    is_allowed: Rule<'a>,
    judge: Judge<'a>,
}

/// Goes on until no cut is left that keeps the text of interest.
pub fn minimal(
    text: Vec<u8>,
    at_once: usize,
    is_allowed: Rule,
    judge: Judge,
) -> io::Result<Vec<u8>> {
    let mut search = Search {
        text,
        at_once,
        is_allowed,
        judge,
    };
    loop {
        let before = search.text.len();
        search.remove(&|text| {
            items(text, 0)
                .into_iter()
                .filter(|item| !item.inner.is_empty())
                .map(|item| item.range)
                .collect()
        })?;
        search.remove(&lines)?;
        for depth in 0.. {
            if items(&search.text, depth).is_empty() {
                break;
            }
            while search.try_cuts(replacements(&search.text, depth))? {}
            search.remove(&|text| {
                items(text, depth)
                    .into_iter()
                    .map(|item| item.range)
                    .collect()
            })?;
        }
        if search.text.len() == before {
            return Ok(search.text);
        }
    }
}

pub fn fewest_lines(text: Vec<u8>, is_enough: Rule) -> Vec<u8> {
    let judge: Judge = &|texts| Ok(vec![true; texts.len()]);
    let mut search = Search {
        text,
        at_once: 1,
        is_allowed: is_enough,
        judge,
    };
    search.remove(&lines).expect("this judge cannot fail");
    search.text
}

impl Search<'_> {
    /// Tries all parts together, then halves, and so on down to single ones.
    fn remove(&mut self, parts_of: &dyn Fn(&[u8]) -> Cut) -> io::Result<()> {
        let mut size = parts_of(&self.text).len();
        while size > 0 {
            let parts = parts_of(&self.text);
            size = size.min(parts.len()).max(1);
            self.try_cuts(parts.chunks(size).map(<[_]>::to_vec).collect())?;
            size = if size == 1 { 0 } else { size.div_ceil(2) };
        }
        Ok(())
    }

    /// Works from the last cut to the first, so that positions stay valid. Returns whether any held.
    fn try_cuts(&mut self, mut cuts: Vec<Cut>) -> io::Result<bool> {
        let before = self.text.len();
        while !cuts.is_empty() {
            let (mut tried, mut texts) = (Vec::new(), Vec::new());
            while tried.len() < self.at_once
                && let Some(cut) = cuts.pop()
            {
                let text = without(&self.text, &cut);
                if (self.is_allowed)(&text) {
                    tried.push(cut);
                    texts.push(text);
                }
            }
            if let Some(at) = (self.judge)(&texts)?.iter().position(|&holds| holds) {
                self.text = texts.swap_remove(at);
                let changed_from = tried[at][0].start;
                cuts.extend(tried.drain(at + 1..).rev());
                while cuts
                    .last()
                    .is_some_and(|cut| cut[cut.len() - 1].end > changed_from)
                {
                    cuts.pop();
                }
            }
        }
        Ok(self.text.len() < before)
    }
}

fn without(text: &[u8], cut: &Cut) -> Vec<u8> {
    let bounds = cut.iter().flat_map(|part| [part.start, part.end]);
    let kept = [0].into_iter().chain(bounds).chain([text.len()]).tuples();
    bstr::concat(kept.map(|(start, end)| &text[start..end]))
}

fn lines(text: &[u8]) -> Cut {
    let ends = text.lines_with_terminator().scan(0, |end, line| {
        *end += line.len();
        Some(*end - line.len()..*end)
    });
    ends.collect()
}

/// A word or a bracketed group, with the blanks before it.
struct Item {
    range: Range<usize>,
    /// The items directly inside a group.
    inner: Cut,
}

/// Each group in place of which one of its own items might stand.
fn replacements(text: &[u8], depth: usize) -> Vec<Cut> {
    let blanks = |part: &Range<usize>| {
        part.start
            + text[part.clone()]
                .iter()
                .take_while(|byte| b" \t".contains(byte))
                .count()
    };
    let of_group = |Item { range, inner }| {
        let start = blanks(&range);
        inner
            .into_iter()
            .map(move |kept| vec![start..blanks(&kept), kept.end..range.end])
    };
    items(text, depth).into_iter().flat_map(of_group).collect()
}

/// Those that stand inside `depth` brackets. A group that is never closed reaches to the end.
fn items(text: &[u8], depth: usize) -> Vec<Item> {
    let (mut found, mut open, mut inner) = (Vec::new(), Vec::new(), Vec::new());
    let is_word = |byte: &u8| !byte.is_ascii_whitespace() && !b"()[]{}".contains(byte);
    let (mut start, mut end) = (0, 0);
    for token in text.chunk_by(|a, b| is_word(a) && is_word(b)) {
        end += token.len();
        let item_start = match token[0] {
            b' ' | b'\t' => continue,
            b'(' | b'[' | b'{' => {
                open.push(start);
                None
            }
            b')' | b']' | b'}' => open.pop().or(Some(start)),
            byte => is_word(&byte).then_some(start),
        };
        match item_start.map(|start| start..end) {
            Some(range) if open.len() == depth => found.push(Item {
                range,
                inner: std::mem::take(&mut inner),
            }),
            Some(range) if open.len() == depth + 1 => inner.push(range),
            _ => {}
        }
        start = end;
    }
    found.extend(open.get(depth).map(|&start| Item {
        range: start..text.len(),
        inner,
    }));
    found
}
