//! Numeric blocks: `[[#%x,NAME:EXPRESSION]]`, each part of which is optional.

mod expression;
mod parse;

pub use expression::EvalError;
pub use parse::{NumericBlock, parse_block, parse_line_offset};
