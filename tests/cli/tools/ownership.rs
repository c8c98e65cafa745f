//! Files that belong to somebody else.

use std::os::unix::fs::chown;

use crate::support::{Project, Ran, SH_SUITE};

pub fn another_users_configuration_is_not_picked_up_from_above() {
    for (name, text) in [
        ("levels.yaml", SH_SUITE),
        ("lit.cfg", "open(__file__ + '.ran', 'w')"),
    ] {
        let project = Project::new("");
        project.write(name, text).write("in/a.sh", "# EXIT: 0");
        chown(project.path(name), Some(54321), None).unwrap();
        let stand_in = (name == "lit.cfg").then_some("lit .");
        for args in ["", "list"].into_iter().chain(stand_in) {
            Ran::of(project.command(args).current_dir(project.path("in")))
                .exits(2)
                .says("belongs to another user");
        }
        assert!(!project.path("lit.cfg.ran").exists());
        if name == "levels.yaml" {
            project.run("--config levels.yaml").exits(0);
        }
    }
}
