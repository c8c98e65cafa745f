//! A new test's first expectations: blanks for `bless` to fill in.

use bstr::ByteSlice;

use super::bless::holder;
use super::bless_directives::BLANK;
use super::directive_syntax::{Directives, Kind};
use super::directive_writer::Writer;
use super::style::Style;
use crate::answers::answers;
use crate::command;
use crate::formats::blessing::{Blessing, NewTest, Prepared};
use crate::formats::refusal::Refusal;
use crate::keys::switched_on;
use crate::plan::{Expectation, ExpectedText, Reader, Step, Stream};
use crate::text::Snapshot;

pub fn prepare(style: Style, blessing: &Blessing, new: &NewTest) -> Result<Prepared, Refusal> {
    let has_golden = switched_on(&blessing.test.settings.keys.recipe.golden).is_some();
    let is_stated_in_lines = new.sibling || new.xfail.is_some() || new.output.is_some();
    let has_own_place = style == Style::Expects || has_own_spellings(blessing);
    if is_stated_in_lines || !has_golden && (!has_own_place || !new.args.is_empty()) {
        return directives(style, blessing, new, has_golden);
    }
    let mut prepared = match new.args {
        [] => Prepared::default(),
        _ => directives(style, blessing, new, has_golden)?,
    };
    prepared.has_expectations |= has_own_place;
    for text in blessing.plan.steps().flat_map(Step::texts) {
        match &*text.expected {
            ExpectedText::Golden(golden) if !golden.exists => {
                let file = Snapshot::take(blessing.test.base, &golden.path)?;
                let blank = (text.stream == Stream::Stdout).then(|| file.with_bytes(Vec::new()));
                prepared.edits.extend(blank);
            }
            expected => {
                prepared.has_expectations |=
                    !expected.text().is_empty() || matches!(expected, ExpectedText::Golden(_))
            }
        }
    }
    Ok(prepared)
}

/// Whether the suite's rules say what the test must print, in place of directives.
fn has_own_spellings(blessing: &Blessing) -> bool {
    let mut expectations = blessing.plan.steps().flat_map(|step| &step.expectations);
    expectations.any(|expectation| match expectation {
        Expectation::Text(text) => matches!(
            *text.expected,
            ExpectedText::Lines {
                reader: Reader::Rule,
                ..
            }
        ),
        Expectation::Messages(messages) => !messages.wanted.is_empty(),
        _ => false,
    })
}

/// The `EXPECT` lines start as the answer that the file states, so that a wrong one is refused.
fn directives(
    style: Style,
    blessing: &Blessing,
    new: &NewTest,
    has_golden: bool,
) -> Result<Prepared, Refusal> {
    let (mut holder, settings) = (holder(style, blessing), &blessing.test.settings);
    // Where tests need no directives, their language may have no comments.
    let lacks_comments =
        style == Style::Golden && !Writer::new(&holder.source(), settings).can_add();
    if (new.sibling || lacks_comments) && holder.path == blessing.test.source.path {
        let leader = switched_on(&settings.keys.recipe.comment);
        if !Directives::read(&holder.source(), leader).all.is_empty() {
            return Err(
                "it has directives of its own, which a sibling would hide; leave out --sibling"
                    .into(),
            );
        }
        holder = &blessing.files[1];
    }
    let source = holder.source();
    let mut writer = Writer::new(&source, settings);
    let args = command::join(new.args);
    let has_args = writer
        .directives
        .of(Kind::CommandLine)
        .any(|it| it.value.bytes() == args.as_bytes());
    if !args.is_empty() && !has_args {
        if command::split(args.as_bytes()).as_deref() != Some(new.args) || args.contains('\n') {
            return Err("these arguments cannot be written on one COMMAND-LINE; take out line breaks and unusual bytes".into());
        }
        writer.add(Kind::CommandLine, args.as_bytes());
    }
    let mut has_expectations = writer.directives.has_expectations() || has_own_spellings(blessing);
    if let Some(reason) = new.xfail {
        writer.add(Kind::Xfail, reason.as_bytes());
    } else if let Some(output) = new.output {
        output
            .lines()
            .for_each(|line| writer.add(Kind::Expect, line));
    } else if !has_expectations && (!has_golden || new.sibling) {
        let stated = blessing.plan.steps().find_map(|it| it.text(Stream::Stdout));
        match stated.map_or(&b""[..], |text| text.expected.text()) {
            // Here a test may well print nothing, and an empty line says so.
            [] if style == Style::Golden && !has_golden => writer.add(Kind::Expect, b""),
            [] => writer.add(Kind::Expect, BLANK),
            text if answers(text, settings.opposites()).next().is_some() => {
                text.lines().for_each(|line| writer.add(Kind::Expect, line))
            }
            _ => has_expectations = true,
        }
    }
    Ok(Prepared {
        edits: vec![holder.with_source(&writer.finish()?)?],
        has_expectations,
        regenerate: false,
    })
}
