//! Builds the fork server's preload library, which the binary embeds.

use std::env;
use std::path::PathBuf;
use std::process::Command;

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
        .args([
            "-Clink-arg=-Wl,-z,defs",
            "--target",
            &variable("TARGET"),
            "-o",
        ])
        .arg(PathBuf::from(variable("OUT_DIR")).join("preload.so"));
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }
    assert!(
        rustc.status().expect("rustc should start").success(),
        "preload/ did not build"
    );
}
