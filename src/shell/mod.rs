//! Commands. One parser reads them all; what it does not know goes to bash, so a command always
//! means what it would mean there.

mod bash;
mod blame;
pub mod builtins;
mod execute;
mod glob;
mod lex;
mod parse;
mod pipeline;
mod prefixes;
mod quote;
mod redirect;
mod render;
mod script;
mod template;

pub use execute::{End, Execution, Session, execute};
pub use quote::{join, quote, split};
pub use render::paste_line;
pub use script::{Command, Line, Script};
pub use template::{Dialect, Lookup, fill_command, fill_text};
