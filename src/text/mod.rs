//! Reading text as people save it, and showing bytes safely.

mod caret;
mod pattern;
mod source;
mod spelling;
mod visible;

pub use caret::caret;
pub use pattern::Pattern;
pub use source::{Line, Source, Span, decode, decoder, failure_at, read_bytes, read_text, with_lf};
pub use spelling::{closest, did_you_mean};
pub use visible::{clipped, counted, defuse, excerpt, is_hidden, seconds, visible, visible_path};
