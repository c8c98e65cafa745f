//! What the fuzz targets share. None of them starts a process.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regress::config::{self, Choices, Origin, Resolver, Settings};
use regress::formats::{self, Features, Subject};
use regress::plan::Plan;
use regress::text::Source;

const NAME: &str = "it's a test.smt2";

static SUITES: LazyLock<HashMap<String, Arc<Settings>>> = LazyLock::new(|| {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("suites.yaml");
    let config = config::load(&Origin::File(file), &[], &Choices::default()).unwrap();
    let resolver = Resolver::new(&config, PathBuf::new());
    let suites = config.suites.iter().enumerate();
    suites
        .map(|(at, suite)| (suite.name.clone(), resolver.settings(at, 0, NAME.as_ref())))
        .collect()
});

/// Plans `text` as a test of a suite in `suites.yaml`. A plan must run something, or say why not.
pub fn plan(suite: &str, text: &[u8]) -> Option<Plan> {
    let folder = Path::new("/absent");
    let plan = formats::plan(&Subject {
        source: Source::new(&folder.join(NAME), NAME, text.to_vec()),
        relative: NAME.as_ref(),
        base: folder,
        settings: &SUITES[suite],
        scratch: folder.join("scratch"),
        features: &|| {
            Ok(Arc::new(Features::new(
                None,
                &["a".to_owned(), "no-b".to_owned()],
            )))
        },
    })
    .ok()?;
    assert!(plan.skip.is_some() || !plan.runs.is_empty());
    assert!(plan.runs.iter().all(|run| !run.steps.is_empty()));
    Some(plan)
}
