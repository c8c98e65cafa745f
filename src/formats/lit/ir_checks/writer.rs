//! Writes the new test, choosing the prefix that checks each function.

use std::collections::HashSet;

use itertools::Itertools;

use super::module::Section;
use super::options::Options;
use super::patterns::{Captured, Patterns};
use super::run::Run;
use super::source::{MATCH_ANYTHING, Piece, Source, UNUSED_HEADING};
use super::{functions, globals, note};

pub struct Writer<'a> {
    runs: &'a [Run<'a>],
    source: &'a Source<'a>,
    options: &'a Options,
    captured: Captured,
    /// The prefixes that check at least one function.
    used: HashSet<&'a str>,
    checks_globals: bool,
    out: Vec<u8>,
}

impl<'a> Writer<'a> {
    pub fn new(runs: &'a [Run<'a>], source: &'a Source<'a>, options: &'a Options) -> Self {
        Self {
            runs,
            source,
            options,
            captured: Captured::default(),
            used: HashSet::new(),
            checks_globals: false,
            out: Vec::new(),
        }
    }

    pub fn write(mut self, test: &[u8]) -> Result<Vec<u8>, String> {
        if !self.source.has_note {
            self.add(&(note::first_line() + "\n"));
        }
        for piece in &self.source.pieces {
            match piece {
                Piece::Line(line) => self.out.extend_from_slice(line),
                Piece::Globals => self.globals(globals::BEFORE_FUNCTIONS),
                Piece::Function(name) => self.function_in_place(name)?,
            }
        }
        if !self.source.ends_disabled {
            if self.options.include_generated_funcs {
                self.globals(globals::BEFORE_FUNCTIONS);
                self.functions_by_prefix()?;
            }
            self.globals(globals::AFTER_FUNCTIONS);
        }
        self.unused_prefixes();
        // Otherwise a program that prints nothing would be blessed with a test that checks nothing.
        if self.used.is_empty() && !self.checks_globals && self.out != test {
            return Err("the output has none of the test's functions to check".to_owned());
        }
        Ok(self.out)
    }

    /// Each RUN line checks the function with the first of its prefixes that can.
    fn function_in_place(&mut self, name: &str) -> Result<(), String> {
        let mut done = HashSet::new();
        for run in self.runs {
            for (prefix, scope) in run.scopes() {
                if done.contains(prefix) || self.function(name, prefix, scope) {
                    done.insert(prefix);
                    break;
                }
            }
        }
        match done.is_empty() {
            true => self.require_no_checks_lost(name),
            false => Ok(()),
        }
    }

    /// A pass may add functions anywhere, so each prefix gets all its checks in the output's order.
    fn functions_by_prefix(&mut self) -> Result<(), String> {
        let mut done = HashSet::new();
        for run in self.runs {
            for prefix in run.prefixes {
                for function in &run.module.functions {
                    let name = function.header.name();
                    if done.contains(&(name, prefix)) {
                        continue;
                    }
                    if !done.is_empty() {
                        self.add(";\n");
                    }
                    if self.function(name, prefix, std::slice::from_ref(prefix)) {
                        done.insert((name, prefix));
                    }
                }
            }
        }
        let checked: HashSet<_> = done.into_iter().map(|(name, _)| name).collect();
        let printed = self.runs.iter().flat_map(|run| &run.module.functions);
        printed
            .map(|function| function.header.name())
            .filter(|name| !checked.contains(name))
            .try_for_each(|name| self.require_no_checks_lost(name))
    }

    /// Writes the function's checks, unless the RUN lines with this prefix disagree about it.
    fn function(&mut self, name: &str, prefix: &'a str, scope: &[String]) -> bool {
        let Some(function) = functions::common_function(self.runs, prefix, name) else {
            return false;
        };
        let patterns = Patterns {
            captured: &mut self.captured,
            scope,
            options: self.options,
        };
        let old_checks = self.source.old_checks(name, prefix);
        let checks = functions::checks(self.runs, function, prefix, old_checks, patterns);
        self.add(&checks);
        self.used.insert(prefix);
        true
    }

    /// A function must not silently lose its checks. RUN lines may disagree about one only if
    /// the test is generated and already has no checks for it.
    fn require_no_checks_lost(&self, name: &str) -> Result<(), String> {
        let prints_it = |run: &&Run| run.module.function(name).is_some();
        let was_unchecked = self.source.has_note && !self.source.has_label_for(name);
        match self.runs.iter().find(prints_it) {
            Some(run) if !was_unchecked => Err(format!(
                "RUN lines that share a prefix print different code for @{name}; give `{}` a prefix of its own",
                run.command
            )),
            None if self.source.has_label_for(name) => Err(format!(
                "@{name} has gone from the output; if that is right, remove its checks"
            )),
            _ => Ok(()),
        }
    }

    fn globals(&mut self, sections: [Section; 2]) {
        let checks = globals::checks(sections, self.runs, self.options, &mut self.captured);
        self.checks_globals |= !checks.is_empty();
        self.add(&checks);
    }

    fn unused_prefixes(&mut self) {
        let prefixes = self.runs.iter().flat_map(|run| run.prefixes);
        let unused = prefixes.filter(|prefix| !self.used.contains(prefix.as_str()));
        let checks: String = (unused.sorted().dedup())
            .map(|prefix| format!("; {prefix}{MATCH_ANYTHING}\n"))
            .collect();
        if !checks.is_empty() && !self.options.omit_unused_prefixes {
            self.add(&format!("{UNUSED_HEADING}\n{checks}"));
        }
    }

    /// Appends whole lines. The test's last line may have lacked its line end.
    fn add(&mut self, lines: &str) {
        if !lines.is_empty() && self.out.last().is_some_and(|&last| last != b'\n') {
            self.out.push(b'\n');
        }
        self.out.extend_from_slice(lines.as_bytes());
    }
}
