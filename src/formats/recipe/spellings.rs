//! Finding out, by counting, how a project's tests spell their expectations in comments.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use bstr::ByteSlice;
use itertools::Itertools;
use regex::bytes::Regex;
use serde::Deserialize;

use super::rule_keys::Rule;
use crate::formats::starter::Preset;
use crate::text::Source;

/// An entry of `spellings.yaml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Meaning {
    word: String,
    value: String,
    means: Option<String>,
    effects: Option<String>,
    trust: Option<Trust>,
    #[serde(default)]
    setup: bool,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Trust {
    Always,
    Capitals,
}

/// The end of a comment, which is no part of its value.
const BLOCK_END: &str = r"\s*(?:\*[/)]|$)";

static MEANINGS: LazyLock<Vec<(Regex, Meaning)>> = LazyLock::new(|| {
    let meanings: Vec<Meaning> =
        serde_yaml::from_str(include_str!("spellings.yaml")).expect("the table is valid");
    let with_regex = |it: Meaning| {
        let text = format!(
            r"(?i-u)(?:^|[\s;)}}])(//|#|--|;|%|/\*|\(\*)[/#;%]*\s*({}){}{BLOCK_END}",
            it.word, it.value
        );
        (Regex::new(&text).expect("the table is valid"), it)
    };
    meanings.into_iter().map(with_regex).collect()
});

/// One way to write a meaning, such as `// expect:`.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Spelling {
    meaning: usize,
    leader: String,
    word: String,
}

impl Spelling {
    fn meaning(&self) -> &'static Meaning {
        &MEANINGS[self.meaning].1
    }

    fn is_trusted(&self) -> bool {
        let is_in_capitals = !self.word.contains(char::is_lowercase);
        self.meaning()
            .trust
            .is_some_and(|trust| trust == Trust::Always || is_in_capitals)
    }

    /// Whether its meaning is clear from one line, with no other test to compare.
    pub fn is_unmistakable(&self) -> bool {
        self.meaning().trust == Some(Trust::Always) && self.guess().is_some()
    }

    /// `None` when the effects cannot be guessed.
    pub fn guess(&self) -> Option<(&'static str, &'static str)> {
        self.meaning()
            .means
            .as_deref()
            .zip(self.meaning().effects.as_deref())
    }

    pub fn pattern(&self) -> String {
        let end = if self.leader.ends_with('*') {
            BLOCK_END
        } else {
            "$"
        };
        let [leader, word] = [&self.leader, &self.word]
            .map(|text| regex::escape(text).replace(r"\#", "#").replace(r"\-", "-"));
        format!(r"{leader}\s*{word}{}{end}", self.meaning().value)
    }
}

impl std::fmt::Display for Spelling {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "`{} {}`", self.leader, self.word)
    }
}

/// The lines of one file that may state something.
#[derive(Default)]
pub struct Comments(Vec<Comment>);

struct Comment {
    spelling: Option<Spelling>,
    /// The presets that have a rule for it.
    presets: Vec<(&'static str, Evidence)>,
}

/// What it shows that a preset's rule takes a line.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Evidence {
    /// The rule refuses it, and may fit anything.
    None,
    InOwnLanguage,
    /// The rule expects some output.
    InAnyLanguage,
}

impl Evidence {
    fn of(rule: &Rule) -> Evidence {
        if rule.stdout.is_some() || rule.stderr.is_some() || rule.message.is_some() {
            Evidence::InAnyLanguage
        } else if rule.refuse.is_none() {
            Evidence::InOwnLanguage
        } else {
            Evidence::None
        }
    }
}

pub fn rules_of(preset: &Preset) -> &[Rule] {
    preset.keys.recipe.rules.as_deref().unwrap_or_default()
}

