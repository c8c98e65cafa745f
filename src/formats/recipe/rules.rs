//! The reader of a suite's own directives.

use std::sync::Arc;

use bstr::ByteSlice;
use regex::bytes::Captures;

use super::rule_keys::{Rule, RuleMessage};
use super::stated::{Stated, StatedLine};
use crate::command;
use crate::formats::test_file::TestFile;
use crate::keys::FromText;
use crate::plan::{ExitRule, ExpectedExit, ExpectedMessage, KnownFailure, Plan, Reader};
use crate::text::{Pattern, Problem, Span};

/// One place where a rule has its effects.
pub struct RuleMatch<'a> {
    pub rule: &'a Rule,
    groups: Captures<'a>,
    /// All that the rule's pattern, or its `each`, has matched.
    pub span: Span,
}

impl RuleMatch<'_> {
    /// The text of an effect, with the groups filled in.
    pub fn fill(&self, template: &str) -> Vec<u8> {
        let mut text = Vec::new();
        if self.rule.unescape {
            // The template's own backslashes are doubled, so that they come through as written.
            let template = template.replace('\\', r"\\");
            self.groups.expand(template.as_bytes(), &mut text);
            return unescaped(&text);
        }
        self.groups.expand(template.as_bytes(), &mut text);
        text
    }

    fn fill_text(&self, template: &str) -> String {
        self.fill(template).to_str_lossy().trim().to_owned()
    }

    /// Where the value of an effect is written, if that is one group and nothing else.
    pub fn group(&self, template: &str) -> Option<Span> {
        let name = template.strip_prefix('$')?;
        let name = name
            .strip_prefix('{')
            .map_or(Some(name), |rest| rest.strip_suffix('}'))?;
        let group = name
            .parse()
            .map_or_else(|_| self.groups.name(name), |number| self.groups.get(number))?;
        Some(self.span.source.span_of(group.as_bytes()))
    }

    fn line_of(&self, template: &str) -> StatedLine {
        StatedLine {
            text: self.fill(template),
            span: self.group(template).unwrap_or(self.span.clone()),
            reader: Reader::Rule,
        }
    }
}

pub fn matches<'a>(test: &'a TestFile) -> Vec<RuleMatch<'a>> {
    let Some(rules) = &test.settings.keys.recipe.rules else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for (at, line) in test.source.lines().enumerate() {
        let mut fitting = rules
            .iter()
            .filter(|rule| (at == 0 || !rule.first_line) && rule.pattern.value.is_match(line));
        let Some((rule, groups)) =
            fitting.find_map(|rule| Some((rule, rule.pattern.value.captures(line)?)))
        else {
            continue;
        };
        let at = |groups: Captures<'a>| RuleMatch {
            rule,
            span: test.source.span_of(groups.get_match().as_bytes()),
            groups,
        };
        match &rule.each {
            Some(each) => found.extend(
                each.value
                    .captures_iter(groups.get(1).unwrap_or(groups.get_match()).as_bytes())
                    .map(at),
            ),
            None => found.push(at(groups)),
        }
    }
    found
}

