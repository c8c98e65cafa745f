//! `--resume`.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Project, eventually};

/// Each test notes that it ran. `regress2/b.txt` waits for the file `go`.
fn project_with(binary: &str) -> Project {
    let project = Project::new(&format!(
        "suites: {{ s: {{ format: directives, include: '**/*.txt', binary: {binary} }} }}"
    ));
    project.script(
        "solver",
        "echo $1 >>../ran; if [ $1 = b.txt ] && ! [ -e ../go ]; then sleep 600; fi; echo sat",
    );
    project.write("regress2/a.txt", "; EXPECT: unsat\n");
    project
        .write("regress2/b.txt", "; EXPECT: sat\n")
        .write("regress2/c.txt", "; EXPECT: sat\n");
    project
}

fn interrupt(project: &Project, signal: Signal) {
    let mut run = project
        .command("2 -j1")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    eventually("the first result is recorded", || {
        project.regress("history").stdout.contains("1 of 3")
    });
    eventually("the second test starts", || {
        project.read("ran").contains("b.txt")
    });
    kill_process(Pid::from_child(&run), signal).unwrap();
    run.wait().unwrap();
    project.write("go", "").write("ran", "");
}

#[test]
fn it_runs_only_the_rest_and_reports_the_whole() {
    for (signal, args) in [
        (Signal::INT, "--resume -j1"),
        (Signal::KILL, "2 --resume -j1"),
    ] {
        let project = project_with("./solver");
        interrupt(&project, signal);
        let whole = [
            ("regress2/a.txt", "fail"),
            ("regress2/b.txt", "pass"),
            ("regress2/c.txt", "pass"),
        ];
        project
            .run(args)
            .exits(1)
            .gives(&whole)
            .says("kept 1 result");
        assert_eq!(project.read("ran"), "b.txt\nc.txt\n");
        project.run("report last").exits(1).gives(&whole);
        project.run("--resume").exits(2).says("no interrupted run");
    }
}

#[test]
fn it_refuses_when_anything_has_changed() {
    type Change = fn(&Project);
    let changes: [(Change, &str, &str); 6] = [
        (
            |project| _ = project.script("solver", "echo unsat"),
            "",
            "solver has changed",
        ),
        (
            |project| _ = project.write("regress2/a.txt", "; EXPECT: sat\n"),
            "",
            "the tests have changed",
        ),
        (
            |project| _ = project.write("regress2/a.txt.expect", "% EXPECT: sat\n"),
            "",
            "the tests have changed",
        ),
        (
            |project| {
                _ = project.write("levels.yaml", project.read("levels.yaml") + "\nargs: [-q]")
            },
            "",
            "settings or options differ",
        ),
        (|_| (), "--timeout 5s", "settings or options differ"),
        (|_| (), "regress2/c.txt", "different tests are selected"),
    ];
    for (change, args, reason) in changes {
        let project = project_with("./solver");
        interrupt(&project, Signal::INT);
        change(&project);
        project
            .run(&format!("--resume {args}"))
            .exits(2)
            .says(reason);
        assert_eq!(project.read("ran"), "");
    }
}

#[test]
#[cfg(linux_glibc)]
fn a_library_is_part_of_the_binary() {
    let project = project_with("./front");
    project.write(
        "logic.c",
        "const char *script(void) { return \"../solver\"; }",
    );
    project.write("front.c", "#include <unistd.h>\nconst char *script(void);\nint main(int n, char **args) { return execv(script(), args); }");
    let cc = |args: &str| {
        assert!(
            std::process::Command::new("cc")
                .args(args.split(' '))
                .current_dir(project.path(""))
                .status()
                .unwrap()
                .success()
        )
    };
    cc("-shared -fPIC logic.c -o liblogic.so");
    cc("front.c -o front -L. -llogic -Wl,-rpath,$ORIGIN");
    interrupt(&project, Signal::INT);
    cc("-shared -fPIC logic.c -o liblogic.so");
    project
        .run("--resume")
        .exits(2)
        .says("liblogic.so has changed");
}
