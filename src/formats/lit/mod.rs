//! LLVM's format. The test is its own recipe: `RUN:` lines, with FileCheck to judge what they print.

mod bless;
pub mod bridge;
mod calls;
mod check_input;
mod conditionals;
mod expand;
mod expression;
mod front_end;
pub mod handed;
pub mod installed;
mod ir_checks;
pub(super) mod keys;
mod keywords;
mod lint;
mod literal_checks;
mod planning;
mod typos;

pub use front_end::Lit;
