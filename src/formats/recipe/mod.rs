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
mod roles;
mod rule_keys;
mod rule_typos;
mod rules;
mod spellings;
mod starter;
mod starter_files;
mod stated;
mod steps;
mod streams;
mod style;
mod tag_syntax;
mod tags;
mod title;
mod variations;

pub use front_end::Recipe;
pub use golden_search::{GoldenSearch, SELDOM_TESTS};
pub use roles::Role;
pub use spellings::{Comments, Convention};
pub use starter::keys_for_comments;
pub use style::Style;
