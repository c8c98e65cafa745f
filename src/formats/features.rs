//! What a build can do.

use std::collections::BTreeSet;

use bstr::ByteSlice;
use regex::bytes::Regex;

use crate::config::FeatureProbe;

#[derive(Debug, Default)]
pub struct Features {
    pub present: BTreeSet<String>,
    /// Known, so that requiring one is a skip and not a typo.
    pub absent: BTreeSet<String>,
}

impl Features {
    /// From what the binary answered to a probe, and then from the `features` key.
    pub fn new(probed: Option<(&FeatureProbe, &[u8])>, listed: &[String]) -> Features {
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

    pub fn known(&self) -> impl Iterator<Item = &str> {
        self.present.union(&self.absent).map(String::as_str)
    }
}
