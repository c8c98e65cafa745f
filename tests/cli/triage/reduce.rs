use super::solver;
use crate::support::{Project, eventually};

fn large(header: &str) -> String {
    let lines =
        (0..40).map(|n| format!("(declare-const x{n} Int)\n(assert (= (+ x{n} (* 2 x{n})) 0))\n"));
    format!(
        "{header}{}(assert (and true\n (= (div x7 x7) 1)))\n(check-sat)\n",
        lines.collect::<String>()
    )
}

#[test]
fn the_result_has_its_directives_and_the_same_crash() {
    // Without the declaration it crashes too, and in another way.
    let project = solver(
        r#"[ "$1" = --fast ] && grep -q div "$2" || { echo sat; exit; }
           grep -q 'declare-const x7' "$2" && kill -SEGV $$; kill -ABRT $$"#,
    );
    let text = large("; A comment\n; COMMAND-LINE: --fast\n; EXPECT: sat\n");
    project
        .write("big.smt2", &text)
        .regress("reduce big.smt2 --built-in -o small.smt2")
        .exits(0);
    assert_eq!(project.read("big.smt2"), text);
    let small = project.read("small.smt2");
    assert!(
        small.starts_with("; COMMAND-LINE: --fast\n")
            && !small.contains("EXPECT")
            && small.len() < 56,
        "{small}"
    );
    project.regress("add small.smt2").exits(1).says("SIGSEGV");
    project
        .regress("reduce big.smt2 -o big.smt2")
        .exits(2)
        .says("exists already");
}

#[test]
fn a_wrong_answer_needs_a_second_opinion() {
    let project = solver("grep -q div \"$1\" && echo unsat || echo sat");
    project
        .script("other", "echo sat")
        .write("big.smt2", large("; EXPECT: sat\n"));
    project
        .regress("reduce big.smt2 -o small")
        .exits(2)
        .says("use --against");
    project
        .regress("reduce big.smt2 -o small --built-in --against ./other")
        .exits(0);
    assert_eq!(project.read("small").trim(), "div");
}

#[test]
fn a_configured_reducer_is_driven_and_the_directives_come_back() {
    let reducers = "[{ files: '*.test', run: './keep %{input} %{check}' }]";
    let project = Project::new(&format!(
        "suites: {{ s: {{ preset: lit, reducers: {reducers} }} }}"
    ));
    project.script(
        "keep",
        r#"for word in one two; do grep "^$word" "$1" > try; "$2" try; done; true"#,
    );
    project.write("big.test", "# RUN: sh %s\none=1\ntwo=2; kill -SEGV $$\n");
    project
        .regress("reduce big.test -o small")
        .exits(0)
        .says("after 2 candidates");
    assert_eq!(
        project.read("small"),
        "# RUN: sh %s\ntwo=2; kill -SEGV $$\n"
    );
}

#[test]
fn an_interruption_keeps_the_best_result() {
    let project = solver(
        "[ $(wc -c < \"$1\") -lt 1000 ] && [ $(wc -c < \"$1\") -gt 100 ] && sleep 60; grep -q div \"$1\" && kill -SEGV $$",
    );
    let text = large("; EXPECT: sat\n");
    let mut command = project
        .write("big.smt2", &text)
        .command("reduce big.smt2 --built-in -o small");
    let mut child = command.stdout(std::process::Stdio::null()).spawn().unwrap();
    eventually("a smaller result", || {
        project.path("small").exists() && project.read("small").len() < text.len()
    });
    super::running::signal(&child, "INT");
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(project.read("small").contains("div"));
}

#[test]
fn a_result_that_a_normal_start_does_not_confirm_is_taken_back() {
    // Only a quick start has this variable.
    let project = solver(
        r#"grep -q div "$1" || [ "$LLVM_DISABLE_SYMBOLIZATION" ] && kill -SEGV $$; echo sat"#,
    );
    project.write("big.smt2", "; EXPECT: sat\n(a b)\n(div c)\n");
    project
        .regress("reduce big.smt2 --built-in -o small")
        .exits(0);
    assert_eq!(project.read("small").trim(), "div");
}

#[test]
fn the_result_gets_its_inputs_and_no_expectations() {
    let keys = "run: 'sh %s', golden: '%{stem}.out', stdin: '%{stem}.in'";
    let project = Project::new(&format!("suites: {{ s: {{ include: '*.sh', {keys} }} }}"));
    project
        .write("big.sh", "echo 1\ngrep -q go && kill -SEGV $$\n")
        .write("big.in", "go\n")
        .write("big.out", "1\n");
    project
        .regress("reduce big.sh -o small.sh")
        .exits(0)
        .says("`regress add` writes new ones");
    assert_eq!(project.read("small.in"), "go\n");
    assert!(!project.path("small.out").exists());
}

