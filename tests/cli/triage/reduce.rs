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
        small.starts_with("; COMMAND-LINE: --fast\n; EXPECT: sat\n") && small.len() < 70,
        "{small}"
    );
    project.regress("small.smt2").exits(1).says("SIGSEGV");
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
        .says("needs --against");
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
