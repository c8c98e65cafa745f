//! The limits on what we read. Each is far above real use; `docs/guarantees.md` lists them.

/// A test, sibling, golden file or list.
pub const FILE_BYTES: u64 = 512 << 20;
/// `levels.yaml` as a file, and as values once its aliases are expanded.
pub const CONFIG_BYTES: usize = 16 << 20;
pub const CONFIG_VALUES: usize = 1_000_000;
/// Brackets in `levels.yaml`, parentheses in a command or a feature expression, and `%if` in `%if`.
pub const NESTING: usize = 100;
/// One command, after its substitutions.
pub const COMMAND_BYTES: usize = 1 << 20;
/// All the commands of one test, over all of its runs.
pub const PLAN_BYTES: usize = 8 << 20;
/// The names that the `DEFINE:` lines of one test bring in. Each is sought in every later command.
pub const DEFINITIONS: usize = 1_000;
/// All that the variables of one list stand for.
pub const LIST_EXPANSION_BYTES: usize = 8 << 20;
/// The text of a regular expression in a tag, a feature expression or `levels.yaml`.
pub const PATTERN_BYTES: usize = 64 << 10;
/// The steps that a pattern with back-references or look-around may take on one line.
pub const PATTERN_STEPS: usize = 1_000_000;
