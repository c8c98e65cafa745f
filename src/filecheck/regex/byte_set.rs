//! Sets of bytes.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ByteSet([u64; 4]);

impl ByteSet {
    pub const ALL_BUT_NEWLINE: Self = Self([!(1 << b'\n'), !0, !0, !0]);

    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte >> 6)] >> (byte & 63) & 1 != 0
    }

    pub fn insert(&mut self, byte: u8) {
        self.0[usize::from(byte >> 6)] |= 1 << (byte & 63);
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    /// The meaning of `[^...]`, which never matches a newline.
    pub fn negated(self) -> Self {
        Self(std::array::from_fn(|word| {
            !self.0[word] & Self::ALL_BUT_NEWLINE.0[word]
        }))
    }

    pub fn with_both_cases(self) -> Self {
        let letters = (b'a'..=b'z').map(|lower| [lower, lower.to_ascii_uppercase()]);
        let present = letters.filter(|pair| pair.iter().any(|&letter| self.contains(letter)));
        self.union(present.flatten().collect())
    }

    /// How many bytes at the start of `text` are in the set.
    pub fn span(&self, text: &[u8]) -> usize {
        let outsider = if *self == Self::ALL_BUT_NEWLINE {
            memchr::memchr(b'\n', text)
        } else {
            text.iter().position(|&byte| !self.contains(byte))
        };
        outsider.unwrap_or(text.len())
    }
}

impl FromIterator<u8> for ByteSet {
    fn from_iter<I: IntoIterator<Item = u8>>(bytes: I) -> Self {
        let mut set = Self::default();
        bytes.into_iter().for_each(|byte| set.insert(byte));
        set
    }
}
