//! Finding out, from the names of a project's files, which of them belong to which test.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::directive_syntax::Directives;
use super::directives::SIBLING;
use super::roles::{Role, SEPARATORS};
use crate::exec::is_executable;
use crate::paths::{extension, name_of, parent, relative};
use crate::text::Source;

/// Files with these extensions are seldom tests, so any other has the better claim to a companion.
pub const SELDOM_TESTS: [&str; 10] = [
    "txt", "yaml", "yml", "json", "toml", "lock", "tsv", "o", "h", "sh",
];

/// A file that is named after a test.
#[derive(Clone)]
pub struct Companion {
    pub file: PathBuf,
    /// As a key such as `golden` would name it.
    pub pattern: String,
    /// `None` when its name does not tell.
    pub role: Option<Role>,
    /// Its name has a word that we do not know, as `a.fmt.golden` has.
    is_qualified: bool,
}

#[derive(Default)]
pub struct GoldenSearch {
    by_test: HashMap<PathBuf, Vec<Companion>>,
    /// The companions that have a role.
    owned: HashSet<PathBuf>,
    /// Files that look like expectations, and are named after no test.
    pub orphans: Vec<PathBuf>,
}

impl GoldenSearch {
    /// `files` start at `folder`.
    pub fn new(
        folder: &Path,
        files: &[PathBuf],
        may_be_test: &dyn Fn(&Path) -> bool,
    ) -> GoldenSearch {
        let files = files.iter().map(PathBuf::as_path);
        let files = files
            .filter(|file| {
                Role::of_file(file).is_none()
                    || !is_program(&folder.join(file)) && !holds_directives(&folder.join(file))
            })
            .collect_vec();
        let mut search = GoldenSearch::default();
        let with_role = |role| {
            files
                .iter()
                .copied()
                .filter(move |file| Role::of_file(file) == role)
        };
        // `a.in.notes` is named after `a.in`, and not the other way round.
        let all_inputs: HashSet<&Path> = with_role(Some(Role::Stdin)).collect();
        let is_named_after_input = |file: &Path| all_inputs.contains(&*file.with_extension(""));
        search.attach(
            &files,
            with_role(None).filter(|file| may_be_test(file) && !is_named_after_input(file)),
        );

        // `a.in` is itself the test, unless most files like it are the input of another.
        let mut inputs = with_role(Some(Role::Stdin))
            .filter(|file| may_be_test(file))
            .into_group_map_by(|file| extension(file));
        inputs.retain(|_, alike| {
            2 * alike
                .iter()
                .filter(|file| search.is_companion(file))
                .count()
                < alike.len()
        });
        let rest = files
            .iter()
            .copied()
            .filter(|file| !search.is_companion(file))
            .collect_vec();
        search.attach(&rest, inputs.into_values().flatten());

        let is_orphan = |file: &&Path| {
            Role::of_file(file).is_some_and(Role::is_expectation) && !search.is_companion(file)
        };
        search.orphans = rest
            .into_iter()
            .filter(is_orphan)
            .map(Path::to_owned)
            .collect();
        search
    }

    pub fn companions(&self, test: &Path) -> &[Companion] {
        self.by_test.get(test).map_or(&[], Vec::as_slice)
    }

    /// The companions that say what a test must do.
    pub fn expectations(&self, test: &Path) -> impl Iterator<Item = &Companion> {
        self.companions(test)
            .iter()
            .filter(|it| it.role.is_some_and(Role::is_expectation))
    }

    pub fn is_companion(&self, file: &Path) -> bool {
        self.owned.contains(file)
    }

