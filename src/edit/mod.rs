//! `bless`, `add` and `levels --apply`: the only code that writes to a test. It knows no format.

pub mod add;
mod atomic;
pub mod batch;
pub mod bless;
pub mod budgets;
mod change;
mod editor;
mod journal;
mod list;
mod mentions;
mod mover;
pub mod patch;
pub mod relevel;
mod renumbering;
mod shared_files;
mod transaction;

pub use atomic::{create_file, replace_file};
pub use editor::Editor;
pub use journal::{Journal, recover};

/// One result for each test, until a signal comes, and how the work ended.
type Results<T> = (Vec<Result<T, crate::formats::Refusal>>, anyhow::Result<()>);
