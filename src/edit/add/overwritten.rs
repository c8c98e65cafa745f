//! A new test whose own command writes to it, as a formatter that works in place does.

use std::fs;

use crate::edit::{create_file, replace_file};
use crate::formats::Refusal;
use crate::paths::suffixed;
use crate::text::Snapshot;

const ADVICE: &str = "make its command write to `%t`, and not to the test itself";

/// `test` is the file as it was before it ran.
pub fn refuse_overwritten(test: &Snapshot) -> Result<(), Refusal> {
    match test.is_current() {
        true => Ok(()),
        false => Err(format!("it was overwritten while it ran; {ADVICE}").into()),
    }
}

/// For after a refusal. The change may also be somebody's edit, so its text is kept.
pub fn restore(original: &Snapshot, refusal: Refusal) -> Refusal {
    if original.is_current() {
        return refusal;
    }
    let Snapshot { path, name, .. } = original;
    let mut endings = (1..).map(|number| format!(".overwritten-{number}"));
    let is_free = |ending: &String| suffixed(path, ending).symlink_metadata().is_err();
    let ending = endings.find(is_free).expect("the numbers never end");
    let kept = match fs::read(path) {
        Ok(bytes) => create_file(&suffixed(path, &ending), &bytes)
            .map(|()| format!(", and what replaced it is in {name}{ending}")),
        Err(_) => Ok(String::new()),
    };
    match kept.and_then(|kept| replace_file(path, original.saved()).map(|()| kept)) {
        Ok(kept) => format!("it was overwritten while it ran; {ADVICE}. Its text is back{kept}"),
        Err(error) => format!("it was overwritten while it ran, and cannot be restored: {error}"),
    }
    .into()
}
