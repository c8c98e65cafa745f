//! Tests that need a program or a privilege that a machine may lack. They have a harness of their
//! own, because a `#[test]` cannot decide at run time that it is ignored.

// A test that is missing from the lists below is dead code.
#![deny(dead_code)]

mod conventions;
mod examples;
#[cfg(linux_glibc)]
mod linux;
mod lit_handed;
mod lit_shell;
mod lit_stand_in;
mod lit_suites;
mod manual;
mod needs;
mod ownership;
mod patch;
mod presets;
mod reducers;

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
        lit_handed::they_are_selected_and_judged_like_the_others: LIT,
        lit_handed::levels_yaml_can_hand_a_folder_to_lit: LIT,
        lit_handed::a_googletest_program_is_one_test: LIT,
        lit_shell::a_test_starts_where_lit_starts_it: LIT,
        lit_shell::lines_mean_what_they_mean_to_lits_shell: LIT,
        lit_shell::a_helper_lives_until_its_test_ends: &[LIT[0], LIT[1], Program("setsid")],
        lit_shell::only_llvms_file_check_is_replaced: LIT,
        lit_shell::variables_of_one_test_reach_its_forked_programs: LIT,
        lit_shell::the_newest_lit_has_its_own_rules: &[Program("lit")],
        lit_stand_in::parameters_filters_and_shards_choose_what_runs: LIT,
        lit_stand_in::a_failure_has_lits_banner_around_our_explanation: LIT,
        lit_stand_in::every_result_has_lits_code: LIT,
        lit_stand_in::limits_on_time_and_failures_stop_the_tests: LIT,
        lit_stand_in::a_link_with_lits_name_stands_in_for_it: LIT,
        lit_stand_in::the_launcher_finds_the_build_and_replaces_no_other_file: LIT,
        lit_stand_in::cmake_runs_the_launcher_through_add_llvm:
            &[LIT[0], LIT[1], Program("cmake"), Program("make")],
        lit_suites::local_configurations_apply_before_and_after_init: LIT,
        lit_suites::a_build_folder_with_llvms_helpers_runs_the_source_tests: LIT,
        lit_suites::a_folder_that_the_configuration_moves_to_the_front_of_path_stays_there: LIT,
        lit_suites::source_paths_work_through_the_builds_map: LIT,
        lit_suites::a_suite_adds_keys_to_a_live_configuration: LIT,
        lit_suites::the_binary_replaces_a_path_in_a_substitution: LIT,
        lit_suites::feature_limits_groups_and_standalone_tests_are_ours: LIT,
        lit_suites::an_export_says_only_what_differs: LIT,
        lit_suites::retries_that_the_configuration_allows_are_made: LIT,
        lit_suites::a_broken_configuration_is_shown: LIT,
        lit_suites::a_lit_configuration_is_written_out_and_then_not_needed: LIT,
        ownership::another_users_configuration_is_not_picked_up_from_above: &[Need::Root],
        patch::a_dry_run_prints_what_patch_applies: &[Program("patch")],
        conventions::dejagnu_directives_are_judged_with_gcc: &[Program("gcc")],
        conventions::dejagnu_directives_that_are_not_covered_are_refused: &[Program("gcc")],
        conventions::go_comments_are_judged_with_go: &[Program("go")],
        conventions::rustc_annotations_and_stderr_files_are_judged: &[Program("rustc")],
        conventions::z3_layout_is_judged_with_z3: &[Program("z3")],
        presets::a_missing_proof_checker_is_named: &[Program("cvc5")],
        presets::cvc5_runs_with_no_configuration: &[Program("cvc5")],
        presets::the_csharp_preset_compiles_and_runs: &[Program("mcs"), Program("mono")],
        reducers::llvm_reduce_of_the_same_release_shrinks_a_crash: &[Program("llc-19")],
        presets::z3_runs_with_no_configuration: &[Program("z3")],
    ];
    #[cfg(linux_glibc)]
    trials.extend(trials![
        linux::a_full_disk_passes_no_test_that_it_kept_from_being_judged:
            &[Program("unshare"), Need::PrivateMounts],
        linux::watching_leaves_out_the_build_tree_and_outlives_the_limit_on_watches:
            &[Program("unshare"), Need::PrivateMounts],
        linux::tests_cannot_reach_the_terminal_and_ctrl_c_leaves_it_as_it_was: &[Program("script")],
    ]);
    trials.extend(manual::trials());
    trials.extend(examples::trials());
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
