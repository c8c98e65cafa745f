//! The front end of `directives`, `expects` and `golden`. The suite gives the recipe: how a test is
//! compiled and run. Readers find in the test and its companions what it must do.

mod add;
mod bless;
mod bless_directives;
mod bless_messages;
mod claims;
mod companions;
mod directive_syntax;
mod directive_writer;
mod directives;
mod front_end;
mod golden;
mod golden_search;
mod infer;
pub(super) mod keys;
mod lint;
mod planning;
mod program;
mod rule_keys;
mod rules;
mod starter;
mod stated;
mod steps;
mod streams;
mod style;
mod tag_syntax;
mod tags;
mod title;

pub use front_end::Recipe;
pub use golden_search::{GOLDEN_ENDINGS, GoldenSearch};
pub use style::Style;
