//! Seeded inputs for the parsers, and for the shards. `fuzz/` searches further.

use fastrand::Rng;
use itertools::Itertools;
use serde_json::Value;

use super::listed;
use crate::support::{Project, SH_SUITE, text};

const COMMON: &[&str] = &[
    "\n", "\n", " ", " ", "\r", "\t", "\0", "a", "1", "-", "é", "\u{a0}", "'", "\"", "\\", "(",
    ")", "{", "}", "[", "]", "#", "$", "%", "=", ":", ",", "*",
];
const DIRECTIVES: &[&str] = &[
    "\n; EXPECT:",
    "\n;EXIT:",
    "\n% COMMAND-LINE:",
    "\n# SCRUBBER:",
    "\n; TIMEOUT:",
    "\n; DISABLE-TESTER:",
    "\n; EXPECT",
    "\n; COMMAND LINE",
    "\n;EXIT:0\n",
];
const RUN_LINES: &[&str] = &[
    "\nRUN:",
    "\nDEFINE: %{a} =",
    "\nREDEFINE:",
    "\nREQUIRES:",
    "\nXFAIL:",
    "END.",
    "%{a}",
    "%if ",
    "%{",
    "%}",
    "%else",
    "%(line",
    "%s",
    "%{/t:real}",
    "{{",
    "}}",
    "&&",
    "!",
    "\\\n",
];
const COMMANDS: &[&str] = &[
    "\nRUN: a",
    "|",
    "||",
    "&&",
    "&",
    ";",
    "<",
    ">",
    "2>&",
    "`",
    "$(",
    "$'",
    r"\x4",
    "not ",
    "env ",
    "-u ",
    "cd ",
    "FileCheck %s ",
    "--check-prefix=",
    "%t",
];
const TAGS: &[&str] = &[
    "\n// <Expects ",
    "\n//<Options>",
    "\n// <Title>",
    "</Expects>",
    "</Options>",
    "Status=Error",
    " id=",
    " span=",
    ">",
    "/>",
    "<",
    "//",
    "(?",
    "[:",
    r"\p{",
];
const LISTS: &[&str] = &[
    "\nREG0_TESTS =",
    "\nV +=",
    "$(V)",
    "${",
    "\\\n",
    "\nset(regress_0_tests ",
    "\nlist(APPEND V ",
    "#[[",
    "]]",
    "[=[",
    ";",
    "..",
    "/",
];

fn soup(rng: &mut Rng, pieces: &[&str]) -> Vec<u8> {
    let mut text = pieces[0].as_bytes().to_vec();
    for _ in 0..rng.u8(..16) {
        match rng.u8(..20) {
            0 => text.push(rng.u8(..)),
            1..10 => text.extend(rng.choice(COMMON).unwrap().bytes()),
            _ => text.extend(rng.choice(pieces).unwrap().bytes()),
        }
    }
    text
}

/// `lint` reads and plans each test, and runs none.
#[test]
fn every_test_gets_a_plan_or_an_error() {
    let project = Project::new(
        "suites:
  directives: { preset: cvc5, binary: 'true' }
  lit: { preset: lit }
  lit-shell: { preset: lit, shell: lit, expansion-limit: 3 }
  expects: { format: expects, include: '*.cs', compile: 'true' }",
    );
    let mut rng = Rng::with_seed(1);
    let kinds = [
        ("smt2", DIRECTIVES),
        ("run.test", RUN_LINES),
        ("test", COMMANDS),
        ("cs", TAGS),
    ];
    for (case, (suffix, pieces)) in (0..500).cartesian_product(kinds) {
        project.write(format!("{case}.{suffix}"), soup(&mut rng, pieces));
    }
    project.regress("lint").exits(1).says("3000 tests");
}

#[test]
fn every_list_gives_its_tests_or_an_error_that_names_it() {
    let mut rng = Rng::with_seed(1);
    // Chance alone seldom opens and closes a CMake block.
    let lists = [
        ("Makefile.tests", "", ""),
        ("CMakeLists.txt", "set(regress_0_tests ", "\n)"),
        ("entries", "", ""),
    ];
    for (name, start, end) in lists {
        let project = Project::new(&format!("suites: {{ s: {{ preset: lit, list: {name} }} }}"));
        let mut entries = 0;
        for _ in 0..300 {
            let list = [start.as_bytes(), &soup(&mut rng, LISTS), end.as_bytes()].concat();
            let ran = project.write(name, list).run("4");
            if ran.results.is_empty() {
                let error = &ran.exits(2).stderr;
                assert!(
                    error.contains(name) || error.contains("no test was found"),
                    "{error}"
                );
            }
            // A listed file that is missing is an error, which quotes its entry.
            let is_missing = |result: &&Value| !project.path(text(result, "test")).exists();
            for result in ran.results.iter().filter(is_missing) {
                entries += 1;
                let place = &result["failures"][0]["place"];
                assert_eq!(place["file"], name, "{result}");
                assert!(
                    place["mark"][0].as_u64() < place["mark"][1].as_u64(),
                    "{result}"
                );
            }
        }
        assert!(entries > 0, "no {name} had an entry");
    }
}

#[test]
fn shards_partition_the_tests() {
    let mut rng = Rng::with_seed(1);
    for tests in [1, 7, 40] {
        let project = Project::new(SH_SUITE);
        let mut times = String::new();
        for number in 0..tests {
            let name = format!("regress{}/{number}.sh", rng.u8(..2));
            project.write(&name, "");
            if rng.bool() {
                let result = serde_json::json!({ "test": name, "suite": "sh", "level": 0, "status": "pass", "seconds": rng.f64() * 100.0, "runs": [] });
                times += &format!("{result}\n");
            }
        }
        project.write("times.jsonl", times);
        let all = listed(&project, "");
        for (count, more) in [1, 2, 3, 9]
            .into_iter()
            .cartesian_product(["", "--times times.jsonl"])
        {
            let shards = (1..=count)
                .map(|number| listed(&project, &format!("--shard {number}/{count} {more}")))
                .join(" ");
            assert_eq!(
                shards.split_whitespace().sorted().join(" "),
                all,
                "{count} shards {more}"
            );
        }
    }
}
