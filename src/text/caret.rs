//! A line of a source file, with carets under a part of it.

use std::ops::Range;

use console::{Style, measure_text_width};

use super::visible::visible;

/// Four indented lines: the file name and line number, then `text` with carets and `message` under
/// the bytes in `mark`. An empty `mark` gets one caret.
pub fn caret(
    file: &str,
    line: usize,
    text: &str,
    mark: Range<usize>,
    message: &str,
    colour: bool,
) -> String {
    let bold = Style::new().force_styling(colour).bold();
    let (blue, red) = (bold.clone().blue(), bold.red());
    let number = line.to_string();
    let margin = " ".repeat(number.len() + 1);
    let width = |range| measure_text_width(&visible(text.get(range).unwrap_or("")));
    let indent = " ".repeat(width(0..mark.start));
    let pointer = format!("{} {}", "^".repeat(width(mark).max(1)), visible(message));
    let bar = blue.apply_to("|");
    format!(
        "{margin}{} {}:{number}\n{margin} {bar}\n {} {bar} {}\n{margin} {bar} {indent}{}\n",
        blue.apply_to("-->"),
        visible(file),
        blue.apply_to(&number),
        visible(text),
        red.apply_to(pointer),
    )
}
