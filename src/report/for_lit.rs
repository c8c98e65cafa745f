//! Results for the lit that we stand in for. It prints them inside its own lines and banners.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;

use super::failure::{plain_failures, render_section};
use super::json::Json;
use super::outputs::create;
use crate::events::{Event, Report};
use crate::text::defuse;

pub struct ForLit<W> {
    out: W,
    /// By suite and name. A test that was named twice is run twice.
    indices: HashMap<(String, String), Vec<usize>>,
    json: Option<Json>,
}

impl<W> ForLit<W> {
    /// `tests` are suites and names, in lit's order. `json` is a file for our own report.
    pub fn new<'a>(
        out: W,
        tests: impl Iterator<Item = (&'a str, &'a str)>,
        json: Option<&Path>,
    ) -> Result<ForLit<W>> {
        let keys = tests.map(|(suite, name)| (suite.to_owned(), name.to_owned()));
        Ok(ForLit {
            out,
            indices: keys.zip(0..).into_group_map(),
            json: json.map(create).transpose()?.map(Json),
        })
    }
}

impl<W: Write> Report for ForLit<W> {
    fn event(&mut self, event: Event) -> io::Result<()> {
        self.json
            .iter_mut()
            .try_for_each(|json| json.event(event))?;
        let Event::Finished(outcome) = event else {
            return Ok(());
        };
        let mut output = plain_failures(outcome);
        let log = outcome.runs.iter().flat_map(|run| &run.log);
        output.extend(log.map(|section| render_section(section, false)));
        let indices = self
            .indices
            .get_mut(&(outcome.suite.clone(), outcome.test.clone()));
        let reply = json!({
            "index": indices.and_then(Vec::pop),
            "status": outcome.status,
            "is_bad": outcome.is_bad(),
            "has_run": !outcome.runs.is_empty(),
            "retries": outcome.runs.iter().map(|run| run.retries).sum::<u32>(),
            "seconds": outcome.seconds,
            "output": defuse(&output),
        });
        self.out.write_all(format!("{reply}\n").as_bytes())
    }
}
