//! `bless` on golden files.

use bstr::ByteSlice;

use super::{blesses, bytes, changes_nothing, refuses, with_test};
use crate::support::Project;

fn suite(keys: &str) -> String {
    format!("suites:\n  g: {{ format: golden, include: '*.sh', run: sh %s, {keys} }}\n")
}

#[test]
fn a_golden_file_takes_the_output_in_its_own_style() {
    let cases: [(&str, &[u8], &[u8]); 6] = [
        (r"a\nb", b"x\n", b"a\nb"),
        (r"a\nb\n", b"x\r\n", b"a\r\nb\r\n"),
        (r"a\n", b"\xff\xfex\0\n\0", b"\xff\xfea\0\n\0"),
        (r"\357\273\277a", b"\xef\xbb\xbfx", b"\xef\xbb\xbfa"),
        (r"a\r\r\n", b"x\n", b"a\r\r\n"),
        (r"\377\0", b"\xff\xfex\0", b"\xff\0"),
    ];
    for (output, before, after) in cases {
        let project = with_test(
            &suite("golden: '%s.out'"),
            "t.sh",
            format!("printf '{output}'"),
        );
        project.write("t.sh.out", before);
        blesses(&project, "bless");
        assert_eq!(bytes(&project, "t.sh.out"), after.as_bstr());
    }
}

#[test]
fn a_wrong_exit_or_an_opposite_answer_is_refused() {
    for (script, reason) in [
        ("echo a; exit 1", "which the test does not expect"),
        ("echo no", "from `yes` to `no`"),
    ] {
        let project = with_test(
            &suite("golden: '%s.out', opposites: [['yes', 'no']]"),
            "t.sh",
            script,
        );
        project.write("t.sh.out", "yes\n");
        refuses(&project, "bless", reason);
    }
}

fn sharing(a: &str, b: &str) -> Project {
    let project = with_test(&suite("golden: all.out"), "all.out", "old\n");
    project.write("a.sh", a).write("b.sh", b);
    project
}

#[test]
fn a_shared_file_changes_only_when_all_its_readers_agree() {
    let project = sharing("echo new", "echo new");
    let patch = changes_nothing(&project, "bless --dry-run").stdout;
    assert_eq!(patch.matches("+new").count(), 1);
    blesses(&project, "bless");
    for other in ["echo old", "echo other"] {
        for args in ["bless", "bless a.sh"] {
            refuses(
                &sharing("echo new", other),
                args,
                "shares all.out with b.sh",
            );
        }
    }
}

#[test]
fn a_test_whose_shared_file_was_taken_back_is_not_called_blessed() {
    let project = sharing("echo new", "grep -q old all.out && echo new");
    refuses(&project, "bless -j1", "updated 0 tests");
}

#[test]
fn testers_may_share_a_file_or_have_their_own() {
    let testers = "testers: { base: {}, loud: { env: { MORE: '!' } } }";
    let shared = with_test(
        &suite(&format!("golden: t.out, {testers}")),
        "t.sh",
        "echo a$MORE",
    );
    shared.write("t.out", "x\n");
    refuses(&shared, "bless", "its runs disagree");

    let own = with_test(
        &suite(&format!("golden: '%{{stem}}.%{{tester}}', {testers}")),
        "t.sh",
        "echo a$MORE",
    );
    own.regress("add t.sh --level 0").exits(0);
    assert_eq!([own.read("t.base"), own.read("t.loud")], ["a\n", "a!\n"]);
    own.write("t.sh", "echo b$MORE");
    blesses(&own, "bless");
    assert_eq!([own.read("t.base"), own.read("t.loud")], ["b\n", "b!\n"]);
}

#[test]
fn a_missing_file_is_written_if_all_its_readers_agree() {
    let project = sharing("echo new", "true");
    std::fs::remove_file(project.path("all.out")).unwrap();
    refuses(&project, "bless", "shares all.out with b.sh");
    blesses(project.write("b.sh", "echo new"), "bless");
    assert_eq!(project.read("all.out"), "new\n");
}

#[test]
fn force_gives_an_error_test_an_exit_line() {
    let project = with_test(&suite("golden: '%s.out'"), "t.sh", "echo a; exit 3\n");
    blesses(&project, "bless --force");
    assert_eq!(project.read("t.sh"), "# EXIT: 3\necho a; exit 3\n");
    assert_eq!(project.read("t.sh.out"), "a\n");
}
