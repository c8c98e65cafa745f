use std::cell::Cell;

use fastrand::Rng;
use regress::filecheck::{check_lines, typos, unused_checks};

use crate::{call, expect, generate, in_process, tells_apart};

fn mutate(rng: &mut Rng, text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..rng.usize(..5) {
        let start = rng.usize(..=bytes.len());
        let end = bytes.len().min(start + rng.usize(..3));
        let noise = match rng.usize(..4) {
            0 => (0..rng.usize(..200)).map(|_| rng.u8(..)).collect(),
            1 => "é\u{202e}漢\u{301}".repeat(rng.usize(..30)).into_bytes(),
            _ => Vec::from_iter(rng.choice(*b"{}[]()\\#:,-*$^@\r\n\t\0\xc3")),
        };
        bytes.splice(start..end, noise);
    }
    bytes
}

#[test]
fn random_bytes_cause_no_panic_and_no_control_characters() {
    let (checks_of, comments) = (["CHECK".to_owned()], ["COM".to_owned()]);
    for seed in in_process::seeds(5000) {
        let (mut rng, mut case) = (Rng::with_seed(seed), generate::case(seed));
        let (checks, input) = (
            mutate(&mut rng, &case.checks),
            mutate(&mut rng, &case.input),
        );
        let extra = rng.choice([
            "-v",
            "-dump-input=always",
            "-D#N=1+2",
            "-implicit-check-not={{a}}",
        ]);
        let extra = mutate(&mut rng, extra.unwrap());
        case.args.extend(
            rng.bool()
                .then(|| String::from_utf8_lossy(&extra).into_owned()),
        );
        let verdict = in_process::call(&case.args, &checks, &input, &|| false);
        let message = String::from_utf8(verdict.stderr).unwrap();
        assert!(
            !message.contains(|c: char| c.is_control() && c != '\n'),
            "seed {seed}: {message:?}"
        );
        assert!(
            verdict.status == 0 || message.contains("error: "),
            "seed {seed}"
        );
        typos(&checks, &checks_of, &comments);
        unused_checks(&checks, &checks_of, &comments);
        check_lines(&checks, &checks_of, &comments);
    }
}

#[test]
fn ambiguous_patterns_take_no_exponential_time() {
    let input = "a".repeat(20_000);
    expect(1, &[], "CHECK: {{(a*)*(a|aa)+.*a.*a.*[bc]}}\n", &input);
    expect(1, &[], "CHECK: [[X:(a|aa)+]][[X]]{{[bc]}}\n", &input[..100]);
    expect(0, &[], "CHECK-COUNT-2000000000: {{b*}}\n", &input);
}

#[test]
fn thousands_of_unordered_checks_keep_their_meaning() {
    let lines = |format: fn(usize) -> String| (0..5000).map(format).collect::<String>();
    let input = lines(|n| format!("{n} is item <{n}>\n"));
    let dags = lines(|n| format!("CHECK-DAG: {{{{^[0-9]+}}}} is item <{}>\n", n * 7 % 5000));
    tells_apart(&[], &dags, &input, &input.replace("<77>", "<>"));
    let nots = lines(|n| format!("CHECK-NOT: {{{{[0-9]}}}} was item <{n}>\n"));
    tells_apart(
        &[],
        &nots,
        &input,
        &input.replace("is item <77>", "was item <77>"),
    );
    let twins = lines(|_| "CHECK-DAG: item {{.*}}\n".into());
    tells_apart(&[], &twins, &input, &input.replace("item <77>", ""));
}

#[test]
fn an_error_names_the_limit_that_was_passed() {
    let nested = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    expect(
        0,
        &[],
        &format!("CHECK: {{{{{0}}}}} [[#{0}]]", nested(200)),
        "1 1",
    );
    for (limit, pattern) in [
        ("nesting", format!("{{{{{}}}}}", nested(100_000))),
        ("nesting", format!("[[#{}]]", nested(100_000))),
        ("pattern size", "{{((ab{255}){255}){255}c}}".into()),
        ("pattern pieces", "{{a}}".repeat(10_001)),
        ("number size", "[[#%.999999999u,1]]".into()),
        ("number size", "[[#N:]]".into()),
        (
            "matching work",
            "[[A:1*]][[B:1*]][[C:1*]][[A]][[B]][[C]]{{[23]}}".into(),
        ),
    ] {
        let reply = call(&[], format!("CHECK: {pattern}\n"), "1".repeat(30_000));
        assert_eq!(reply.status, 2, "{limit}");
        assert!(
            reply
                .stderr
                .contains(&format!("past the limit on {limit}:")),
            "{}",
            reply.stderr
        );
    }
}

#[test]
fn a_cancelled_call_is_no_verdict() {
    let verdict = in_process::call(&[], b"CHECK: a", b"a", &|| true);
    assert_eq!(verdict.status, 2);
}

#[test]
fn cancellation_is_polled_rarely_but_during_every_kind_of_long_work() {
    let nots = "CHECK-NOT: b\n".repeat(50);
    for (checks, input) in [
        ("CHECK: a\n".repeat(10_000), "a\n".repeat(10_000)),
        ("CHECK-COUNT-10000: a\n".into(), "a\n".repeat(10_000)),
        ("CHECK-NOT: {{(a|aa)+[bc]}}\n".into(), "a".repeat(50_000)),
        (nots, "a".repeat(1 << 20)),
    ] {
        let polls = Cell::new(0);
        let status = |cancel_at| {
            let is_cancelled = || polls.replace(polls.get() + 1) >= cancel_at;
            polls.set(0);
            in_process::call(&[], checks.as_bytes(), input.as_bytes(), &is_cancelled).status
        };
        assert_eq!(status(usize::MAX), 0);
        assert!((10..200).contains(&polls.get()), "{polls:?} {checks:.30}");
        assert_eq!(status(polls.get() - 1), 2);
    }
}