#[test]
fn only_the_failing_run_line_is_kept() {
    let project = Project::new("suites: { s: { preset: lit } }");
    let crash = "# RUN: sh %s crash\n";
    let body = "# CHECK: one\necho one\n[ $1 ] || exit 0\nkill -SEGV $$\n";
    project.write(
        "big.test",
        format!("# RUN: sh %s | FileCheck %s\n{crash}{body}"),
    );
    project.regress("reduce big.test -o small").exits(0);
    assert_eq!(
        project.read("small").trim(),
        format!("{crash}kill -SEGV $$")
    );
}

#[test]
fn a_failure_that_any_smaller_file_would_have_is_refused() {
    let project = Project::new("suites: { s: { preset: lit } }");
    for (text, says) in [
        (
            "# RUN: sh %s | FileCheck %s\n# CHECK: 2\necho 1",
            "hold only for the whole file",
        ),
        ("# RUN: not sh %s\necho warning >&2", "should reject"),
    ] {
        project
            .write("a.test", text)
            .regress("reduce a.test -o small")
            .exits(2)
            .says(says);
    }
}

#[test]
fn a_reducer_of_the_programs_release_comes_before_the_newest() {
    let reducers = "[{ files: '*', run: 'shrink %{inverted-check} %{input}' }]";
    let keys = format!("preset: lit, path: [bin, other], reducers: {reducers}");
    let project = Project::new(&format!("suites: {{ s: {{ {keys} }} }}"));
    project
        .script("bin/tool", "kill -SEGV $$")
        .write("a.test", "RUN: tool %s\n");
    for (number, name) in ["other/shrink-9", "other/shrink-19", "bin/shrink"]
        .iter()
        .enumerate()
    {
        project.script(name, r#""$1" "$2"; [ $? = 1 ]"#);
        project
            .regress(&format!("reduce a.test -o {number}"))
            .exits(0)
            .says(name);
    }
}

#[test]
fn the_layout_of_a_reducers_own_output_is_kept() {
    let reducers = "[{ files: '*', run: './tidy %{check} %{name} %{output}' }]";
    let project = Project::new(&format!(
        "suites: {{ s: {{ preset: lit, reducers: {reducers} }} }}"
    ));
    project.script(
        "tidy",
        r#"printf 'kill -SEGV $$' > "$2"; "$1" && echo '  kill -SEGV $$' > "$3""#,
    );
    project.write("a.test", "# RUN: sh %s\ntrue\nkill -SEGV $$\n");
    project.regress("reduce a.test -o small").exits(0);
    assert_eq!(project.read("small"), "# RUN: sh %s\n  kill -SEGV $$\n");
}

#[test]
fn the_message_below_a_heading_is_kept() {
    let project = solver(
        r#"grep -q x "$1" || exit 0
           printf 'Traceback:\n  a frame\n' >&2
           grep -q div "$1" && echo DivisionError >&2 || echo NameError >&2; exit 1"#,
    );
    project
        .write("big.smt2", large("; EXIT: 0\n"))
        .regress("reduce big.smt2 --built-in -o small")
        .exits(0)
        .says("DivisionError");
    assert!(project.read("small").contains("div"));
}

#[test]
fn a_check_that_is_killed_before_it_asks_stops_nothing() {
    let reducers = "[{ files: '*.in', run: './reducer %{check} %{input}' }]";
    let suite = format!("include: '*.in', run: './crash %s %{{stem}}.log', reducers: {reducers}");
    let project = Project::new(&format!("suites: {{ s: {{ {suite} }} }}"));
    let silent = r#"perl -MIO::Socket::UNIX -e 'IO::Socket::UNIX->new(".judge") or die'"#;
    project
        .script("crash", r#"cat "$1" > "$2"; kill -SEGV $$"#)
        .script(
            "reducer",
            &format!(r#"{silent}; echo a > "$2"; timeout 20 "$1" "$2""#),
        )
        .write("a.in", "a\nb\n")
        .write("a.log", "");
    project.regress("reduce a.in -j1 -o small").exits(0);
    // The candidates wrote to a copy of the log.
    assert_eq!(
        ["small", "a.log"].map(|it| project.read(it)),
        ["a\n", "a\nb\n"]
    );
}
