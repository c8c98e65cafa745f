//! Finding out how a project names its golden files.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::exec::is_executable;
use crate::paths::{extension, name_of, parent, relative, suffixed};

pub const GOLDEN_ENDINGS: [&str; 8] = [
    "expected", "golden", "out", "output", "stdout", "ref", "exp", "ans",
];

/// The files below a folder that may be golden, by name. Paths start at that folder.
pub struct GoldenSearch<'a> {
    folder: &'a Path,
    outputs: HashMap<OsString, Vec<PathBuf>>,
}

impl<'a> GoldenSearch<'a> {
    pub fn new(folder: &'a Path, files: &[PathBuf]) -> GoldenSearch<'a> {
        let is_output = |file: &&PathBuf| {
            GOLDEN_ENDINGS.contains(&extension(file)) && !is_executable(&folder.join(file))
        };
        let named = files
            .iter()
            .filter(is_output)
            .filter_map(|file| Some((file.file_name()?.to_owned(), file.clone())));
        GoldenSearch {
            folder,
            outputs: named.into_group_map(),
        }
    }

    /// The template for a golden file that lies beside this one, or in a neighbouring folder.
    pub fn template_for(&self, file: &Path) -> Option<String> {
        let (name, folder) = (Path::new(file.file_name()?), parent(file));
        // `a.c.out` belongs to `a.c`, and not to `a.c.notes`.
        let stem = self.folder.join(file.with_extension(""));
        let owns_stem = stem.extension().is_none() || !stem.is_file();
        let namings = GOLDEN_ENDINGS.iter().flat_map(|ending| {
            [
                (suffixed(name, &format!(".{ending}")), "%{name}", ending),
                (name.with_extension(ending), "%{stem}", ending),
            ]
        });
        let namings = namings.filter(|(_, placeholder, _)| owns_stem || *placeholder == "%{name}");
        let found = namings.flat_map(|(golden, placeholder, ending)| {
            let goldens = self.outputs.get(golden.as_os_str()).into_iter().flatten();
            goldens.map(move |golden| (parent(golden), placeholder, ending))
        });
        let is_near = |home: &Path| {
            home.parent()
                .is_some_and(|it| it == folder || Some(it) == folder.parent())
        };
        let (home, placeholder, ending) = found
            .filter(|(home, ..)| *home == folder || is_near(home))
            .min_by_key(|(home, ..)| *home != folder)?;
        Some(match placeholder {
            "%{name}" if home == folder => format!("%s.{ending}"),
            _ if home == folder => format!("{placeholder}.{ending}"),
            _ => format!(
                "{}/{placeholder}.{ending}",
                name_of(&relative(folder, home))
            ),
        })
    }
}
