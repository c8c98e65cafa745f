//! The answers in a solver's output, and whether two lists of them contradict each other.

use bstr::ByteSlice;

#[derive(Debug, Default)]
pub struct Answers {
    pub opposites: Vec<[String; 2]>,
    /// The suite or its preset has named them, so its program is known to be a solver.
    pub are_named: bool,
    /// Lines that stand in place of an answer.
    pub gives_up: Vec<String>,
    /// How the lines start with which a program rejects a part of its input.
    pub rejections: Vec<String>,
}

/// Each word of `opposites` that the text has. Lines of data and comments hold no answer.
pub fn answers<'a>(text: &[u8], opposites: &'a [[String; 2]]) -> impl Iterator<Item = &'a str> {
    let is_data = |line: &&[u8]| matches!(line.trim_ascii_start(), [b'(' | b';', ..]);
    let known = opposites.iter().flatten().map(String::as_str);
    let lines = text.lines().filter(move |line| !is_data(line));
    lines
        .flat_map(|line| line.fields())
        .filter_map(move |word| known.clone().find(|it| it.as_bytes() == word))
}

impl Answers {
    /// In order, with the lines that give up. What follows a rejection answers another question.
    pub fn given_in(&self, output: &[u8]) -> Vec<&str> {
        let lines = output.lines().map(<[u8]>::trim_ascii);
        let mut given = Vec::new();
        for line in lines.take_while(|line| !self.is_rejection(line)) {
            match self.gives_up.iter().find(|word| word.as_bytes() == line) {
                Some(word) => given.push(word.as_str()),
                None => given.extend(answers(line, &self.opposites)),
            }
        }
        given
    }

    /// The answers that `--against` compares in place of the whole output. A word such as `sat`
    /// counts only if the program is a solver, since a compiler may print it by chance.
    pub fn standing_for(&self, output: &[u8]) -> Vec<&str> {
        let only_answers = |line: &[u8]| {
            let count = answers(line, &self.opposites).count();
            count > 0 && count == line.fields().count()
        };
        let is_solver = self.are_named || output.lines().any(only_answers);
        let mut given = self.given_in(output);
        given.retain(|answer| is_solver || self.is_giving_up(answer));
        given
    }

    pub fn is_rejection(&self, line: &[u8]) -> bool {
        self.rejections
            .iter()
            .any(|start| line.starts_with(start.as_bytes()))
    }

    pub fn is_giving_up(&self, answer: &str) -> bool {
        self.gives_up.iter().any(|word| word == answer)
    }

    /// The first two answers to one question of which only one can be right.
    pub fn contradiction<'a>(
        &self,
        some: &[&'a str],
        others: &[&'a str],
    ) -> Option<(&'a str, &'a str)> {
        let mut pairs = some.iter().copied().zip(others.iter().copied());
        pairs.find(|&(a, b)| {
            self.opposites
                .iter()
                .any(|pair| *pair == [a, b] || *pair == [b, a])
        })
    }
}
