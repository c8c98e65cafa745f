use super::check_in;
use crate::support::{Project, text};

/// The compiler prints the `say` lines and its options. It copies the `do` lines into a program,
/// unless told `no-program`, and exits with 1 when told `refuse`.
fn project(keys: &str) -> Project {
    let project = Project::new(&format!(
        "suites:\n  s:\n    format: expects\n    include: '*.cs'\n    compile: ./compiler %{{name}} %t.exe\n    artifact: '%t.exe'\n    run: sh %t.exe\n{keys}"
    ));
    project.script(
        "compiler",
        r#"file=$1; out=$2; shift 2; echo "options: $*" >&2; sed -n 's/^say //p' "$file"
grep -q ^no-program "$file" || sed -n 's/^do //p' "$file" > "$out"; ! grep -q ^refuse "$file""#,
    );
    project
}

#[test]
fn each_status_has_its_rule() {
    let ran = check_in(
        &project(""),
        "",
        &[
            ("no-tag.cs", "// <Title>Plain</Title>\ndo exit 0", "pass"),
            ("no-tag-refused.cs", "refuse", "fail"),
            (
                "program-fails.cs",
                "// <Expects Status=Success/>\ndo exit 1",
                "fail",
            ),
            ("no-artifact.cs", "no-program\ndo exit 1", "fail"),
            (
                "success-body.cs",
                "// <Expects Status=Success>val x</Expects>",
                "fail",
            ),
            (
                "warning.cs",
                "// <Expects Status=Warning>CS1.*x</Expects>\nsay CS1: x\nsay other",
                "pass",
            ),
            (
                "no-warning.cs",
                "// <Expects Status=Warning>CS1</Expects>",
                "fail",
            ),
            ("bare-warning.cs", "// <Expects Status=Warning/>", "fail"),
            (
                "error.cs",
                "// <Expects Status=Error>CS2</Expects>\nsay CS2\nrefuse\nno-program",
                "pass",
            ),
            (
                "other-error.cs",
                "// <Expects Status=Error>CS2</Expects>\nsay cs2\nrefuse\nno-program",
                "fail",
            ),
            (
                "accepted.cs",
                "// <Expects Status=Error>CS2</Expects>\nsay CS2\nno-program",
                "fail",
            ),
            (
                "left-a-program.cs",
                "// <Expects Status=Error>CS2</Expects>\nsay CS2\nrefuse",
                "fail",
            ),
            (
                "not-in.cs",
                "// <Expects Status=NotIn>CS3</Expects>\nsay CS3",
                "fail",
            ),
            (
                "taken.cs",
                "// <Expects Status=NotIn>CS</Expects>\n// <Expects Status=Warning>CS3</Expects>\nsay CS3",
                "pass",
            ),
            (
                "skip.cs",
                "// <Expects Status=Error>x</Expects>\n// <Expects Status=Skip/>",
                "skip",
            ),
            (
                "outranked.cs",
                "// <Expects Status=Success/>\n// <Expects Status=Error/>\nrefuse\nno-program",
                "pass",
            ),
        ],
    );
    assert_eq!(text(ran.result("no-tag.cs"), "title"), "Plain");
}

#[test]
fn tags_are_not_xml() {
    check_in(
        &project(""),
        "",
        &[
            (
                "any-case.cs",
                "//<EXPECTS status = 'warning'> List<int> \\<T\\> {x} </expects>\nsay List<int> <T> {x}",
                "pass",
            ),
            (
                "id.cs",
                "// <Expects id=\"FS1\" span=\"(1,2-1,3)\" status=warning>x$</Expects>\nsay a(1,2-1,3): warning FS1: x",
                "pass",
            ),
            (
                "other-span.cs",
                "// <Expects id=FS1 span=(1,2) status=warning>x</Expects>\nsay a(9,9): warning FS1: x",
                "fail",
            ),
            (
                "one-line-each.cs",
                "// <Expects Status=Warning>a1</Expects>\n// <Expects Status=Warning>a1</Expects>\nsay a1 a1",
                "fail",
            ),
            (
                "look-around.cs",
                "// <Expects Status=Warning>(a)\\1(?!c)</Expects>\nsay aab",
                "pass",
            ),
            (
                "bad-pattern.cs",
                "// <Expects Status=Warning>(a</Expects>",
                "error",
            ),
            (
                "after-a-quote.cs",
                "char c = '\"'; // <Expects Status=Warning>unused</Expects>",
                "fail",
            ),
            (
                "in-a-string.cs",
                "s = \"// <Expects Status=Error>x</Expects>\";",
                "pass",
            ),
            (
                "options.cs",
                "// <Options>-a '%s b'</Options>\n// <Expects Status=Success>^options: -a %s b$</Expects>",
                "pass",
            ),
            (
                "cmdline.cs",
                "// <CmdLine>'a b' #2</CmdLine>\ndo test \"$1/$2\" = 'a b/#2'",
                "pass",
            ),
        ],
    );
}

#[test]
fn checks_hold_the_artifact_against_lines_or_a_file() {
    let project = project(
        "    checks:\n      - { run: cat %t.exe, prefix: IL }\n      - { run: wc -l < %t.exe, golden: '%{stem}.size' }",
    );
    project
        .write("size.size", "1\n")
        .write("wrong-size.size", "2\n");
    check_in(
        &project,
        "",
        &[
            (
                "lines.cs",
                "do : ldc\ndo : ret\n// IL: ldc\n// IL-NEXT: ret",
                "pass",
            ),
            ("wrong-lines.cs", "do : ret\n// IL: ldc", "fail"),
            ("typo.cs", "do : ret\n// IL: ret\n// IL-NXET: ldc", "error"),
            ("size.cs", "do :\n", "pass"),
            ("wrong-size.cs", "do :\n", "fail"),
        ],
    );
}

#[test]
fn an_empty_value_switches_a_key_off() {
    let project =
        project("    overrides: [{ match: 'lib*', run: '' }, { match: 'left*', artifact: '' }]");
    check_in(
        &project,
        "",
        &[
            ("library.cs", "do exit 1", "pass"),
            ("left.cs", "// <Expects Status=Error/>\nrefuse", "pass"),
        ],
    );
}

#[test]
fn among_many_tags_each_line_still_takes_the_first_that_it_fits() {
    let tag = |status: &str, body: &str| format!("// <Expects Status={status}>{body}</Expects>\n");
    let many = |status, word| -> String {
        let body = |n| format!("{word} {n}: .* is unused");
        (10..60).rev().map(|n| tag(status, &body(n))).collect()
    };
    let said: String = (10..60)
        .map(|n| format!("say note {n}: x is unused\n"))
        .collect();
    let common = many("Success", "note") + &many("NotIn", "fault") + &said + "do exit 0\n";
    let with = |first: String, last: String| format!("{first}{common}{last}");
    let (any_line, nothing) = (tag("Success", "(?i)UNUSED"), String::new);
    let cases = [
        ("all.cs", with(nothing(), nothing()), "pass"),
        ("taken.cs", with(any_line.clone(), nothing()), "fail"),
        (
            "left.cs",
            with(nothing(), any_line + "say unused\n"),
            "pass",
        ),
        (
            "forbidden.cs",
            with(nothing(), "say fault 33: y is unused\n".into()),
            "fail",
        ),
    ];
    let cases = cases
        .each_ref()
        .map(|(name, text, status)| (*name, &**text, *status));
    check_in(&project(""), "", &cases)
        .says("note 10: .* is unused")
        .says("fault 33: y");
}
