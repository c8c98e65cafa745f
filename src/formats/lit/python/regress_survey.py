"""Walking folders as lit does, and describing the suites that are met."""

from __future__ import annotations

import importlib
import json
import os
from typing import TYPE_CHECKING, Any

from regress_handed import Saver
from regress_keys import (
    INHERITED,
    NEUTRAL,
    TEMPORARY_VARIABLES,
    Release,
    difference,
    exclude_globs,
    folder_glob,
    keys_of,
    literal,
    parallel,
)

if TYPE_CHECKING:
    from regress_keys import Keys, Parts


def needs_lit(config: Any, lit_config: Any) -> bool:
    """Whether only lit can give these tests their meaning."""
    shell_test = importlib.import_module("lit.formats").ShTest
    options = ("useValgrind", "per_test_coverage", "update_tests")
    return type(config.test_format) is not shell_test or any(
        getattr(lit_config, option, False) for option in options
    )


class Found:
    """What has been seen of one suite."""

    def __init__(self) -> None:
        # The configuration of each folder. None marks a folder of another suite.
        self.configs: dict[Parts, Any] = {}
        self.handed_folders: set[Parts] = set()
        # Each with the path that led to it.
        self.handed_tests: list[tuple[Any, Parts]] = []
        self.single_tests: dict[Parts, Keys] = {}
        # The path by which lit finds the suite.
        self.entry = ""