    /// The patterns of one role, each with the tests that have such a file. The commonest is first.
    pub fn patterns<'t>(
        &self,
        tests: &[&'t Path],
        role: Option<Role>,
    ) -> Vec<(&str, Vec<&'t Path>)> {
        let fitting = |test| {
            self.companions(test)
                .iter()
                .filter(move |it| it.role == role)
        };
        // Beside `a.golden`, `a.fmt.golden` belongs to another tool, and so does `b.fmt.golden`.
        let foreign: HashSet<&str> = (tests.iter())
            .filter(|test| role.is_some() && fitting(test).any(|it| !it.is_qualified))
            .flat_map(|test| fitting(test).filter(|it| it.is_qualified))
            .map(|it| it.pattern.as_str())
            .collect();
        let of_test = |&test: &&'t Path| {
            let patterns = fitting(test).map(move |it| (it.pattern.as_str(), test));
            patterns.filter(|(pattern, _)| !foreign.contains(pattern))
        };
        let patterns = tests.iter().flat_map(of_test).into_group_map().into_iter();
        patterns
            .sorted_by_key(|(pattern, tests)| (std::cmp::Reverse(tests.len()), *pattern))
            .collect()
    }

    fn attach<'f>(&mut self, files: &[&'f Path], tests: impl Iterator<Item = &'f Path>) {
        let index = Index::new(tests);
        let names = files.iter().filter_map(|file| file.file_name()).counts();
        let claims = |file: &&Path| {
            let is_repeated = file.file_name().is_some_and(|name| names[name] > 1);
            index
                .namesakes(file)
                .or_else(|| index.in_own_folder(file).filter(|_| is_repeated))
        };
        let all = files.iter().filter_map(claims).collect_vec();
        // Of `a.c` and `a.h`, the kind with more golden files has `a.out`.
        let goldens = all
            .iter()
            .flatten()
            .filter(|(_, it)| it.role.is_some_and(Role::is_expectation));
        let counts = goldens.map(|(test, _)| extension(test)).counts();
        let strength = |test: &Path| {
            (
                !SELDOM_TESTS.contains(&extension(test)),
                counts.get(extension(test)).copied(),
            )
        };
        for claims in all {
            for (test, companion) in claims
                .into_iter()
                .max_set_by_key(|(test, _)| strength(test))
            {
                self.owned
                    .extend(companion.role.map(|_| companion.file.clone()));
                self.by_test
                    .entry(test.to_owned())
                    .or_default()
                    .push(companion);
            }
        }
    }
}

/// As `a.out` often is. An expected output may be executable too, by accident.
fn is_program(file: &Path) -> bool {
    let mut start = Vec::new();
    is_executable(file)
        && File::open(file)
            .and_then(|file| file.take(64).read_to_end(&mut start))
            .is_ok()
        && start.contains(&0)
}

/// Whether a file is a sibling, and not a golden file of the same name.
pub fn holds_directives(file: &Path) -> bool {
    name_of(file).ends_with(SIBLING)
        && Source::read(file, "").is_ok_and(|it| !Directives::read(&it, None).all.is_empty())
}

/// The tests that a file may belong to, and what it would be to each.
type Claims<'f> = Vec<(&'f Path, Companion)>;

#[derive(Default)]
struct Index<'f> {
    /// Each test by its name and by its stem, under its own folder and under the one above.
    /// Thousands of folders may each hold a `main.c`, so those of one extension are kept together.
    by_name: HashMap<(&'f Path, &'f str), BTreeMap<&'f str, Vec<&'f Path>>>,
    by_kind: HashMap<&'f Path, HashMap<&'f str, Vec<&'f Path>>>,
}

