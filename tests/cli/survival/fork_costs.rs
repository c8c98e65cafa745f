//! What forks share to save time, and what they must not share.

use std::collections::HashSet;
use std::fs;

use super::fixture::{cc, project, starts, succeed, through_bash};
use crate::support::{Project, Ran};

/// Each start prints where its code lies, two bytes of a large constant, and the number of the file
/// that holds a copy of it. With `PATCH`, start-up changes the constant, as a loader may.
const LARGE: &str = r#"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
static const char data[12 << 20] = { [5 << 20] = 'a', [7 << 20] = 'b' };
static const char *volatile view = data;
__attribute__((constructor)) static void start_up(void) {
    FILE *log = fopen(getenv("START_UPS"), "a");
    fputs("x", log);
    fclose(log);
    while (getenv("SLOW") && clock() < CLOCKS_PER_SEC / 10) {}
    if (!getenv("PATCH")) return;
    char *pages = (char *)((size_t)view & ~0xffffUL) + 0x10000;
    mprotect(pages, 11 << 20, PROT_READ | PROT_WRITE);
    ((char *)view)[7 << 20] = 'c';
    mprotect(pages, 11 << 20, PROT_READ);
}
int main(void) {
    char line[999];
    long copy = 0;
    FILE *maps = fopen("/proc/self/maps", "r"), *log = fopen(getenv("STARTS"), "a");
    while (fgets(line, sizeof line, maps))
        if (strstr(line, "regress-code")) sscanf(line, "%*s %*s %*s %*s %ld", &copy);
    fprintf(log, "%p %ld\n", view, copy);
    printf("%c%c\n", view[5 << 20], view[7 << 20]);
}
"#;

/// `count` tests that each start the program `starts` times.
fn suite(keys: &str, variables: &str, count: usize, starts: usize, expected: &str) -> Project {
    let project = Project::new("");
    project.write("large.c", LARGE);
    succeed(cc(&project.path("large")).arg(project.path("large.c")));
    let logs = "STARTS: '%{root}/starts', START_UPS: '%{root}/start-ups'";
    let own = format!("preset: lit, path: [.], env: {{ {logs}, {variables} }}, {keys}");
    project.write("levels.yaml", format!("suites: {{ s: {{ {own} }} }}"));
    for number in 0..count {
        let lines = "RUN: large | FileCheck %s\n".repeat(starts);
        project.write(
            format!("{number}.test"),
            format!("{lines}CHECK: {expected}\n"),
        );
    }
    project
}

/// The different values in one column of what the starts noted.
fn noted(project: &Project, column: usize) -> HashSet<String> {
    let starts = project.read("starts");
    let words = starts.lines().map(|line| line.split(' ').nth(column));
    words.map(|word| word.unwrap().to_owned()).collect()
}

fn has_huge_pages() -> bool {
    let read = |path| fs::read_to_string(path).unwrap_or_default();
    let release = read("/proc/sys/kernel/osrelease");
    let version = release.split('.').map_while(|part| part.parse().ok());
    let setting = read("/sys/kernel/mm/transparent_hugepage/enabled");
    version.collect::<Vec<u32>>() >= vec![6, 1]
        && !setting.is_empty()
        && !setting.contains("[never]")
}

#[test]
fn all_jobs_share_one_start_up_for_each_start_in_a_run() {
    let project = suite("fork: [large]", "", 16, 3, "ab");
    project.run("-j8").exits(0);
    assert_eq!(project.read("start-ups"), "xxx");
    assert_eq!(noted(&project, 0).len(), 3);
}

#[test]
fn one_copy_of_the_code_serves_all_jobs_when_enough_tests_are_left() {
    let project = suite("fork: [large]", "", 150, 1, "ab");
    project
        .run("1.test 2.test 3.test 4.test 5.test 6.test")
        .exits(0);
    assert_eq!(noted(&project, 1), ["0".to_owned()].into());

    let ran = project.run("-j4");
    ran.exits(0);
    let copies = noted(&project, 1).len() - 1;
    assert_eq!(copies, usize::from(has_huge_pages()));
    let last = &ran.result("99.test")["runs"][0];
    assert_eq!(last["huge_pages"] == true, has_huge_pages());
}

#[test]
fn memory_that_start_up_has_changed_is_not_replaced() {
    let project = suite("fork: [large]", "PATCH: '1'", 150, 1, "ac");
    let ran = project.run("");
    assert_eq!(ran.exits(0).result("99.test")["runs"][0]["forked"], true);
}

#[test]
fn low_limits_on_files_cost_no_verdict() {
    for (limit, count, starts) in [("-n 64", 4, 30), ("-f 4096", 80, 1)] {
        let project = suite("fork: [large]", "", count, starts, "ab");
        let script = format!("ulimit {limit}; exec \"$@\"");
        Ran::of(&mut through_bash(&project, &script, "-j4")).exits(0);
    }
}

#[test]
fn a_program_that_mostly_starts_up_is_named_once() {
    const ADVICE: &str = "try `--fork large`";
    let project = suite("", "SLOW: '1'", 25, 1, "ab");
    assert_eq!(project.run("").exits(0).stdout.matches(ADVICE).count(), 1);

    let ran = project.run("--fork large");
    ran.exits(0).never_says(ADVICE);
    assert_eq!(ran.result("0.test")["runs"][0]["forked"], true);

    project.write("start-ups", "");
    project.run("--no-fork").exits(0).never_says(ADVICE);
    assert_eq!(project.read("start-ups").len(), 25);
}

#[test]
fn the_option_adds_to_the_programs_that_the_suite_lists() {
    let project = suite("fork: [large]", "", 1, 1, "ab");
    let ran = project.run("--fork other");
    assert_eq!(ran.exits(0).result("0.test")["runs"][0]["forked"], true);
    project.run("--fork large --no-fork").exits(2);
}

#[test]
fn reduce_forks_its_candidates_with_their_own_variables() {
    let project = project("");
    let suite = format!(
        "format: lit, include: '*.test', path: [bin], fork: [subject], \
         env: {{ STARTS: {:?} }}, test-env: {{ OWN: '%{{scratch}}' }}",
        project.path("starts")
    );
    project.write("levels.yaml", format!("suites: {{ s: {{ {suite} }} }}"));
    let crash = r#"test -d "$OWN" && grep -q "^needed" "$1" && kill -SEGV $$"#;
    let text = format!("RUN: subject -c '{crash}' sh %s\nfirst\nneeded\nlast\n");
    project.write("a.test", text);
    project.regress("reduce a.test -o small").exits(0);
    assert!(project.read("small").ends_with("%s\nneeded\n"));
    // Two starts find the failure, and one confirms the result.
    let starts = starts(&project);
    assert_eq!(starts.matches("normal").count(), 3, "{starts}");
    assert!(starts.contains("forked forked"), "{starts}");
}
