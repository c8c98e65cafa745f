//! The value of `parallel`.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::values::FromText;
use crate::run::Group;
/// A number, which makes a group of the tests that this very key applies to; or a number and a name,
/// as in `2 memory-hungry`, which all keys with that name share.
impl FromText for Group {
    const EXPECTED: &'static str = "a number of tests, and optionally the name of a group";

    fn from_text(text: &str) -> Result<Group, String> {
        static UNNAMED: AtomicUsize = AtomicUsize::new(0);
        let (number, name) = match text.trim().split_once(' ') {
            Some((number, name)) => (number, name.trim().to_owned()),
            None => (text.trim(), format!(" {}", UNNAMED.fetch_add(1, Relaxed))),
        };
        let limit = number
            .parse()
            .map_err(|_| format!("`{text}` is not a number of tests; write 1 or more"))?;
        Ok(Group {
            name: name.into(),
            limit,
        })
    }
}
