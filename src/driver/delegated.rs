//! Tests in a format that only lit knows, such as googletest. lit runs them, and its results
//! join ours.

use std::ffi::OsString;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use crate::exec::Exit;
use crate::formats::lit::bridge;
use crate::outcome::{Explanation, FORMAT_VERSION, Outcome, RunOutcome, SectionKind, Status};
use crate::suite::{Config, Shard, Wanted};
use crate::text::excerpt;

#[derive(Deserialize)]
struct LitReport {
    tests: Vec<LitResult>,
}

#[derive(Deserialize)]
struct LitResult {
    name: String,
    code: String,
    elapsed: Option<f64>,
    #[serde(default)]
    output: String,
}

pub fn hand_to_lit(
    config: &Config,
    wanted: &Wanted,
    shard: Shard,
    jobs: usize,
) -> Result<Vec<Outcome>> {
    let mut args: Vec<OsString> = Vec::new();
    for handed in &config.handed_to_lit {
        let inside = config
            .paths
            .iter()
            .filter(|path| path.starts_with(handed) && *path != handed);
        args.extend(inside.map(Into::into));
        if config.is_lit()
            || config.paths.is_empty()
            || config.paths.iter().any(|path| handed.starts_with(path))
        {
            args.push(handed.into());
        }
    }
    // They have no level, and go whole to the first shard.
    if args.is_empty() || !wanted.levels.contains(&0) || shard.number != 1 {
        return Ok(Vec::new());
    }

    let report = tempfile::NamedTempFile::with_prefix("regress-")?;
    args.extend([
        "--quiet".into(),
        "--allow-empty-runs".into(),
        format!("-j{jobs}").into(),
        "-o".into(),
        report.path().into(),
    ]);
    args.extend(
        wanted
            .filter
            .iter()
            .map(|regex| format!("--filter={regex}").into()),
    );
    args.extend(
        wanted
            .filter_out
            .iter()
            .map(|regex| format!("--filter-out={regex}").into()),
    );
    args.extend(
        config
            .options
            .timeout
            .map(|limit| format!("--timeout={}", limit.as_secs_f64().ceil()).into()),
    );
    let (exit, said) = bridge::run(args, &config.options.lit_params)?;
    let text = std::fs::read(report.path())?;
    if text.is_empty() && exit == Exit::SUCCESS {
        return Ok(Vec::new());
    } else if text.is_empty() {
        bail!(
            "lit could not run the tests that were handed to it:\n{}",
            excerpt(&said, 30)
        );
    }
    let report: LitReport = serde_json::from_slice(&text).context("lit's report cannot be read")?;
    Ok(report
        .tests
        .into_iter()
        .filter(|result| result.code != "EXCLUDED")
        .map(outcome)
        .collect())
}

fn outcome(result: LitResult) -> Outcome {
    let status = match &*result.code {
        "PASS" => Status::Pass,
        "FLAKYPASS" => Status::Flaky,
        "XFAIL" => Status::Xfail,
        "XPASS" => Status::Xpass,
        "FAIL" => Status::Fail,
        "TIMEOUT" => Status::Timeout,
        "UNSUPPORTED" | "SKIPPED" => Status::Skip,
        _ => Status::Error,
    };
    let (suite, test) = result
        .name
        .split_once(" :: ")
        .unwrap_or(("lit", &result.name));
    let (said, seconds) = (
        format!("lit reports {}", result.code),
        result.elapsed.unwrap_or_default(),
    );
    let failure = || Explanation {
        sections: vec![crate::outcome::Section {
            title: "output".to_owned(),
            kind: SectionKind::Output,
            text: excerpt(result.output.as_bytes(), 40),
        }],
        ..Explanation::new(&said)
    };
    let failures = (status > Status::Pass).then(failure).into_iter().collect();
    Outcome {
        test: test.to_owned(),
        suite: suite.to_owned(),
        status,
        seconds,
        runs: vec![RunOutcome {
            tester: "base".to_owned(),
            status,
            seconds,
            failures,
            ..RunOutcome::default()
        }],
        reason: (status == Status::Skip).then_some(said),
        retries_allowed: status == Status::Flaky,
        version: FORMAT_VERSION,
        ..Outcome::default()
    }
}
