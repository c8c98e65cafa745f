//! No run exits 0 unless its tests have checked what their authors meant them to.

mod answers;
mod broken_programs;
mod commands;
mod comments;
mod crashes;
mod idle_keys;
mod slips;
mod stale;

use crate::support::Project;

/// One suite, with these keys.
pub fn suite(keys: &str) -> Project {
    Project::new(&format!("suites: {{ s: {{ {keys} }} }}"))
}