/// Returns the numbers of the lines that rules have taken.
pub fn read(test: &TestFile, stated: &mut Stated, plan: &mut Plan) -> Result<Vec<usize>, Problem> {
    let keys = &test.settings.keys.recipe;
    let rules = keys.rules.as_deref().unwrap_or_default();
    if !rules.is_empty() {
        test.source.refuse_bare_carriage_returns()?;
    }
    stated.streams[0].has_rule = rules.iter().any(|rule| rule.stdout.is_some());
    stated.streams[1].has_rule = rules.iter().any(|rule| rule.stderr.is_some());
    plan.typos
        .extend(super::rule_typos::find(&test.source, rules));
    let found = matches(test);
    let mut args = keys.default_args.clone().unwrap_or_default().0;
    for each @ RuleMatch { rule, span, .. } in &found {
        if let Some(message) = &rule.refuse {
            return Err(span.problem(each.fill_text(message)));
        }
        for (stream, template) in stated.streams.iter_mut().zip([&rule.stdout, &rule.stderr]) {
            stream
                .lines
                .extend(template.iter().map(|template| each.line_of(template)));
        }
        if let Some(template) = &rule.stdin {
            stated
                .stdin
                .get_or_insert_default()
                .extend(each.fill(template).into_iter().chain(*b"\n"));
        }
        if rule.replaces_default_args {
            args.clear();
        }
        if let Some(template) = &rule.args {
            args.extend(
                command::split(&each.fill(template))
                    .ok_or_else(|| span.problem("a quote is never closed"))?,
            );
        }
        if let Some(template) = &rule.exit {
            let exit = ExitRule::from_text(&each.fill_text(&template.value))
                .map_err(|problem| span.problem(problem))?;
            let exit = Some(ExpectedExit {
                rule: exit,
                span: Some(each.group(&template.value).unwrap_or(span.clone())),
            });
            *(if rule.message.is_some() {
                &mut stated.exit_with_messages
            } else {
                &mut stated.exit
            }) = exit;
        }
        plan.skip = plan
            .skip
            .take()
            .or(rule.skip.as_ref().map(|reason| each.fill_text(reason)));
        if let Some(reason) = &rule.xfail {
            plan.known_failure = Some(KnownFailure {
                reason: each.fill_text(reason),
                span: Some(span.clone()),
            });
        }
        stated.compile = rule.compile.clone().or(stated.compile.take());
        stated.run = rule.run.clone().or(stated.run.take());
        if let Some(message) = &rule.message {
            stated
                .messages
                .push(expected_message(each, message, stated.messages.last())?);
        }
    }
    stated.args.splice(0..0, args);
    Ok(found.iter().map(|each| each.span.line()).collect())
}

fn expected_message(
    found: &RuleMatch,
    keys: &RuleMessage,
    previous: Option<&ExpectedMessage>,
) -> Result<ExpectedMessage, Problem> {
    let fill =
        |template: &Option<String>| template.as_ref().map(|template| found.fill_text(template));
    let written_line = keys
        .line
        .as_ref()
        .map(|line| found.fill_text(&line.value))
        .unwrap_or_default();
    let line = line_number(&written_line, found.span.line(), previous.and_then(|message| message.line))
        .ok_or_else(|| found.span.problem(format!("`{written_line}` is not a line of this file; write a number, an offset such as `.-1`, or carets")))?;
    // A blank at either end of a regular expression is part of it.
    let pattern = |template: &String| {
        Pattern::new(&found.fill(template).to_str_lossy())
            .map(Arc::new)
            .map_err(|problem| {
                found
                    .span
                    .problem(format!("this is not a valid regular expression: {problem}"))
            })
    };
    let regex = keys.regex.as_ref().map(pattern).transpose()?;
    Ok(ExpectedMessage {
        line: Some(line).filter(|&line| line > 0),
        kind: fill(&keys.kind).filter(|kind| !kind.is_empty()),
        text: fill(&keys.text),
        contains: fill(&keys.contains).filter(|part| !part.is_empty()),
        regex: regex.filter(|regex| !regex.as_str().is_empty()),
        is_forbidden: keys.forbidden == Some(true),
        span: found.span.clone(),
    })
}

/// 0 stands for any line.
fn line_number(written: &str, own: usize, previous: Option<usize>) -> Option<usize> {
    let is_all = |mark| written.chars().all(|c| c == mark);
    let offset = match written.strip_prefix('.').unwrap_or(written) {
        "" => 0,
        "|" => return previous,
        _ if is_all('^') => -(written.len() as isize),
        _ if is_all('v') => written.len() as isize,
        signed if signed.starts_with(['+', '-']) => signed.parse().ok()?,
        _ => return written.parse().ok(),
    };
    own.checked_add_signed(offset).filter(|&line| line > 0)
}

fn unescaped(text: &[u8]) -> Vec<u8> {
    let mut bytes = text.iter().copied();
    let next = || match bytes.next()? {
        b'\\' => Some(match bytes.next() {
            Some(b'n') => b'\n',
            Some(b'r') => b'\r',
            Some(b't') => b'\t',
            other => other.unwrap_or(b'\\'),
        }),
        plain => Some(plain),
    };
    std::iter::from_fn(next).collect()
}
