//! Parsed commands as text that bash reads back unchanged.

use std::ffi::OsStr;
use std::fmt::{self, Write};
use std::os::unix::ffi::OsStrExt;

use itertools::Itertools;

use super::line::Line;
use super::prefixes::assignment;
use super::quote;
use super::syntax::{Command, Joint, Redirect, Word};
use crate::text::visible;

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (bytes, mut start) = (self.text.as_bytes(), 0);
        for end in self.wildcards.iter().copied().chain([bytes.len()]) {
            if end > start || bytes.is_empty() {
                f.write_str(&quote(OsStr::from_bytes(&bytes[start..end])))?;
            }
            bytes
                .get(end)
                .map_or(Ok(()), |&wildcard| f.write_char(wildcard.into()))?;
            start = end + 1;
        }
        Ok(())
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (name, value) in &self.assignments {
            write!(
                f,
                "{}={} ",
                name.display(),
                quote(value.as_deref().unwrap_or_default())
            )?;
        }
        // Without quotes, a program named `a=b` would be read as an assignment.
        if self
            .words
            .first()
            .is_some_and(|word| assignment(word.text.as_bytes()).is_some())
        {
            f.write_str("''")?;
        }
        write!(f, "{}", self.words.iter().format(" "))?;
        let number = |fd: &usize| if *fd == 2 { "2" } else { "" };
        self.redirects
            .iter()
            .try_for_each(|redirect| match redirect {
                Redirect::Read(file) => write!(f, " < {file}"),
                Redirect::Write {
                    fd,
                    file,
                    append: false,
                } => write!(f, " {}> {file}", number(fd)),
                Redirect::Write {
                    fd,
                    file,
                    append: true,
                } => write!(f, " {}>> {file}", number(fd)),
                Redirect::Copy { fd, of } => write!(f, " {}>&{of}", number(fd)),
            })
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(list) = &self.list else {
            return f.write_str(&visible(&self.text));
        };
        list.iter()
            .enumerate()
            .try_for_each(|(index, (joint, pipeline))| {
                let joint = match joint {
                    _ if index == 0 => "",
                    Joint::Always => "; ",
                    Joint::And => " && ",
                    Joint::Or => " || ",
                };
                let negation = if pipeline.negated { "! " } else { "" };
                write!(
                    f,
                    "{joint}{negation}{}",
                    pipeline.commands.iter().format(" | ")
                )
            })
    }
}
