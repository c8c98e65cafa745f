//! Numeric blocks: `[[#%x,NAME:EXPRESSION]]`, each part of which is optional.

mod expression;
mod format;
mod parse;

pub use expression::Unevaluable;
pub use format::Format;
pub use parse::{NumericBlock, parse_block, parse_line_offset};
