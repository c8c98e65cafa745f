//! From a test to its settings and its plan.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use itertools::Itertools;

use super::config::Config;
use super::discover::Test;
use super::layers::Scope;
use crate::exec::{Workspace, builtins, is_executable};
use crate::formats::{Format, Probes, Settings, Surroundings, TestFile};
use crate::plan::Plan;
use crate::text::{Problem, Source, visible};

pub struct Planner<'a> {
    pub config: &'a Config,
    workspace: &'a Workspace,
    /// Each combination of suite, level and overrides is resolved once.
    settings: Mutex<HashMap<(usize, u32, Scope), Arc<Settings>>>,
    probes: Probes,
    /// Numbers the scratch folders.
    tests_read: AtomicUsize,
}

impl<'a> Planner<'a> {
    pub fn new(config: &'a Config, workspace: &'a Workspace) -> Planner<'a> {
        let (settings, probes, tests_read) = Default::default();
        Planner {
            config,
            workspace,
            settings,
            probes,
            tests_read,
        }
    }

    pub fn format(&self, test: &Test) -> Format {
        self.config.suites[test.suite].format
    }

    pub fn settings(&self, test: &Test) -> Arc<Settings> {
        let Config {
            suites,
            levels,
            options,
            home,
            ..
        } = self.config;
        let suite = &suites[test.suite];
        let key = (test.suite, test.level, suite.scope(Some(&test.relative)));
        let mut resolved = self.settings.lock().unwrap();
        Arc::clone(resolved.entry(key).or_insert_with_key(|(.., scope)| {
            let level = levels.get(&test.level).map(|level| &level.keys);
            let around = Surroundings {
                traits: suite.format.traits(),
                root: &suite.root,
                home,
                builtins: &self.workspace.builtins(),
                timeout_is_forced: options.timeout.is_some(),
                names_answers: suite.names_answers(scope),
                against: options.against.as_deref(),
                also_fork: &options.also_fork,
                testers: &options.testers,
                skipped_testers: &options.skipped_testers,
            };
            Arc::new(Settings::new(
                suite.keys(scope, level, &options.as_keys()),
                &around,
            ))
        }))
    }

    pub fn read<'t>(&'t self, test: &'t Test) -> Result<TestFile<'t>, Problem> {
        if let Some(problem) = &test.problem {
            return Err(Problem::clone(problem));
        }
        let path = test.path(self.config);
        let source = match self.config.suites[test.suite]
            .handed
            .contains_key(&test.relative)
        {
            true => Source::new(&path, &test.name, Vec::new()),
            false => Source::read(&path, &test.name)?,
        };
        let number = self.tests_read.fetch_add(1, Relaxed);
        Ok(TestFile {
            scratch: self.workspace.scratch().join(number.to_string()),
            ..self.with_source(test, source)
        })
    }

    /// The test as it would be with this text.
    pub fn with_source<'t>(&'t self, test: &'t Test, source: Arc<Source>) -> TestFile<'t> {
        TestFile {
            source,
            relative: &test.relative,
            listed_args: &test.listed_args,
            base: &self.config.base,
            settings: self.settings(test),
            scratch: PathBuf::new(),
            probes: &self.probes,
            handed: self.config.suites[test.suite].handed.get(&test.relative),
        }
    }

    pub fn plan(&self, test: &Test) -> Plan {
        match self.skip(test) {
            Some(reason) => Plan {
                skip: Some(reason),
                ..Plan::default()
            },
            None => match self.read(test) {
                Ok(file) => self.format(test).plan_of(&file),
                Err(problem) => Plan {
                    error: Some(problem),
                    ..Plan::default()
                },
            },
        }
    }

    /// Why the settings skip a test, if they do.
    pub fn skip(&self, test: &Test) -> Option<String> {
        let settings = self.settings(test);
        let missing = || settings.is_optional().then(|| self.missing_program(test))?;
        settings.skip().map(str::to_owned).or_else(missing)
    }

    /// The test, and then its sibling and golden files, whether or not they exist.
    pub fn files_of(&self, test: &Test) -> Vec<PathBuf> {
        let path = test.path(self.config);
        let unread = self.with_source(test, Source::new(&path, &test.name, Vec::new()));
        [vec![path], self.format(test).companions(&unread)].concat()
    }

    /// What is wrong with the program under test or its wrapper, if anything.
    pub fn missing_program(&self, test: &Test) -> Option<String> {
        let settings = self.settings(test);
        let mut programs = settings
            .wrapper
            .first()
            .cloned()
            .into_iter()
            .chain(self.format(test).program(&settings));
        programs.find_map(|word| {
            let name = visible(word.as_encoded_bytes());
            match settings.environment.find_program(&word, &settings.home) {
                None if settings.has_builtins() && builtins::PROGRAMS.contains(&&*name) => None,
                None if name.contains('/') => Some(format!("`{name}` does not exist")),
                None => Some(format!("`{name}` is not on PATH")),
                Some(path) => {
                    (!is_executable(&path)).then(|| format!("`{name}` is not an executable file"))
                }
            }
        })
    }
}

/// The first of each suite.
pub fn one_per_suite(tests: &[Test]) -> impl Iterator<Item = &Test> {
    tests.iter().unique_by(|test| test.suite)
}
