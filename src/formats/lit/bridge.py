"""Start the installed lit, either to run tests or to describe its suites as levels.yaml would.

Arguments: the file for the description (empty to run tests), the scripts that may start lit,
joined as PATH is, and then lit's own arguments.
"""

from __future__ import annotations

import importlib
import json
import os
import re
import runpy
import sys
from typing import TYPE_CHECKING, Any, NoReturn

# LLVM still supports Python 3.8, which cannot evaluate these.
if TYPE_CHECKING:
    Keys = dict[str, Any]
    Parts = tuple[str, ...]


def import_lit(launchers: list[str]) -> Keys:
    """Make lit importable, and return the parameters that its launcher would pass to it."""
    parameters: Keys = {}
    if launchers:
        sys.path.insert(0, os.path.dirname(os.path.realpath(launchers[0])))
        parameters = runpy.run_path(launchers[0], run_name="launcher").get("builtin_parameters", {})
    try:
        importlib.import_module("lit.main")
    except ImportError:
        sys.exit("lit is not installed: run `pip install lit`, or set REGRESS_LIT to its script")
    return parameters


def literal(name: str) -> str:
    """A glob that matches only this name."""
    return re.sub(r"([][*?{},\\])", r"\\\1", name)


def folder_glob(parts: Parts) -> str:
    return "".join(literal(part) + "/" for part in parts)


def is_ours(config: Any) -> bool:
    """Whether regress gives these tests the meaning that lit does."""
    shell_test = importlib.import_module("lit.formats").ShTest
    return (
        type(config.test_format) is shell_test
        and not config.limit_to_features
        and not config.parallelism_group
        and not config.standalone_tests
        and not getattr(config, "test_retry_attempts", 0)
    )


def search_order(folders: list[str]) -> list[str]:
    return list(dict.fromkeys(os.path.normpath(folder) for folder in folders if folder))


def added_folders(path: str) -> list[str]:
    """The fewest folders that, put before our own PATH, give the order of this one."""
    folders = search_order(path.split(os.pathsep))
    inherited = os.environ.get("PATH", "").split(os.pathsep)
    starts = (folders[:count] for count in range(len(folders)))
    return next((start for start in starts if search_order(start + inherited) == folders), folders)


def environment_keys(environment: dict[str, str]) -> Keys:
    """Variables that lit only passed on are named and not copied, since they may be secrets."""
    variables = {name: str(value) for name, value in environment.items()}
    passed = sorted(name for name in variables if os.environ.get(name) == variables[name])
    own = {name: value for name, value in variables.items() if name not in passed}
    folders = added_folders(own.pop("PATH")) if "PATH" in own else []
    own = {name: value.replace("%", "%%") for name, value in own.items()}
    return {"pass-env": passed, "env": own, "path": folders}


def keys_of(config: Any, parts: Parts) -> Keys:
    """What one lit configuration says about the folder at `parts`."""
    test_format = config.test_format
    substitutions = [*getattr(test_format, "extra_substitutions", []), *config.substitutions]
    excludes = sorted({*config.excludes, "Output"})
    keys = {
        "include": [f"**/*{literal(suffix)}" for suffix in sorted(config.suffixes)],
        "exclude": [
            f"{folder_glob(parts)}**/{literal(name)}{rest}"
            for name in excludes
            for rest in ("", "/**")
        ],
        "skip": "the lit configuration marks it as unsupported" if config.unsupported else "",
        "shell": "bash" if test_format.execute_external else "lit",
        "pipefail": bool(config.pipefail),
        "features": sorted(map(str, config.available_features)),
        "regex-substitutions": [
            [str(getattr(pattern, "pattern", pattern)), str(text)]
            for pattern, text in substitutions
        ],
        "preamble": list(getattr(test_format, "preamble_commands", [])),
        **environment_keys(config.environment),
    }
    if config.recursiveExpansionLimit is not None:
        keys["expansion-limit"] = config.recursiveExpansionLimit
    return keys


