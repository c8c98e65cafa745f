//! What a test needs of the machine, and skipping it when that is missing.

use std::env;
use std::process::Command;

use itertools::Itertools;
use libtest_mimic::{Completion, Trial};

/// The package that has `llvm-config-19` has lit too.
pub const LIT: &[Need] = &[Need::Program("python3"), Need::Program("llvm-config-19")];

#[derive(Clone, Copy)]
pub enum Need {
    /// On `PATH`.
    Program(&'static str),
    Root,
    #[cfg_attr(not(linux_glibc), expect(dead_code))]
    PrivateMounts,
}

impl Need {
    fn why_unmet(&self) -> Option<String> {
        match self {
            Need::Program(name) => which::which(name)
                .is_err()
                .then(|| format!("{name} is not installed")),
            Need::Root => {
                (!rustix::process::geteuid().is_root()).then(|| "the user is not root".into())
            }
            Need::PrivateMounts => {
                let mounted = Command::new("unshare")
                    .args(["-rm", "mount", "-t", "tmpfs", "none", "/tmp"])
                    .output();
                (!mounted.is_ok_and(|output| output.status.success()))
                    .then(|| "a private file system cannot be mounted".into())
            }
        }
    }
}

/// A test that is ignored, with the reason, when a need is unmet as it starts. CI sets
/// `REGRESS_REQUIRE_TOOLS`, which makes a missing program a failure. Privileges cannot be
/// installed, so they are never required.
pub fn trial(name: &str, needs: &[Need], test: impl FnOnce() + Send + 'static) -> Trial {
    let needs = needs.to_vec();
    Trial::ignorable_test(name, move || {
        let unmet = needs
            .iter()
            .filter_map(|need| Some((need, need.why_unmet()?)))
            .collect_vec();
        if unmet.is_empty() {
            test();
            return Ok(Completion::Completed);
        }
        let reason = unmet.iter().map(|(_, why)| why).unique().join(", ");
        let lacks_program = unmet
            .iter()
            .any(|(need, _)| matches!(need, Need::Program(_)));
        if lacks_program && env::var_os("REGRESS_REQUIRE_TOOLS").is_some() {
            return Err(reason.into());
        }
        Ok(Completion::ignored_with(reason))
    })
}
