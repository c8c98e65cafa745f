//! Builds the fork server's preload library, which the binary embeds.

use std::env;
use std::path::PathBuf;
use std::process::Command;

/// How the flags that choose a linker and its libraries begin. Other flags, such as those for
/// coverage or a sanitizer, would put a runtime into every program under test.
const LINK_FLAGS: [&str; 6] = [
    "-Clinker=",
    "-Clinker-f",
    "-Clink-arg",
    "-Clink-self-contained",
    "-L",
    "--sysroot",
];

fn main() {
    println!("cargo::rerun-if-changed=preload");
    println!("cargo::rerun-if-env-changed=REGRESS_PORTABLE");
    println!("cargo::rustc-check-cfg=cfg(linux_glibc)");
    let variable = |name| env::var(name).unwrap_or_default();
    // REGRESS_PORTABLE lets CI build and test, on Linux, what other systems get.
    let is_linux_glibc = variable("CARGO_CFG_TARGET_OS") == "linux"
        && variable("CARGO_CFG_TARGET_ENV") == "gnu"
        && variable("REGRESS_PORTABLE").is_empty();
    if !is_linux_glibc {
        return;
    }
    println!("cargo::rustc-cfg=linux_glibc");

    let mut rustc = Command::new(variable("RUSTC"));
    rustc
        .args([
            "preload/lib.rs",
            "--edition=2024",
            "--crate-type=cdylib",
            "--crate-name=preload",
        ])
        .args(["-Copt-level=s", "-Cpanic=abort", "-Clto", "-Cstrip=symbols"])
        // Before glibc 2.34, `dlsym` is in a library of its own.
        .args(["-ldl", "-Clink-arg=-Wl,-z,defs"])
        .args(["--target", &variable("TARGET"), "-o"])
        .arg(PathBuf::from(variable("OUT_DIR")).join("preload.so"));
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }
    rustc.args(link_flags(&variable("CARGO_ENCODED_RUSTFLAGS")));
    assert!(
        rustc.status().is_ok_and(|status| status.success()),
        "cannot build the fork server in preload/ with {rustc:?}; \
         to build regress without it, set REGRESS_PORTABLE=1"
    );
}

fn link_flags(encoded: &str) -> Vec<String> {
    // Each flag becomes one word with its value.
    let joined = encoded
        .replace("--codegen\x1f", "-C")
        .replace("--codegen=", "-C")
        .replace("-C\x1f", "-C")
        .replace("-L\x1f", "-L")
        .replace("--sysroot\x1f", "--sysroot=");
    let is_for_linking = |flag: &&str| LINK_FLAGS.iter().any(|start| flag.starts_with(start));
    let flags = joined.split('\x1f').filter(is_for_linking);
    flags.map(str::to_owned).collect()
}
