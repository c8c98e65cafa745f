//! What a build can do.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::settings::Settings;
use crate::command;
use crate::exec::{End, Exit, run_helper};
use crate::keys::{FeatureProbe, Version};

/// How long a binary may take to list its features.
const PROBE_TIME: Duration = Duration::from_secs(60);

type Answer = Arc<OnceLock<Result<Vec<u8>, String>>>;
type Known = Result<Arc<Features>, String>;

/// Asks each binary for its features once.
#[derive(Default)]
pub struct Probes {
    by_command: Mutex<HashMap<Vec<OsString>, Answer>>,
    /// By the address of the settings, which the planner keeps alive.
    by_settings: Mutex<HashMap<usize, Known>>,
}

impl Probes {
    pub fn features(&self, settings: &Arc<Settings>) -> Known {
        let key = Arc::as_ptr(settings).addr();
        if let Some(known) = self.by_settings.lock().unwrap().get(&key) {
            return known.clone();
        }
        let keys = &settings.keys.common;
        let listed = keys.features.as_deref().unwrap_or_default();
        let features = match keys.feature_probe.as_ref().zip(settings.binary.as_ref()) {
            Some((probe, binary)) => {
                let words = [std::slice::from_ref(binary), &probe.args.0].concat();
                let answer = Arc::clone(
                    self.by_command
                        .lock()
                        .unwrap()
                        .entry(words.clone())
                        .or_default(),
                );
                let output = answer.get_or_init(|| {
                    ask(&words, probe, settings).map_err(|why| {
                        format!(
                            "`{}` did not list its features: {why}",
                            command::join(&words)
                        )
                    })
                });
                output
                    .clone()
                    .map(|output| Features::new(Some((probe, &output)), listed))
            }
            None => Ok(Features::new(None, listed)),
        };
        self.by_settings
            .lock()
            .unwrap()
            .entry(key)
            .or_insert(features.map(Arc::new))
            .clone()
    }
}

fn ask(words: &[OsString], probe: &FeatureProbe, settings: &Settings) -> Result<Vec<u8>, String> {
    let limit = settings
        .timeout_for(None)
        .map_or(PROBE_TIME, |own| own.min(PROBE_TIME));
    let execution = run_helper(words, &settings.environment, &settings.home, Some(limit))
        .map_err(|error| error.to_string())?;
    let output = execution
        .stdout
        .into_bytes()
        .map_err(|error| error.to_string())?;
    // Some programs exit with 1 after printing their help. That counts if it names a feature.
    let names_a_feature = || {
        Features::new(Some((probe, &output)), &[])
            .known()
            .next()
            .is_some()
    };
    match execution.end {
        End::Exited(exit) if exit == Exit::SUCCESS || !exit.is_crash() && names_a_feature() => {
            Ok(output)
        }
        End::Exited(exit) => Err(format!("it {exit}")),
        End::Halted(_) => Err("it did not finish".to_owned()),
        End::NotStarted(_) => Err("it is missing, or cannot be started".to_owned()),
    }
}

#[derive(Debug, Default)]
pub struct Features {
    pub present: BTreeSet<String>,
    /// Known, so that requiring one is a skip and not a typo.
    pub absent: BTreeSet<String>,
    pub version: Option<Version>,
}

impl Features {
    /// From what the binary answered to a probe, and then from the `features` key.
    fn new(probed: Option<(&FeatureProbe, &[u8])>, listed: &[String]) -> Features {
        let mut features = Features::default();
        if let Some((probe, output)) = probed {
            let names = |regex: &Regex| -> BTreeSet<String> {
                let groups = regex
                    .captures_iter(output)
                    .filter_map(|groups| groups.get(1));
                groups
                    .map(|name| name.as_bytes().to_str_lossy().into_owned())
                    .collect()
            };
            let version = probe
                .version
                .as_ref()
                .and_then(|regex| regex.value.captures(output)?.get(1));
            features.version =
                version.and_then(|found| Version::parse(&found.as_bytes().to_str_lossy()));
            features.present = names(&probe.present.value);
            features.absent = probe
                .absent
                .as_ref()
                .map(|absent| names(&absent.value))
                .unwrap_or_default();
        }
        for absent in listed.iter().filter_map(|name| name.strip_prefix("no-")) {
            features.present.remove(absent);
            features.absent.insert(absent.to_owned());
        }
        // To lit, `no-x` is a name like any other, and `x` may be listed as well.
        features.present.extend(listed.iter().cloned());
        features
    }

    /// `no-NAME` holds for a feature that the build is known to lack.
    pub fn has(&self, name: &str) -> bool {
        let lacks = |name| self.absent.contains(name) && !self.present.contains(name);
        self.present.contains(name) || name.strip_prefix("no-").is_some_and(lacks)
    }

    pub fn known(&self) -> impl Iterator<Item = &str> {
        self.present.union(&self.absent).map(String::as_str)
    }
}
