//! The states that a search has been in. Never entering one twice keeps matching polynomial.

use foldhash::HashSet;

#[derive(Default)]
pub struct Visited {
    /// For each instruction, a bit for each position from `base` on.
    rows: Vec<Vec<u64>>,
    used_rows: Vec<usize>,
    words: usize,
    base: usize,
    furthest: usize,
    /// States that also depend on captured text: instruction, position and a hash of the captures.
    with_captures: HashSet<(usize, usize, u64)>,
}

impl Visited {
    pub fn clear(&mut self, base: usize) {
        for row in self.used_rows.drain(..) {
            self.rows[row].clear();
        }
        (self.words, self.base, self.furthest) = (0, base, base);
    }

    /// Drops the states that an attempt beginning at `start` cannot reach.
    pub fn begin_attempt(&mut self, start: usize) {
        if start > self.furthest {
            self.clear(start);
        }
        if !self.with_captures.is_empty() {
            self.with_captures = HashSet::default();
        }
    }

    /// Records a state, and says whether it is new.
    pub fn insert(&mut self, op: usize, position: usize) -> bool {
        let offset = position - self.base;
        let (word, bit) = (offset / 64, 1 << (offset % 64));
        if self.rows.len() <= op {
            self.rows.resize_with(op + 1, Vec::new);
        }
        let row = &mut self.rows[op];
        if row.len() <= word {
            if row.is_empty() {
                self.used_rows.push(op);
            }
            self.words += word + 1 - row.len();
            row.resize(word + 1, 0);
        }
        self.furthest = self.furthest.max(position);
        let is_new = row[word] & bit == 0;
        row[word] |= bit;
        is_new
    }

    pub fn insert_with_captures(&mut self, op: usize, position: usize, captures: u64) -> bool {
        self.with_captures.insert((op, position, captures))
    }

    pub fn bytes_used(&self) -> usize {
        self.words * size_of::<u64>() + self.with_captures.len() * size_of::<[usize; 6]>()
    }
}
