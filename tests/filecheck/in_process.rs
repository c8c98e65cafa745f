//! Calls the library directly, for tests with too many cases to start a process for each.

use std::ffi::OsString;
use std::path::Path;

use regress::filecheck::{Invocation, Verdict, run};

pub fn call(
    args: &[String],
    checks: &[u8],
    input: &[u8],
    is_cancelled: &dyn Fn() -> bool,
) -> Verdict {
    let mut args: Vec<OsString> = args.iter().map(OsString::from).collect();
    args.push("checks".into());
    run(Invocation {
        args: &args,
        extra_options: None,
        cwd: Path::new("/"),
        display_root: Path::new("/"),
        read_checks: &|_| Ok(checks.to_vec()),
        stdin: &mut || Ok(input.to_vec()),
        is_cancelled,
    })
}

/// The seeds to try: `REGRESS_CASES` of them, starting at `REGRESS_SEED`.
pub fn seeds(default_count: u64) -> std::ops::Range<u64> {
    let setting = |name| {
        std::env::var(name)
            .ok()
            .map(|text| text.parse().expect(name))
    };
    let first = setting("REGRESS_SEED").unwrap_or(0);
    first..first + setting("REGRESS_CASES").unwrap_or(default_count)
}