impl<'f> Index<'f> {
    fn new(tests: impl Iterator<Item = &'f Path>) -> Index<'f> {
        let (mut index, tests) = (Index::default(), tests.collect_vec());
        let all: HashSet<&Path> = tests.iter().copied().collect();
        for test in tests {
            // `a.c.expected.time` extends the name of `a.c`, and has no claim to `a.c.expected.out`.
            let name = test
                .file_name()
                .and_then(|name| name.to_str())
                .unwrap_or_default();
            let mut shorter = name.match_indices('.').skip(1).map(|(at, _)| &name[..at]);
            let extends_a_test = shorter.any(|start| all.contains(&*test.with_file_name(start)));
            let names = [
                test.file_name(),
                test.file_stem().filter(|_| !extends_a_test),
            ]
            .into_iter()
            .filter_map(|name| name?.to_str())
            .dedup();
            for (name, folder) in names.cartesian_product(test.ancestors().skip(1).take(2)) {
                let kinds = index.by_name.entry((folder, name)).or_default();
                kinds.entry(extension(test)).or_default().push(test);
            }
            // `expected.txt` is no test, but `input.txt` may be.
            let role = test
                .file_name()
                .and_then(|name| Role::of_words(name.to_str()?));
            if role.is_some_and(|role| role != Role::Stdin) {
                continue;
            }
            index
                .by_kind
                .entry(parent(test))
                .or_default()
                .entry(extension(test))
                .or_default()
                .push(test);
        }
        index
    }

    /// The tests whose name starts the file's. The longest such name counts.
    fn namesakes(&self, file: &Path) -> Option<Claims<'f>> {
        let (name, home) = (file.file_name()?.to_str()?, parent(file));
        // A folder of golden files lies in the tests' folder or beside it, and holds no such test.
        let is_near = |kind: &str| {
            let kinds = self.by_kind.get(home);
            !kinds.is_some_and(|kinds| kinds.contains_key(kind))
        };
        let claims_at = |(folder, at): (&Path, usize)| {
            let (base, ending) = name.split_at(at);
            let is_extension = ending.starts_with('.');
            let role =
                Role::of_words(&ending[1..]).or(Role::of_file(file).filter(|_| is_extension));
            let fits = |test: &&Path| match role {
                _ if *test == file => false,
                Some(_) => folder != home || parent(test) == home,
                None => parent(test) == home && is_extension && extension(test) != extension(file),
            };
            let tests = self
                .by_name
                .get(&(folder, base))?
                .iter()
                .filter(|(kind, _)| folder == home || role.is_some() && is_near(kind))
                .flat_map(|(_, tests)| tests.iter().copied())
                .filter(fits);
            // `a.c.out` belongs to `a.c`, and not to `a.c.notes`.
            let tests = tests.max_set_by_key(|test| test.ends_with(base));
            let claim = |test: &'f Path| {
                let start = match (parent(test) == home, test.ends_with(base)) {
                    (true, true) => "%s".to_owned(),
                    (true, false) => "%{stem}".to_owned(),
                    (false, is_whole) => {
                        let way = literal(&name_of(&relative(parent(test), home)));
                        way + if is_whole { "/%{name}" } else { "/%{stem}" }
                    }
                };
                (
                    test,
                    Companion {
                        file: file.to_owned(),
                        pattern: start + &literal(ending),
                        role,
                        is_qualified: Role::of_words(&ending[1..]).is_none(),
                    },
                )
            };
            (!tests.is_empty()).then(|| tests.into_iter().map(claim).collect())
        };
        let cuts = name.rmatch_indices(SEPARATORS).map(|(at, _)| at);
        home.ancestors()
            .take(2)
            .cartesian_product(cuts)
            .find_map(claims_at)
    }

    /// Where each test has a folder, its files need not repeat its name, as in `loops/expected.txt`.
    fn in_own_folder(&self, file: &Path) -> Option<Claims<'f>> {
        let name = file.file_name()?.to_str()?;
        let companion = Companion {
            file: file.to_owned(),
            pattern: name.to_owned(),
            role: Some(Role::of_words(name)?),
            is_qualified: false,
        };
        let lone = self
            .by_kind
            .get(parent(file))?
            .values()
            .filter_map(|alike| alike.iter().exactly_one().ok());
        Some(
            lone.filter(|test| **test != file)
                .map(|test| (*test, companion.clone()))
                .collect(),
        )
    }
}

fn literal(text: &str) -> String {
    text.replace('%', "%%")
}
