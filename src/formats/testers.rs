//! Which testers apply to a test, and the steps of those that bring their own commands.

use std::ffi::OsString;
use std::sync::Arc;

use bstr::ByteSlice;

use super::Subject;
use super::draft::Draft;
use crate::config::{Condition, Tester, TesterCommand};
use crate::outcome::Failure;
use crate::plan::{ExitRule, Expectation, LinePattern, Step};
use crate::shell::Dialect;

/// The chosen testers whose conditions hold for a test that expects this output. Their `args` are
/// left to [`suits_args`], since those differ from one command line to the next.
pub fn applying<'a>(subject: &'a Subject, expected: &'a [u8]) -> impl Iterator<Item = &'a Tester> {
    let facts = move |condition: &Condition| {
        let facts = [
            condition
                .files
                .as_ref()
                .map(|globs| globs.is_match(subject.relative)),
            any(&condition.says, |word| {
                expected.fields().any(|field| field == word.as_bytes())
            }),
            any(&condition.expects, |whole| {
                expected == whole.trim().as_bytes()
            }),
            any(&condition.contains, |text| {
                subject.source.text.contains_str(text)
            }),
        ];
        facts.into_iter().flatten()
    };
    let applies = move |tester: &&Tester| {
        tester.chosen
            && facts(&tester.when).all(|holds| holds)
            && !facts(&tester.unless).any(|holds| holds)
    };
    subject.settings.testers.iter().filter(applies)
}

pub fn suits_args(tester: &Tester, subject: &Subject, own_args: &[OsString]) -> bool {
    let is_passed = |arg: &str| {
        subject
            .settings
            .args
            .iter()
            .chain(own_args)
            .any(|own| own == arg)
    };
    any(&tester.when.args, is_passed) != Some(false)
        && any(&tester.unless.args, is_passed) != Some(true)
}

/// The testers for a test that has one command line and expects no text.
pub fn for_args<'a>(
    subject: &'a Subject,
    own_args: &'a [OsString],
) -> impl Iterator<Item = &'a Tester> {
    applying(subject, b"").filter(|tester| suits_args(tester, subject, own_args))
}

/// `None` for a key that is not given.
fn any(values: &Option<Vec<String>>, holds: impl Fn(&str) -> bool) -> Option<bool> {
    Some(values.as_ref()?.iter().any(|value| holds(value)))
}

pub fn own_steps(draft: &Draft, commands: &[TesterCommand]) -> Result<Vec<Step>, Failure> {
    let exit = |command: &TesterCommand| {
        command
            .exit
            .as_ref()
            .map_or(ExitRule::SUCCESS, |exit| exit.value)
    };
    if commands
        .iter()
        .all(|command| exit(command) == ExitRule::Any && command.prints.is_none())
    {
        return Err(Failure::new(format!(
            "the commands of the tester `{}` check nothing",
            draft.tester.name
        )));
    }
    let step = |command: &TesterCommand| {
        let wanted = command.prints.iter().map(|prints| {
            let pattern = LinePattern {
                pattern: Arc::clone(&prints.value),
                forbidden: false,
                span: None,
            };
            Expectation::Lines([pattern].into())
        });
        let cwd = draft.cwd(|| draft.subject.folder().to_owned())?;
        let step = draft.step(draft.configured(&command.run, Dialect::Bash)?, cwd);
        Ok(Step {
            exit: exit(command).into(),
            expectations: wanted.collect(),
            ..step
        })
    };
    commands.iter().map(step).collect()
}
