//! The ways in which a program can be broken, as shell scripts that stand in front of it.

pub const WORKS: &str = "exec \"$@\"";
pub const BREAKAGES: [(&str, &str); 7] = [
    ("prints nothing", "\"$@\" >/dev/null 2>&1"),
    ("does nothing", "exit 0"),
    (
        "prints other text",
        "\"$@\" >/dev/null 2>&1; status=$?; echo other; exit $status",
    ),
    ("exits otherwise", "if \"$@\"; then exit 3; fi"),
    ("crashes after the right output", "\"$@\"; kill -SEGV $$"),
    (
        "crashes behind a script",
        "\"$@\"; sh -c 'kill -SEGV $$' 2>/dev/null; exit $?",
    ),
    ("is missing", "./no-such-program \"$@\""),
];
