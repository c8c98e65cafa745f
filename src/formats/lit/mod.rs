//! LLVM's format. The test is its own recipe: `RUN:` lines, with FileCheck to judge what they print.

mod add;
mod against;
mod bless;
pub mod bridge;
mod calls;
mod check_input;
mod conditionals;
mod expand;
mod expression;
mod front_end;
mod generators;
pub mod handed;
pub mod installed;
mod ir_checks;
pub(super) mod keys;
mod keywords;
mod lint;
mod literal_checks;
mod parts;
mod planning;
mod references;
mod typos;
mod update_script;
mod written_checks;

pub use front_end::Lit;
