//! Running one pipeline.
//!
//! A built-in reads all of its input before it writes, so a pipeline runs in stretches: the
//! programs between two built-ins run together, and a buffer carries the stream across.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Arc;

use super::builtins::{self, Builtin, Call};
use super::execute::{End, Shell};
use super::prefixes::Inversion;
use super::redirect::{Sink, Streams, null};
use super::script::{Command, Pipeline};
use super::{blame, glob};
use crate::environment::Environment;
use crate::process::{Capture, Captured, Exit, Halt, Launch, supervise};
use crate::text::visible;

pub struct Stage<'c> {
    command: &'c Command,
    pub words: Vec<OsString>,
    environment: Arc<Environment>,
    pub inversions: Vec<Inversion>,
    action: Action,
}

enum Action {
    Builtin(Builtin),
    Program(PathBuf),
}

/// How a stage ended, or why its redirections could not be made.
pub type Ended = Result<Exit, String>;

pub fn run(shell: &mut Shell, pipeline: &Pipeline) -> io::Result<End> {
    let stages = pipeline
        .commands
        .iter()
        .enumerate()
        .map(|(at, command)| stage(shell, command, at));
    let stages = match stages.collect::<Result<Vec<_>, _>>() {
        Ok(stages) => stages,
        Err(missing) => return Ok(End::Missing(missing)),
    };
    let is_program = |stage: &Stage| matches!(stage.action, Action::Program(_));
    let (mut ended, mut carried) = (Vec::new(), shell.stdin.take());
    for stretch in stages.chunk_by(|a, b| is_program(a) && is_program(b)) {
        let is_last = ended.len() + stretch.len() == stages.len();
        let result = match stretch[0].action {
            Action::Builtin(builtin) => {
                run_builtin(shell, &stretch[0], builtin, &mut carried, is_last)?
            }
            Action::Program(_) => run_programs(shell, stretch, &mut carried, is_last)?,
        };
        match result {
            Ok(more) => ended.extend(more),
            Err(end) => return Ok(end),
        }
    }
    Ok(End::Exited(blame::decide(shell, &stages, ended)))
}

/// Fails with the name of a program that is not there.
fn stage<'c>(shell: &Shell, command: &'c Command, position: usize) -> Result<Stage<'c>, String> {
    let prefixes = command.prefixes(shell.script.builtins);
    let expand = |word| glob::expand(word, &shell.cwd);
    let words: Vec<OsString> = command.words[prefixes.words..]
        .iter()
        .flat_map(expand)
        .collect();
    let environment = shell.environment.with(&prefixes.changes);
    let action = match builtins::find(&words, position == 0, shell.script.builtins) {
        Some(builtin) => Action::Builtin(builtin),
        None => match environment.find_program(&words[0], &shell.cwd) {
            Some(program) => Action::Program(program),
            None => return Err(visible(words[0].as_bytes()).into()),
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
) -> io::Result<Result<Vec<Ended>, End>> {
    let (mut piped, mut onward) = (carried.take(), Captured::default());
    let streams = match Streams::open(stage.command, &shell.cwd) {
        Ok(streams) => streams,
        Err(problem) => return Ok(Ok(vec![Err(problem)])),
    };
    let (limit, mut is_flooded) = (shell.session.watch.output_limit, false);
    let mut stdin = || match &streams.input {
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
        display_root: shell.session.display_root,
        stdin: &mut stdin,
        cancelled: &shell.session.watch.alarm(),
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
    if stage.inversions.is_empty() {
        shell.failed_checks.extend(verdict.failures);
    }
    let halt = shell
        .session
        .watch
        .expired()
        .or(is_flooded.then_some(Halt::Output));
    Ok(
        halt.map_or(Ok(vec![Ok(Exit::Code(verdict.status.into()))]), |halt| {
            Err(End::Halted(halt))
        }),
    )
}

fn run_programs(
    shell: &mut Shell,
    stages: &[Stage],
    carried: &mut Option<Captured>,
    is_last: bool,
) -> io::Result<Result<Vec<Ended>, End>> {
    let mut onward = if is_last { None } else { Some(Capture::new()?) };
    let mut piped = carried.take().map(Captured::into_input).transpose()?;
    let (mut children, mut unopened) = (Vec::new(), Vec::new());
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
        let streams = match Streams::open(stage.command, &shell.cwd) {
            Ok(streams) => streams,
            Err(problem) => {
                unopened.push((at, problem));
                continue;
            }
        };
        let stdin = streams
            .input
            .as_ref()
            .map(File::as_fd)
            .or(input.as_ref().map(AsFd::as_fd));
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
            cwd: &shell.cwd,
            streams: [stdin.map_or_else(null, Ok)?, stdout, stderr],
        };
        match shell
            .session
            .launcher
            .start(&launch, shell.session.forkable)
        {
            Ok(child) => children.push(child.between(input, writer)),
            Err(error) => {
                let name = visible(stage.words[0].as_bytes());
                return Ok(Err(End::Broken(format!("cannot start `{name}`: {error}"))));
            }
        }
    }

    let mut captures = vec![&mut shell.stdout, &mut shell.stderr];
    captures.extend(&mut onward);
    let exits = supervise(
        children,
        &mut captures,
        &mut shell.session.watch,
        &mut shell.session.usage,
    )?;
    *carried = onward.map(|capture| capture.captured);
    Ok(exits.map_err(End::Halted).map(|exits| {
        let mut ended: Vec<Ended> = exits.into_iter().map(Ok).collect();
        unopened
            .into_iter()
            .for_each(|(at, problem)| ended.insert(at, Err(problem)));
        ended
    }))
}