impl Comments {
    pub fn read(source: &Source, presets: &[Preset]) -> Comments {
        let comment = |(number, line): (usize, &[u8])| {
            let spelling = MEANINGS
                .iter()
                .position(|(regex, _)| regex.is_match(line))
                .and_then(|meaning| {
                    let groups = MEANINGS[meaning].0.captures(line)?;
                    let [leader, word] =
                        [1, 2].map(|group| groups[group].to_str_lossy().into_owned());
                    Some(Spelling {
                        meaning,
                        leader,
                        word,
                    })
                });
            let taking = |preset: &Preset| {
                let mut rules = rules_of(preset)
                    .iter()
                    .filter(|rule| number == 0 || !rule.first_line);
                Some((
                    preset.name,
                    Evidence::of(rules.find(|rule| rule.pattern.value.is_match(line))?),
                ))
            };
            let presets = presets.iter().filter_map(taking).collect_vec();
            (spelling.is_some() || !presets.is_empty()).then_some(Comment { spelling, presets })
        };
        Comments(
            source
                .lines()
                .enumerate()
                .filter(|(_, line)| line.find_byteset("/#-;%*").is_some())
                .filter_map(comment)
                .collect(),
        )
    }

    /// Whether they show the file to be a test.
    pub fn mark(&self, file: &Path, presets: &[Preset]) -> bool {
        let is_own = |preset: &Preset| {
            preset.includes(file) && self.taken_by(preset, Evidence::InOwnLanguage) > 0
        };
        self.0
            .iter()
            .filter_map(|it| it.spelling.as_ref())
            .any(Spelling::is_trusted)
            || presets.iter().any(is_own)
    }

    fn taken_by(&self, preset: &Preset, least: Evidence) -> usize {
        let all = self.0.iter().flat_map(|it| &it.presets);
        all.filter(|&&(name, evidence)| name == preset.name && evidence >= least)
            .count()
    }
}

/// How the tests of one suite state things.
#[derive(Default)]
pub struct Convention<'p> {
    /// With the number of lines that its rules take.
    pub preset: Option<(&'p Preset, usize)>,
    /// What no rule of that preset takes, with the number of lines.
    pub spellings: Vec<(Spelling, usize)>,
}

/// A test, its comments, and whether it has a golden file.
pub type Commented<'a> = (&'a Path, &'a Comments, bool);

impl<'p> Convention<'p> {
    /// The preset whose rules take the most lines, unless the common spellings take more.
    pub fn of(tests: &[Commented], presets: &'p [Preset]) -> Convention<'p> {
        let common = spellings(tests, None);
        let rival = common
            .iter()
            .filter(|(it, _)| it.guess().is_some())
            .map(|(_, lines)| lines)
            .sum::<usize>();
        let candidate = |preset: &'p Preset| {
            let is_own = tests.iter().any(|(test, ..)| preset.includes(test));
            let least = if is_own {
                Evidence::InOwnLanguage
            } else {
                Evidence::InAnyLanguage
            };
            let counts = tests
                .iter()
                .map(|(_, comments, _)| comments.taken_by(preset, least))
                .filter(|&lines| lines > 0)
                .collect_vec();
            let lines = counts.iter().sum::<usize>();
            // A preset for another language must explain clearly more.
            let is_better = if is_own {
                lines >= rival
            } else {
                lines > rival + rival / 20
            };
            (is_better && is_many(counts.len(), tests)).then_some((preset, lines))
        };
        match presets
            .iter()
            .filter_map(candidate)
            .max_by_key(|&(_, lines)| lines)
        {
            None => Convention {
                preset: None,
                spellings: common,
            },
            preset => Convention {
                preset,
                spellings: spellings(tests, preset.map(|(preset, _)| preset.name)),
            },
        }
    }
}

fn is_many(count: usize, tests: &[Commented]) -> bool {
    5 * count > tests.len()
}

/// Those that are no prose, among the lines that the preset leaves.
fn spellings(tests: &[Commented], preset: Option<&str>) -> Vec<(Spelling, usize)> {
    let mut found = Vec::new();
    for (test, comments, has_golden) in tests {
        let left = comments.0.iter().filter(|it| {
            preset.is_none_or(|name| it.presets.iter().all(|(taker, _)| *taker != name))
        });
        let spellings = left
            .filter_map(|it| it.spelling.as_ref())
            .filter(|it| !has_golden || it.meaning().setup);
        found.extend(spellings.map(|spelling| (spelling, *test)));
    }
    let counts = |(spelling, files): &(&Spelling, Vec<&Path>)| {
        spelling.is_trusted() || is_many(files.iter().collect::<HashSet<_>>().len(), tests)
    };
    let by_spelling = found
        .into_iter()
        .into_group_map()
        .into_iter()
        .filter(counts);
    by_spelling
        .map(|(spelling, lines)| (spelling.clone(), lines.len()))
        .sorted()
        .collect()
}
