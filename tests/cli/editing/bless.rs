//! `bless` on directives.

use super::{Running, blesses, changes_nothing, with_test};
use crate::support::{Project, SH_SUITE};

#[test]
fn directives_are_updated_where_their_author_put_them() {
    let cases = [
        (
            "echo a\n  ## EXPECT:   x  \n",
            "echo a\n  ## EXPECT:   a  \n",
        ),
        (
            "# EXPECT: a\necho a; echo b\n# EXPECT: c\necho c\n",
            "# EXPECT: a\n# EXPECT: b\necho a; echo b\n# EXPECT: c\necho c\n",
        ),
        (
            "# EXPECT: a\n# EXPECT: b\necho b\n",
            "# EXPECT: b\necho b\n",
        ),
        (
            "#EXPECT: b\necho a; echo b\n",
            "#EXPECT: a\n#EXPECT: b\necho a; echo b\n",
        ),
        (
            "# EXPECT: x\nprintf 'a\\n\\n  b\\n'\n",
            "# EXPECT: a\n# EXPECT:\n# EXPECT: b\nprintf 'a\\n\\n  b\\n'\n",
        ),
        (
            "#!/bin/sh\n# EXPECT: a\necho no >&2; exit 3\n",
            "#!/bin/sh\n# EXPECT-ERROR: no\n# EXIT: 3\necho no >&2; exit 3\n",
        ),
        (
            "# EXIT: 3\n# EXPECT-ERROR: no\necho a\n",
            "# EXIT: 0\n# EXPECT: a\necho a\n",
        ),
        (
            "# SCRUBBER: tr 0-9 N\n# EXPECT: x\necho t=12\n",
            "# SCRUBBER: tr 0-9 N\n# EXPECT: t=NN\necho t=12\n",
        ),
        (
            "# EXIT: -9\n# EXPECT: x\necho a; kill -9 $$\n",
            "# EXIT: -9\n# EXPECT: a\necho a; kill -9 $$\n",
        ),
    ];
    for (before, after) in cases {
        let project = with_test(SH_SUITE, "t.sh", before);
        blesses(
            &project,
            if after.contains("EXIT: 3") {
                "bless --force"
            } else {
                "bless"
            },
        );
        assert_eq!(project.read("t.sh"), after);
    }
}

#[test]
fn a_sibling_is_updated_and_its_test_left_alone() {
    let project = with_test(SH_SUITE, "t.sh", "echo a; exit 2\n");
    project.write("t.sh.expect", "% EXPECT: x\n");
    blesses(&project, "bless --force");
    assert_eq!(project.read("t.sh.expect"), "% EXPECT: a\n% EXIT: 2\n");
    assert_eq!(project.read("t.sh"), "echo a; exit 2\n");
}

#[test]
fn line_numbers_that_the_edit_moves_are_followed() {
    let script = "echo a; grep -n '^: here' $0 >&2\n: here\n";
    let project = with_test(SH_SUITE, "t.sh", format!("# EXPECT: a\n{script}"));
    blesses(&project, "bless");
    assert_eq!(
        project.read("t.sh"),
        format!("# EXPECT: a\n# EXPECT-ERROR: 4:: here\n{script}")
    );
}

#[test]
fn only_failing_tests_of_the_chosen_levels_are_touched() {
    let project = with_test(SH_SUITE, "passes.sh", "# EXPECT: a\necho a\n");
    project.write("known.sh", "# XFAIL: a bug\n# EXPECT: x\necho a\n");
    project.write("regress2/slow.sh", "# EXPECT: x\necho a\n");
    changes_nothing(&project, "bless")
        .exits(0)
        .says("2 needed nothing");
    project
        .regress("bless 2")
        .exits(0)
        .says("BLESSED regress2/slow.sh")
        .says("updated 1 test,");
}

#[test]
fn review_asks_test_by_test() {
    let cases = [
        ("y\nn\nwhat\ny\n", "y-y"),
        ("n\na\n", "-yy"),
        ("y\nq\n", "y--"),
        ("", "---"),
    ];
    for (answers, expected) in cases {
        let (project, names) = (Project::new(SH_SUITE), ["a.sh", "b.sh", "c.sh"]);
        for name in names {
            project.write(name, "# EXPECT: old\necho new\n");
        }
        assert_eq!(
            Running::start(&project, "bless --review").answer(answers),
            Some(0)
        );
        let marks = names.map(|name| {
            if project.read(name).contains("old") {
                "-"
            } else {
                "y"
            }
        });
        assert_eq!(marks.concat(), expected);
        assert!(project.read(".log").contains("+# EXPECT: new"));
    }
}
