//! The user's options for `sbatch`, where they meet those that we need.

use std::ffi::OsString;

use anyhow::{Result, bail};

/// With these, `sbatch` would give us the number of the job too late, or not at all.
const DROPPED: [&str; 4] = ["--wait", "-W", "--quiet", "-Q"];
/// Options whose values we must choose: their names, and why.
const REPLACED: [(&[&str], &str); 3] = [
    (
        &["--output", "-o"],
        "the logs are in .regress/scratch/*/slurm/",
    ),
    (
        &["--chdir", "-D"],
        "the tests start in the same folders as in a local run",
    ),
    (&["--requeue"], "regress submits a lost shard again itself"),
];

pub struct Options {
    pub words: Vec<OsString>,
    /// The most tasks that may run at once: the `N` of `--array=%N`.
    pub throttle: Option<usize>,
}

impl Options {
    /// Adds a note for each option that has no effect.
    pub fn read(given: &[OsString], notes: &mut Vec<String>) -> Result<Options> {
        for (names, why) in REPLACED {
            if last_value(given, names).is_some() {
                notes.push(format!("{} in --sbatch has no effect: {why}", names[0]));
            }
        }
        let array = last_value(given, &["--array", "-a"])
            .or_else(|| std::env::var("SBATCH_ARRAY_INX").ok())
            .unwrap_or_default();
        let (indexes, throttle) = array.split_once('%').unwrap_or((&array, "0"));
        let Ok(throttle) = throttle.parse() else {
            bail!(
                "`{}` is not a valid limit on tasks; write it like --sbatch=--array=%4",
                crate::text::visible(&array)
            );
        };
        if !indexes.is_empty() {
            notes.push("the indexes of --array have no effect: --shards sets them".to_owned());
        }
        let is_kept = |word: &&OsString| !DROPPED.iter().any(|dropped| word == dropped);
        Ok(Options {
            words: given.iter().filter(is_kept).cloned().collect(),
            // To Slurm, `%0` means no limit.
            throttle: Some(throttle).filter(|&most| most > 0),
        })
    }
}

/// An option is written `--name=VALUE`, `--name VALUE`, `-nVALUE` or `-n VALUE`.
fn last_value(words: &[OsString], names: &[&str]) -> Option<String> {
    let value_at = |at: usize, name: &str| match words[at].to_str()?.strip_prefix(name)? {
        "" => Some(words.get(at + 1).map_or(Some(""), |next| next.to_str())?),
        rest if name.starts_with("--") => rest.strip_prefix('='),
        rest => Some(rest),
    };
    let mut places = (0..words.len()).rev();
    let value = places.find_map(|at| names.iter().find_map(|name| value_at(at, name)));
    value.map(str::to_owned)
}
