//! Writes the CHECK lines of an LLVM IR test, in the format of LLVM's `update_test_checks.py`.
//!
//! `source` takes the old checks out of the test and `module` reads what each RUN line printed.
//! `functions` and `globals` then decide which prefix checks what, and `patterns` turns IR into
//! FileCheck patterns. Nothing here starts a process or touches a file.

mod functions;
mod globals;
mod locals;
mod module;
mod names;
mod note;
mod options;
mod patterns;
mod run;
mod source;
mod values;
mod writer;

use bstr::ByteSlice;
use module::Module;
pub use note::SCRIPT;
use run::Run;
use source::Source;
use writer::Writer;

/// What one `TOOL ... | FileCheck ...` RUN line printed.
#[derive(Debug, Clone)]
pub struct ToolOutput {
    /// The RUN line's text before `| FileCheck`, as written.
    pub tool_command: String,
    /// FileCheck's prefixes, in the order given; `CHECK` if it was given none.
    pub prefixes: Vec<String>,
    pub output: Vec<u8>,
}

/// Whether this output is an LLVM IR module with at least one function definition.
pub fn is_ir(output: &[u8]) -> bool {
    module::defines_function(&output.to_str_lossy())
}

/// Whether we know all of the test's options. The error names one that we lack.
pub fn is_supported(test: &[u8]) -> Result<(), String> {
    note::options(test)?;
    let text = test.to_str_lossy();
    let mut later = text.lines().filter_map(note::later_arguments);
    later.try_for_each(|arguments| options::disabled_after(arguments, false).map(drop))
}

/// The program that the test's NOTE line names with `--tool`. Only its RUN lines are to be used.
pub fn tool(test: &[u8]) -> Option<String> {
    note::options(test).ok()?.tool
}

/// The test with its checks for these prefixes regenerated and its NOTE line in place.
///
/// Every line that is not a check is kept as it was. The error is a one-line reason for the user.
pub fn regenerate(test: &[u8], outputs: &[ToolOutput]) -> Result<Vec<u8>, String> {
    let options = note::options(test)?;
    let texts: Vec<_> = outputs.iter().map(|o| o.output.to_str_lossy()).collect();
    let runs: Vec<_> = std::iter::zip(outputs, &texts)
        .map(|(output, text)| Run {
            command: output.tool_command.trim(),
            prefixes: &output.prefixes,
            module: Module::parse(text, &options),
        })
        .collect();
    let prefixes = outputs.iter().flat_map(|output| &output.prefixes);
    let source = Source::read(test, &prefixes.map(String::as_str).collect(), &options)?;
    Writer::new(&runs, &source, &options).write(test)
}
