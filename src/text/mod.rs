//! Reading and saving text as people save it, and showing bytes safely.

mod caret;
mod encoding;
mod pattern;
mod pieces;
mod snapshot;
mod source;
mod spelling;
mod splice;
mod visible;
mod yaml;

pub use caret::caret;
pub use encoding::diff_lines;
pub use pattern::Pattern;
pub use pieces::{HELD_BYTES, PIECE_BYTES, Pieces, read_piece};
pub use snapshot::{Edit, Snapshot};
pub use source::{
    Problem, Source, Span, decode, decoder, problem_at, read_bytes, read_text, with_lf,
};
pub use spelling::{closest, did_you_mean};
pub use splice::{Splice, spliced};
pub use visible::{clipped, counted, defuse, excerpt, seconds, visible, visible_path};
pub use yaml::{yaml_list, yaml_quoted, yaml_text};
