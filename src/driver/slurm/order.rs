//! The file that tells a task what to run: the name of its report, and its tests in order.

use std::path::{Path, PathBuf};

/// The names of a suite and of a test.
pub type Identity = (String, String);

pub fn order_file(folder: &Path, shard: usize) -> PathBuf {
    folder.join(format!("{shard}.order"))
}
