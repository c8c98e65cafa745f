//! lit, FileCheck and update_test_checks.py.

use std::fs::{self, File};
use std::path::Path;

use anyhow::Result;

use crate::measure::{
    Bench, NO_FORK, REGRESS, command, median_of_many, time, time_regress, write_many,
};

const INSTCOMBINE: &str = "Transforms/InstCombine";
const LIT_CONFIG: &str = "import lit.formats\nconfig.name = 'echo'\nconfig.test_format = lit.formats.ShTest()\nconfig.suffixes = ['.test']\n";

/// Both read the suite's lit configuration, so regress pays for starting Python too.
fn beside_lit(bench: &Bench, name: &str, suite: &Path, part: &str, lit: &Path) -> Result<()> {
    _ = fs::remove_file(suite.join("levels.yaml"));
    let regress = |more: &[&str]| {
        time_regress(
            suite,
            &[
                &["./".to_owned() + part].each_ref().map(String::as_str),
                &["--typos", "warn"][..],
                more,
            ]
            .concat(),
            &[0],
        )
    };
    let peer = || {
        time(
            command("python3", suite, &[lit]).args(["-q", &format!("-j{}", bench.jobs), part]),
            &[0],
        )
    };
    bench.row(
        name,
        &[
            ("regress", &|| regress(&[])),
            ("lit", &peer),
            (NO_FORK, &|| regress(&["--no-fork"])),
        ],
    )
}

fn beside_filecheck(bench: &Bench, name: &str, checks: &Path, input: &Path) -> Result<()> {
    let check = |program: &str, first: &[&str]| {
        median_of_many(|| {
            time(
                command(program, Path::new("."), first)
                    .arg(checks)
                    .stdin(File::open(input)?),
                &[0],
            )
        })
    };
    bench.row(
        name,
        &[
            ("regress filecheck", &|| check(REGRESS, &["filecheck"])),
            ("FileCheck", &|| check("FileCheck", &[])),
        ],
    )
}

pub fn suite_rows(bench: &Bench, suite: &Path, lit: &Path) -> Result<()> {
    beside_lit(bench, "LLVM InstCombine", suite, INSTCOMBINE, lit)?;
    beside_lit(bench, "LLVM, the whole folder", suite, ".", lit)?;

    let (select, output) = (
        suite.join(INSTCOMBINE).join("select.ll"),
        bench.new_folder()?.join("output"),
    );
    time(
        command("opt", suite, &["-passes=instcombine", "-S", "-o"])
            .arg(&output)
            .stdin(File::open(&select)?),
        &[0],
    )?;
    beside_filecheck(
        bench,
        "FileCheck on InstCombine/select.ll",
        &select,
        &output,
    )
}

/// On the first 200 InstCombine tests that the script wrote, each side on a fresh copy.
pub fn regeneration_row(bench: &Bench, suite: &Path, script: &Path) -> Result<()> {
    let mut tests: Vec<_> = fs::read_dir(suite.join(INSTCOMBINE))?
        .flatten()
        .map(|entry| entry.path())
        .collect();
    tests.retain(|test| {
        fs::read_to_string(test).is_ok_and(|text| text.contains("update_test_checks.py"))
    });
    tests.sort();
    tests.truncate(200);
    let regenerate = |program: &str, first: &[&Path]| {
        let folder = bench.new_folder()?;
        let names: Vec<_> = tests.iter().filter_map(|test| test.file_name()).collect();
        tests
            .iter()
            .zip(&names)
            .try_for_each(|(test, name)| fs::copy(test, folder.join(name)).map(drop))?;
        time(command(program, &folder, first).args(names), &[0, 1])
    };
    let ours = [
        "bless",
        "--regenerate",
        "--preset",
        "llvm",
        "--typos",
        "warn",
    ]
    .map(Path::new);
    let name = format!("Regenerating the checks of {} tests", tests.len());
    bench.row(
        &name,
        &[
            ("regress bless --regenerate", &|| regenerate(REGRESS, &ours)),
            ("update_test_checks.py", &|| {
                regenerate("python3", &[script])
            }),
        ],
    )
}

pub fn generated_rows(bench: &Bench, lit: &Path) -> Result<()> {
    let name = "5,000 tests of /bin/echo piped to FileCheck";
    if bench.wants(name) {
        let suite = bench.new_folder()?;
        write_many(&suite, 5000, "test", |n| {
            format!("# RUN: /bin/echo value {n} | FileCheck %s\n# CHECK: value {n}\n")
        })?;
        fs::write(suite.join("lit.cfg"), LIT_CONFIG)?;
        beside_lit(bench, name, &suite, ".", lit)?;
    }

    let folder = bench.new_folder()?;
    let (checks, input) = (folder.join("checks"), folder.join("input"));
    let lines = |line: &dyn Fn(usize) -> String| (1..=80_000).map(line).collect::<String>();
    let instruction = |n: usize| format!("%v{n} = add i32 %v{}, {n}\n", n - 1);
    fs::write(&input, lines(&instruction))?;
    fs::write(
        &checks,
        lines(&|n| {
            format!(
                "CHECK: [[V{n}:%.*]] = add i32 {}, {n}\n",
                if n == 1 {
                    "%v0".into()
                } else {
                    format!("[[V{}]]", n - 1)
                }
            )
        }),
    )?;
    beside_filecheck(
        bench,
        "FileCheck on 80,000 checks with variables",
        &checks,
        &input,
    )?;
    fs::write(&checks, lines(&|n| format!("CHECK: {}", instruction(n))))?;
    beside_filecheck(
        bench,
        "FileCheck on 80,000 checks of plain text",
        &checks,
        &input,
    )
}
