//! What the user has configured takes effect, or nothing runs.
//!
//! Each key makes claims, such as "some test has this golden file". They are tried on the selected
//! tests, and the rest of the suite is looked at only for those that are still open.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::bail;
use bstr::ByteSlice;
use indexmap::IndexMap;
use itertools::Itertools;

use super::config::Config;
use super::discover::{Found, Test, whole_suite};
use super::document::SuiteSection;
use super::flaws::flaws;
use super::key_error::KeyError;
use super::layers::Suite;
use super::planner::Planner;
use super::presets;
use crate::command::{Line, outline};
use crate::formats::lit::bridge::LOCAL_FILES;
use crate::formats::{Candidate, Claim, Format, Keys, Strength, common_claims};
use crate::keys::{CommonKeys, Globs, KeyGroup};
use crate::plan::Plan;
use crate::text::{Source, visible};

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

/// The claims that no test has satisfied yet, by the path of their section in `levels.yaml`.
struct Open<'a> {
    planner: &'a Planner<'a>,
    purpose: Purpose,
    claims: IndexMap<Vec<String>, Vec<Claim>>,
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
    let mut open = Open {
        planner,
        purpose,
        claims: IndexMap::new(),
    };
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
        if open.claims.is_empty() && by_suite.contains_key(&index)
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
                "suite `{}` has no test; correct its `root` and `include`, or mark it `optional: true`",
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

