"""JUnit as junitparser reads it, and TAP as prove does."""

import subprocess
from pathlib import Path

from junitparser import JUnitXml
from junitparser.xunit2 import JUnitXml as SurefireXml

from results import HOSTILE_SHOWN, Regress, every_status, hostile, outcome

INCOMPLETE = [outcome("a", selection={"tests": 3, "shard": 1, "shards": 1})]


def prove(tap: Path) -> tuple[int, str]:
    command = ["prove", "--norc", "--exec", "cat", str(tap)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "Parse errors" not in done.stdout
    return done.returncode, done.stdout


def test_junit_has_every_status(regress: Regress) -> None:
    xml = JUnitXml.fromfile(str(regress.report("junit", every_status())))
    results = {
        case.name: [(type(result).__name__, result.type, result.message) for result in case.result]
        for suite in xml
        for case in suite
    }
    assert results == {
        "arith/add.smt2": [],
        "arith/cut.smt2": [("Failure", "fail", "exited 3")],
        "arith/div.smt2": [("Failure", "fail", "the second line of output was `sat`")],
        "bv/huge.smt2": [("Failure", "timeout", "ran past 10m")],
        "bv/mul.smt2": [],
        "bv/race.smt2": [],
        "fp/known.smt2": [("Skipped", "xfail", "expected to fail: no rounding")],
        "fp/mended.smt2": [("Failure", "xpass", "passed, but is expected to fail")],
        "fp/typo.smt2": [("Error", "error", "unknown directive")],
        "gpu/a.pl0": [("Skipped", "skip", "needs cuda")],
    }
    assert (xml.tests, xml.failures, xml.errors, xml.skipped) == (10, 4, 1, 2)
    assert [(suite.name, suite.time) for suite in xml] == [("frontend", 0), ("solver", 645.5)]


def test_junit_keeps_the_failing_attempt_of_a_flaky_test(regress: Regress) -> None:
    xml = SurefireXml.fromfile(str(regress.report("junit", every_status())))
    attempts = [(c.name, a.message) for suite in xml for c in suite for a in c.flaky_failures()]
    assert attempts == [("bv/race.smt2", "exited 139")]


def test_junit_of_an_incomplete_run_has_an_error(regress: Regress) -> None:
    xml = JUnitXml.fromfile(str(regress.report("junit", INCOMPLETE)))
    messages = [result.message for suite in xml for case in suite for result in case.result]
    assert (xml.errors, messages) == (1, ["no result for 2 selected tests"])


def test_junit_keeps_hostile_text_as_text(regress: Regress) -> None:
    [suite] = JUnitXml.fromfile(str(regress.report("junit", [hostile()])))
    [case] = suite
    assert (suite.name, case.name, case.result[0].message) == (HOSTILE_SHOWN,) * 3
    assert "[[ATTACHMENT|" not in case.result[0].text


def test_prove_fails_the_same_tests_as_we_do(regress: Regress) -> None:
    status, output = prove(regress.report("tap", every_status()))
    assert status == 1
    assert "Tests: 10 Failed: 5" in output


def test_prove_passes_skips_expected_failures_and_retries(regress: Regress) -> None:
    fine = [line for line in every_status() if line["status"] in ("pass", "skip", "xfail", "flaky")]
    status, output = prove(regress.report("tap", fine))
    assert status == 0
    assert "Tests=5," in output


def test_prove_fails_an_incomplete_run(regress: Regress) -> None:
    assert prove(regress.report("tap", INCOMPLETE))[0] == 1


def test_hostile_text_does_not_sway_prove(regress: Regress) -> None:
    for ours, theirs in {"fail": 1, "pass": 0, "skip": 0, "xfail": 0}.items():
        status, output = prove(regress.report("tap", [hostile(ours)]))
        assert (status, "Tests=1," in output) == (theirs, True), output
