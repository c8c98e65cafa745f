//! What one pass over the tests shares: settings, features, scratch folders and fork servers.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::config::{Config, Format, Resolver, Settings};
use crate::discover::Test;
use crate::environment::is_executable;
use crate::formats::{self, Features, Subject};
use crate::outcome::Failure;
use crate::plan::{Plan, Rules, Run};
use crate::process::{Launcher, Usage, Watch};
use crate::shell::{self, End, Line, Script, Session};
use crate::text::{Source, visible};
use crate::workspace::Workspace;

/// How long a binary may take to list its features.
const PROBE_TIME: Duration = Duration::from_secs(60);

type Probed = Arc<OnceLock<Result<Vec<u8>, String>>>;
type Known = Result<Arc<Features>, String>;

pub struct Engine<'a> {
    pub config: &'a Config,
    pub launcher: Launcher,
    /// Ends what is running, and starts nothing more.
    pub stop: Arc<AtomicBool>,
    pub(super) workspace: &'a Workspace,
    resolver: Resolver<'a>,
    /// By command, so that a binary is asked once.
    probes: Mutex<HashMap<Vec<OsString>, Probed>>,
    /// By the address of the settings, which the resolver keeps alive.
    features: Mutex<HashMap<usize, Known>>,
    plans_made: AtomicUsize,
}

