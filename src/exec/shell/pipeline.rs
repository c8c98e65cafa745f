//! Running one pipeline.
//!
//! A built-in reads all of its input before it writes, so a pipeline runs in stretches: the
//! programs between two built-ins run together, and a buffer carries the stream across.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use super::blame::Ended;
use super::builtins::{self, Builtin, Call};
use super::end::{End, StartError};
use super::redirect::{Sink, Streams, null};
use super::state::Shell;
use super::{blame, glob, real_file_check};
use crate::command::{Command, Inversion, Pipeline};
use crate::exec::environment::Environment;
use crate::exec::process::{Capture, Captured, Exit, Halt, Launch, supervise};
use crate::filecheck::FailedCheck;

struct Stage<'c> {
    command: &'c Command,
    words: Vec<OsString>,
    environment: Arc<Environment>,
    inversions: Vec<Inversion>,
    action: Action,
}

enum Action {
    Builtin(Builtin),
    Program(PathBuf),
}

/// Why a pipeline has no exit of its own.
enum Abort {
    End(End),
    Io(io::Error),
}

impl From<io::Error> for Abort {
    fn from(error: io::Error) -> Abort {
        Abort::Io(error)
    }
}

impl From<StartError> for Abort {
    fn from(error: StartError) -> Abort {
        Abort::End(End::NotStarted(error))
    }
}

pub(super) fn run(shell: &mut Shell, pipeline: &Pipeline) -> io::Result<End> {
    match run_stages(shell, pipeline) {
        Ok(exit) => Ok(End::Exited(exit)),
        Err(Abort::End(end)) => Ok(end),
        Err(Abort::Io(error)) => Err(error),
    }
}

fn run_stages(shell: &mut Shell, pipeline: &Pipeline) -> Result<Exit, Abort> {
    let commands = pipeline.commands.iter().enumerate();
    let stages: Vec<Stage> = commands
        .map(|(at, command)| stage(shell, command, at, at + 1 == pipeline.commands.len()))
        .try_collect()?;
    let is_program = |stage: &Stage| matches!(stage.action, Action::Program(_));
    // What the last stretch wrote. The first one reads the script's own input instead.
    let mut carried = None;
    let mut ended = Vec::new();
    for stretch in stages.chunk_by(|a, b| is_program(a) && is_program(b)) {
        let is_last = ended.len() + stretch.len() == stages.len();
        let (exits, mut failed_check) = match stretch[0].action {
            Action::Builtin(builtin) => {
                run_builtin(shell, &stretch[0], builtin, &mut carried, is_last)?
            }
            Action::Program(_) => (run_programs(shell, stretch, &mut carried, is_last)?, None),
        };
        ended.extend(stretch.iter().zip(exits).map(|(stage, exit)| Ended {
            name: &stage.words[0],
            inversions: &stage.inversions,
            exit,
            failed_check: failed_check.take(),
        }));
    }
    let (exit, culprit) = blame::decide(ended, shell.script);
    shell.culprit = culprit;
    Ok(exit)
}

fn stage<'c>(
    shell: &Shell,
    command: &'c Command,
    position: usize,
    is_last: bool,
) -> Result<Stage<'c>, StartError> {
    let prefixes = command.prefixes(shell.script.not_is_ours());
    let expand = |word| glob::expand(word, &shell.cwd, shell.script.lit_shell);
    let words: Vec<OsString> = command.words[prefixes.words..]
        .iter()
        .flat_map(expand)
        .collect();
    let environment = shell.environment.with(&prefixes.changes);
    // A test that reads FileCheck's messages expects LLVM's words.
    let real_file_check = (shell.script.builtins && words[0] == "FileCheck")
        .then(|| {
            let is_read = !is_last || command.saves_errors();
            real_file_check::named(&environment)
                .filter(|_| is_read)
                .or_else(|| real_file_check::for_unknown_option(&words[1..], &environment))
        })
        .flatten();
    let action = match (
        real_file_check,
        builtins::find(&words, position == 0, shell.script),
    ) {
        (Some(program), _) => Action::Program(program),
        (None, Some(builtin)) => Action::Builtin(builtin),
        (None, None) => match environment.find_program(&words[0], &shell.cwd) {
            Some(program) => Action::Program(program),
            None => return Err(StartError::NotFound(words[0].clone())),
        },
    };
    Ok(Stage {
        command,
        words,
        environment,
        inversions: prefixes.inversions,
        action,
    })
}

