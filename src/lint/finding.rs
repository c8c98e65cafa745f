//! One line of what `lint` prints.

use crate::suite::Test;
use crate::text::Problem;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    pub file: String,
    pub line: usize,
    pub message: String,
}

impl Finding {
    pub fn about_file(file: &str, message: impl Into<String>) -> Finding {
        Finding {
            file: file.to_owned(),
            line: 1,
            message: message.into(),
        }
    }

    pub fn of(test: &Test, problem: Problem) -> Finding {
        match problem.span {
            Some(span) => Finding {
                file: span.source.name.clone(),
                line: span.line(),
                message: problem.message,
            },
            None => Finding::about_file(&test.name, problem.message),
        }
    }
}
