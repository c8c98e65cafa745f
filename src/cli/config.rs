use std::path::PathBuf;

use anyhow::Result;
use serde_yaml::{Mapping, Value, to_value};

use super::arguments::Setup;
use super::output::print;
use crate::formats::Keys;
use crate::paths::name_of;
use crate::suite::{Config, Suite, list_of};
use crate::text::visible;

#[derive(clap::Args)]
pub struct Args {
    /// Where to look for the configuration [default: the current folder]
    path: Option<PathBuf>,
    #[command(flatten)]
    setup: Setup,
}

/// Prints a `levels.yaml` that needs no preset and means the same.
pub fn main(args: Args) -> Result<u8> {
    let (config, _) = args.setup.target(args.path.as_slice())?.load()?;
    let mut levels = Mapping::new();
    for (&number, level) in &config.levels {
        let budget = level
            .budget
            .map(|budget| humantime::format_duration(budget).to_string());
        levels.insert(
            number.into(),
            section(
                [
                    ("budget", to_value(budget)?),
                    ("match", to_value(&level.matching)?),
                ],
                &level.keys,
            )?,
        );
    }
    let suites = config
        .suites
        .iter()
        .filter(|suite| !suite.is_all_handed)
        .map(|suite| Ok((suite.name.clone().into(), resolved(&config, suite)?)));
    let document = [
        ("default-level", config.default_level.into()),
        ("levels", levels.into()),
        ("suites", suites.collect::<Result<Mapping>>()?.into()),
        (
            "hand-to-lit",
            to_value(Some(&config.handed_to_lit).filter(|folders| !folders.is_empty()))?,
        ),
    ];
    let origin = config
        .file
        .as_deref()
        .map_or("the command line".to_owned(), name_of);
    print(format!(
        "# From {}\n{}",
        visible(&origin),
        serde_yaml::to_string(&section(document, &Keys::default())?)?
    ))?;
    Ok(0)
}

fn section<const N: usize>(own: [(&str, Value); N], keys: &Keys) -> Result<Value> {
    let mut all: Mapping = own
        .into_iter()
        .filter(|(_, value)| !value.is_null())
        .map(|(key, value)| (key.into(), value))
        .collect();
    if let Value::Mapping(shared) = to_value(keys)? {
        all.extend(shared);
    }
    Ok(all.into())
}

fn resolved(config: &Config, suite: &Suite) -> Result<Value> {
    let list = list_of(config, suite)?.map(|list| name_of(&list.source.path));
    let own = [
        ("format", to_value(suite.format)?),
        ("root", name_of(&suite.root).into()),
        ("list", to_value(list)?),
    ];
    let mut all = section(
        own,
        &suite.keys(&suite.scope(None), None, &config.options.as_keys()),
    )?;
    let overrides = suite
        .overrides()
        .map(|(globs, keys)| section([("match", to_value(globs)?)], keys))
        .collect::<Result<Vec<_>>>()?;
    if !overrides.is_empty() {
        all["overrides"] = overrides.into();
    }
    Ok(all)
}
