//! Reading text as people save it, and showing bytes safely.

mod visible;

pub use visible::{clipped, counted, excerpt, is_hidden, seconds, visible, visible_path};
