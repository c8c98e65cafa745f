"""Starts the installed lit for regress. The arguments are a task in JSON, and then lit's own."""

from __future__ import annotations

import importlib
import json
import os
import re
import runpy
import sys
from typing import TYPE_CHECKING, Any, Callable, NoReturn

import regress_handed
from regress_stand_in import StandIn
from regress_survey import Survey

if TYPE_CHECKING:
    from regress_keys import Keys


def fail(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(2)


def import_lit(launcher: str | None) -> Keys:
    """Make lit importable, and return the parameters that its launcher would pass to it."""
    parameters: Keys = {}
    if launcher:
        sys.path.insert(0, os.path.dirname(os.path.realpath(launcher)))
        parameters = runpy.run_path(launcher, run_name="launcher").get("builtin_parameters", {})
    try:
        importlib.import_module("lit.main")
    except ImportError:
        fail("lit is not installed: run `pip install lit`, or set REGRESS_LIT to its script")
    regress_handed.refuse_unexpected_passes()
    # regress enforces the time limits, so lit does not need psutil.
    vars(sys.modules["lit.util"])["killProcessAndChildrenIsSupported"] = lambda: (True, "")
    explain_missing_build()
    return parameters


def explain_missing_build() -> None:
    """Without its build's settings, a configuration in a source tree ends in a long traceback."""
    config_class = importlib.import_module("lit.TestingConfig").TestingConfig
    load = config_class.load_from_path

    def load_from_path(config: Any, path: str, lit_config: Any) -> None:
        template = os.path.join(os.path.dirname(path), "lit.site.cfg.py.in")
        is_first = not hasattr(config, "regress_is_loading")
        config.regress_is_loading = True
        if not is_first or "lit.site" in os.path.basename(path) or not os.path.exists(template):
            load(config, path, lit_config)
            return

        def fatal(message: str) -> NoReturn:
            fail(
                f"{path} needs the settings of a build ({message.strip().splitlines()[-1]})\n"
                "Run this from the build folder, or set REGRESS_LIT to the build's bin/llvm-lit."
            )

        lit_config.fatal = fatal
        load(config, path, lit_config)
        del lit_config.fatal

    config_class.load_from_path = load_from_path


def replace_discovery(replacement: Callable[..., NoReturn]) -> None:
    """lit reads its options and builds its own state, and then calls the replacement."""
    vars(sys.modules["lit.discovery"])["find_tests_for_inputs"] = replacement


def describe(task: Keys, parameters: Keys) -> None:
    def survey_inputs(lit_config: Any, inputs: list[str], *_: Any) -> NoReturn:
        # The number of shards depends on the machine, and the names of tests must not.
        lit_config.gtest_sharding = False
        survey, used = Survey(lit_config, task["hands_all"]), []
        for path in inputs:
            if task["within"]:
                used += survey.add_within(path, task["within"])
            else:
                survey.add(path)
        saver = regress_handed.Saver(task["folder"], lit_config, task["params"])
        answer = {
            "suites": survey.described(saver),
            "sources": survey.sources,
            "used": used,
            "config_map": parameters.get("config_map", {}),
        }
        if not lit_config.numErrors:
            with open(os.path.join(task["folder"], "answer"), "w", encoding="utf-8") as out:
                json.dump(answer, out)
        sys.exit(0)

    replace_discovery(survey_inputs)


def find_and_run(task: Keys) -> None:
    find_tests = sys.modules["lit.discovery"].find_tests_for_inputs

    def run_named(lit_config: Any, inputs: list[str], *rest: Any) -> NoReturn:
        lit_config.gtest_sharding = re.search(r"/\d+/\d+$", task["name"]) is not None
        # A googletest program is found only through its folder.
        for paths in (inputs, [os.path.dirname(path) for path in inputs]):
            for test in find_tests(lit_config, paths, *rest):
                is_google_test = type(test.config.test_format).__name__ == "GoogleTest"
                if test.getFullName() == task["name"] and (test.file_path or not is_google_test):
                    regress_handed.run(lit_config, test, task["binary"], task["ticket"])
        print(f"lit no longer finds {task['name']}", file=sys.stderr)
        sys.exit(regress_handed.OTHER_FAILURE)

    replace_discovery(run_named)


def main() -> None:
    task = json.loads(sys.argv[1])
    sys.argv[:2] = ["lit"]
    if task["kind"] == "run" and (saved := regress_handed.load(task["ticket"])):
        regress_handed.run(*saved, task["binary"], task["ticket"])
    parameters = import_lit(task["launcher"])
    if task["kind"] == "describe":
        describe(task, parameters)
    elif task["kind"] == "run":
        find_and_run(task)
    else:
        StandIn(task["folder"]).install()
    sys.modules["lit.main"].main(parameters)
