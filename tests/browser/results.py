"""Lines of a JSON report, and the binary that turns them into other reports."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# Each of these means something to one of the formats.
HOSTILE = (
    "</script><script>window.hacked=1</script><!--<script><img src=x onerror=window.hacked=1>"
    "]]>&amp;\"' # SKIP \\# TODO [[ATTACHMENT|x]]\x00\x1b[2J\u202e\ufffe"
    "\nok 99\nBail out!\r\n  ...\n1..1"
)
HOSTILE_SHOWN = (
    "</script><script>window.hacked=1</script><!--<script><img src=x onerror=window.hacked=1>"
    "]]>&amp;\"' # SKIP \\# TODO [[ATTACHMENT|x]]"
    r"\x00\x1b[2J\u{202e}\u{fffe}\nok 99\nBail out!\r\n  ...\n1..1"
)

WRONG_ANSWER: Json = {
    "message": "the second line of output was `sat`",
    "place": {"file": "arith/div.smt2", "line": 9, "text": "; EXPECT: unsat", "mark": [10, 15]},
    "sections": [
        {"title": "stdout", "kind": "diff", "text": "  sat\n- unsat\n+ sat"},
        {"title": "stderr", "kind": "output", "text": "- warning: division by zero"},
    ],
    "rerun": "cd arith && solver --incremental div.smt2",
}


def outcome(
    test: str,
    status: str = "pass",
    seconds: float = 0.5,
    failure: Json | None = None,
    **fields: object,
) -> Json:
    run = {
        "tester": "base",
        "status": status,
        "seconds": seconds,
        "cpu_seconds": seconds,
        "failures": [failure] if failure else [],
    }
    line = {"test": test, "suite": "solver", "level": 0, "status": status, "seconds": seconds}
    return line | {"runs": [run]} | fields


def every_status() -> list[Json]:
    return [
        outcome("arith/add.smt2", title="Sums of integers"),
        outcome("arith/cut.smt2", "fail", failure={"message": "exited 3"}, previous="fail"),
        outcome("arith/div.smt2", "fail", failure=WRONG_ANSWER, previous="pass", level=1),
        outcome("bv/huge.smt2", "timeout", 600, {"message": "ran past 10m"}, level=2),
        outcome("bv/mul.smt2", "pass", 42, level=2),
        outcome("bv/race.smt2", "flaky", failure={"message": "exited 139"}, retries_allowed=True),
        outcome("fp/known.smt2", "xfail", failure={"message": "exited 1"}, reason="no rounding"),
        outcome("fp/mended.smt2", "xpass"),
        outcome("fp/typo.smt2", "error", failures=[{"message": "unknown directive"}], runs=[]),
        outcome("gpu/a.pl0", "skip", 0, reason="needs cuda", suite="frontend"),
    ]


def hostile(status: str = "fail") -> Json:
    failure = {
        "message": HOSTILE,
        "place": {"file": HOSTILE, "line": 1, "text": "é" + HOSTILE, "mark": [1, 9999]},
        "sections": [{"title": HOSTILE, "kind": k, "text": HOSTILE} for k in ("diff", "output")],
        "rerun": HOSTILE,
    }
    return outcome(HOSTILE, status, failure=failure, suite=HOSTILE, title=HOSTILE, reason=HOSTILE)


@dataclass
class Regress:
    folder: Path

    def report(self, kind: str, lines: list[Json]) -> Path:
        return self._run(kind, "report", self._save("results.jsonl", lines))

    def compare(self, before: list[Json], after: list[Json]) -> Path:
        sides = self._save("a.jsonl", before), self._save("<i>b.jsonl", after)
        return self._run("html", "compare", *sides)

    def _save(self, name: str, lines: list[Json]) -> str:
        (self.folder / name).write_text("".join(json.dumps(line) + "\n" for line in lines))
        return name

    def _run(self, kind: str, *args: str) -> Path:
        made = self.folder / f"report.{kind}"
        command = [os.environ["REGRESS"], *args, f"--{kind}", made.name]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, check=False)
        all_skipped = b"nothing was tested" in done.stdout
        assert done.returncode in ((2,) if all_skipped else (0, 1)), done.stderr
        return made
