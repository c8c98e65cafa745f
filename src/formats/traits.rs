//! The facts about a format that are plain data.

#[derive(Clone, Copy)]
pub struct Traits {
    /// As `levels.yaml` writes it.
    pub name: &'static str,
    /// A solver's testers add to the plain run. A compiler's are named settings that replace it.
    pub keeps_base_tester: bool,
    /// Tests call the program by its name, so the folder of `binary` goes on `PATH`.
    pub calls_binary_by_name: bool,
    /// A new suite keeps its tests in `regressN` folders.
    pub has_level_folders: bool,
    /// `bless --regenerate` also rewrites tests that pass.
    pub regenerates: bool,
    pub unmarked: Unmarked,
}

/// What `init` makes of a file that lies among the tests and shows no sign of their format.
#[derive(Clone, Copy, PartialEq)]
pub enum Unmarked {
    /// A test needs no sign.
    IsTest,
    /// A test that has lost its expectations.
    IsBrokenTest,
    /// That, or an input of other tests.
    MayBeInput,
}
