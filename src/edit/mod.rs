//! `bless`, `add` and `levels --apply`: the only code that writes to a test. It knows no format.

pub mod add;
pub mod batch;
pub mod bless;
pub mod budgets;
mod editor;
mod list;
pub mod patch;
pub mod relevel;
mod shared_files;
mod transaction;

pub use editor::Editor;
pub use shared_files::SharedFiles;
