"""lit with regress in place of its workers.

lit still reads the options, finds and chooses the tests, prints the results and writes the reports.
So all of that is exactly as in the release that the suite is read with.
"""

from __future__ import annotations

import argparse
import contextlib
import copy
import importlib
import json
import os
import socket
import sys
import time
from typing import TYPE_CHECKING, Any

from regress_handed import Saver
from regress_survey import Survey

if TYPE_CHECKING:
    from regress_keys import Keys

# lit applies `XFAIL:` and `--xfail` itself, so it is told only what the commands did.
CODES = {
    "pass": "PASS",
    "xpass": "PASS",
    "fail": "FAIL",
    "xfail": "FAIL",
    "flaky": "FLAKYPASS",
    "timeout": "TIMEOUT",
    "error": "UNRESOLVED",
    "skip": "UNSUPPORTED",
}


class StandIn:
    def __init__(self, saved_folder: str) -> None:
        self.lit = importlib.import_module("lit")
        self.saved_folder = saved_folder
        self.options: Any = None
        self.local_cache: dict[Any, Any] = {}
        self.entries: dict[Any, str] = {}
        # regress is at the other end of standard input, which lit's children must not inherit.
        self.channel = socket.socket(fileno=os.dup(0))
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def install(self) -> None:
        parse_args = argparse.ArgumentParser.parse_args
        get_local_config = self.lit.discovery.getLocalConfig
        get_test_suite = self.lit.discovery.getTestSuite
        lits_execute = self.lit.run.Run._execute

        def parse_with_our_options(parser: Any, *arguments: Any) -> Any:
            setattr(argparse.ArgumentParser, "parse_args", parse_args)  # noqa: B010
            group = parser.add_argument_group("regress")
            group.add_argument("--json", metavar="FILE", help="Write regress's JSON report")
            forking = group.add_mutually_exclusive_group()
            forking.add_argument("--fork", metavar="NAME", action="append", help="Fork it too")
            forking.add_argument("--no-fork", action="store_true", help="Use no fork server")
            parser.epilog = "`regress lit --write-launcher PATH` writes a script for CMake."
            self.options = parse_args(parser, *arguments)
            return self.options

        def remember_cache(suite: Any, parts: Any, lit_config: Any, cache: Any) -> Any:
            self.local_cache = cache
            return get_local_config(suite, parts, lit_config, cache)

        def remember_entry(path: str, *rest: Any) -> Any:
            suite, parts = get_test_suite(path, *rest)
            self.entries[suite] = os.path.abspath(os.path.join(path, *[".."] * len(parts)))
            return suite, parts

        def execute(run: Any, deadline: float) -> None:
            if run.lit_config.noExecute:
                lits_execute(run, deadline)
            else:
                self.execute(run, deadline)

        setattr(argparse.ArgumentParser, "parse_args", parse_with_our_options)  # noqa: B010
        self.lit.discovery.getLocalConfig = remember_cache
        self.lit.discovery.getTestSuite = remember_entry
        self.lit.run.Run._execute = execute

    def order(self, run: Any, tests: list[Any], saver: Saver) -> Keys:
        """What regress is to run."""
        survey = Survey(run.lit_config)
        survey.local_cache = self.local_cache
        for test in tests:
            folder = test.path_in_suite[:-1]
            while folder and (test.suite, folder) not in self.local_cache:
                folder = folder[:-1]
            config, found = survey.note(test.suite, folder), survey.suites[test.suite]
            found.entry = self.entries[test.suite]
            is_marked = test.unsupported or getattr(test, "unsupported_not", False)
            if folder in found.handed_folders or is_marked or config is not test.config:
                found.handed_tests.append((test, folder))
            survey.note_group(test)
        numbers = {suite: number for number, suite in enumerate(survey.suites)}
        options = self.options
        shows_all = getattr(options, "showAllOutput", False) or (
            getattr(options, "test_output", "") == "all"
        )
        return {
            "suites": survey.described(saver, is_stand_in=True),
            "tests": [
                [numbers[test.suite], os.path.normpath("/".join(test.path_in_suite))]
                for test in tests
            ],
            "home": tests[0].suite.exec_root,
            "jobs": run.workers,
            "log": shows_all,
            "json": options.json,
            "no_fork": options.no_fork,
            "fork": [name for names in options.fork or [] for name in names.split(",")],
        }

    def parsed(self, test: Any) -> Any:
        """Has lit read a test's keywords. It gives a result if the test is not to run."""
        return self.lit.TestRunner.parseIntegratedTestScript(test, require_script=False)

    def is_excluded(self, test: Any) -> bool:
        if not getattr(test, "exclude_xfail", False) or test.config.unsupported:
            return False
        if not isinstance(test.config.test_format, self.lit.formats.ShTest):
            return False
        trial = copy.copy(test)
        trial.xfails, trial.requires, trial.unsupported = list(test.xfails), [], []
        return getattr(self.parsed(trial), "code", None) is self.lit.Test.EXCLUDED

    def set_result(self, test: Any, reply: Keys, is_handed: bool) -> None:
        name, output = CODES[reply["status"]], reply["output"]
        if reply["status"] in ("error", "flaky") and reply["is_bad"] and reply["has_run"]:
            name = "FAIL"
        if test.config.unsupported and not is_handed:
            output = "Test is unsupported"
        elif reply["status"] != "pass" and not is_handed:
            parsed = self.parsed(test)
            if name == "UNSUPPORTED":
                # A test whose conditions leave it no command passes under lit.
                is_result = isinstance(parsed, self.lit.Test.Result)
                name, output = (parsed.code.name, parsed.output) if is_result else ("PASS", "")
        result = self.lit.Test.Result(getattr(self.lit.Test, name), output, reply["seconds"])
        result.start, result.pid = time.time() - reply["seconds"], os.getpid()
        result.attempts = reply["retries"] + 1
        result.max_allowed_attempts = test.allowed_retries + 1
        test.setResult(result)

    def finish(self, run: Any, test: Any) -> None:
        run.progress_callback(test)
        if test.isFailure():
            run.failures += 1
            if run.failures == run.max_failures:
                raise self.lit.run.MaxFailuresError()

    def execute(self, run: Any, deadline: float) -> None:
        tests = []
        for test in run.tests:
            if self.is_excluded(test):
                test.setResult(self.lit.Test.Result(self.lit.Test.EXCLUDED, "", 0.0))
                self.finish(run, test)
            else:
                tests.append(test)
        if not tests:
            return
        run.lit_config.regress_collects_results = True
        saver = Saver(self.saved_folder, run.lit_config, self.options.user_params)
        self.channel.sendall(json.dumps(self.order(run, tests, saver)).encode() + b"\n")
        replies = self.channel.makefile("rb")
        try:
            for _ in tests:
                self.channel.settimeout(max(deadline - time.time(), 0.001))
                # At the end of the stream regress has failed, and says why.
                reply = json.loads(replies.readline() or sys.exit(2))
                test = tests[reply["index"]]
                if not saver.take_result(test):
                    self.set_result(test, reply, test in saver.results)
                self.finish(run, test)
        except socket.timeout:
            raise self.lit.run.TimeoutError() from None
        finally:
            # This stops the tests. lit removes their temporary folder next, so wait for them.
            with contextlib.suppress(OSError):
                self.channel.settimeout(None)
                self.channel.shutdown(socket.SHUT_WR)
                while self.channel.recv(1 << 16):
                    pass