class Survey:
    def __init__(self, lit_config: Any, hands_all: bool = False) -> None:
        self.discovery = importlib.import_module("lit.discovery")
        self.lit_config = lit_config
        self.hands_all = hands_all
        self.release = Release()
        self.suite_cache: Keys = {}
        self.local_cache: dict[Any, Any] = {}
        self.listings: dict[Any, list[Any]] = {}
        self.suites: dict[Any, Found] = {}
        # Where the tests lie that were asked for.
        self.sources: list[str] = []

    def suite_at(self, path: str) -> tuple[Any, Parts]:
        suite, parts = self.discovery.getTestSuite(path, self.lit_config, self.suite_cache)
        if suite is None:
            raise SystemExit(f"no lit configuration covers {path}")
        found = self.suites.setdefault(suite, Found())
        found.entry = found.entry or os.path.normpath(os.path.join(path, *[".."] * len(parts)))
        self.note(suite, ())
        return suite, tuple(parts)

    def note(self, suite: Any, parts: Parts) -> Any:
        """Reads the configuration of a folder, and of those above it."""
        found = self.suites.setdefault(suite, Found())
        if found.configs.get(parts) is None:
            if parts:
                self.note(suite, parts[:-1])
            config = self.discovery.getLocalConfig(suite, parts, self.lit_config, self.local_cache)
            found.configs[parts] = config
            is_inherited = parts[:-1] in found.handed_folders
            if self.hands_all or is_inherited or needs_lit(config, self.lit_config):
                found.handed_folders.add(parts)
        return found.configs[parts]

    def listing(self, suite: Any, parts: Parts) -> list[Any]:
        """The tests that lit finds directly in a folder."""
        config = self.note(suite, parts)
        if (suite, parts) not in self.listings:
            tests = []
            if config.test_format is not None and not config.standalone_tests:
                tests = config.test_format.getTestsInDirectory(
                    suite, parts, self.lit_config, config
                )
            self.listings[suite, parts] = list(tests)
        return self.listings[suite, parts]

    def note_group(self, test: Any) -> None:
        if callable(test.config.parallelism_group):
            keys = self.suites[test.suite].single_tests.setdefault(test.path_in_suite, {})
            keys["parallel"] = parallel(test.config.parallelism_group(test), self.lit_config)

    def add(self, path: str) -> None:
        suite, parts = self.suite_at(path)
        source = suite.getSourcePath(parts)
        self.sources.append(source)
        if os.path.isdir(source):
            self.walk(suite, parts, frozenset())
            return
        config, found = self.note(suite, parts[:-1]), self.suites[suite]
        tests = [importlib.import_module("lit.Test").Test(suite, parts, config)]
        if not os.path.exists(source):
            return
        if hasattr(config.test_format, "getTestsForPath") and not config.standalone_tests:
            tests = list(config.test_format.getTestsForPath(suite, parts, self.lit_config, config))
        if parts[:-1] in found.handed_folders:
            # Only the listing of a googletest folder makes tests that can run.
            listed = self.listing(suite, parts[:-1])
            tests = [t for t in listed if os.path.normpath(t.getFilePath()) == source] or tests
            found.handed_tests += [(test, parts) for test in tests]
        elif config.standalone_tests:
            found.single_tests[parts] = {"include": ["**"]}
        for test in tests:
            self.note_group(test)

    def add_within(self, folder: str, wanted: list[str]) -> list[str]:
        """Adds the part of a suite that the paths name, and returns those that have to do with it."""
        suite, parts = self.suite_at(folder)
        used = []
        for path in wanted:
            for root in (folder, suite.getSourcePath(parts)):
                shared = os.path.commonpath([path, root])
                if shared in (path, root):
                    way = os.path.relpath(path, root) if shared == root else ""
                    self.add(os.path.normpath(os.path.join(folder, way)))
                    used.append(path)
                    break
        return used

    def walk(self, suite: Any, parts: Parts, above: frozenset[str]) -> None:
        source = suite.getSourcePath(parts)
        config, found = self.note(suite, parts), self.suites[suite]
        if parts in found.handed_folders:
            found.handed_tests += [(test, parts) for test in self.listing(suite, parts)]
        if callable(config.parallelism_group):
            for test in self.listing(suite, parts):
                self.note_group(test)
        if not os.path.isdir(source):
            return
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
                self.walk(suite, below, above)
                continue
            found.configs[below] = None
            other, other_parts = self.suite_at(nested[0])
            if other is not suite and os.path.isdir(other.getSourcePath(other_parts)):
                self.walk(other, other_parts, above)
                self.sources.append(other.getSourcePath(other_parts))

    def overrides(self, suite: Any, keys_at: Any) -> list[Keys]:
        """Folders that differ from their parents in the same way share one override."""
        found = self.suites[suite]
        foreign = {parts for parts, config in found.configs.items() if config is None}
        for other in self.suites:
            # A suite that was named by itself may lie inside this one.
            parts = tuple(os.path.relpath(other.source_root, suite.source_root).split(os.sep))
            if parts[0] not in (os.curdir, os.pardir) and parts not in found.configs:
                foreign.add(parts)
        changes: list[tuple[int, str, Keys]] = [
            (len(parts), folder_glob(parts) + "**", {"include": []}) for parts in foreign
        ]
        for parts, config in found.configs.items():
            parent = found.configs.get(parts[:-1])
            if parts and config is not None and parent is not None and config is not parent:
                keys = difference(keys_at(parts[:-1]), keys_at(parts))
                if {*config.excludes} != {*parent.excludes}:
                    keys["exclude"] = exclude_globs(config, parts)
                changes.append((len(parts), folder_glob(parts) + "**", keys))
        for parts, keys in found.single_tests.items():
            changes.append((len(parts), "/".join(map(literal, parts)), keys))
        shared: dict[tuple[int, str], Keys] = {}
        for depth, glob, keys in sorted(changes, key=lambda change: change[:2]):
            if keys:
                override = shared.setdefault((depth, json.dumps(keys)), {"match": [], **keys})
                override["match"].append(glob)
        return list(shared.values())

    def section(self, suite: Any, is_stand_in: bool) -> Keys:
        found, known = self.suites[suite], {}

        def keys_at(parts: Parts) -> Keys:
            config = found.configs[parts]
            if id(config) not in known:
                known[id(config)] = keys_of(config, self.lit_config, self.release)
            return {
                **known[id(config)],
                **({"include": []} if parts in found.handed_folders else {}),
            }

        top = {key: value for key, value in keys_at(()).items() if value != NEUTRAL.get(key)}
        test_env = {}
        if self.release.names_test:
            name = str(suite.config.name).replace("%", "%%")
            test_env["LIT_CURRENT_TESTCASE"] = name + " :: %{relative}"
        if is_stand_in:
            top.setdefault("timeout", NEUTRAL["timeout"])
        elif "LIT_PRESERVES_TMP" not in INHERITED:
            test_env.update(dict.fromkeys(TEMPORARY_VARIABLES, "%{scratch}"))
        if not self.release.has_shared_folder:
            top["folder-placeholder"] = False
        if self.release.escapes_dollar:
            top["escapes-dollar"] = True
        return {
            "preset": "llvm",
            "root": suite.source_root,
            "exec-root": suite.exec_root,
            "exclude": exclude_globs(found.configs[()], ()),
            "test-env": test_env,
            **top,
            "overrides": self.overrides(suite, keys_at),
        }

    def described(self, saver: Saver, is_stand_in: bool = False) -> list[Keys]:
        """Each suite, with the tests of it that lit must run."""
        for suite in self.suites:
            suite.test_times = None
        return [
            {
                "name": str(suite.name),
                "section": self.section(suite, is_stand_in),
                "handed": saver.save(found.handed_tests, found.entry),
                "handed_folders": [
                    os.path.join(found.entry, *parts)
                    for parts in sorted(found.handed_folders)
                    if not parts or parts[:-1] not in found.handed_folders
                ],
                "is_all_handed": () in found.handed_folders,
            }
            for suite, found in self.suites.items()
        ]
