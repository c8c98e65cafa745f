//! Rewriting each expectation where it was written: in directives, or in a golden file.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;

use super::bless_directives::{Behaviour, refuse_new_exit, rewrite};
use super::bless_messages::reword;
use super::directive_writer::Writer;
use super::directives::sibling;
use super::golden;
use super::infer::inferred_lines;
use super::style::Style;
use crate::answers::answers;
use crate::failure::Cause;
use crate::formats::blessing::Blessing;
use crate::formats::crashes::{refuse_crash_sign, refuse_new_crash};
use crate::formats::opposites::{refuse_lost_answer, refuse_swap};
use crate::formats::refusal::Refusal;
use crate::plan::{ExpectedText, Run, Step, Stream, Whitespace, trimmed};
use crate::run::{Folders, holds};
use crate::text::{Edit, Snapshot, with_lf};
use crate::verdict::{Observed, Verdict};

/// The file that holds the directives of a test.
pub fn holder<'b>(style: Style, blessing: &'b Blessing) -> &'b Snapshot {
    let has_sibling = sibling(style, &blessing.test).is_ok_and(|sibling| sibling.is_some());
    &blessing.files[usize::from(has_sibling)]
}

pub fn edits(style: Style, blessing: &Blessing, verdict: &Verdict) -> Result<Vec<Edit>, Refusal> {
    let mut goldens: HashMap<&Path, Option<Vec<u8>>> = HashMap::new();
    let mut agreed: Option<(&Run, &Step, Behaviour)> = None;
    for (run, result) in blessing.plan.runs.iter().zip(&verdict.runs) {
        if run.steps.iter().all(|step| step.texts().next().is_none())
            && style == Style::Directives
            && !result.failures.is_empty()
        {
            let reason = format!(
                "the tester `{}` fails, and it has no expected output to update; if the test is right, give it a DISABLE-TESTER line",
                run.tester
            );
            return Err(Refusal::because_of(reason, result.failures.first()));
        }
        let folders = Folders::of(run);
        for (step, observed) in run.steps.iter().zip(&result.observed) {
            let because =
                |refusal: Refusal| Refusal::because_of(refusal.reason, result.failures.last());
            // A compiler that a tag speaks for, or a command of which nothing is expected but success.
            if step.texts().next().is_none() && !step.exit.rule.accepts(observed.exit) {
                let reason = format!(
                    "a command {}, and bless cannot make the test expect that; fix the program, or edit the test by hand",
                    observed.exit
                );
                return Err(because(reason.into()));
            }
            refuse_new_exit(step, observed.exit, blessing.options.force).map_err(because)?;
            if !blessing.options.force {
                refuse_bug(blessing, run, step, observed)?;
            }
            let mut did = Behaviour {
                streams: [None, None],
                exit: observed.exit,
            };
            for text in step.texts() {
                // What still holds stays as it was written.
                let printed = observed.stream(text.stream);
                let output = (!holds(run, text, printed)).then(|| folders.replace_in(printed));
                match &*text.expected {
                    ExpectedText::Lines { text: old, .. } => {
                        let new = output.map(|it| match text.whitespace {
                            Whitespace::Trim => trimmed(&it),
                            _ => with_lf(&it).into_owned(),
                        });
                        did.streams[text.stream as usize] = Some(new.unwrap_or(old.clone()))
                    }
                    ExpectedText::Golden(golden) => {
                        let first = goldens.entry(&golden.path).or_insert(output.clone());
                        if first.as_deref().map(with_lf) != output.as_deref().map(with_lf) {
                            let name = &golden.name;
                            return Err(
                                format!("its runs disagree with each other about {name}; make them print the same, or give each tester its own golden file").into()
                            );
                        }
                    }
                }
            }
            match &agreed {
                _ if did.streams == [None, None] && step.exit.rule.accepts(did.exit) => {}
                None => agreed = Some((run, step, did)),
                Some((other, _, others)) if *others != did => {
                    let [one, two] = [other, run]
                        .map(|run| format!("{} {}", run.tester, run.args).trim().to_owned());
                    let reason = format!(
                        "its runs disagree with each other: `{one}` and `{two}`; make them print the same, or split the test"
                    );
                    return Err(Refusal::because_of(reason, result.failures.first()));
                }
                Some(_) => {}
            }
        }
    }
    // Where any exit will do, only an empty file says that no output is right.
    let is_missed = |file: &Snapshot| {
        let mut causes = verdict.all_failures().map(|failure| &failure.cause);
        causes.any(|it| matches!(it, Cause::MissingGolden { name, .. } if *name == file.name))
    };
    let outputs = blessing.files.iter().filter_map(|file| {
        let output = goldens.get(&*file.path)?.as_deref();
        Some((file, output.or(is_missed(file).then_some(b""))?))
    });
    let mut edits: Vec<Edit> = outputs
        .map(|(file, output)| golden_edit(blessing, file, output))
        .try_collect()?;
    let holder = holder(style, blessing);
    let source = holder.source();
    let mut writer = Writer::new(&source, &blessing.test.settings);
    reword(&mut writer, blessing, verdict)?;
    if let Some((_, step, did)) = agreed {
        rewrite(&mut writer, blessing, step, &did)?;
    }
    let text = writer.finish()?;
    if text != source.text {
        edits.push(holder.with_source(&text)?);
    }
    Ok(edits)
}

/// Refuses output that reports a crash, or whose answer is against the expected or the stated one.
fn refuse_bug(blessing: &Blessing, run: &Run, step: &Step, did: &Observed) -> Result<(), Refusal> {
    refuse_crash_sign(did.crash_sign.as_deref())?;
    let opposites = blessing.test.settings.opposites();
    for text in step.texts() {
        let (expected, output) = (text.expected.text(), did.stream(text.stream));
        refuse_new_crash(&run.options, expected, output)?;
        if text.stream != Stream::Stdout || holds(run, text, output) {
            continue;
        }
        refuse_swap(expected, output, opposites)?;
        refuse_lost_answer(expected, output, opposites)?;
        if !answers(expected, opposites).eq(answers(output, opposites)) {
            let stated = inferred_lines(&blessing.test);
            let stated = bstr::join("\n", stated.iter().map(|line| &line.text));
            refuse_swap(&stated, output, opposites)?;
        }
    }
    Ok(())
}

fn golden_edit(blessing: &Blessing, file: &Snapshot, output: &[u8]) -> Result<Edit, Refusal> {
    if output.is_empty() && !file.decoded().is_empty() && !blessing.options.force {
        return Err(format!(
            "the program printed nothing, which would empty {}; --force accepts that",
            file.name
        )
        .into());
    }
    Ok(golden::holding(file, output))
}
