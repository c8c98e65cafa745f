//! Completions, the manual page and the schema, all made from the types that read the input.

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;
use clap_mangen::Man;

use super::Cli;
use crate::suite::Document;

pub fn completions(shell: clap_complete::Shell) -> Result<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "regress", &mut script);
    io::stdout().write_all(&script)?;
    Ok(0)
}

/// One page: the options of a run, and then each subcommand with those that it adds.
pub fn manual() -> Result<u8> {
    let (mut page, mut command) = (Vec::new(), Cli::command().disable_help_subcommand(true));
    command.build();
    let main = Man::new(command.clone());
    main.render_title(&mut page)?;
    main.render_name_section(&mut page)?;
    page.extend(b".SH SYNOPSIS\n\\fBregress\\fR [LEVEL] [PATH]... [OPTIONS]\n.br\n\\fBregress\\fR COMMAND [ARGUMENTS]\n");
    main.render_options_section(&mut page)?;
    let is_shared =
        |arg: &clap::Arg| arg.get_help_heading() == Some("Settings") || arg.get_id() == "help";
    for subcommand in command
        .get_subcommands()
        .filter(|subcommand| subcommand.get_name() != "run")
    {
        let own = subcommand
            .get_arguments()
            .filter(|arg| !is_shared(arg))
            .map(|arg| arg.clone().help_heading(None));
        let mut options = Vec::new();
        Man::new(
            clap::Command::new("options")
                .disable_help_flag(true)
                .args(own.map(bare)),
        )
        .render_options_section(&mut options)?;
        writeln!(
            page,
            ".SH \"REGRESS {}\"\n{}.",
            subcommand.get_name().to_uppercase(),
            subcommand.get_about().unwrap_or_default()
        )?;
        let lines = options.split_inclusive(|&byte| byte == b'\n');
        page.extend(lines.skip_while(|line| !line.starts_with(b".TP")).flatten());
    }
    page.extend(b".SH \"EXIT STATUS\"\n0 when all is well, 1 when a test failed, 2 when nothing was tested, 130 after Ctrl-C.\n");
    io::stdout().write_all(&page)?;
    Ok(0)
}

/// An argument without its ties to those that the page leaves out.
fn bare(arg: clap::Arg) -> clap::Arg {
    arg.conflicts_with(clap::builder::Resettable::Reset)
        .requires(clap::builder::Resettable::Reset)
        .group(clap::builder::Resettable::Reset)
}

pub fn schema() -> Result<u8> {
    writeln!(
        io::stdout(),
        "{}",
        serde_json::to_string_pretty(&schemars::schema_for!(Document))?
    )?;
    Ok(0)
}
