//! Tests that need a program or a privilege that a machine may lack. They have a harness of their
//! own, because a `#[test]` cannot decide at run time that it is ignored.

// A test that is missing from the lists below is dead code.
#![deny(dead_code)]

mod examples;
#[cfg(linux_glibc)]
mod linux;
mod lit_stand_in;
mod lit_suites;
mod manual;
mod needs;
mod ownership;
mod patch;
mod presets;

#[path = "../editing/encodings.rs"]
mod encodings;
#[cfg(linux_glibc)]
#[allow(dead_code, reason = "the `cli` tests use the rest")]
#[path = "../survival/fixture.rs"]
mod fixture;
#[path = "../pages.rs"]
mod pages;
#[allow(dead_code, reason = "the `cli` tests use the rest")]
#[path = "../support.rs"]
mod support;

use std::process::ExitCode;

use libtest_mimic::Arguments;

use needs::{LIT, Need, Need::Program};

/// Each test function, with what it needs.
macro_rules! trials {
    ($($test:path: $needs:expr,)*) => {
        vec![$(needs::trial(stringify!($test), $needs, $test)),*]
    };
}

fn main() -> ExitCode {
    let mut trials = trials![
        lit_stand_in::parameters_filters_and_shards_choose_what_runs: LIT,
        lit_stand_in::verbosity_reports_and_time_limits: LIT,
        lit_stand_in::a_link_with_lits_name_stands_in_for_it: LIT,
        lit_suites::local_configurations_apply_before_and_after_init: LIT,
        lit_suites::a_build_folder_with_llvms_helpers_runs_the_source_tests: LIT,
        lit_suites::a_folder_that_the_configuration_moves_to_the_front_of_path_stays_there: LIT,
        lit_suites::a_googletest_suite_is_handed_to_lit: LIT,
        lit_suites::retries_that_the_configuration_allows_are_made: LIT,
        lit_suites::a_broken_configuration_is_shown: LIT,
        lit_suites::a_lit_configuration_is_written_out_and_then_not_needed: LIT,
        ownership::another_users_configuration_is_not_picked_up_from_above: &[Need::Root],
        patch::a_dry_run_prints_what_patch_applies: &[Program("patch")],
        presets::cvc5_runs_with_no_configuration: &[Program("cvc5")],
        presets::the_csharp_preset_compiles_and_runs: &[Program("mcs"), Program("mono")],
        presets::z3_runs_with_no_configuration: &[Program("z3")],
    ];
    #[cfg(linux_glibc)]
    trials.extend(trials![
        linux::a_full_disk_passes_no_test_that_it_kept_from_being_judged:
            &[Program("unshare"), Need::PrivateMounts],
        linux::tests_cannot_reach_the_terminal_and_ctrl_c_leaves_it_as_it_was: &[Program("script")],
    ]);
    trials.extend(manual::trials());
    trials.extend(examples::trials());
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
