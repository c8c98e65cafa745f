use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::driver;
use crate::formats::lit::bridge::{self, NO_PYTHON};
use crate::formats::lit::handed::ONE_TEST;
use crate::formats::lit::installed::{is_our_launcher, our_launcher};
use crate::paths::parent;
use crate::text::visible_path;

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Args {
    /// Write a script for CMake's -DLLVM_EXTERNAL_LIT= that runs `regress lit`
    #[arg(long, value_name = "PATH", exclusive = true)]
    write_launcher: Option<PathBuf>,
    /// lit's own arguments, and --json FILE, --fork NAME and --no-fork
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    args: Vec<OsString>,
}

impl Args {
    /// Whether it is the step of a test's plan, which the regress that runs it already guards.
    pub fn is_for_one_test(&self) -> bool {
        self.args.first().is_some_and(|first| first == ONE_TEST)
    }
}

pub fn main(args: Args) -> Result<u8> {
    match &args.write_launcher {
        Some(path) => {
            write_launcher(path).with_context(|| format!("cannot write {}", visible_path(path)))
        }
        None if args.is_for_one_test() => {
            Err(bridge::one_test(&args.args[1..])?.exec()).context(NO_PYTHON)
        }
        None => driver::stand_in(&args.args),
    }
}

fn write_launcher(path: &Path) -> Result<u8> {
    ensure!(
        path.symlink_metadata().is_err() || is_our_launcher(path),
        "it already exists and was not written by regress; choose another name, because regress still needs the build's own llvm-lit"
    );
    let regress = std::env::current_exe()?;
    fs::create_dir_all(parent(path))?;
    fs::write(
        path,
        our_launcher(
            regress
                .to_str()
                .context("the path of regress is not UTF-8")?,
        ),
    )?;
    fs::set_permissions(path, fs::Permissions::from_mode(0o755))?;
    Ok(0)
}
