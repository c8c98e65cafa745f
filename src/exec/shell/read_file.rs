//! `%{readfile:PATH}` in lit's shell. The file is read when its command starts.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use bstr::ByteSlice;

use super::end::StartError;
use crate::command::{Pipeline, Word};
use crate::text::read_text;

const OPENER: &str = "%{readfile:";

pub fn filled<'p>(pipeline: &'p Pipeline, cwd: &Path) -> Result<Cow<'p, Pipeline>, StartError> {
    let reads =
        |word: &Word| word.wildcards.is_empty() && word.text.as_bytes().contains_str(OPENER);
    if !pipeline
        .commands
        .iter()
        .flat_map(|command| &command.words)
        .any(reads)
    {
        return Ok(Cow::Borrowed(pipeline));
    }
    let mut pipeline = pipeline.clone();
    let words = pipeline
        .commands
        .iter_mut()
        .flat_map(|command| &mut command.words);
    for word in words.filter(|word| reads(word)) {
        word.text = filled_word(word.text.as_bytes(), cwd)?;
    }
    Ok(Cow::Owned(pipeline))
}

fn filled_word(mut rest: &[u8], cwd: &Path) -> Result<OsString, StartError> {
    let mut text = Vec::new();
    while let Some((before, opened)) = rest.split_once_str(OPENER)
        && let Some((name, after)) = opened.split_once_str("}")
    {
        let file = OsStr::from_bytes(name);
        let content = read_text(&cwd.join(file)).map_err(|error| StartError::Redirection {
            file: file.to_owned(),
            error: error.to_string(),
        })?;
        text.extend([before, &content].concat());
        rest = after;
    }
    text.extend(rest);
    Ok(OsString::from_vec(text))
}
