//! Adding the suites that lit describes to a document.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use super::config::Options;
use super::document::{Document, SuiteSection};
use super::locate::lit_for;
use crate::formats::lit::bridge::{Answer, Described, Question};
use crate::paths::anchored;
use crate::text::visible_path;

/// What lit says of the suites of a document, by their names there.
pub type Descriptions = HashMap<String, Described<SuiteSection>>;

pub fn ask(question: &Question) -> Result<Answer<SuiteSection>> {
    lit_for(question.paths)?.ask(question)
}

/// Each suite gets `own` for its keys, and a name that is still free.
pub fn add(
    suites: Vec<Described<SuiteSection>>,
    own: &SuiteSection,
    document: &mut Document,
    descriptions: &mut Descriptions,
) {
    for suite in suites {
        let mut name = suite.name.clone();
        while document.own.suites.contains_key(&name) {
            name.push('+');
        }
        document.own.suites.insert(name.clone(), own.clone());
        descriptions.insert(name, suite);
    }
}

/// Asks lit about the folders that `lit` and `hand-to-lit` name. Those of `paths` that lie in a
/// build folder are moved to where the tests are.
pub fn complete(
    document: &mut Document,
    home: &Path,
    paths: &mut Vec<PathBuf>,
    options: &Options,
) -> Result<Descriptions> {
    let (given, mut descriptions) = (paths.clone(), Descriptions::new());
    let (mut used, mut sources) = (Vec::new(), Vec::new());
    let mut ask_about = |folder: &String, hands_all| {
        let folder = anchored(home, folder);
        if !folder.is_dir() {
            bail!("{} is not a folder", visible_path(&folder));
        }
        let answer = ask(&Question {
            paths: &[folder],
            params: &options.lit_params,
            within: &given,
            hands_all,
        })?;
        used.extend(answer.used);
        sources.extend(answer.sources);
        Ok(answer.suites)
    };

    let mut other_roots = Vec::new();
    for (name, mut own) in document.own.suites.clone() {
        let Some(folder) = own.own.lit.take() else {
            other_roots.push(anchored(home, own.own.root.unwrap_or_default()));
            continue;
        };
        if own.own.root.is_some() || own.own.format.is_some() {
            bail!("suite `{name}`: `lit` gives its `root` and `format`; remove them");
        } else if !options.suites.is_empty() && !options.suites.contains(&name) {
            continue;
        }
        let mut suites = ask_about(&folder, false).with_context(|| format!("suite `{name}`"))?;
        descriptions.insert(name, suites.remove(0));
        // The others lie inside it, and its globs do not start at their roots.
        own.own.overrides = None;
        add(suites, &own, document, &mut descriptions);
    }
    for folder in document
        .own
        .hand_to_lit
        .clone()
        .iter()
        .flatten()
        .filter(|_| options.suites.is_empty())
    {
        let suites = ask_about(folder, true).context("hand-to-lit")?;
        add(
            suites,
            &SuiteSection::default(),
            document,
            &mut descriptions,
        );
    }
    if !given.is_empty() {
        let holds_others = |path: &PathBuf| other_roots.iter().any(|root| root.starts_with(path));
        paths.retain(|path| !used.contains(path) || holds_others(path));
        *paths = paths.drain(..).chain(sources).unique().collect();
    }
    Ok(descriptions)
}
