//! The command line. Each subcommand has a file that reads its arguments and calls the library.

mod add;
mod arguments;
mod bless;
mod compare;
mod config;
mod documents;
mod explain;
mod history;
mod init;
mod levels;
mod lint;
mod list;
mod lit;
mod output;
mod reduce;
mod report;
mod run;
mod tools;
mod unknown_command;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Parser, Subcommand};
use console::style;

use crate::exec::interrupt::Interrupted;
use crate::exec::{Guardian, interrupt};
use crate::reduce::ask_judge;
use crate::text::{defuse, visible};

/// The exit status when nothing was tested.
const TROUBLE: u8 = 2;
/// `git bisect run` takes any lower status for a verdict on the commit.
const ENDS_BISECTION: u8 = 128;
/// What a shell shows for a program that lost its reader.
const BROKEN_PIPE: u8 = 141;

const HELP: &str = "\
Runs tests that carry their own expectations: CVC4, lit, <Expects> and golden.

Usage: regress [LEVEL] [PATH]... [OPTIONS]   run levels 0 to LEVEL
       regress COMMAND ...                   see `regress COMMAND -h`
  init     write a levels.yaml for this folder   list     list the tests
  add      make a file into a test               explain  show what would run
  bless    update failing expectations           config   show the settings
  lint     find checks that check nothing        history  list past runs
  levels   re-sort the tests by their times      compare  compare two runs
  reduce   shrink a failing test                 report   merge JSON reports
  lit, filecheck: drop-in replacements for LLVM's lit and FileCheck

Options (`regress run -h` has them all):
  -j N            tests at once           --preset NAME  use a built-in setup
  -v              list every test         --run COMMAND  run it on each file
  --filter REGEX  only these tests        --binary PATH  the program under test
  --failed        only the last failures  --timeout 10s  the time limit
  --watch         run again on changes    --shard K/N    one part of the tests
  --json, --junit, --tap, --html FILE     --slurm        run on a cluster

Exit status: 0 all is well, 1 a test failed, 2 nothing was tested.
";

/// A regression harness for solvers and compilers whose tests carry their own expectations
#[derive(Parser)]
#[command(name = "regress", version, override_help = HELP, args_conflicts_with_subcommands = true)]
#[command(args_override_self = true, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Run the tests of levels 0 to LEVEL
    Run(run::Args),
    /// List the tests that would run
    List(list::Args),
    /// Show what was read from a test, and exactly what would run
    Explain(explain::Args),
    /// Show the resolved settings
    Config(config::Args),
    /// Write a levels.yaml for the tests in a folder
    Init(init::Args),
    /// Make a file into a test: write its expectations, and give it a level
    Add(add::Args),
    /// Bring the expectations of failing tests up to date
    Bless(bless::Args),
    /// Find tests that check less than their authors think
    Lint(lint::Args),
    /// Show the time per level, and the tests that belong in another
    Levels(levels::Args),
    /// Shrink a failing test while it still fails in the same way
    Reduce(reduce::Args),
    #[command(hide = true)]
    AskJudge { socket: PathBuf, file: PathBuf },
    /// List the recorded runs, or the results of one test
    History(history::Listing),
    /// Merge JSON reports, and write them in other forms
    Report(report::Args),
    /// Show what changed between two runs
    Compare(compare::Args),
    /// A drop-in replacement for lit
    Lit(lit::Args),
    /// A drop-in replacement for FileCheck
    #[command(disable_help_flag = true)]
    Filecheck {
        /// FileCheck's own arguments
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        args: Vec<OsString>,
    },
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
    /// Print the JSON Schema of levels.yaml
    Schema,
}

/// Returns the exit status.
pub fn main() -> u8 {
    let mut args: Vec<OsString> = std::env::args_os().collect();
    let called_as = Path::new(args.first().map_or("".as_ref(), OsString::as_os_str))
        .file_name()
        .unwrap_or_default()
        .to_owned();
    // These are started once for every check, so they skip all that they do not need.
    if let Some(status) = tools::run(&called_as, args.get(1..).unwrap_or_default()) {
        return status;
    }
    if called_as == "lit" || called_as == "llvm-lit" {
        args.insert(1, "lit".into());
    }
    if let Some(Err(error)) = args.get(1).map(|word| unknown_command::refuse(word)) {
        return report_error(&error, TROUBLE);
    }
    let cli = match Cli::try_parse_from(&args) {
        Err(error) if error.use_stderr() && args.iter().any(|arg| arg == "--bisect") => {
            _ = error.print();
            return ENDS_BISECTION;
        }
        parsed => parsed.unwrap_or_else(|error| error.exit()),
    };
    let command = cli.command.unwrap_or(Command::Run(cli.run));
    let trouble = match &command {
        Command::Run(args) if args.bisect => run::UNTESTABLE,
        _ => TROUBLE,
    };
    dispatch(command).unwrap_or_else(|error| report_error(&error, trouble))
}

/// Returns the exit status: `trouble`, unless we were interrupted or lost our reader.
fn report_error(error: &anyhow::Error, trouble: u8) -> u8 {
    if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) {
        return BROKEN_PIPE;
    } else if let Some(&interrupted) = error.downcast_ref::<Interrupted>() {
        return interrupted.exit_status();
    }
    let lines: String = format!("{error:#}")
        .lines()
        .map(|line| visible(line) + "\n")
        .collect();
    let label = style("error:").red().bold().for_stderr();
    _ = write!(io::stderr(), "{label} {}", defuse(&lines));
    trouble
}

fn dispatch(command: Command) -> Result<u8> {
    match command {
        Command::Run(args) => guarded(|| run::main(args)),
        Command::Lit(args) if args.is_for_one_test() => lit::main(args),
        Command::Lit(args) => guarded(|| lit::main(args)),
        Command::Explain(args) => guarded(|| explain::main(args)),
        Command::Add(args) => guarded(|| add::main(args)),
        Command::Bless(args) => guarded(|| bless::main(args)),
        Command::Lint(args) => guarded(|| lint::main(args)),
        Command::Levels(args) => guarded(|| levels::main(args)),
        Command::List(args) => guarded(|| list::main(args)),
        Command::Config(args) => guarded(|| config::main(args)),
        Command::Init(args) => guarded(|| init::main(args)),
        Command::Reduce(args) => guarded(|| reduce::main(args)),
        Command::AskJudge { socket, file } => Ok(u8::from(!ask_judge(&socket, &file)?)),
        Command::History(args) => history::main(args),
        Command::Report(args) => report::main(args),
        Command::Compare(args) => compare::main(args),
        Command::Filecheck { args } => {
            Ok(tools::run("FileCheck".as_ref(), &args).unwrap_or(TROUBLE))
        }
        Command::Completions { shell } => documents::completions(shell),
        Command::Man => documents::manual(),
        Command::Schema => documents::schema(),
    }
}

/// For commands that start programs: none of those outlives us, however we end.
fn guarded(command: impl FnOnce() -> Result<u8>) -> Result<u8> {
    let _guardian = Guardian::start()?;
    interrupt::install_handlers()?;
    command()
}
