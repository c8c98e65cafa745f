//! Running a script, line by line.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use super::end::{Culprit, End, Execution};
use super::state::{Executor, Shell};
use super::{bash, pipeline, read_file};
use crate::command::{Joint, Pipeline, Script, assignment};
use crate::exec::environment::Environment;
use crate::exec::process::{Capture, Captured, Exit, Leftovers};
use crate::paths::anchored;

impl Executor<'_> {
    pub fn execute(
        &mut self,
        script: &Script,
        cwd: &Path,
        environment: &Arc<Environment>,
        stdin: Option<Captured>,
    ) -> io::Result<Execution> {
        let (mut cwd, mut environment) = (cwd.to_owned(), Arc::clone(environment));
        let mut shell = Shell {
            script,
            executor: self,
            cwd: cwd.clone(),
            earlier_folders: Vec::new(),
            leftovers: (script.lines.len() > 1 || script.lit_shell)
                .then(Leftovers::spare)
                .flatten(),
            environment: Arc::clone(&environment),
            stdin: stdin.map(Captured::into_input).transpose()?.map(File::from),
            stdout: Capture::new()?,
            stderr: Capture::new()?,
            culprit: None,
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
        Ok(Execution {
            end,
            line,
            cwd,
            environment,
            stdout: shell.stdout.captured,
            stderr: shell.stderr.captured,
            culprit: shell.culprit,
        })
    }
}

impl Shell<'_, '_> {
    fn list(&mut self, list: &[(Joint, Pipeline)]) -> io::Result<End> {
        let (mut end, mut earlier_commands) = (End::Exited(Exit::SUCCESS), 0);
        for (joint, pipeline) in list {
            let runs = match (&end, joint) {
                (End::Exited(exit), Joint::And) => *exit == Exit::SUCCESS,
                (End::Exited(exit), Joint::Or) => *exit != Exit::SUCCESS,
                (End::Exited(_), Joint::Always) => true,
                // Only an alternative that the author gave can make up for a command that did not start.
                (End::NotStarted(_), Joint::Or) => true,
                (End::NotStarted(_), Joint::And) => false,
                _ => break,
            };
            if runs {
                end = self.pipeline(pipeline)?;
                self.culprit
                    .iter_mut()
                    .for_each(|(position, _)| *position += earlier_commands);
            }
            earlier_commands += pipeline.commands.len();
        }
        Ok(end)
    }

    fn pipeline(&mut self, pipeline: &Pipeline) -> io::Result<End> {
        if let Some(halt) = self.executor.limits.expired() {
            return Ok(End::Halted(halt));
        }
        self.culprit = None;
        let pipeline = &match self.script.lit_shell {
            true => match read_file::filled(pipeline, &self.cwd) {
                Ok(filled) => filled,
                Err(error) => return Ok(End::NotStarted(error)),
            },
            false => Cow::Borrowed(pipeline),
        };
        let words = &pipeline.commands[0].words;
        let args = words[1..].iter().map(|word| &word.text);
        let end = match words[0].text.to_str() {
            Some("cd") if words.len() == 2 => self.change_folder(&words[1].text),
            Some("pushd") if words.len() == 2 => {
                self.earlier_folders.push(self.cwd.clone());
                self.change_folder(&words[1].text)
            }
            Some("popd") => {
                let earlier = self.earlier_folders.pop();
                let exit = Exit::Code(earlier.is_none().into());
                self.cwd = earlier.unwrap_or_else(|| self.cwd.clone());
                End::Exited(exit)
            }
            Some("export") => {
                let changes: Vec<_> = args.filter_map(|arg| assignment(arg.as_bytes())).collect();
                self.environment = self.environment.with(&changes);
                End::Exited(Exit::SUCCESS)
            }
            _ => pipeline::run(self, pipeline)?,
        };
        Ok(match end {
            End::Exited(exit) if exit.is_crash() && self.script.preparations.is_some() => end,
            End::Exited(exit) if pipeline.negated => {
                self.culprit = Some((pipeline.commands.len() - 1, Culprit::Negation));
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
        self.culprit = Some((0, Culprit::NoFolder(folder.clone())));
        End::Exited(Exit::Code(1))
    }

    fn log(&mut self, command: impl FnOnce() -> String) -> io::Result<()> {
        if let Some(log) = &mut self.executor.log {
            log.push((
                command(),
                [self.stdout.captured.ends()?, self.stderr.captured.ends()?].concat(),
            ));
        }
        Ok(())
    }
}
