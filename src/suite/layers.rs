//! A suite: where its tests lie, and the layers of keys that apply to them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use globset::GlobSet;

use super::document::SuiteSection;
use super::key_error::KeyError;
use super::presets;
use crate::formats::lit::bridge::Described;
use crate::formats::lit::handed::Handed;
use crate::formats::{Format, Keys};
use crate::keys::{CommonKeys, Entry, Globs};
use crate::paths::anchored;

pub struct Suite {
    pub name: String,
    pub format: Format,
    pub root: PathBuf,
    pub list: Option<PathBuf>,
    /// The file names that may be its list, when none is given.
    pub find_list: Vec<String>,
    pub is_from_lit: bool,
    /// lit runs every test of it.
    pub is_all_handed: bool,
    /// The tests that only lit can run, by their paths from the root.
    pub handed: BTreeMap<PathBuf, Handed>,
    /// Weakest first: the presets with their overrides, the top of the file, the suite's own
    /// keys, and its overrides.
    pub(super) layers: Vec<Layer>,
    /// A level's keys go before this layer.
    first_override: usize,
    /// Every layer's globs in one set, and the layer that each belongs to.
    globs: GlobSet,
    glob_layers: Vec<usize>,
}

pub(super) struct Layer {
    pub matching: Option<Globs>,
    pub keys: Keys,
    /// The keys that lead to it in `levels.yaml`. `None` for a preset.
    pub path: Option<Vec<String>>,
}

/// The layers that apply to one file, weakest first.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Scope(pub(super) Vec<usize>);

impl Suite {
    /// What lit has `described` counts as the last of the presets.
    pub(super) fn new(
        name: &str,
        own: &SuiteSection,
        described: Option<Described<SuiteSection>>,
        top: &Keys,
        home: &Path,
    ) -> Result<Suite> {
        let (mut layers, mut whole) = (Vec::new(), SuiteSection::default());
        let is_all_handed = described.as_ref().is_some_and(|suite| suite.is_all_handed);
        let (from_lit, handed) = described.map(|suite| (suite.section, suite.handed)).unzip();
        let preset = [Some(own), from_lit.as_ref()]
            .into_iter()
            .find_map(|section| section?.own.preset.clone());
        let path = vec!["suites".to_owned(), name.to_owned()];
        let presets = presets::chain(preset.as_deref()).map_err(|error| {
            anyhow!(KeyError {
                path: [&path[..], &["preset".to_owned()]].concat(),
                message: error.to_string()
            })
        })?;
        for preset in presets.into_iter().chain(from_lit) {
            layers.push(Layer {
                matching: None,
                keys: preset.keys.clone(),
                path: None,
            });
            layers.extend(overrides(&preset, None)?);
            whole.update(&preset);
        }
        whole.update(own);
        layers.push(Layer {
            matching: None,
            keys: top.clone(),
            path: Some(Vec::new()),
        });
        layers.push(Layer {
            matching: None,
            keys: own.keys.clone(),
            path: Some(path.clone()),
        });
        let first_override = layers.len();
        layers.extend(overrides(own, Some(&path))?);

        let implied = Format::implied_by(&whole.keys);
        let whole = whole.own;
        let Some(format) = whole.format.or(implied) else {
            let message = format!(
                "suite `{name}` does not say how to run its tests; give it a `run` command, a `format` or a `preset` ({})",
                presets::NAMES.join(", ")
            );
            bail!(KeyError { path, message });
        };
        for layer in &layers[first_override - 1..] {
            // A key that the format does not read would leave its author believing in a check.
            if let Some(key) = format.unread_keys(&layer.keys).pop() {
                let message = format!(
                    "the {} format does not use `{key}`; remove it",
                    format.traits().name
                );
                bail!(KeyError {
                    path: [layer.path.clone().unwrap_or_default(), vec![key]].concat(),
                    message
                });
            }
        }

        let (glob_layers, globs): (Vec<_>, Vec<_>) = (layers.iter().enumerate())
            .flat_map(|(at, layer)| {
                layer
                    .matching
                    .iter()
                    .flat_map(Globs::iter)
                    .map(move |g| (at, g))
            })
            .unzip();
        let root = anchored(home, whole.root.unwrap_or_default());
        Ok(Suite {
            name: name.to_owned(),
            format,
            list: whole.list.map(|list| anchored(&root, list)),
            find_list: whole.find_list.unwrap_or_default(),
            is_all_handed,
            is_from_lit: handed.is_some(),
            handed: handed
                .into_iter()
                .flatten()
                .map(|test| (test.relative.clone(), test))
                .collect(),
            root,
            globs: GlobSet::new(globs)?,
            glob_layers,
            first_override,
            layers,
        })
    }

    /// For a path from the root, or with `None` for the suite as a whole.
    pub fn scope(&self, relative: Option<&Path>) -> Scope {
        let matches = relative.map_or(Vec::new(), |path| self.globs.matches(path));
        let always = (0..self.first_override).filter(|&at| self.layers[at].matching.is_none());
        let mut layers: Vec<usize> = always
            .chain(matches.iter().map(|&at| self.glob_layers[at]))
            .collect();
        layers.sort_unstable();
        layers.dedup();
        Scope(layers)
    }

    /// The strongest value of one key.
    pub fn get<'a, T>(
        &'a self,
        scope: &Scope,
        key: impl Fn(&'a CommonKeys) -> &'a Option<T>,
    ) -> Option<&'a T> {
        scope
            .0
            .iter()
            .rev()
            .find_map(|&at| key(&self.layers[at].keys.common).as_ref())
    }

    /// Whether anything but the defaults, which are the first layer, sets `opposites`.
    pub fn names_answers(&self, scope: &Scope) -> bool {
        let mut own = scope.0.iter().skip(1);
        own.any(|&at| self.layers[at].keys.common.opposites.is_some())
    }

    /// Combines the layers. This is the order of precedence, weakest first: the presets, the top of
    /// the file, the suite, the level, the overrides, and the options of the command line.
    pub fn keys(&self, scope: &Scope, level: Option<&Keys>, options: &Keys) -> Keys {
        let (weaker, stronger) = scope
            .0
            .split_at(scope.0.partition_point(|&at| at < self.first_override));
        let keys = |at: &usize| &self.layers[*at].keys;
        let mut all = Keys::default();
        weaker
            .iter()
            .map(keys)
            .chain(level)
            .chain(stronger.iter().map(keys))
            .chain([options])
            .for_each(|k| all.update(k));
        all
    }

    /// The presets' overrides, and then its own.
    pub fn overrides(&self) -> impl Iterator<Item = (&Globs, &Keys)> {
        self.layers
            .iter()
            .filter_map(|layer| Some((layer.matching.as_ref()?, &layer.keys)))
    }

    pub(super) fn all_keys(&self) -> impl Iterator<Item = &Keys> {
        self.layers.iter().map(|layer| &layer.keys)
    }
}

fn overrides(section: &SuiteSection, path: Option<&[String]>) -> Result<Vec<Layer>> {
    let layers = (1usize..)
        .zip(section.own.overrides.iter().flatten())
        .map(|(number, each)| {
            let matching = each.own.r#match.clone().ok_or_else(|| {
                anyhow!("override {number} needs a `match` to say which tests it applies to")
            })?;
            Ok(Layer {
                matching: Some(matching),
                keys: each.keys.clone(),
                path: path.map(|path| {
                    [path, &["overrides".to_owned(), (number - 1).to_string()]].concat()
                }),
            })
        });
    layers.collect()
}
