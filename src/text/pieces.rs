//! A text that may be too long to hold, read a piece at a time.

use std::io::{self, Read};
use std::path::Path;

use super::source::{open, with_lf};

pub const PIECE_BYTES: usize = 64 << 10;
/// Output and golden files above this size stay on disk while they are compared.
pub const HELD_BYTES: u64 = 1 << 20;

/// A piece may end anywhere, and none is empty.
pub struct Pieces<'a>(Box<dyn Iterator<Item = io::Result<Vec<u8>>> + 'a>);

impl Iterator for Pieces<'_> {
    type Item = io::Result<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0
            .find(|piece| !piece.as_ref().is_ok_and(Vec::is_empty))
    }
}

impl<'a> Pieces<'a> {
    pub fn new(pieces: impl Iterator<Item = io::Result<Vec<u8>>> + 'a) -> Self {
        Pieces(Box::new(pieces))
    }

    pub fn of(text: &'a [u8]) -> Self {
        Pieces::new(text.chunks(PIECE_BYTES).map(|piece| Ok(piece.to_vec())))
    }

    /// `next` gives the next piece, and an empty one at the end.
    pub fn from_fn(next: impl FnMut() -> io::Result<Vec<u8>> + 'a) -> Self {
        let pieces = std::iter::repeat_with(next);
        Pieces::new(pieces.take_while(|piece| !piece.as_ref().is_ok_and(Vec::is_empty)))
    }

    /// The bytes of a regular file within the size limit.
    pub fn of_file(path: &Path) -> io::Result<Pieces<'static>> {
        let (mut file, _) = open(path)?;
        Ok(Pieces::from_fn(move || read_piece(&mut file)))
    }

    /// Changes the text with `rewrite`, which needs to see some parts of it whole. `safe_length` says
    /// how much of the text that has come so far can be rewritten without what follows.
    pub fn rewritten(
        self,
        safe_length: impl Fn(&[u8]) -> usize + 'a,
        rewrite: impl Fn(Vec<u8>) -> Vec<u8> + 'a,
    ) -> Self {
        self.transformed(move |text, is_last| {
            let length = if is_last {
                text.len()
            } else {
                safe_length(text)
            };
            let rest = text.split_off(length);
            rewrite(std::mem::replace(text, rest))
        })
    }

    /// `step` takes what it can out of the text that has come so far, and returns what that becomes.
    /// It is told when no more will come.
    pub fn transformed(mut self, mut step: impl FnMut(&mut Vec<u8>, bool) -> Vec<u8> + 'a) -> Self {
        let (mut text, mut has_ended) = (Vec::new(), false);
        Pieces::new(std::iter::from_fn(move || {
            if has_ended {
                return None;
            }
            // Doubling keeps the work linear while `step` takes nothing.
            let wanted = (2 * text.len()).max(PIECE_BYTES / 2);
            while text.len() < wanted && !has_ended {
                match self.next() {
                    Some(Ok(piece)) if text.is_empty() => text = piece,
                    Some(Ok(piece)) => text.extend(piece),
                    Some(Err(error)) => return Some(Err(error)),
                    None => has_ended = true,
                }
            }
            Some(Ok(step(&mut text, has_ended)))
        }))
    }

    pub fn with_lf(self) -> Self {
        self.rewritten(
            |text| text.len() - usize::from(text.ends_with(b"\r")),
            |text| with_lf(&text).into_owned(),
        )
    }

    /// Each piece ends at the end of a line, or of the text.
    pub fn in_whole_lines(self) -> Self {
        let lines_length = |text: &[u8]| memchr::memrchr(b'\n', text).map_or(0, |at| at + 1);
        self.rewritten(lines_length, |text| text)
    }

    pub fn into_reader(self) -> Reader<'a> {
        Reader {
            pieces: self,
            piece: io::Cursor::default(),
        }
    }
}

pub fn read_piece(from: impl Read) -> io::Result<Vec<u8>> {
    let mut piece = Vec::with_capacity(PIECE_BYTES);
    let read = from.take(PIECE_BYTES as u64).read_to_end(&mut piece);
    read.map(|_| piece)
}

pub struct Reader<'a> {
    pieces: Pieces<'a>,
    piece: io::Cursor<Vec<u8>>,
}

impl io::BufRead for Reader<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.piece.fill_buf()?.is_empty() {
            self.piece = io::Cursor::new(self.pieces.next().transpose()?.unwrap_or_default());
        }
        self.piece.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.piece.consume(amount);
    }
}

impl Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        io::BufRead::fill_buf(self)?;
        self.piece.read(buffer)
    }
}
