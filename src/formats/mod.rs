//! The two front ends. Each turns a test into a [`Plan`](crate::plan::Plan), and owns all else that
//! depends on its format. The rest of regress reaches them through [`FrontEnd`].

mod blessing;
mod budget;
mod claim;
mod comments;
mod crashes;
mod features;
mod format;
mod front_end;
mod keys;
pub mod lit;
mod opposites;
mod recipe;
mod refusal;
mod run_builder;
mod settings;
mod starter;
mod substitutions;
mod test_file;
mod testers;
mod typos;

pub use blessing::{BlessOptions, Blessing, NewTest, observe};
pub use claim::{Candidate, Claim, Strength, common_claims};
pub use features::Probes;
pub use format::Format;
pub use keys::Keys;
pub use recipe::{Comments, Convention, GoldenSearch, Role, SELDOM_TESTS, keys_for_comments};
pub use refusal::Refusal;
pub use settings::{Settings, Surroundings};
pub use starter::{Draft, Guesses, Preset, StarterKey, Symptoms, Value, such_as};
pub use test_file::TestFile;
pub use traits::Unmarked;

mod traits;
