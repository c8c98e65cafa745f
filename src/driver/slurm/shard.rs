//! One shard, as the submitting process sees it.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use itertools::Itertools;

use super::order::{Identity, order_file};
use super::state::State;
use crate::outcome::Outcome;
use crate::text::excerpt;

/// By default, NFS may show a file as it was up to a minute ago.
pub const SHARED_FOLDER_DELAY: Duration = Duration::from_secs(70);
/// How long Slurm must go on saying that a task is dead before we believe it.
pub const SETTLING_TIME: Duration = Duration::from_secs(2);

pub struct Shard {
    pub number: usize,
    /// The tests that have no result yet, with their place in the pass.
    pub waiting: HashMap<Identity, usize>,
    /// Its place among the jobs. `None` while it is still to be submitted.
    pub job: Option<usize>,
    pub was_lost: bool,
    pub state: State,
    /// When Slurm first gave this state, and how much later it last did.
    since: Instant,
    pub known_for: Duration,
    read_to: u64,
}

impl Shard {
    pub fn new(number: usize) -> Shard {
        Shard {
            number,
            waiting: HashMap::new(),
            job: None,
            was_lost: false,
            state: State::Running,
            since: Instant::now(),
            known_for: Duration::ZERO,
            read_to: 0,
        }
    }

    /// Writes what its task is to run.
    pub fn prepare(&mut self, folder: &Path) -> io::Result<()> {
        self.observe(State::Running);
        self.read_to = 0;
        // NFS remembers that a file was missing, so the report must exist before we first look.
        File::create(folder.join(self.report_name()))?;
        let in_order = self.waiting.iter().sorted_by_key(|(_, index)| **index);
        let tests = in_order.map(|(identity, _)| identity).collect_vec();
        let order = serde_json::to_vec(&(self.report_name(), tests))?;
        fs::write(order_file(folder, self.number), order)
    }

    pub fn observe(&mut self, state: State) {
        if self.state != state {
            (self.state, self.since) = (state, Instant::now());
        }
        self.known_for = self.since.elapsed();
    }

    /// Why no more results will come from its task, once that is certain.
    pub fn why_lost(&self) -> Option<String> {
        match &self.state {
            State::Killed(how) if self.known_for >= SETTLING_TIME => {
                Some(format!("its job ended as {how}"))
            }
            State::Ended if self.known_for >= SHARED_FOLDER_DELAY => {
                Some("its job ended, but not all of its results arrived".to_owned())
            }
            _ => None,
        }
    }

    /// The results that are new in its report, with their places in the pass.
    pub fn read(&mut self, folder: &Path) -> Vec<(usize, Outcome)> {
        let mut text = Vec::new();
        // NFS checks for changes when a file is opened, so it is not kept open.
        _ = File::open(folder.join(self.report_name())).and_then(|mut file| {
            file.seek(SeekFrom::Start(self.read_to))?;
            file.read_to_end(&mut text)
        });
        // A part that has not arrived yet reads as zeros.
        text.truncate(text.find_byte(0).unwrap_or(text.len()));
        text.truncate(text.rfind_byte(b'\n').map_or(0, |at| at + 1));
        self.read_to += text.len() as u64;
        let placed = |line| {
            let outcome: Outcome = serde_json::from_slice(line).ok()?;
            let identity = (outcome.suite.clone(), outcome.test.clone());
            Some((self.waiting.remove(&identity)?, outcome))
        };
        text.lines().filter_map(placed).collect()
    }

    pub fn last_line_of_log(&self, folder: &Path) -> Option<String> {
        let log = fs::read(folder.join(format!("{}.log", self.number))).ok()?;
        Some(excerpt(log.trim().lines().next_back()?, 1))
    }

    fn report_name(&self) -> String {
        format!("{}.{}.jsonl", self.number, 1 + u8::from(self.was_lost))
    }
}