class Survey:
    """Walks folders as lit does, and notes each configuration that it meets."""

    def __init__(self, lit_config: Any) -> None:
        self.discovery = importlib.import_module("lit.discovery")
        self.lit_config = lit_config
        self.suite_cache: Keys = {}
        self.local_cache: Keys = {}
        # By suite and folder. None marks a folder whose tests belong to somebody else.
        self.folders: dict[Any, dict[Parts, Any]] = {}
        self.handed: list[str] = []
        self.paths: list[str] = []

    def suite_at(self, path: str) -> tuple[Any, Parts]:
        suite, parts = self.discovery.getTestSuite(path, self.lit_config, self.suite_cache)
        return suite, tuple(parts)

    def note(self, suite: Any, parts: Parts) -> Any:
        config = self.discovery.getLocalConfig(suite, parts, self.lit_config, self.local_cache)
        self.folders.setdefault(suite, {})[parts] = config if is_ours(config) else None
        return config

    def add(self, path: str) -> None:
        suite, parts = self.suite_at(path)
        if suite is None:
            sys.exit(f"no lit configuration covers {path}")
        source = suite.getSourcePath(parts)
        above = [self.note(suite, parts[:depth]) for depth in range(len(parts))]
        if os.path.isdir(source):
            is_handed = not self.walk(suite, parts, path, frozenset())
        elif is_handed := not is_ours(above[-1]):
            self.handed.append(path)
        if not is_handed:
            self.paths.append(source)

    def walk(self, suite: Any, parts: Parts, entry: str, above: frozenset[str]) -> bool:
        """`entry` is the path by which lit finds the folder. False if it is handed to lit."""
        source = suite.getSourcePath(parts)
        config = self.note(suite, parts)
        if not is_ours(config):
            self.handed.append(entry)
            return False
        above |= {os.path.realpath(source)}
        for name in sorted(item.name for item in os.scandir(source) if item.is_dir()):
            below, folder = (*parts, name), os.path.join(source, name)
            if name in (*config.excludes, "Output") or name.startswith("."):
                continue
            if os.path.realpath(folder) in above:
                continue
            places = (suite.getExecPath(below), folder)
            nested = [p for p in places if self.discovery.dirContainsTestSuite(p, self.lit_config)]
            if not nested:
                self.walk(suite, below, os.path.join(entry, name), above)
                continue
            self.folders[suite][below] = None
            other, other_parts = self.suite_at(nested[0])
            if other is not suite and self.walk(other, other_parts, nested[0], above):
                self.paths.append(other.getSourcePath(other_parts))
        return True

    def section(self, suite: Any) -> Keys:
        folders = self.folders[suite]
        top = keys_of(folders[()], ()) if folders[()] else {"include": []}
        overrides = []
        for parts, config in sorted(folders.items(), key=lambda item: item[0]):
            parent = folders.get(parts[:-1])
            if not parts or config is parent:
                continue
            keys: Keys = {"include": []}
            if config is not None:
                keys = keys_of(config, parts)
                if parent is not None:
                    before = keys_of(parent, parts)
                    keys = {key: value for key, value in keys.items() if value != before.get(key)}
                    removed = before["env"].keys() - config.environment.keys()
                    keys["env"] = {**keys.get("env", {}), **dict.fromkeys(removed)}
            overrides.append({"match": folder_glob(parts) + "**", **keys})
        for other in self.folders:
            parts = tuple(os.path.relpath(other.source_root, suite.source_root).split(os.sep))
            if parts[0] not in (os.curdir, os.pardir) and parts not in folders:
                # A suite that was named by itself lies inside this one.
                overrides.append({"match": folder_glob(parts) + "**", "include": []})
        section = {key: value for key, value in top.items() if value != ""}
        return {"preset": "llvm", "root": suite.source_root, **section, "overrides": overrides}

    def answer(self) -> Keys:
        suites: Keys = {}
        for suite, folders in self.folders.items():
            name = str(suite.name)
            while name in suites:
                name += "+"
            if any(folders.values()):
                suites[name] = self.section(suite)
        document: Keys = {"suites": suites, "hand-to-lit": self.handed or None}
        if self.lit_config.maxIndividualTestTime:
            document["timeout"] = f"{self.lit_config.maxIndividualTestTime}s"
        return {
            "document": document,
            "base": next(iter(self.folders)).source_root,
            "paths": self.paths,
        }


def main() -> None:
    answer_file, launchers, *arguments = sys.argv[1:]
    parameters = import_lit([path for path in launchers.split(os.pathsep) if path])

    def describe(lit_config: Any, inputs: list[str], *_: Any) -> NoReturn:
        survey = Survey(lit_config)
        for path in inputs:
            survey.add(path)
        if not lit_config.numErrors:
            with open(answer_file, "w", encoding="utf-8") as out:
                json.dump(survey.answer(), out)
        sys.exit(0)

    if answer_file:
        # lit reads its options and builds its own state, and then calls this.
        vars(importlib.import_module("lit.discovery"))["find_tests_for_inputs"] = describe
    sys.argv = ["lit", *arguments]
    sys.modules["lit.main"].main(parameters)


if __name__ == "__main__":
    main()