fn run_builtin(
    shell: &mut Shell,
    stage: &Stage,
    builtin: Builtin,
    carried: &mut Option<Captured>,
    is_last: bool,
) -> Result<(Vec<Exit>, Option<FailedCheck>), Abort> {
    let (mut piped, mut onward) = (carried.take(), Captured::default());
    let streams = Streams::open(stage.command, &shell.cwd)?;
    let limits = &shell.executor.limits;
    let (limit, mut is_flooded) = (limits.output_limit, false);
    let mut stdin = || match streams
        .input
        .as_ref()
        .or(shell.stdin.as_ref().filter(|_| piped.is_none()))
    {
        None => piped.take().map_or(Ok(Vec::new()), Captured::into_bytes),
        Some(file) => {
            let mut bytes = Vec::new();
            is_flooded = file.take(limit.saturating_add(1)).read_to_end(&mut bytes)? as u64 > limit;
            Ok(bytes)
        }
    };
    let verdict = builtin(Call {
        args: &stage.words[1..],
        cwd: &shell.cwd,
        environment: &stage.environment,
        display_root: shell.executor.display_root,
        stdin: &mut stdin,
        is_cancelled: &|| limits.expired().is_some(),
    });
    for (bytes, sink) in [&verdict.stdout, &verdict.stderr]
        .into_iter()
        .zip(&streams.outputs)
    {
        match sink {
            Sink::Output if is_last => shell.stdout.captured.push(bytes)?,
            Sink::Output => onward.push(bytes)?,
            Sink::Errors => shell.stderr.captured.push(bytes)?,
            Sink::File(file) => (&**file).write_all(bytes)?,
        }
    }
    *carried = Some(onward);
    shell.executor.usage.checks += verdict.checks;
    match limits.expired().or(is_flooded.then_some(Halt::Output)) {
        Some(halt) => Err(Abort::End(End::Halted(halt))),
        None => Ok((
            vec![Exit::Code(verdict.status.into())],
            verdict.failures.into_iter().next(),
        )),
    }
}

fn run_programs(
    shell: &mut Shell,
    stages: &[Stage],
    carried: &mut Option<Captured>,
    is_last: bool,
) -> Result<Vec<Exit>, Abort> {
    let mut onward = if is_last { None } else { Some(Capture::new()?) };
    let mut piped = carried.take().map(Captured::into_input).transpose()?;
    let mut children = Vec::new();
    for (at, stage) in stages.iter().enumerate() {
        let Action::Program(program) = &stage.action else {
            continue;
        };
        let input = piped.take();
        let pipe = if at + 1 < stages.len() {
            Some(io::pipe()?)
        } else {
            None
        };
        let (reader, writer) = pipe.unzip();
        piped = reader.map(Into::into);
        let streams = Streams::open(stage.command, &shell.cwd)?;
        let stdin = (streams.input.as_ref().map(File::as_fd))
            .or(input.as_ref().map(AsFd::as_fd))
            .or(shell.stdin.as_ref().map(File::as_fd));
        let stdout = writer.as_ref().map_or(
            onward.as_ref().unwrap_or(&shell.stdout).writer(),
            AsFd::as_fd,
        );
        let [stdout, stderr]: [BorrowedFd; 2] = streams.outputs.each_ref().map(|sink| match sink {
            Sink::Output => stdout,
            Sink::Errors => shell.stderr.writer(),
            Sink::File(file) => file.as_fd(),
        });
        let launch = Launch {
            program,
            words: &stage.words,
            environment: stage.environment.entries(),
            shared_as: stage.environment.shared_as,
            late_variables: stage.environment.late_variables,
            cwd: &shell.cwd,
            streams: [stdin.map_or_else(null, Ok)?, stdout, stderr],
        };
        let child = shell
            .executor
            .launcher
            .start(&launch, &mut shell.executor.forking);
        let refused = |error: io::Error| StartError::Refused {
            program: stage.words[0].clone(),
            error: error.to_string(),
        };
        let child = child.map_err(refused)?.between(input, writer);
        children.push(child.leaving(shell.leftovers.as_ref()));
    }

    let mut captures = vec![&mut shell.stdout, &mut shell.stderr];
    captures.extend(&mut onward);
    let exits = supervise(
        children,
        &mut captures,
        &mut shell.executor.limits,
        &mut shell.executor.usage,
    )?;
    *carried = onward.map(|capture| capture.captured);
    exits.map_err(|halt| Abort::End(End::Halted(halt)))
}
