//! Whether a program can be stopped before `main`, judged without starting it. One that ignored
//! the preload would run for real, with no arguments.

use std::ffi::CString;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use bstr::ByteSlice;
use elf::ElfStream;
use elf::abi::{PT_INTERP, SHN_UNDEF};
use elf::endian::AnyEndian;
use rustix::mm::ProtFlags;

use super::mappings::Mapping;

const SANITIZERS: [&str; 7] = [
    "asan",
    "hwasan",
    "lsan",
    "msan",
    "tsan",
    "ubsan",
    "sanitizer",
];

/// The name that `fork` knows a program by: that of the file behind any links, with no version.
pub fn listed_names(program: &Path) -> Vec<String> {
    let resolved = program.canonicalize().unwrap_or_default();
    let name = resolved
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let is_version = |text: &str| text.chars().all(|c| c.is_ascii_digit() || c == '.');
    let bare = name
        .rsplit_once('-')
        .filter(|(_, version)| is_version(version));
    bare.map(|(bare, _)| bare.to_owned())
        .into_iter()
        .chain([name.clone()])
        .collect()
}

/// Why the program would ignore the preload, or be harmed by it.
pub fn obstacle(program: &Path, environment: &[CString], library: &[u8]) -> Option<&'static str> {
    if environment
        .iter()
        .any(|entry| steers_the_loader(entry.as_bytes()))
    {
        Some("a variable steers the loader")
    } else if is_privileged(program) {
        Some("it runs with privileges")
    } else {
        (is_plain_glibc_program(program, library) != Some(true))
            .then_some("it is a script, is static, has a sanitizer or does not start through glibc")
    }
}

/// A relative folder for libraries would start at the server's folder and not at the test's.
fn steers_the_loader(entry: &[u8]) -> bool {
    match entry.strip_prefix(b"LD_LIBRARY_PATH=") {
        Some(folders) => folders
            .split_str(":")
            .any(|f| !f.is_empty() && !f.starts_with(b"/")),
        None => ["LD_PRELOAD=", "LD_AUDIT=", "LD_DEBUG=", "LD_TRACE_"]
            .iter()
            .any(|name| entry.starts_with(name.as_bytes())),
    }
}

fn is_privileged(program: &Path) -> bool {
    let sets_id =
        fs::metadata(program).map_or(true, |meta| meta.permissions().mode() & 0o6000 != 0);
    sets_id || rustix::fs::getxattr(program, "security.capability", &mut [0u8; 64]).is_ok()
}

fn is_plain_glibc_program(program: &Path, library: &[u8]) -> Option<bool> {
    let ours = elf::ElfBytes::<AnyEndian>::minimal_parse(library)
        .ok()?
        .ehdr;
    let mut file = ElfStream::<AnyEndian, _>::open_stream(File::open(program).ok()?).ok()?;
    let same_machine = (file.ehdr.class, file.ehdr.e_machine) == (ours.class, ours.e_machine);
    let is_dynamic = file
        .segments()
        .iter()
        .any(|segment| segment.p_type == PT_INTERP);
    let (symbols, names) = file.dynamic_symbol_table().ok()??;
    let mut starts_through_libc = false;
    for symbol in symbols {
        let name = names.get(symbol.st_name as usize).ok()?;
        starts_through_libc |= name == "__libc_start_main" && symbol.st_shndx == SHN_UNDEF;
        let runtime = name
            .strip_prefix("__")
            .and_then(|rest| rest.split_once('_'));
        if runtime.is_some_and(|(runtime, _)| SANITIZERS.contains(&runtime)) {
            return Some(false);
        }
    }
    Some(same_machine && is_dynamic && starts_through_libc)
}

/// Whether it is a sanitizer's runtime, or memory that forks would share.
pub fn is_unsafe_mapping(mapping: &Mapping) -> bool {
    let is_shared = mapping.is_shared && mapping.protection.contains(ProtFlags::WRITE);
    let file = mapping.path.file_name().unwrap_or_default();
    let is_runtime = |name: &&str| {
        [format!("lib{name}.so"), format!("libclang_rt.{name}")]
            .iter()
            .any(|prefix| file.as_bytes().starts_with(prefix.as_bytes()))
    };
    is_shared || SANITIZERS.iter().any(is_runtime)
}