impl<'a> Engine<'a> {
    pub fn new(config: &'a Config, workspace: &'a Workspace) -> Engine<'a> {
        Engine {
            config,
            launcher: Launcher::new(workspace.scratch()),
            stop: Arc::default(),
            workspace,
            resolver: Resolver::new(config, workspace.builtins()),
            probes: Mutex::default(),
            features: Mutex::default(),
            plans_made: AtomicUsize::new(0),
        }
    }

    pub fn settings(&self, test: &Test) -> Arc<Settings> {
        self.resolver
            .settings(test.suite, test.level, &test.relative)
    }

    /// Stops a pass that could test nothing, before it starts.
    pub fn check_programs(&self, tests: &[Test]) -> Result<()> {
        let mut suites: Vec<&Test> = tests.iter().collect();
        suites.sort_by_key(|test| test.suite);
        suites.dedup_by_key(|test| test.suite);
        if self.config.choices.binary.is_some() && suites.len() > 1 {
            bail!(
                "--binary is for one suite, and tests of {} are selected; choose one with --suite",
                suites.len()
            );
        }
        for test in suites {
            let (settings, suite) = (self.settings(test), &self.config.suites[test.suite].name);
            let lacking = match settings.format {
                Format::Directives if settings.binary.is_none() => {
                    Some("`binary`, or pass --binary")
                }
                Format::Expects if settings.compile.is_none() => Some("a `compile` command"),
                Format::Golden if settings.compile.is_none() && settings.run.is_none() => {
                    Some("a `run` command")
                }
                _ => None,
            };
            match (lacking, missing_program(&settings)) {
                _ if settings.skip.is_some() => {}
                (Some(lacking), _) => {
                    bail!("suite `{suite}` has nothing to run; give it {lacking}")
                }
                (_, Some(problem)) if !settings.optional => {
                    bail!(
                        "suite `{suite}`: {problem}\nbuild or install it, name it with --binary, or mark the suite `optional: true`"
                    )
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn read(&self, test: &Test) -> Result<Arc<Source>, Failure> {
        match &test.problem {
            Some(problem) => Err(Failure::clone(problem)),
            None => Source::read(&test.path(self.config), &test.name),
        }
    }

    pub fn plan(&self, test: &Test) -> Result<Plan, Failure> {
        let settings = self.settings(test);
        let missing = || {
            Some(&settings)
                .filter(|settings| settings.optional)
                .and_then(|s| missing_program(s))
        };
        match settings.skip.clone().or_else(missing) {
            Some(reason) => Ok(Plan {
                skip: Some(reason),
                ..Plan::default()
            }),
            None => self.plan_source(test, self.read(test)?, &settings),
        }
    }

    /// The plan that a test would have with this text and these settings.
    pub fn plan_source(
        &self,
        test: &Test,
        source: Arc<Source>,
        settings: &Settings,
    ) -> Result<Plan, Failure> {
        self.with_subject(test, source, settings, self.scratch_folder(), formats::plan)
    }

    /// The test's sibling or golden files, whether or not they exist.
    pub fn companions(&self, test: &Test) -> Vec<PathBuf> {
        let unread = Source::new(&test.path(self.config), &test.name, Vec::new());
        self.with_subject(
            test,
            unread,
            &self.settings(test),
            PathBuf::new(),
            formats::companions,
        )
    }

    /// The test, and then its companions.
    pub fn files_of(&self, test: &Test) -> Vec<PathBuf> {
        [vec![test.path(self.config)], self.companions(test)].concat()
    }

    /// Why the program under test cannot run, if it cannot.
    pub fn missing_program(&self, test: &Test) -> Option<String> {
        missing_program(&self.settings(test))
    }

    fn with_subject<T>(
        &self,
        test: &Test,
        source: Arc<Source>,
        settings: &Settings,
        scratch: PathBuf,
        read: fn(&Subject) -> T,
    ) -> T {
        let features = &|| self.features(&self.settings(test));
        read(&Subject {
            source,
            relative: &test.relative,
            base: &self.config.base,
            settings,
            scratch,
            features,
        })
    }

    pub fn discard_scratch(&self, run: &Run) {
        if let Some(scratch) = &run.scratch {
            self.workspace.discard_scratch(scratch);
        }
    }

    fn scratch_folder(&self) -> PathBuf {
        self.workspace
            .scratch()
            .join(self.plans_made.fetch_add(1, Relaxed).to_string())
    }

    /// `settings` must have come from [`Engine::settings`].
    pub fn features(&self, settings: &Arc<Settings>) -> Known {
        let key = Arc::as_ptr(settings).addr();
        if let Some(known) = self.features.lock().unwrap().get(&key) {
            return known.clone();
        }
        let known = match (&settings.feature_probe, &settings.binary) {
            (Some(probe), Some(binary)) => {
                let words: Vec<OsString> = [binary.clone()]
                    .into_iter()
                    .chain(probe.args.0.iter().map(Into::into))
                    .collect();
                let probed = Arc::clone(
                    self.probes
                        .lock()
                        .unwrap()
                        .entry(words.clone())
                        .or_default(),
                );
                let output = probed.get_or_init(|| self.probe(&words, settings)).clone();
                output.map(|output| Features::new(Some((probe, &output)), &settings.features))
            }
            _ => Ok(Features::new(None, &settings.features)),
        };
        self.features
            .lock()
            .unwrap()
            .entry(key)
            .or_insert(known.map(Arc::new))
            .clone()
    }

    fn probe(&self, words: &[OsString], settings: &Settings) -> Result<Vec<u8>, String> {
        let rules = Rules {
            output_limit: 16 << 20,
            ..Rules::default()
        };
        let mut session = self.session(&rules, false);
        session.watch.deadline = Some(
            Instant::now()
                + settings
                    .timeout_for(None)
                    .map_or(PROBE_TIME, |own| own.min(PROBE_TIME)),
        );
        let script = Script::new(vec![Line::of_words(words, None)]);
        let unanswered = |why: &dyn std::fmt::Display| {
            format!("`{}` did not list its features: {why}", shell::join(words))
        };
        let execution = shell::execute(
            &script,
            &settings.home,
            &settings.environment,
            None,
            &mut session,
        );
        match execution.map_err(|error| unanswered(&error))? {
            shell::Execution {
                end: End::Exited(_),
                stdout,
                ..
            } => stdout.into_bytes().map_err(|error| unanswered(&error)),
            shell::Execution {
                end: End::Broken(problem),
                ..
            } => Err(unanswered(&problem)),
            _ => Err(unanswered(&"it is missing, or did not finish")),
        }
    }

    pub(super) fn session<'s>(&'s self, rules: &'s Rules, may_fork: bool) -> Session<'s> {
        // A fork is smaller than a normal start, and might stay under a limit that the other exceeds.
        let may_fork = may_fork && rules.memory_limit.is_none();
        Session {
            launcher: &self.launcher,
            watch: Watch {
                deadline: None,
                memory_limit: rules.memory_limit,
                output_limit: rules.output_limit,
                stop: Arc::clone(&self.stop),
            },
            forkable: if may_fork { &rules.forkable } else { &[] },
            display_root: &self.config.base,
            usage: Usage::default(),
            log: None,
        }
    }
}

/// What is wrong with the program under test or its wrapper, if anything.
fn missing_program(settings: &Settings) -> Option<String> {
    settings
        .wrapper
        .first()
        .cloned()
        .into_iter()
        .chain(formats::first_program(settings))
        .find_map(|word| {
            let name = visible(word.as_encoded_bytes());
            let is_builtin = settings.builtins && shell::builtins::PROGRAMS.contains(&&*name);
            match settings.environment.find_program(&word, &settings.home) {
                None if is_builtin => None,
                None if name.contains('/') => Some(format!("`{name}` does not exist")),
                None => Some(format!("`{name}` is not on PATH")),
                Some(path) => {
                    (!is_executable(&path)).then(|| format!("`{name}` is no executable file"))
                }
            }
        })
}
