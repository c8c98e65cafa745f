//! From layers of keys to [`Settings`].

use std::collections::HashMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use indexmap::IndexMap;

use super::keys::Layer;
use super::rules::TesterKeys;
use super::suite::Scope;
use super::{Config, Format, Keys, Settings, ShellKind, Suite, Tester, Typos, substitutions};
use crate::environment::{Change, Environment};
use crate::paths::anchored;
use crate::plan::{ExitRule, Rules, Skip};
use crate::shell;

/// Resolves each distinct combination of suite, level and overrides once.
pub struct Resolver<'a> {
    config: &'a Config,
    /// The folder that holds the built-in commands as programs.
    builtins: PathBuf,
    resolved: Mutex<HashMap<(usize, u32, Scope), Arc<Settings>>>,
}

impl<'a> Resolver<'a> {
    pub fn new(config: &'a Config, builtins: PathBuf) -> Resolver<'a> {
        Resolver {
            config,
            builtins,
            resolved: Mutex::default(),
        }
    }

    /// `relative` is the test's path from the root of its suite.
    pub fn settings(&self, suite: usize, level: u32, relative: &Path) -> Arc<Settings> {
        let own = &self.config.suites[suite];
        let mut resolved = self.resolved.lock().unwrap();
        let entry = resolved.entry((suite, level, own.scope(Some(relative))));
        Arc::clone(entry.or_insert_with_key(|(.., scope)| {
            let level = self.config.levels.get(&level).map(|level| &level.keys);
            Arc::new(self.resolve(own, own.keys(scope, level)))
        }))
    }

    fn resolve(&self, suite: &Suite, keys: Keys) -> Settings {
        let Config { home, choices, .. } = self.config;
        let program = |word: &String| match word.contains('/') {
            true => anchored(home, word).into_os_string(),
            false => word.into(),
        };
        let binary = choices
            .binary
            .clone()
            .map(OsString::from)
            .or(keys.binary.as_ref().map(program));
        let wrapper = choices.wrapper.clone().unwrap_or_else(|| {
            let words = keys.wrapper.as_ref().map_or(&[][..], |wrapper| &wrapper.0);
            words
                .iter()
                .take(1)
                .map(program)
                .chain(words.iter().skip(1).map(Into::into))
                .collect()
        });
        let more_args = keys.args_from.as_ref().and_then(env::var_os);
        let more_args = more_args
            .and_then(|text| shell::split(text.as_bytes()))
            .unwrap_or_default();

        // RUN lines call the binary by its name.
        let binary_folder = binary.as_ref().filter(|_| suite.format == Format::Lit);
        let binary_folder = binary_folder.and_then(|binary| Path::new(binary).parent());
        let path = (binary_folder
            .filter(|folder| folder.is_absolute())
            .map(Path::to_owned)
            .into_iter())
        .chain(
            keys.path
                .iter()
                .flatten()
                .map(|folder| anchored(home, folder)),
        );
        let builtins = keys.builtins == Some(true);
        let maker = TesterMaker {
            keys: &keys,
            config: self.config,
            root: &suite.root,
            path: path.collect(),
            builtins: builtins.then(|| self.builtins.clone()),
            may_fork: !choices.no_fork && wrapper.is_empty(),
        };

        // Named settings of a compiler replace the plain run, where a solver's testers add to it.
        let mut testers = IndexMap::new();
        if suite.format == Format::Directives || keys.testers.is_empty() {
            testers.insert("base".to_owned(), TesterKeys::default());
        }
        testers.lay(&keys.testers);

        // An empty value switches off the one that a weaker layer gives.
        let is_given = |value: &String| !value.is_empty();
        Settings {
            format: suite.format,
            root: suite.root.clone(),
            home: home.clone(),
            environment: maker.environment(&keys.env).0,
            testers: testers
                .into_iter()
                .map(|(name, tester)| maker.tester(name, tester))
                .collect(),
            substitutions: substitutions::in_order(&keys, builtins),
            args: keys
                .args
                .0
                .iter()
                .map(Into::into)
                .chain(more_args)
                .collect(),
            binary,
            wrapper,
            builtins,
            skip: keys.skip.filter(is_given),
            typos: choices.typos.or(keys.typos).unwrap_or(Typos::Error),
            optional: keys.optional == Some(true),
            utilities: keys.utilities.unwrap_or_default(),
            cwd: keys.cwd,
            forced_timeout: choices.timeout,
            timeout: keys
                .timeout
                .map(|timeout| timeout.value)
                .unwrap_or_default(),
            pipefail: keys.pipefail == Some(true),
            shell: keys.shell.unwrap_or(ShellKind::Bash),
            expansion_limit: keys.expansion_limit,
            preamble: keys.preamble.unwrap_or_default(),
            features: keys.features.unwrap_or_default(),
            feature_probe: keys.feature_probe,
            infer: keys.infer.unwrap_or_default(),
            comment: keys.comment,
            opposites: keys.opposites.unwrap_or_default(),
            compile: keys.compile.filter(is_given),
            run: keys.run.filter(is_given),
            scrubber: keys.scrubber.filter(is_given),
            artifact: keys.artifact.filter(is_given),
            exit: keys.exit.map_or(ExitRule::SUCCESS, |exit| exit.value),
            golden: keys.golden.filter(is_given),
            checks: keys.checks.unwrap_or_default(),
        }
    }
}

struct TesterMaker<'a> {
    keys: &'a Keys,
    config: &'a Config,
    root: &'a Path,
    path: Vec<PathBuf>,
    builtins: Option<PathBuf>,
    may_fork: bool,
}

