//! What the fuzz targets share. None of them starts a process.

use std::path::Path;
use std::sync::LazyLock;

use regress::fuzzing::{Config, Options, Origin, Plan, Planner, Source, Test, Workspace, load};

const NAME: &str = "it's a test.smt2";

static CONFIG: LazyLock<Config> = LazyLock::new(|| {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("suites.yaml");
    load(&Origin::File(file), &[], &Options::default()).unwrap()
});
static WORKSPACE: LazyLock<Workspace> = LazyLock::new(|| Workspace::planned("/absent".as_ref()));
static PLANNER: LazyLock<Planner> = LazyLock::new(|| Planner::new(&CONFIG, &WORKSPACE));

/// Plans `text` as a test of a suite in `suites.yaml`. A plan must run something, or say why not.
pub fn plan(suite: &str, text: &[u8]) -> Plan {
    let index = CONFIG.suites.iter().position(|each| each.name == suite);
    let test = Test::new(&CONFIG, index.unwrap(), NAME.into(), None);
    let source = Source::new(&test.path(&CONFIG), NAME, text.to_vec());
    let plan = PLANNER
        .format(&test)
        .plan_of(&PLANNER.with_source(&test, source));
    assert!(plan.error.is_some() || plan.skip.is_some() || !plan.runs.is_empty());
    assert!(plan.runs.iter().all(|run| !run.steps.is_empty()));
    plan
}
