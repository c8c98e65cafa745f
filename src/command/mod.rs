//! Commands as text and as data. Nothing here reads a file or starts a process.
//!
//! One lexer reads every command. What the parser does not know goes to bash, so a command always
//! means what it would mean there.

mod lex;
mod line;
mod outline;
mod parse;
mod prefixes;
mod quote;
mod render;
mod syntax;
mod template;

pub use line::{Line, Script};
pub use outline::{Outlined, has_alternative, outline};
pub use parse::{is_shell_word, names_own_descriptor};
pub use prefixes::{Change, Inversion, assignment};
pub use quote::{join, quote, split};
pub use syntax::{Command, Joint, Pipeline, Redirect, Word};
pub use template::{Dialect, fill_command, fill_text};
