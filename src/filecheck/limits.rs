//! Bounds that keep hostile checks from using unlimited time or memory. All are far above real use.

/// A named bound. Going past one ends the call with exit status 2.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub name: &'static str,
    pub max: usize,
    pub unit: &'static str,
}

pub const NESTING: Limit = Limit {
    name: "nesting",
    max: 200,
    unit: "levels of parentheses",
};

pub const PATTERN_SIZE: Limit = Limit {
    name: "pattern size",
    max: 1_000_000,
    unit: "regular expression elements in one check, with `{m,n}` written out",
};

pub const PATTERN_PIECES: Limit = Limit {
    name: "pattern pieces",
    max: 10_000,
    unit: "`{{}}` blocks, `[[]]` blocks and stretches of text in one check",
};

pub const NUMBER_SIZE: Limit = Limit {
    name: "number size",
    max: 20_000,
    unit: "digits",
};

pub const MATCHING_WORK: Limit = Limit {
    name: "matching work",
    max: 200_000_000,
    unit: "steps in one search, beyond an allowance for each byte searched",
};

/// What each byte searched adds to [`MATCHING_WORK`], so that size alone never reaches it.
pub const WORK_PER_BYTE: usize = 100;

pub const MATCHING_MEMORY: Limit = Limit {
    name: "matching memory",
    max: 256 << 20,
    unit: "bytes in one search",
};

pub const OPTION_FILES: Limit = Limit {
    name: "option files",
    max: 100,
    unit: "`@FILE` arguments",
};

impl Limit {
    pub(super) fn check(&'static self, amount: usize) -> Result<(), Halt> {
        if amount > self.max {
            return Err(Halt::Past(self));
        }
        Ok(())
    }
}

/// Why the work stopped short of a verdict.
#[derive(Clone, Copy, Debug)]
pub(super) enum Halt {
    Past(&'static Limit),
    Cancelled,
}

impl std::fmt::Display for Halt {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Halt::Past(Limit { name, max, unit }) => {
                write!(f, "past the limit on {name}: {max} {unit}")
            }
            Halt::Cancelled => f.write_str("cancelled"),
        }
    }
}
