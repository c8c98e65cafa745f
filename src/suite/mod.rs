//! From `levels.yaml` or a lit configuration to the selected tests and their plans.

mod config;
mod discover;
mod document;
mod effects;
mod flaws;
mod from_lit;
mod inputs;
mod key_error;
mod layers;
mod lists;
mod load;
mod locate;
mod open_claims;
mod planner;
mod preflight;
mod presets;
mod run_option;
mod yaml;

pub use config::{Config, Options};
pub use discover::{
    Found, Shard, Test, Wanted, discover, folder_filter, is_included, is_test, level_of_folder,
    list_of, visible_files,
};
pub use document::{Document, SuiteSection};
pub use effects::{Purpose, check_effects, idle_keys};
pub use inputs::inputs_of;
pub use key_error::KeyError;
pub use layers::Suite;
pub use lists::{Group, List, ListEntry, Syntax, find_list};
pub use load::{Origin, load, load_text, of_lit_suites};
pub use locate::{FILE_NAME, home_of, is_in_lit_suite, lit_for, refuse_foreign_lit_files};
pub use planner::{Planner, one_per_suite};
pub use preflight::{check_programs, groups};
pub use presets::{NAMES as PRESETS, Sign, signs};
