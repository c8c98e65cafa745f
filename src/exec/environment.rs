//! The environment that a command starts in.

use std::collections::{BTreeMap, HashMap};
use std::env;
use std::ffi::{CString, OsStr, OsString};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::command::Change;

#[derive(Debug)]
pub struct Environment {
    variables: BTreeMap<OsString, OsString>,
    entries: Vec<CString>,
    /// What the suite or the test set. Reports show these and nothing that was inherited.
    pub changes: Vec<Change>,
    /// The folders that the suite put at the front of `PATH`.
    pub path: Vec<PathBuf>,
    /// The folder that holds the built-in commands as programs, ahead of `path`.
    pub builtins: Option<PathBuf>,
    /// Equal for equal environments that many runs share; `None` for one that a test made.
    pub shared_as: Option<u64>,
    /// So many of the last entries differ from test to test. A fork gets them after start-up.
    pub late_variables: usize,
    found_programs: Arc<Mutex<HashMap<OsString, PathBuf>>>,
}

impl Environment {
    /// Ours, or only the variables in `passed`, with a suite's settings on top.
    pub fn for_suite(
        passed: Option<&[String]>,
        changes: Vec<Change>,
        path: Vec<PathBuf>,
        builtins: Option<PathBuf>,
    ) -> Arc<Environment> {
        let is_passed = |name: &OsString| {
            name == "PATH" || passed.is_none_or(|names| names.iter().any(|n| name == n.as_str()))
        };
        let mut variables = env::vars_os().filter(|(name, _)| is_passed(name)).collect();
        apply(&mut variables, &changes);
        let rest = variables
            .remove(OsStr::new("PATH"))
            .unwrap_or_else(|| "/usr/bin:/bin".into());
        let mut search = OsString::new();
        for folder in builtins.iter().chain(&path) {
            search.extend([folder.as_os_str(), ":".as_ref()]);
        }
        search.push(rest);
        variables.insert("PATH".into(), search);

        let mut hasher = DefaultHasher::new();
        variables.hash(&mut hasher);
        let shared_as = Some(hasher.finish());
        Arc::new(Environment {
            changes,
            path,
            builtins,
            shared_as,
            ..Environment::of(variables)
        })
    }

    pub fn inherited() -> Arc<Environment> {
        Environment::for_suite(None, Vec::new(), Vec::new(), None)
    }

    pub fn with(self: &Arc<Self>, changes: &[Change]) -> Arc<Environment> {
        if changes.is_empty() {
            return Arc::clone(self);
        }
        let mut variables = self.variables.clone();
        apply(&mut variables, changes);
        let is_kept = |(name, _): &&Change| changes.iter().all(|(other, _)| other != name);
        Arc::new(Environment {
            changes: self
                .changes
                .iter()
                .filter(is_kept)
                .chain(changes)
                .cloned()
                .collect(),
            path: self.path.clone(),
            builtins: self.builtins.clone(),
            ..Environment::of(variables)
        })
    }

    /// With one test's values for variables that programs do not read before `main`. Tests that
    /// set the same names go on sharing their fork servers.
    pub fn with_late(self: &Arc<Self>, changes: &[(OsString, OsString)]) -> Arc<Environment> {
        let set = changes
            .iter()
            .map(|(name, value)| (name.clone(), Some(value.clone())));
        let changed = self.with(&set.collect::<Vec<_>>());
        if changes.iter().any(|(name, _)| name == "PATH") {
            return changed;
        }
        let mut own = match Arc::try_unwrap(changed) {
            Ok(own) => own,
            Err(unchanged) => return unchanged,
        };
        let already_late = &self.entries[self.entries.len() - self.late_variables..];
        let is_late = |entry: &CString| {
            let name = entry.as_bytes().split(|&byte| byte == b'=').next();
            let is_set = |(late, _): &(OsString, _)| Some(late.as_bytes()) == name;
            changes.iter().any(is_set) || already_late.contains(entry)
        };
        own.entries.sort_by_key(is_late);
        own.late_variables = own.entries.iter().filter(|entry| is_late(entry)).count();
        own.shared_as = self.shared_as.map(|shared| {
            let mut hasher = DefaultHasher::new();
            shared.hash(&mut hasher);
            changes.iter().for_each(|(name, _)| name.hash(&mut hasher));
            hasher.finish()
        });
        // They would only lengthen the command that a report shows.
        own.changes.clone_from(&self.changes);
        own.found_programs = Arc::clone(&self.found_programs);
        Arc::new(own)
    }

    fn of(variables: BTreeMap<OsString, OsString>) -> Environment {
        let entries = variables
            .iter()
            .filter_map(|(name, value)| {
                CString::new([name.as_bytes(), b"=", value.as_bytes()].concat()).ok()
            })
            .collect();
        Environment {
            variables,
            entries,
            changes: Vec::new(),
            path: Vec::new(),
            builtins: None,
            shared_as: None,
            late_variables: 0,
            found_programs: Arc::default(),
        }
    }

    pub fn get(&self, name: &str) -> Option<&OsStr> {
        self.variables
            .get(OsStr::new(name))
            .map(OsString::as_os_str)
    }

    /// As `NAME=value`, the form that `execve` takes.
    pub fn entries(&self) -> &[CString] {
        &self.entries
    }

    /// The file that a command word names: a path from `cwd`, or a name on `PATH`.
    pub fn find_program(&self, word: &OsStr, cwd: &Path) -> Option<PathBuf> {
        if word.as_bytes().contains(&b'/') {
            return Some(cwd.join(word)).filter(|path| path.exists());
        }
        let mut found = self.found_programs.lock().unwrap();
        if let Some(path) = found.get(word) {
            return Some(path.clone());
        }
        let candidates = env::split_paths(self.get("PATH")?).map(|folder| folder.join(word));
        let mut depends_on_cwd = false;
        let path = candidates
            .inspect(|path| depends_on_cwd |= path.is_relative())
            .map(|path| cwd.join(path))
            .find(|path| is_executable(path))?;
        if !depends_on_cwd {
            found.insert(word.to_owned(), path.clone());
        }
        Some(path)
    }
}

pub fn is_executable(path: &Path) -> bool {
    path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
}

fn apply(variables: &mut BTreeMap<OsString, OsString>, changes: &[Change]) {
    for (name, value) in changes {
        match value {
            Some(value) => variables.insert(name.clone(), value.clone()),
            None => variables.remove(name),
        };
    }
}
