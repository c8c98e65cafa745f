//! Random FileCheck calls. Each pattern is made together with text that it matches, and the text
//! is then disturbed a little, so that both verdicts are common and hang on small details.
//!
//! It steers clear of the places where LLVM's regular expressions depart from POSIX, which
//! `docs/filecheck.md` lists.

mod vocabulary;

use fastrand::Rng;

use vocabulary::*;

#[derive(Debug)]
pub struct Case {
    pub args: Vec<String>,
    pub checks: String,
    pub input: String,
}

/// Part of a pattern, and some text that it should match.
type Sample = (String, String);

/// How deep groups nest. Anchors stay outside them, since LLVM miscounts repeated ones.
const DEPTH: usize = 2;

struct Generator {
    rng: Rng,
    texts: Vec<(&'static str, String)>,
    numbers: Vec<(&'static str, i128)>,
    line: usize,
}

pub fn case(seed: u64) -> Case {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        texts: Vec::new(),
        numbers: Vec::new(),
        line: 0,
    };
    generator.case()
}

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.rng.usize(..odds) == 0
    }

    fn case(&mut self) -> Case {
        let mut args: Vec<String> = FLAGS
            .iter()
            .filter(|_| self.one_in(10))
            .map(|&flag| flag.into())
            .collect();
        if self.one_in(3) {
            args.extend(["-DX=ab".into(), "-D#N=7".into()]);
            self.texts.push(("X", "ab".into()));
            self.numbers.push(("N", 7));
        }
        let mut prefixes = &["CHECK"][..];
        if self.one_in(8) {
            prefixes = &["CHECK", "CHECK-B"];
            args.extend(["--check-prefixes".into(), prefixes.join(",")]);
            args.push(format!("--allow-unused-prefixes={}", !self.one_in(4)));
        }
        let (mut checks, mut lines) = (String::new(), Vec::<String>::new());
        for line in 1..=self.rng.usize(1..=6) {
            self.line = line;
            let choices = if line == 1 && !self.one_in(20) {
                &["", "", "-LABEL"]
            } else {
                SUFFIXES
            };
            let suffix = self.pick(choices);
            let (pattern, text) = self.pattern(suffix);
            let head = if self.one_in(40) {
                self.pick(ODD_HEADS).into()
            } else {
                format!("{}{suffix}", self.pick(prefixes))
            };
            checks += &format!("; {head}:{}{pattern}\n", self.pick(&["", " "]));
            self.place(suffix, text, &mut lines);
        }
        let input = self.disturb(lines.join("\n"));
        Case {
            args,
            checks,
            input,
        }
    }

    fn place(&mut self, suffix: &str, text: String, lines: &mut Vec<String>) {
        match (suffix, lines.last_mut()) {
            ("-SAME", Some(last)) => *last += &text,
            ("-NOT", _) if !self.one_in(4) => {}
            ("-DAG", Some(_)) if self.one_in(3) => lines.insert(lines.len() - 1, text),
            ("-COUNT-2", _) => lines.extend([text.clone(), text]),
            _ => lines.push(text),
        }
        if self.one_in(8) {
            // Long enough, at times, to be past where a search looks first.
            lines.push(self.pick(TEXTS).repeat(self.pick(&[1, 2, 3, 150])));
        }
    }

    fn disturb(&mut self, mut input: String) -> String {
        input += self.pick(&["\n", "\n", "\r\n", ""]);
        while !input.is_empty() && self.one_in(4) {
            let at = self.rng.usize(..input.len());
            let end = at + self.rng.usize(0..=1);
            input.replace_range(
                at..end,
                self.pick(&["", "a", "b", "B", "0", " ", "\n", "\r"]),
            );
        }
        input
    }

    fn pattern(&mut self, suffix: &str) -> Sample {
        let (mut pattern, mut text) = Sample::default();
        if suffix == "-EMPTY" {
            return (pattern, text);
        }
        let kinds = if suffix == "-LABEL" && !self.one_in(20) {
            5
        } else {
            12
        };
        let known_numbers = self.numbers.clone();
        for _ in 0..self.rng.usize(1..=4) {
            let (piece, sample) = match self.rng.usize(..kinds) {
                _ if self.one_in(150) => (self.pick(MISTAKES).into(), "1".into()),
                3 | 4 => {
                    let (regex, sample) = self.regex(DEPTH);
                    let padding = if regex.ends_with('}') { "()" } else { "" };
                    (format!("{{{{{regex}{padding}}}}}"), sample)
                }
                5 | 6 => self.definition(),
                7..=9 if !self.texts.is_empty() => {
                    let (name, value) = self.pick(&self.texts.clone());
                    (format!("[[{name}]]"), value)
                }
                10 => self.number_definition(),
                11 => self.number_use(&known_numbers),
                _ => {
                    let plain = self.pick(TEXTS);
                    (plain.into(), plain.into())
                }
            };
            pattern += &piece;
            text += &sample;
        }
        if pattern.trim().is_empty() {
            return ("b".into(), "b".into());
        }
        (pattern, text)
    }

    fn definition(&mut self) -> Sample {
        let name = self.pick(&["X", "Y", "$Z"]);
        let (regex, sample) = self.regex(DEPTH);
        self.texts.retain(|(known, _)| *known != name);
        // A later use on this line would make LLVM demand the anchor there as well.
        let has_anchor = ANCHORS
            .iter()
            .any(|(anchor, _)| regex.replace("[^", "").contains(anchor));
        if !has_anchor {
            self.texts.push((name, sample.clone()));
        }
        (format!("[[{name}:{regex}]]"), sample)
    }

    fn regex(&mut self, depth: usize) -> Sample {
        let count = self.pick(&[1, 1, 1, 2, 3]);
        let branches: Vec<Sample> = (0..count).map(|_| self.branch(depth)).collect();
        let mut patterns: Vec<String> = branches
            .iter()
            .map(|(pattern, _)| pattern.clone())
            .collect();
        // After an alternative that may be empty, LLVM can miss the start of a bare last one.
        if let [earlier @ .., last] = &mut patterns[..]
            && earlier.concat().contains(['*', '?', '{', '^', '$'])
        {
            *last = format!("({last})");
        }
        (patterns.join("|"), self.pick(&branches).1)
    }

    fn branch(&mut self, depth: usize) -> Sample {
        let (mut pattern, mut text) = Sample::default();
        for _ in 0..self.rng.usize(1..=2) {
            if depth == DEPTH && self.one_in(20) {
                let (anchor, sample) = self.pick(ANCHORS);
                pattern += anchor;
                text += sample;
                continue;
            }
            let (atom, sample) = if depth > 0 && self.one_in(6) {
                let (inner, sample) = self.regex(depth - 1);
                (format!("({inner})"), sample)
            } else {
                let (atom, samples) = self.pick(ATOMS);
                (atom.into(), self.pick(samples).into())
            };
            let (count, min, max) = if self.one_in(2) {
                self.pick(COUNTS)
            } else {
                ("", 1, 1)
            };
            pattern += &(atom + count);
            text += &sample.repeat(self.rng.usize(min..=max));
        }
        (pattern, text)
    }

    fn number_definition(&mut self) -> Sample {
        let (name, format) = self.pick(NUMBERS);
        let mut value = self.pick(&[0, 1, 7, 10, 255, 4096, 1 << 63, 1 << 70]);
        if format == "%d," && self.one_in(2) {
            value = -value;
        }
        if self.one_in(4) {
            return (format!("[[#{format}]]"), written(format, value));
        }
        self.numbers.retain(|(known, _)| *known != name);
        self.numbers.push((name, value));
        let constraint = if self.one_in(4) {
            format!(" == {value}")
        } else {
            String::new()
        };
        (
            format!("[[#{format}{name}:{constraint}]]"),
            written(format, value),
        )
    }

    fn number_use(&mut self, known: &[(&str, i128)]) -> Sample {
        if known.is_empty() {
            let pattern = self.pick(&["[[@LINE+1]]", "[[#@LINE + 1]]", "[[#add(@LINE, 0b1)]]"]);
            return (pattern.into(), (self.line + 1).to_string());
        }
        let (name, value) = self.pick(known);
        let (expression, value) = self.pick(&[
            (name.to_owned(), value),
            (format!("{name} + 0x10"), value + 16),
            (format!("{name}-(3 - 010)"), value + 5),
            (format!("sub({name}, 2)"), value - 2),
            (format!("mul({name},{})", 1_i64 << 40), value << 40),
            (format!("div({name}, -2)"), value / -2),
            (format!("max(min({name},9), 2)"), value.clamp(2, 9)),
        ]);
        if self.one_in(2) {
            let format = self.pick(&["%d,", "%x,", "%#.3X,"]);
            return (format!("[[#{format}{expression}]]"), written(format, value));
        }
        let format = NUMBERS
            .iter()
            .find(|(known, _)| *known == name)
            .map_or("", |it| it.1);
        (format!("[[#{expression}]]"), written(format, value))
    }
}

fn written(format: &str, value: i128) -> String {
    match format {
        "%x," => format!("{value:x}"),
        "%#.3X," => format!("0x{value:03X}"),
        _ => value.to_string(),
    }
}
