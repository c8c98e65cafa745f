//! A test that is stopped at a limit.

use insta::assert_snapshot;

use super::{lit_failure, sh_failure, sh_failure_with};

#[test]
fn time() {
    assert_snapshot!(sh_failure("# EXIT: 0\n# TIMEOUT: 0.05s\nexec sleep 600"), @"
    TIMEOUT a.sh  [TIME]
      it ran past the time limit of 50ms

      rerun: sh a.sh
    ");
}

#[test]
fn output() {
    assert_snapshot!(sh_failure_with("output-limit: 1KiB", "# EXIT: 0\nexec yes ''"), @"
    FAIL a.sh  [TIME]
      it was stopped at the output limit of 1.0 KiB (`output-limit`)

      rerun: sh a.sh
    ");
}

#[cfg(linux_glibc)]
#[test]
fn memory() {
    assert_snapshot!(sh_failure_with("memory: 16MiB", "# EXIT: 0\nheld=$(yes | head -c 50000000); sleep 600"), @"
    FAIL a.sh  [TIME]
      it was stopped at the memory limit of 16.0 MiB (`memory`)

      rerun: sh a.sh
    ");
}

#[test]
fn the_size_of_a_command() {
    let nested = format!("RUN: {}true{}", "%if a %{".repeat(200), "%}".repeat(200));
    let long = format!("RUN: echo {}", "%s ".repeat(200_000));
    let message = |test: &str| lit_failure(test).rsplit_once("^ ").unwrap().1.to_owned();
    assert_snapshot!(message(&nested), @"`%if` is nested deeper than the limit of 100");
    let subshells = format!("RUN: echo {}%s", "$(".repeat(200));
    assert_snapshot!(message(&subshells), @"the command is nested deeper than the limit of 100");
    assert_snapshot!(message(&long), @"the command is longer than the limit of 1048576 bytes");
}
