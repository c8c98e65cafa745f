//! From a red run to its cause.

mod adding;
mod against;
mod kinds;
mod reduce;
mod running;

use crate::support::Project;

/// An SMT-LIB suite whose solver is this shell script.
fn solver(body: &str) -> Project {
    let project = Project::new("suites: { s: { preset: smtlib, binary: ./solver } }");
    project.script("solver", body);
    project
}
