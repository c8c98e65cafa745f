//! The reports that the user asked for, fed together.

use std::env;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::github::Github;
use super::html::Html;
use super::json::Json;
use super::junit::Junit;
use super::stale::empty_if_report;
use super::tap::Tap;
use super::terminal::{Terminal, Verbosity};
use crate::events::{Event, Report};

use crate::paths::relative;
use crate::text::visible_path;

#[derive(Clone, Debug, Default)]
pub struct Outputs {
    pub verbosity: Verbosity,
    pub json: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    pub tap: Option<PathBuf>,
    pub html: Option<PathBuf>,
    pub github: bool,
}

/// A file that cannot be written does not stop the tests or the other reports. The terminal does:
/// nobody is reading any more.
pub struct Reports {
    terminal: Terminal,
    files: Vec<(String, Box<dyn Report>)>,
    first_error: Option<anyhow::Error>,
}

/// A file to write a report to, in a folder that is made if need be. `-` is standard output.
pub fn create(path: &Path) -> Result<Box<dyn Write>> {
    if path == "-" {
        return Ok(Box::new(io::stdout()));
    }
    _ = path.parent().map(fs::create_dir_all);
    let file =
        File::create(path).with_context(|| format!("cannot write {}", visible_path(path)))?;
    Ok(Box::new(BufWriter::new(file)))
}

impl Outputs {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.json, &self.junit, &self.tap, &self.html]
            .into_iter()
            .flatten()
    }

    pub fn empty_old_reports(&self) {
        self.files().for_each(|path| empty_if_report(path));
    }

    /// The names of tests start at `base`.
    pub fn open(&self, base: &Path, names_suites: bool) -> Result<Reports> {
        type Make = fn(Box<dyn Write>) -> Box<dyn Report>;
        let kinds: [(_, Make); 4] = [
            (&self.json, |out| Box::new(Json(out))),
            (&self.junit, |out| Box::new(Junit::new(out))),
            (&self.tap, |out| Box::new(Tap::new(out))),
            (&self.html, |out| Box::new(Html::new(out))),
        ];
        // `report --html *.jsonl` would take the first input for the page's name.
        let others = [&self.junit, &self.tap, &self.html].into_iter().flatten();
        for path in others.filter(|path| path.extension() == Some("jsonl".as_ref())) {
            ensure!(
                !path.is_file(),
                "that would overwrite the JSON report {}; give the new report a name of its own",
                visible_path(path)
            );
        }
        let mut files = Vec::new();
        for (path, make) in kinds {
            if let Some(path) = path {
                files.push((visible_path(path).into_owned(), make(create(path)?)));
            }
        }
        if self.github {
            files.push(("the GitHub report".to_owned(), Box::new(github(base)?)));
        }
        let stdout_is_taken = self.files().any(|path| path == "-");
        Ok(Reports {
            terminal: Terminal::new(self.verbosity, stdout_is_taken, names_suites),
            files,
            first_error: None,
        })
    }
}

fn github(base: &Path) -> Result<Github> {
    let append = |path| File::options().append(true).create(true).open(path);
    let summary = env::var_os("GITHUB_STEP_SUMMARY")
        .filter(|path| !path.is_empty())
        .map(append)
        .transpose();
    let summary = summary.context("cannot write the file that GITHUB_STEP_SUMMARY names")?;
    let workspace = env::var_os("GITHUB_WORKSPACE")
        .map_or_else(env::current_dir, fs::canonicalize)
        .unwrap_or_default();
    let prefix = Some(relative(&workspace, base))
        .filter(|prefix| prefix != ".")
        .unwrap_or_default();
    Ok(Github::new(
        Box::new(io::stdout()),
        summary.map(|file| Box::new(file) as _),
        prefix,
    ))
}

impl Reports {
    /// Whether every file was written.
    pub fn close(self) -> Result<()> {
        self.first_error.map_or(Ok(()), Err)
    }
}

impl Report for Reports {
    fn event(&mut self, event: Event) -> io::Result<()> {
        self.files.retain_mut(|(name, report)| {
            let Err(error) = report.event(event) else {
                return true;
            };
            self.first_error
                .get_or_insert(anyhow!(error).context(format!("cannot write {name}")));
            false
        });
        self.terminal.event(event)
    }
}
