//! What the original expects. It need not hold for a smaller file, so the result does not inherit it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;
use itertools::Itertools;

use crate::edit::create_file;
use crate::plan::{ExpectedText, Step};
use crate::suite::{Planner, Test};
use crate::text::{Source, Span, read_bytes, visible_path};

#[derive(Default)]
pub struct Expectations {
    lines: Vec<Span>,
    golden_files: Vec<PathBuf>,
}

impl Expectations {
    /// `planner` must have no `--against`, which would hide them.
    pub fn of(planner: &Planner, test: &Test) -> Expectations {
        let (plan, mut found) = (planner.plan(test), Expectations::default());
        found
            .lines
            .extend(plan.steps().filter_map(|step| step.exit.span.clone()));
        for text in plan.steps().flat_map(Step::texts) {
            match &*text.expected {
                ExpectedText::Lines { spans, .. } => found.lines.extend(spans.iter().cloned()),
                ExpectedText::Golden(golden) if golden.exists => {
                    found.golden_files.push(golden.path.clone())
                }
                ExpectedText::Golden(_) => {}
            }
        }
        found
    }

    pub fn exist(&self) -> bool {
        !self.lines.is_empty() || !self.golden_files.is_empty()
    }

    pub fn lines_in(&self, file: &Path) -> Vec<Vec<u8>> {
        let spans = self.lines.iter().filter(|span| span.source.path == file);
        spans
            .map(|span| span.source.text[span.line_range()].to_vec())
            .collect()
    }

    /// Writes the result, and its own copy of each companion that is more than an expectation.
    pub fn create_test_without(
        &self,
        planner: &Planner,
        test: &Test,
        output: &Path,
        text: &[u8],
    ) -> Result<()> {
        let renamed = planner.with_source(test, Source::new(output, &test.name, Vec::new()));
        let new_names = planner.format(test).companions(&renamed);
        let mut files = vec![(output.to_owned(), text.to_vec())];
        for (old, new) in planner.files_of(test)[1..].iter().zip(new_names) {
            if *old != new && old.is_file() && !self.golden_files.contains(old) {
                files.push((new, without_lines(&read_bytes(old)?, &self.lines_in(old))));
            }
        }
        for (path, _) in &files {
            let name = visible_path(path);
            ensure!(
                path.symlink_metadata().is_err(),
                "{name} exists already; give --output a new name"
            );
        }
        files.iter().try_for_each(|(path, bytes)| {
            create_file(path, bytes).with_context(|| format!("cannot write {}", visible_path(path)))
        })
    }
}

pub fn without_lines(text: &[u8], unwanted: &[Vec<u8>]) -> Vec<u8> {
    let is_wanted = |line: &&[u8]| {
        !line
            .lines()
            .any(|it| unwanted.iter().map(Vec::as_slice).contains(&it))
    };
    bstr::concat(text.lines_with_terminator().filter(is_wanted))
}