impl Open<'_> {
    fn add(&mut self, section: &[String], mut claims: Vec<Claim>) {
        let strongest = match self.purpose {
            Purpose::Editing => Strength::Always,
            Purpose::SomeTests => Strength::UnlessEditing,
            Purpose::WholeSuite | Purpose::Lint => Strength::WholeSuite,
        };
        claims.retain(|claim| claim.strength <= strongest);
        if !claims.is_empty() {
            let all = self.claims.entry(section.to_vec()).or_default();
            // Suites of one format make the same claims of the keys that they share.
            claims.retain(|claim| {
                !all.iter()
                    .any(|known| known.key == claim.key && known.value == claim.value)
            });
            all.extend(claims);
        }
    }

    fn add_suite(&mut self, suite: &Suite, with_top: bool) {
        for layer in &suite.layers {
            let Some(path) = layer
                .path
                .as_ref()
                .filter(|path| with_top || !path.is_empty())
            else {
                continue;
            };
            // Such an override is there for files that are no tests.
            let CommonKeys {
                include, exclude, ..
            } = &layer.keys.common;
            let chooses_files =
                layer.matching.is_some() && (include.is_some() || exclude.is_some());
            let is_lit_folder = || {
                layer.matching.iter().flat_map(Globs::iter).any(|glob| {
                    let folder = suite.root.join(glob.glob().trim_end_matches("**"));
                    LOCAL_FILES.iter().any(|name| folder.join(name).exists())
                })
            };
            if self.purpose == Purpose::Lint {
                self.add(path, suite.format.lint_claims(&layer.keys));
            }
            if !chooses_files && !is_lit_folder() {
                self.add(
                    path,
                    claims_of(suite.format, layer.matching.as_ref(), &layer.keys),
                );
            }
        }
    }

    /// The keys at the top and in levels, which some suite must read.
    fn add_shared(&mut self, selected: &[Test]) {
        let Config { suites, levels, .. } = self.planner.config;
        let top = suites
            .iter()
            .flat_map(|suite| &suite.layers)
            .find(|layer| layer.path == Some(Vec::new()));
        let of_levels = levels
            .iter()
            .map(|(number, level)| (level_path(*number), &level.keys));
        for (path, keys) in top
            .map(|layer| (Vec::new(), &layer.keys))
            .into_iter()
            .chain(of_levels)
        {
            let is_unread = |key: &String| {
                suites
                    .iter()
                    .all(|suite| suite.format.unread_keys(keys).contains(key))
            };
            let unread = keys.given().into_iter().filter(is_unread);
            self.add(
                &path,
                unread
                    .map(|key| {
                        Claim::new(
                            &[&key],
                            format!("no suite's format reads `{key}`; remove it"),
                            |_| false,
                        )
                    })
                    .collect(),
            );
        }
        for (number, level) in levels {
            let path = level_path(*number);
            let suites_here = selected
                .iter()
                .filter(|test| test.level == *number)
                .map(|test| test.suite)
                .dedup();
            suites_here.for_each(|suite| {
                self.add(&path, claims_of(suites[suite].format, None, &level.keys))
            });
            self.add(
                &[],
                level
                    .matching
                    .iter()
                    .flat_map(|globs| Claim::of_globs(&[&path[0], &path[1], "match"], globs))
                    .collect(),
            );
        }
    }

    fn try_on(&mut self, test: &Test) {
        if self.claims.is_empty() {
            return;
        }
        let (planner, suite) = (self.planner, &self.planner.config.suites[test.suite]);
        let make_plan = &|| match planner.read(test) {
            Ok(file) => suite.format.plan_of(&file),
            Err(problem) => Plan {
                error: Some(problem),
                ..Plan::default()
            },
        };
        let unread = || {
            planner.with_source(
                test,
                Source::new(&test.path(planner.config), &test.name, Vec::new()),
            )
        };
        let candidate = std::cell::LazyCell::new(|| Candidate {
            file: unread(),
            make_plan,
            plan: Default::default(),
        });
        let layers = suite.scope(Some(&test.relative)).0.into_iter();
        for path in layers
            .filter_map(|at| suite.layers[at].path.as_ref())
            .chain([&level_path(test.level)])
        {
            if let Some(claims) = self.claims.get_mut(path) {
                claims.retain(|claim| !(claim.holds)(&candidate));
                if claims.is_empty() {
                    self.claims.swap_remove(path);
                }
            }
        }
    }

    /// `regress config` writes out what presets say, and presets are exempt.
    fn complaints(self) -> Vec<KeyError> {
        let of_presets = std::cell::LazyCell::new(claims_of_presets);
        let sections = self.claims.into_iter().sorted_by(|a, b| a.0.cmp(&b.0));
        let claims = sections.flat_map(|(section, claims)| {
            claims
                .into_iter()
                .map(move |claim| (section.clone(), claim))
        });
        claims
            .filter(|(_, claim)| {
                !of_presets.contains(&(claim.key.last().cloned(), claim.value.clone()))
            })
            .map(|(section, claim)| KeyError {
                path: [section, claim.key].concat(),
                message: claim.complaint,
            })
            .collect()
    }
}

fn level_path(level: u32) -> Vec<String> {
    vec!["levels".to_owned(), level.to_string()]
}

fn claims_of(format: Format, matching: Option<&Globs>, keys: &Keys) -> Vec<Claim> {
    let of_match = matching
        .into_iter()
        .flat_map(|globs| Claim::of_globs(&["match"], globs));
    of_match
        .chain(common_claims(&keys.common))
        .chain(format.claims(keys))
        .collect()
}

/// Only the claims about which tests exist. A copied `golden` must still fit.
fn claims_of_presets() -> HashSet<(Option<String>, String)> {
    let suite_of = |name: &&str| {
        let mut section = SuiteSection::default();
        section.own.preset = Some((*name).to_owned());
        Suite::new(name, &section, None, &Keys::default(), "".as_ref()).ok()
    };
    let claims = |suite: Suite| {
        suite
            .layers
            .iter()
            .flat_map(|layer| claims_of(suite.format, layer.matching.as_ref(), &layer.keys))
            .collect_vec()
    };
    let all = presets::NAMES
        .iter()
        .filter_map(suite_of)
        .flat_map(claims)
        .filter(|claim| ["match", "testers", "infer"].contains(&&*claim.key[0]));
    all.map(|claim| (claim.key.last().cloned(), claim.value))
        .collect()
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
