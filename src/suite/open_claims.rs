//! Collecting the claims that the keys of `levels.yaml` make, and striking off those that a test meets.

use std::collections::HashSet;

use indexmap::IndexMap;
use itertools::Itertools;

use super::config::Config;
use super::discover::Test;
use super::document::SuiteSection;
use super::effects::Purpose;
use super::key_error::KeyError;
use super::layers::Suite;
use super::planner::Planner;
use super::presets;
use crate::formats::lit::bridge::LOCAL_FILES;
use crate::formats::{Candidate, Claim, Format, Keys, Strength, common_claims};
use crate::keys::{CommonKeys, Globs, KeyGroup};
use crate::plan::Plan;
use crate::text::Source;

/// The claims that no test has satisfied yet, by the path of their section in `levels.yaml`.
pub struct OpenClaims<'a> {
    planner: &'a Planner<'a>,
    purpose: Purpose,
    claims: IndexMap<Vec<String>, Vec<Claim>>,
}

impl<'a> OpenClaims<'a> {
    pub fn new(planner: &'a Planner<'a>, purpose: Purpose) -> OpenClaims<'a> {
        OpenClaims {
            planner,
            purpose,
            claims: IndexMap::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.claims.is_empty()
    }

    pub fn add(&mut self, section: &[String], mut claims: Vec<Claim>) {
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

    pub fn add_suite(&mut self, suite: &Suite, with_top: bool) {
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
    pub fn add_shared(&mut self, selected: &[Test]) {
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
                            format!("`{key}` has no effect in the format of any suite; remove it"),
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

    pub fn try_on(&mut self, test: &Test) {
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
    pub fn complaints(self) -> Vec<KeyError> {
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
