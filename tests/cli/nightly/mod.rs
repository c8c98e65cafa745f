//! Selection, the terminal report, history, shards and Slurm.

mod history;
mod resume;
mod shards;
mod slurm;
mod slurm_stand_in;
mod stored;
mod terminal;

use crate::support::{Project, SH_SUITE};

const PASSES: &str = "# EXPECT: yes\necho yes\n";
const FAILS: &str = "# EXPECT: yes\necho no\n";

/// `t00.sh` and so on, of which every fifth fails.
fn numbered(count: usize) -> Project {
    let project = Project::new(SH_SUITE);
    for number in 0..count {
        project.write(
            format!("t{number:02}.sh"),
            if number % 5 == 0 { FAILS } else { PASSES },
        );
    }
    project
}
