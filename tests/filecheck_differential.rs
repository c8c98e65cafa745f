//! Compares our exit status with that of LLVM 19's FileCheck, on generated calls.

#[path = "filecheck/generate/mod.rs"]
mod generate;
#[path = "filecheck/in_process.rs"]
mod in_process;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use generate::Case;
use libtest_mimic::{Arguments, Completion, Trial};

/// LLVM takes exponential time over some back-references.
const PATIENCE: Duration = Duration::from_secs(2);

fn find_llvm_filecheck() -> Option<PathBuf> {
    if Command::new("FileCheck-19")
        .arg("--version")
        .output()
        .is_ok()
    {
        return Some("FileCheck-19".into());
    }
    let folder = Command::new("llvm-config-19")
        .arg("--bindir")
        .output()
        .ok()?;
    let program = Path::new(str::from_utf8(&folder.stdout).ok()?.trim()).join("FileCheck");
    program.exists().then_some(program)
}

/// Gives `None` when LLVM crashes, hangs, or refuses the case for a limit that we do not keep.
fn llvm_status(program: &Path, folder: &Path, case: &Case) -> Option<i32> {
    fs::write(folder.join("checks"), &case.checks).unwrap();
    fs::write(folder.join("input"), &case.input).unwrap();
    let mut child = Command::new(program)
        .args(["checks", "--input-file=input", "--dump-input=never"])
        .args(&case.args)
        .current_dir(folder)
        .env_remove("FILECHECK_OPTS")
        .stdin(Stdio::null())
        .stderr(fs::File::create(folder.join("errors")).unwrap())
        .spawn()
        .unwrap();
    let started = Instant::now();
    while child.try_wait().unwrap().is_none() && started.elapsed() < PATIENCE {
        thread::sleep(Duration::from_micros(200));
    }
    child.kill().unwrap();
    let status = child.wait().unwrap().code();
    let errors = fs::read(folder.join("errors")).unwrap();
    status.filter(|_| !String::from_utf8_lossy(&errors).contains("more than 9 variables"))
}

fn main() {
    let trial = Trial::ignorable_test("exit_statuses_agree_with_llvm", || {
        let absence = "LLVM 19's FileCheck is not installed";
        match find_llvm_filecheck() {
            Some(program) => exit_statuses_agree_with(&program),
            None if env::var_os("REGRESS_REQUIRE_TOOLS").is_some() => return Err(absence.into()),
            None => return Ok(Completion::ignored_with(absence)),
        }
        Ok(Completion::Completed)
    });
    libtest_mimic::run(&Arguments::from_args(), vec![trial]).exit();
}

fn exit_statuses_agree_with(program: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let (mut by_status, mut unanswered, mut disagreements) = ([0; 3], 0, 0);
    for seed in in_process::seeds(1000) {
        let case = generate::case(seed);
        let Some(theirs) = llvm_status(program, folder.path(), &case) else {
            unanswered += 1;
            continue;
        };
        let (checks, input) = (case.checks.as_bytes(), case.input.as_bytes());
        let ours = in_process::call(&case.args, checks, input, &|| false).status;
        by_status[usize::from(ours)] += 1;
        if i32::from(ours) != theirs {
            eprintln!("seed {seed}: we give {ours} and LLVM {theirs} for {case:?}");
            disagreements += 1;
        }
    }
    eprintln!("cases by exit status: {by_status:?}; unanswered by LLVM: {unanswered}");
    assert_eq!(disagreements, 0);
    assert!(
        unanswered * 20 <= by_status.iter().sum(),
        "LLVM answered too few"
    );
}
