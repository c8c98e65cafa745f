//! `%if FEATURES %{ ... %} %else %{ ... %}` in a command.

use bstr::ByteSlice;

use crate::formats::features::Features;
use crate::limits::NESTING;

pub fn resolve(text: Vec<u8>, features: &Features) -> Result<Vec<u8>, String> {
    if !text.contains_str("%if ") {
        return Ok(text);
    }
    let (mut rest, mut resolved) = (&text[..], Vec::new());
    read(&mut rest, features, 0, &mut resolved)?;
    Ok(resolved)
}

/// Reads to the end, or inside a branch to its `%}`.
fn read(
    rest: &mut &[u8],
    features: &Features,
    depth: usize,
    out: &mut Vec<u8>,
) -> Result<(), String> {
    if depth > NESTING {
        return Err(format!(
            "`%if` is nested deeper than the limit of {NESTING}"
        ));
    }
    loop {
        if let Some(after) = rest.strip_prefix(b"%}").filter(|_| depth > 0) {
            *rest = after;
            return Ok(());
        }
        if let Some(after) = rest.strip_prefix(b"%if ") {
            let (condition, after) = after
                .split_once_str("%{")
                .ok_or("`%if` needs `%{` after its condition")?;
            let holds = super::expression::evaluate(
                &condition.to_str_lossy(),
                &features.present,
                &mut |_| {},
            )?;
            *rest = after;
            branch(rest, features, depth, holds, out)?;
            if let Some(after) = rest.trim_ascii_start().strip_prefix(b"%else") {
                *rest = after
                    .trim_ascii_start()
                    .strip_prefix(b"%{")
                    .ok_or("`%else` needs `%{` after it")?;
                branch(rest, features, depth, !holds, out)?;
            }
            continue;
        }
        match rest.split_first() {
            Some((&byte, after)) => {
                out.push(byte);
                *rest = after;
            }
            None if depth == 0 => return Ok(()),
            None => {
                return Err("the `%{` after `%if` or `%else` is never closed; add `%}`".to_owned());
            }
        }
    }
}

fn branch(
    rest: &mut &[u8],
    features: &Features,
    depth: usize,
    is_taken: bool,
    out: &mut Vec<u8>,
) -> Result<(), String> {
    let before = out.len();
    read(rest, features, depth + 1, out)?;
    if !is_taken {
        out.truncate(before);
    }
    Ok(())
}
