//! Making a [`Config`] from a file, a lit configuration or the command line alone.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use itertools::Itertools;

use super::config::Level;
use super::document::{Section, SuiteSection};
use super::from_lit::{self, Descriptions};
use super::key_error::KeyError;
use super::lists::find_list;
use super::locate::{FILE_NAME, is_lit_file, nearest, refuse_foreign_lit_files};
use super::run_option::keys_for_inputs;
use super::{Config, Document, Options, Suite, yaml};
use crate::formats::lit::bridge::{Described, LIT_FILES, Question};
use crate::keys::Entry;
use crate::paths::{anchored, parent, real, shortened};
use crate::text::{did_you_mean, read_text, visible_path};

const HOW_TO_START: &str =
    "there is no levels.yaml or lit configuration in this folder or above it. To start:

  regress init                               look at this folder and write a levels.yaml
  regress 0 --preset cvc5 --binary PATH      run a CVC4 or cvc5 suite as it is
  regress --run './compiler %s' tests/*.c    run a command on each file

--preset and --run are not remembered, so give them every time.";

/// The budgets of levels 0 to 3 when the file gives none. Level 4 takes the rest.
const BUDGET_SECONDS: [u64; 4] = [1, 5, 10, 100];

#[derive(Clone, Debug)]
pub enum Origin {
    /// The nearest `levels.yaml`, or else the nearest lit configuration.
    Nearest,
    File(PathBuf),
    /// No file: one suite, from `--preset` and `--run`.
    Options {
        preset: Option<String>,
        run: Option<String>,
    },
}

/// `paths` are absolute.
pub fn load(origin: &Origin, paths: &[PathBuf], options: &Options) -> Result<Config> {
    let cwd = std::env::current_dir().context("the current folder cannot be read")?;
    let start = paths.first().unwrap_or(&cwd);
    let file = match origin {
        Origin::Options { preset, run } => return from_options(preset, run, &cwd, paths, options),
        Origin::File(file) => anchored(&cwd, file),
        Origin::Nearest => {
            let found = [&[FILE_NAME][..], LIT_FILES]
                .iter()
                .find_map(|names| nearest(names, start, &cwd).transpose());
            let file = found.ok_or_else(|| match paths.iter().find(|path| !path.exists()) {
                Some(path) => anyhow!("{} does not exist", visible_path(&shortened(&cwd, path))),
                None => anyhow!(HOW_TO_START),
            })??;
            if is_lit_file(&file) {
                refuse_foreign_lit_files(paths, &cwd)?;
            }
            file
        }
    };
    let home = file.parent().unwrap_or(&cwd).to_owned();
    let name = visible_path(&shortened(&cwd, &file)).into_owned();
    if is_lit_file(&file) {
        let whole = std::slice::from_ref(&home);
        let answer = from_lit::ask(&Question {
            paths: if paths.is_empty() { whole } else { paths },
            params: &options.lit_params,
            ..Question::default()
        })?;
        // Our own files go to the build folder, also when the tests were named in the source tree.
        let file = answer.config_map.get(&file).unwrap_or(&file);
        let config = of_lit_suites(answer.suites, parent(file), options).context(name)?;
        return Ok(Config {
            file: Some(file.clone()),
            paths: if paths.is_empty() {
                Vec::new()
            } else {
                answer.sources
            },
            ..config
        });
    }
    let text = read_text(&file).with_context(|| format!("cannot read {name}"))?;
    let (mut document, mut paths) = (yaml::parse(&text, &name)?, paths.to_vec());
    let config = from_lit::complete(&mut document, &home, &mut paths, options)
        .and_then(|descriptions| build(&document, descriptions, &home, options))
        .map_err(|error| match error.downcast_ref::<KeyError>() {
            Some(error) => error.in_file(&file),
            None => error.context(name),
        })?;
    let paths = paths.iter().map(|path| within(&config, path)).collect();
    Ok(Config {
        file: Some(file),
        paths,
        ..config
    })
}

/// These suites, in this order. The names of tests start at the root of the first.
pub fn of_lit_suites(
    suites: Vec<Described<SuiteSection>>,
    home: &Path,
    options: &Options,
) -> Result<Config> {
    let root = suites
        .first()
        .and_then(|suite| suite.section.own.root.clone());
    let (mut document, mut descriptions) = Default::default();
    from_lit::add(
        suites,
        &SuiteSection::default(),
        &mut document,
        &mut descriptions,
    );
    Ok(Config {
        base: anchored(home, root.unwrap_or_default()),
        ..build(&document, descriptions, home, options)?
    })
}

/// A path that reaches a suite through a link, as seen from that suite's root.
fn within(config: &Config, path: &Path) -> PathBuf {
    let roots = || config.suites.iter().map(|suite| &suite.root);
    if roots().any(|root| path.starts_with(root) || root.starts_with(path)) {
        return path.to_owned();
    }
    let through_link = |root: &PathBuf| {
        path.ancestors().find_map(|start| {
            let whole: PathBuf = real(start)
                .iter()
                .chain(path.strip_prefix(start).ok()?)
                .collect();
            Some(root.join(whole.strip_prefix(real(root)).ok()?))
        })
    };
    roots()
        .find_map(through_link)
        .unwrap_or_else(|| path.to_owned())
}

fn from_options(
    preset: &Option<String>,
    run: &Option<String>,
    cwd: &Path,
    paths: &[PathBuf],
    options: &Options,
) -> Result<Config> {
    let mut section = SuiteSection::default();
    section.own.preset = preset.clone();
    section.keys.recipe.run = run.clone();
    if preset.is_none() {
        if paths.is_empty() {
            bail!(
                "--run needs the files or folders to run it on, as in: regress --run './compiler %s' tests/*.c"
            );
        }
        section.keys.update(&keys_for_inputs(cwd, paths));
    }
    let name = preset.clone().unwrap_or_else(|| "run".to_owned());
    let mut document = Document::default();
    document.own.suites.insert(name, section);
    let mut config = build(&document, Descriptions::new(), cwd, options)?;

    // The root is the folder of the suite's list, or else the lowest one that holds every path.
    let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
    let suite = &mut config.suites[0];
    let has_list = |folder: &&Path| !matches!(find_list(folder, &suite.find_list), Ok(None));
    let start = paths.first().map_or(cwd, PathBuf::as_path);
    let listed = start.ancestors().filter(holds_all).find(has_list);
    suite.root = listed
        .or(cwd.ancestors().find(holds_all))
        .unwrap_or(cwd)
        .to_owned();
    config.paths = if paths.is_empty() && suite.root != cwd {
        vec![cwd.to_owned()]
    } else {
        paths.to_vec()
    };
    config.takes_any_named_file = true;
    Ok(config)
}

fn build(
    document: &Document,
    mut descriptions: Descriptions,
    home: &Path,
    options: &Options,
) -> Result<Config> {
    let Document {
        own: document,
        keys: top,
    } = document;
    let names = || document.suites.keys().map(String::as_str);
    if names().next().is_none() {
        bail!(
            "no suite is defined; add one under `suites:`, or delete the file and run `regress init`"
        );
    }
    if let Some(unknown) = options
        .suites
        .iter()
        .find(|name| !document.suites.contains_key(*name))
    {
        bail!(
            "there is no suite `{unknown}`; {}",
            did_you_mean(unknown, names())
        );
    }

    let listed = document
        .hand_to_lit
        .iter()
        .flatten()
        .map(|folder| anchored(home, folder));
    let found = descriptions
        .values()
        .flat_map(|suite| suite.handed_folders.clone());
    let handed_to_lit = listed.chain(found.sorted()).collect();
    let suites: Vec<Suite> = (document.suites.iter())
        .filter(|(name, _)| options.suites.is_empty() || options.suites.contains(name))
        .map(|(name, own)| {
            Suite::new(name, own, descriptions.remove(name), top, home)
                .with_context(|| format!("suite `{name}`"))
        })
        .try_collect()?;

    let budget = |number: u32| {
        BUDGET_SECONDS
            .get(number as usize)
            .copied()
            .map(Duration::from_secs)
    };
    let mut levels: BTreeMap<u32, Level> = (0..=4)
        .map(|number| {
            (
                number,
                Level {
                    budget: budget(number),
                    ..Level::default()
                },
            )
        })
        .collect();
    for (&number, Section { own, keys }) in document.levels.iter().flatten() {
        let budget = own
            .budget
            .as_ref()
            .map(|budget| budget.value)
            .or(budget(number));
        levels.insert(
            number,
            Level {
                budget,
                matching: own.r#match.clone(),
                keys: keys.clone(),
            },
        );
    }

    let all_keys = suites
        .iter()
        .flat_map(Suite::all_keys)
        .chain(levels.values().map(|l| &l.keys));
    let all_keys: Vec<_> = all_keys.map(|keys| &keys.common).collect();
    let defined = all_keys
        .iter()
        .flat_map(|keys| keys.testers.keys())
        .map(String::as_str);
    let testers: Vec<&str> = ["all", "base"]
        .into_iter()
        .chain(defined)
        .unique()
        .collect();
    let mut asked = options.testers.iter().chain(&options.skipped_testers);
    if let Some(unknown) = asked.find(|name| !testers.contains(&name.as_str())) {
        bail!(
            "there is no tester `{unknown}`; {}",
            did_you_mean(unknown, testers)
        );
    }
    for variable in all_keys.iter().filter_map(|keys| keys.args_from.as_ref()) {
        if std::env::var(variable).is_ok_and(|text| shlex::split(&text).is_none()) {
            bail!("a quote in the variable {variable} is never closed");
        }
    }

    Ok(Config {
        file: None,
        home: home.to_owned(),
        base: home.to_owned(),
        default_level: document.default_level.unwrap_or(1),
        levels,
        suites,
        handed_to_lit,
        paths: Vec::new(),
        takes_any_named_file: false,
        options: options.clone(),
    })
}

/// The configuration that a `levels.yaml` in `home` would give, if it held this text.
pub fn load_text(text: &str, home: &Path, options: &Options) -> Result<Config> {
    let mut document = yaml::parse(text.as_bytes(), FILE_NAME)?;
    let descriptions = from_lit::complete(&mut document, home, &mut Vec::new(), options)?;
    let config = build(&document, descriptions, home, options)?;
    Ok(Config {
        file: Some(home.join(FILE_NAME)),
        ..config
    })
}
