//! Running a script, line by line.

use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::prefixes::assignment;
use super::script::{Joint, Pipeline, Script};
use super::{bash, pipeline};
use crate::environment::Environment;
use crate::filecheck::FailedCheck;
use crate::paths::anchored;
use crate::process::{Capture, Captured, Exit, Halt, Launcher, Usage, Watch};
use crate::text::visible;

/// What the scripts of one run share.
pub struct Session<'a> {
    pub launcher: &'a Launcher,
    pub watch: Watch,
    /// The programs that a fork server may serve.
    pub forkable: &'a [String],
    /// Paths in messages start here.
    pub display_root: &'a Path,
    pub usage: Usage,
    /// When it is `Some`, each line that ran is added with what it printed.
    pub log: Option<Vec<(String, Vec<u8>)>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum End {
    Exited(Exit),
    Halted(Halt),
    /// The name of a program that was not found.
    Missing(String),
    /// Something else kept a command from running. It is no verdict on the program.
    Broken(String),
}

/// The last line that ran, and what came of it.
pub struct Execution {
    pub end: End,
    pub line: usize,
    /// Where that line started.
    pub cwd: PathBuf,
    pub environment: Arc<Environment>,
    pub stdout: Captured,
    pub stderr: Captured,
    /// What the command that decided the exit did, such as "`grep` exited with 1".
    pub culprit: Option<String>,
    pub failed_checks: Vec<FailedCheck>,
}

/// The state that lasts from command to command.
pub(super) struct Shell<'s, 'a> {
    pub script: &'s Script,
    pub session: &'s mut Session<'a>,
    pub cwd: PathBuf,
    pub environment: Arc<Environment>,
    /// Goes to the first command that takes it.
    pub stdin: Option<Captured>,
    pub stdout: Capture,
    pub stderr: Capture,
    pub culprit: Option<String>,
    pub failed_checks: Vec<FailedCheck>,
}

pub fn execute(
    script: &Script,
    cwd: &Path,
    environment: &Arc<Environment>,
    stdin: Option<Captured>,
    session: &mut Session,
) -> io::Result<Execution> {
    let (stdout, stderr) = (Capture::new()?, Capture::new()?);
    let (mut cwd, mut environment) = (cwd.to_owned(), Arc::clone(environment));
    let mut shell = Shell {
        script,
        session,
        cwd: cwd.clone(),
        environment: Arc::clone(&environment),
        stdin,
        stdout,
        stderr,
        culprit: None,
        failed_checks: Vec::new(),
    };
    let (mut end, mut line) = (End::Exited(Exit::SUCCESS), 0);
    if script.needs_bash() {
        (end, line) = bash::run(&mut shell)?;
        shell.log(|| itertools::join(&script.lines, "; "))?;
    } else {
        for (index, each) in script.lines.iter().enumerate() {
            (shell.stdout.captured, shell.stderr.captured) = Default::default();
            (cwd, environment) = (shell.cwd.clone(), Arc::clone(&shell.environment));
            (end, line) = (shell.list(each.list.as_deref().unwrap_or_default())?, index);
            shell.log(|| each.to_string())?;
            if end != End::Exited(Exit::SUCCESS) {
                break;
            }
        }
    }
    let Shell {
        stdout,
        stderr,
        culprit,
        failed_checks,
        ..
    } = shell;
    let (stdout, stderr) = (stdout.captured, stderr.captured);
    Ok(Execution {
        end,
        line,
        cwd,
        environment,
        stdout,
        stderr,
        culprit,
        failed_checks,
    })
}

impl Shell<'_, '_> {
    fn list(&mut self, list: &[(Joint, Pipeline)]) -> io::Result<End> {
        let mut end = End::Exited(Exit::SUCCESS);
        for (joint, pipeline) in list {
            let runs = match (&end, joint) {
                (End::Exited(exit), Joint::And) => *exit == Exit::SUCCESS,
                (End::Exited(exit), Joint::Or) => *exit != Exit::SUCCESS,
                (End::Exited(_), Joint::Always) => true,
                // Only an alternative that the author gave can make up for a missing program.
                (End::Missing(_), Joint::Or) => true,
                (End::Missing(_), Joint::And) => false,
                _ => break,
            };
            if runs {
                end = self.pipeline(pipeline)?;
            }
        }
        Ok(end)
    }

    fn pipeline(&mut self, pipeline: &Pipeline) -> io::Result<End> {
        if let Some(halt) = self.session.watch.expired() {
            return Ok(End::Halted(halt));
        }
        (self.culprit, self.failed_checks) = Default::default();
        let words = &pipeline.commands[0].words;
        let args = words[1..].iter().map(|word| &word.text);
        let end = match words[0].text.to_str() {
            Some("cd") if words.len() == 2 => self.change_folder(&words[1].text),
            Some("export") => {
                let changes: Vec<_> = args.filter_map(|arg| assignment(arg.as_bytes())).collect();
                self.environment = self.environment.with(&changes);
                End::Exited(Exit::SUCCESS)
            }
            _ => pipeline::run(self, pipeline)?,
        };
        Ok(match end {
            End::Exited(exit) if pipeline.negated => {
                self.culprit = Some("the pipeline after `!` succeeded".to_owned());
                End::Exited(Exit::Code((exit == Exit::SUCCESS).into()))
            }
            end => end,
        })
    }

    fn change_folder(&mut self, folder: &OsString) -> End {
        // Asked before `..` is worked out, since `absent/..` is no folder either.
        if self.cwd.join(folder).is_dir() {
            self.cwd = anchored(&self.cwd, folder);
            return End::Exited(Exit::SUCCESS);
        }
        self.culprit = Some(format!(
            "`cd` found no folder `{}`",
            visible(folder.as_bytes())
        ));
        End::Exited(Exit::Code(1))
    }

    fn log(&mut self, command: impl FnOnce() -> String) -> io::Result<()> {
        if let Some(log) = &mut self.session.log {
            log.push((
                command(),
                [self.stdout.captured.ends()?, self.stderr.captured.ends()?].concat(),
            ));
        }
        Ok(())
    }
}
