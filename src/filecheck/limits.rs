//! What stops a call early: limits on time and memory, all far above real use, and cancellation.

/// Exceeding a limit ends the call with exit status 2.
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
    pub(super) fn check(&'static self, amount: usize) -> Result<(), Abort> {
        if amount > self.max {
            return Err(Abort::LimitExceeded(self));
        }
        Ok(())
    }
}

/// Why a call stopped without a verdict.
#[derive(Clone, Copy, Debug)]
pub(super) enum Abort {
    LimitExceeded(&'static Limit),
    Cancelled,
}

impl std::fmt::Display for Abort {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Abort::LimitExceeded(Limit { name, max, unit }) => {
                write!(f, "past the limit on {name}: {max} {unit}")
            }
            Abort::Cancelled => f.write_str("cancelled"),
        }
    }
}

/// Asks the caller whether to stop, but only after enough work that the question costs nothing.
pub(super) struct Cancellation<'a> {
    is_cancelled: &'a dyn Fn() -> bool,
    steps_until_poll: usize,
}

impl<'a> Cancellation<'a> {
    /// A step of the matcher takes a few nanoseconds.
    pub const STEPS_BETWEEN_POLLS: usize = 1 << 14;
    /// The fixed cost of parsing or searching for one check.
    pub const STEPS_PER_CHECK: usize = 64;

    pub fn new(is_cancelled: &'a dyn Fn() -> bool) -> Self {
        Self {
            is_cancelled,
            steps_until_poll: 0,
        }
    }

    pub fn add_steps(&mut self, steps: usize) -> Result<(), Abort> {
        if steps < self.steps_until_poll {
            self.steps_until_poll -= steps;
        } else if (self.is_cancelled)() {
            return Err(Abort::Cancelled);
        } else {
            self.steps_until_poll = Self::STEPS_BETWEEN_POLLS;
        }
        Ok(())
    }
}
