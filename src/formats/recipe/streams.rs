//! What each stream must hold. The first of these that has anything counts: the test's own lines,
//! its golden file, and what can be inferred.

use std::sync::Arc;

use super::infer::inferred_lines;
use super::stated::{Stated, StatedStream};
use super::style::Style;
use crate::formats::run_builder::RunBuilder;
use crate::formats::test_file::TestFile;
use crate::keys::switched_on;
use crate::plan::{ExitRule, ExpectedText, trimmed};
use crate::text::{Problem, Span};

/// For standard output and standard error. `None` means that a stream is not judged.
pub type Expected = [Option<Arc<ExpectedText>>; 2];

pub struct Streams {
    /// What holds where there is no golden file.
    written: Expected,
    /// The test has lines of its own for standard output, or stops before its program runs.
    ignores_golden: bool,
}

impl Streams {
    pub fn new(style: Style, test: &TestFile, stated: &Stated) -> Result<Streams, Problem> {
        // Trimming drops the empty lines at the start, and their spans must go with them.
        let [stdout, stderr] = stated.streams.each_ref().map(|stream| {
            let first = stream.lines.iter().position(|(line, _)| !line.is_empty());
            &stream.lines[first.unwrap_or(stream.lines.len())..]
        });
        let inferred = if stdout.is_empty() && stderr.is_empty() {
            inferred_lines(test)
        } else {
            Vec::new()
        };
        let keys = &test.settings.keys.recipe;
        let has_other_expectations = stated.exit.is_some() || switched_on(&keys.golden).is_some();
        if style == Style::Directives
            && stdout.is_empty()
            && stderr.is_empty()
            && inferred.is_empty()
            && !has_other_expectations
        {
            return Err(test
                .source
                .problem("this test expects nothing; give it an `EXPECT:` or an `EXIT:` line"));
        }
        let has_lines =
            |stream: &StatedStream| !stream.lines.is_empty() || stream.scrubber.is_some();
        let judges_both = style == Style::Directives || stated.streams.iter().any(has_lines);
        let runs_program = stated.compiler.as_ref().is_none_or(|compiler| {
            compiler.exit.rule == ExitRule::SUCCESS && switched_on(&keys.run).is_some()
        });
        let inferred = (runs_program && !inferred.is_empty()).then(|| lines(&inferred, true));
        Ok(Streams {
            written: [
                inferred.or_else(|| judges_both.then(|| lines(stdout, false))),
                judges_both.then(|| lines(stderr, false)),
            ],
            ignores_golden: !stdout.is_empty() || !runs_program,
        })
    }

    pub fn expected(&self, builder: &RunBuilder) -> Result<Expected, Problem> {
        let mut expected = self.written.clone();
        if let Some(template) =
            switched_on(&builder.test.settings.keys.recipe.golden).filter(|_| !self.ignores_golden)
        {
            let golden = super::golden::read(builder, template)?;
            if golden.exists
                || expected[0]
                    .as_ref()
                    .is_none_or(|written| written.text().is_empty())
            {
                expected[0] = Some(Arc::new(ExpectedText::Golden(golden)));
            }
        }
        Ok(expected)
    }
}

fn lines(lines: &[(Vec<u8>, Span)], are_inferred: bool) -> Arc<ExpectedText> {
    Arc::new(ExpectedText::Lines {
        text: trimmed(&bstr::join("\n", lines.iter().map(|(line, _)| line))),
        spans: lines.iter().map(|(_, span)| span.clone()).collect(),
        are_inferred,
    })
}
