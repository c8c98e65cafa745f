"""Tests that only lit can run. Each is saved when it is found, and run later by another process.

lit itself pickles its tests to send them to its workers, so a test format must allow that.
"""

from __future__ import annotations

import contextlib
import importlib
import os
import pickle
import re
import sys
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from regress_keys import Keys, Parts

# handed.rs reads these.
EXIT_STATUSES = {
    "PASS": 0,
    "FIXED": 0,
    "FAIL": 1,
    "UNSUPPORTED": 70,
    "SKIPPED": 70,
    "EXCLUDED": 70,
    "XFAIL": 71,
    "XPASS": 72,
    "FLAKYPASS": 73,
    "TIMEOUT": 74,
}
OTHER_SUCCESS, OTHER_FAILURE = 0, 75


class Saver:
    def __init__(self, folder: str, lit_config: Any, params: list[str]) -> None:
        self.folder, self.lit_config, self.params = folder, lit_config, params
        self.files = 0
        # The file that each test's result will be written to.
        self.results: dict[Any, str] = {}

    def save(self, tests: list[tuple[Any, Parts]], entry: str) -> list[Keys]:
        """Tests with one configuration share a file."""
        groups: dict[int, list[tuple[Any, Parts]]] = {}
        for test, found_at in tests:
            groups.setdefault(id(test.config), []).append((test, found_at))
        saved = []
        for group in groups.values():
            self.files += 1
            file = os.path.join(self.folder, str(self.files))
            # Without the file, each test is found anew.
            with contextlib.suppress(pickle.PicklingError, AttributeError, TypeError):
                state = pickle.dumps((self.lit_config, [test for test, _ in group]))
                with open(file, "wb") as out:
                    pickle.dump((sys.path, dict(os.environ), state), out)
            for index, (test, found_at) in enumerate(group):
                self.results[test] = f"{file}.{index}"
                saved.append(
                    {
                        "relative": os.path.normpath(os.path.join(*test.path_in_suite)),
                        "found_at": os.path.join("", *found_at),
                        "arguments": [
                            self.results[test],
                            test.getFullName(),
                            *(f"--param={param}" for param in self.params),
                            os.path.join(entry, *found_at),
                        ],
                    }
                )
        return saved

    def take_result(self, test: Any) -> bool:
        """Gives a test the result that its process has left, if there is one."""
        try:
            with open(self.results[test], "rb") as file:
                test.result, test.requires = pickle.load(file)
        except (KeyError, OSError, EOFError):
            return False
        return True


def load(ticket: str) -> tuple[Any, Any] | None:
    """lit's state and the test. `None` when the run that saved them is over."""
    file, _, index = ticket.rpartition(".")
    try:
        # A pasted command names a temporary folder that is gone, and anybody may make it anew.
        if os.lstat(os.path.dirname(file)).st_uid != os.geteuid():
            return None
        with open(file, "rb") as saved:
            sys.path[:], environment, state = pickle.load(saved)
    except OSError:
        return None
    os.environ.update(environment)
    lit_config, tests = pickle.loads(state)
    return lit_config, tests[int(index)]


def refuse_unexpected_passes() -> None:
    """Debian's lit is patched to accept them. LLVM's does not, and neither do we."""
    importlib.import_module("lit.Test").XPASS.isFailure = True


def use_binary(config: Any, binary: str) -> None:
    """What the key `binary` does for the tests that regress runs."""
    path = re.compile(
        rf"""(?<![^\s'"=(|])/[^\s'"]*/{re.escape(os.path.basename(binary))}(?![^\s'")])"""
    )
    config.substitutions = [
        (pattern, path.sub(lambda old: binary if os.path.isfile(old[0]) else old[0], str(text)))
        for pattern, text in config.substitutions
    ]
    folders = [os.path.dirname(binary), config.environment.get("PATH", "")]
    config.environment["PATH"] = os.pathsep.join(folders)


def run(lit_config: Any, test: Any, binary: str, ticket: str) -> NoReturn:
    if os.path.isabs(binary):
        use_binary(test.config, binary)
    refuse_unexpected_passes()
    # regress keeps the time.
    lit_config._maxIndividualTestTime = test.config.maxIndividualTestTime = 0
    test.setResult(importlib.import_module("lit.worker")._execute(test, lit_config))
    if getattr(lit_config, "regress_collects_results", False):
        with open(ticket, "wb") as out:
            pickle.dump((test.result, test.requires), out)
    elif getattr(test, "gtest_json_file", None):
        with contextlib.suppress(OSError):
            os.remove(test.gtest_json_file)
    sys.stdout.buffer.write(str(test.result.output).encode(errors="replace"))
    code = test.result.code
    sys.exit(EXIT_STATUSES.get(code.name, OTHER_FAILURE if code.isFailure else OTHER_SUCCESS))