impl TesterMaker<'_> {
    fn tester(&self, name: String, own: TesterKeys) -> Tester {
        let (keys, choices) = (self.keys, &self.config.choices);
        let is_asked_for = match &choices.testers[..] {
            [] => own.default != Some(false),
            asked => asked.iter().any(|asked| *asked == name || asked == "all"),
        };
        let mut variables = keys.env.clone();
        variables.lay(&own.env);
        let (environment, variable_templates) = self.environment(&variables);
        let skips = keys
            .skip_when
            .iter()
            .chain(&own.skip_when)
            .flatten()
            .cloned();
        let rules = Rules {
            memory_limit: keys
                .memory
                .as_ref()
                .map(|size| size.value.0)
                .filter(|&bytes| bytes > 0),
            output_limit: keys
                .output_limit
                .as_ref()
                .map_or(u64::MAX, |size| size.value.0),
            forkable: keys
                .fork
                .clone()
                .filter(|_| self.may_fork)
                .unwrap_or_default(),
            optional: keys.optional == Some(true),
            skips: skips.map(Skip::from).collect(),
        };
        Tester {
            chosen: is_asked_for && !choices.skipped_testers.contains(&name),
            name,
            when: own.when.unwrap_or_default(),
            unless: own.unless.unwrap_or_default(),
            args: own.args.0.into_iter().map(Into::into).collect(),
            environment,
            variable_templates,
            commands: own.commands,
            also_disables: own.also_disables.unwrap_or_default(),
            rules: Arc::new(rules),
        }
    }

    /// The environment that all tests share, and the variables that must wait for a test.
    fn environment(
        &self,
        variables: &IndexMap<String, Option<String>>,
    ) -> (Arc<Environment>, Vec<Change>) {
        let (mut fixed, mut templates) = (Vec::new(), Vec::new());
        for (name, value) in variables {
            let text = value.as_deref().unwrap_or_default();
            if text.replace("%%", "").replace("%{root}", "").contains('%') {
                templates.push((name.into(), Some(text.into())));
                continue;
            }
            let fill = |text: &String| {
                shell::fill_text(text.as_bytes(), &|rest| match rest {
                    [b'%', b'%', ..] => Some((2, vec!["%".into()])),
                    _ => rest
                        .starts_with(b"%{root}")
                        .then(|| ("%{root}".len(), vec![self.root.into()])),
                })
            };
            fixed.push((OsStr::new(name).into(), value.as_ref().map(fill)));
        }
        let (passed, path) = (self.keys.pass_env.as_deref(), self.path.clone());
        (
            Environment::for_suite(passed, fixed, path, self.builtins.clone()),
            templates,
        )
    }
}
