//! How a number is written in the input.

use std::fmt;

use num_bigint::{BigInt, Sign};

use super::limits::{Abort, NUMBER_SIZE};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Digits {
    #[default]
    Unsigned,
    Signed,
    LowerHex,
    UpperHex,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Format {
    pub digits: Digits,
    /// The minimum number of digits.
    pub precision: usize,
    /// Whether `0x` comes first.
    pub prefixed: bool,
}

impl Format {
    pub fn is_hex(self) -> bool {
        matches!(self.digits, Digits::LowerHex | Digits::UpperHex)
    }

    fn prefix(self) -> &'static str {
        if self.prefixed { "0x" } else { "" }
    }

    /// A regular expression for any number in this format.
    pub fn wildcard(self) -> String {
        let (sign, letters) = match self.digits {
            Digits::Unsigned => ("", ""),
            Digits::Signed => ("-?", ""),
            Digits::LowerHex => ("", "a-f"),
            Digits::UpperHex => ("", "A-F"),
        };
        let (prefix, digit) = (self.prefix(), format!("[0-9{letters}]"));
        match self.precision {
            0 => format!("{sign}{prefix}{digit}+"),
            least => format!("{sign}{prefix}([1-9{letters}]{digit}*)?{digit}{{{least}}}"),
        }
    }

    /// Returns `None` for a negative value in a format without a sign.
    pub fn write(self, value: &BigInt) -> Option<String> {
        let sign = match (value.sign(), self.digits) {
            (Sign::Minus, Digits::Signed) => "-",
            (Sign::Minus, _) => return None,
            _ => "",
        };
        let (prefix, width, magnitude) = (self.prefix(), self.precision, value.magnitude());
        Some(match self.digits {
            Digits::LowerHex => format!("{prefix}{magnitude:0width$x}"),
            Digits::UpperHex => format!("{prefix}{magnitude:0width$X}"),
            _ => format!("{sign}{magnitude:0width$}"),
        })
    }

    /// The value of text that is known to be in this format.
    pub fn read(self, text: &[u8]) -> Result<Option<BigInt>, Abort> {
        NUMBER_SIZE.check(text.len())?;
        let digits = text.get(self.prefix().len()..).unwrap_or_default();
        let radix = if self.is_hex() { 16 } else { 10 };
        Ok(BigInt::parse_bytes(digits, radix))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.prefixed { "%#" } else { "%" })?;
        if self.precision > 0 {
            write!(f, ".{}", self.precision)?;
        }
        f.write_str(match self.digits {
            Digits::Unsigned => "u",
            Digits::Signed => "d",
            Digits::LowerHex => "x",
            Digits::UpperHex => "X",
        })
    }
}
