//! The answers in a solver's output, and whether two lists of them contradict each other.

use bstr::ByteSlice;

#[derive(Debug, Default)]
pub struct Answers {
    pub opposites: Vec<[String; 2]>,
    /// Lines that stand in place of an answer.
    pub gives_up: Vec<String>,
    /// How the lines start with which a program rejects a part of its input.
    pub rejections: Vec<String>,
}

impl Answers {
    /// In order, with the lines that give up. What follows a rejection answers another question.
    pub fn given_in(&self, output: &[u8]) -> Vec<&str> {
        let answer = |line: &[u8]| {
            let is_data = line.starts_with(b"(") || line.starts_with(b";");
            let is_said =
                |word: &&String| !is_data && line.fields().any(|it| it == word.as_bytes());
            let gives_up = self.gives_up.iter().find(|word| word.as_bytes() == line);
            gives_up.or_else(|| self.opposites.iter().flatten().find(is_said))
        };
        let lines = output.lines().map(<[u8]>::trim_ascii);
        let accepted = lines.take_while(|line| !self.is_rejection(line));
        accepted.filter_map(answer).map(String::as_str).collect()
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
