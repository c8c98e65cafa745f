//! What the user has configured takes effect, or nothing runs.
//!
//! Each key makes claims, such as "some test has this golden file". They are tried on the selected
//! tests, and the rest of the suite is looked at only for those that are still open.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::bail;
use bstr::ByteSlice;
use itertools::Itertools;

use super::discover::{Found, Test, whole_suite};
use super::flaws::flaws;
use super::key_error::KeyError;
use super::layers::Suite;
use super::open_claims::OpenClaims;
use super::planner::Planner;
use crate::command::{Line, outline};
use crate::formats::Claim;
use crate::text::visible;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// `bless`, which may create what is missing.
    Editing,
    SomeTests,
    /// No path, filter or shard narrows the run.
    WholeSuite,
    /// Also finds what is only untidy, such as a rule that never matches.
    Lint,
}

/// `selected` may be in any order, and be any part of the tests.
pub fn check_effects(planner: &Planner, selected: &[Test], purpose: Purpose) -> anyhow::Result<()> {
    let config = planner.config;
    let Some(error) = idle_keys(planner, selected, purpose)?.into_iter().next() else {
        return Ok(());
    };
    match config
        .file
        .as_ref()
        .filter(|_| !error.path.is_empty() && !config.is_lit())
    {
        Some(file) => Err(error.in_file(file)),
        None => bail!(error),
    }
}

pub fn idle_keys(
    planner: &Planner,
    selected: &[Test],
    purpose: Purpose,
) -> anyhow::Result<Vec<KeyError>> {
    let config = planner.config;
    let mut open = OpenClaims::new(planner, purpose);
    let by_suite = selected.iter().into_group_map_by(|test| test.suite);
    let is_judged = |&(index, suite): &(usize, &Suite)| {
        let whole = suite.scope(None);
        let is_exempt = suite.get(&whole, |keys| &keys.optional) == Some(&true)
            || suite
                .get(&whole, |keys| &keys.skip)
                .is_some_and(|reason| !reason.is_empty());
        !is_exempt && (config.paths.is_empty() || by_suite.contains_key(&index))
    };
    let suites = config
        .suites
        .iter()
        .enumerate()
        .filter(is_judged)
        .collect_vec();
    // What all suites share can be judged only when all are.
    let judges_all = suites.len() == config.suites.len() && config.options.suites.is_empty();
    // A lit configuration is a program, and no user has written these keys.
    if !config.is_lit() {
        // lit was asked only about the given paths, so the rest of its suites is not known.
        suites
            .iter()
            .filter(|(_, suite)| !suite.is_from_lit || config.paths.is_empty())
            .for_each(|(_, suite)| open.add_suite(suite, judges_all));
    }
    if judges_all {
        open.add_shared(selected);
    }
    if suites.is_empty() {
        return Ok(Vec::new());
    }
    if let Some(binary) = &config.options.binary {
        open.add(&[], vec![binary_claim(binary)]);
    }

    if !config.options.args.is_empty() {
        let complaint =
            "no command takes the arguments after `--`; write `%{args}` where they belong";
        open.add(
            &[],
            vec![Claim::new(&[], complaint, |test| {
                test.has_run(|run| run.takes_args)
            })],
        );
    }

    let mut errors = Vec::new();
    for &(index, _) in &suites {
        let tests = by_suite.get(&index).map_or(&[][..], Vec::as_slice);
        errors.extend(flaws(planner, tests));
        tests.iter().for_each(|test| open.try_on(test));
    }
    for &(index, suite) in &suites {
        if open.is_empty() && by_suite.contains_key(&index)
            || config.is_lit()
            || suite.is_from_lit && !by_suite.contains_key(&index)
            || config.takes_any_named_file && !config.paths.is_empty()
        {
            continue;
        }
        let Found {
            tests, unlisted, ..
        } = whole_suite(config, index)?;
        if tests.is_empty() && unlisted.is_empty() && purpose != Purpose::Editing {
            let message = format!(
                "suite `{}` has no tests; correct its `root` and `include`, or mark it `optional: true`",
                suite.name
            );
            errors.push(KeyError {
                path: ["suites", &suite.name, "include"].map(str::to_owned).into(),
                message,
            });
        }
        tests
            .iter()
            .chain(&unlisted)
            .for_each(|test| open.try_on(test));
    }
    errors.extend(open.complaints());
    Ok(errors)
}

fn binary_claim(binary: &Path) -> Claim {
    let name = binary.file_name().unwrap_or_default().to_owned();
    let complaint = format!(
        "no test starts `{}`, so --binary would have no effect; the tests must call the program by that name",
        visible(name.as_bytes())
    );
    let is_named = move |word: &OsStr| Path::new(word).file_name() == Some(&name);
    // A word may itself be a command, as after `sh -c`.
    let starts_it = move |line: &Line| {
        let words = outline(&line.text)
            .into_iter()
            .flat_map(|command| command.words);
        words.into_iter().any(|word| {
            is_named(&word)
                || word
                    .as_bytes()
                    .fields()
                    .any(|part| is_named(OsStr::from_bytes(part)))
        })
    };
    Claim::new(&[], complaint, move |test| {
        test.has_run(|run| {
            run.steps
                .iter()
                .flat_map(|step| &step.script.lines)
                .any(&starts_it)
        })
    })
}
