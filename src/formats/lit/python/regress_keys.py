"""What one lit configuration says, as the keys of levels.yaml."""

from __future__ import annotations

import functools
import importlib
import os
import re
import shutil
import subprocess
from typing import TYPE_CHECKING, Any

# LLVM still supports Python 3.8, which cannot evaluate these.
if TYPE_CHECKING:
    Keys = dict[str, Any]
    Parts = tuple[str, ...]

# As regress has them. lit and its configurations change `os.environ`.
INHERITED = dict(os.environ)
TEMPORARY_VARIABLES = ("TMPDIR", "TMP", "TEMP", "TEMPDIR")
# The values that switch off what a parent folder has set.
NEUTRAL: Keys = {
    "builtins": True,
    "limit-to-features": [],
    "parallel": "65535 unlimited",
    "preamble": [],
    "retries": 0,
    "skip": "",
    "timeout": "0",
}
TOOL_PATH = re.compile(r"(?:^|(?<=[ |]))/\S*/(FileCheck|not|count)(?:-\d+)?(?= |$)")


def literal(name: str) -> str:
    """A glob that matches only this name."""
    return re.sub(r"([][*?{},\\])", r"\\\1", name)


def folder_glob(parts: Parts) -> str:
    return "".join(literal(part) + "/" for part in parts)


class Release:
    """How this lit differs from other releases. It is tried out, as its number says too little."""

    def __init__(self) -> None:
        runner = importlib.import_module("lit.TestRunner")
        lexer = importlib.import_module("lit.ShUtil").ShLexer
        with open(str(runner.__file__), encoding="utf-8") as file:
            source = file.read()
        self.names_test = "LIT_CURRENT_TESTCASE" in source
        self.has_shared_folder = re.search(r"T['\"], tmpDir\)", source) is not None
        self.escapes_dollar = list(lexer(r'"\$"').lex()) == ["$"]
        self.replaces_literally = runner.applySubstitutions(["a"], [("a", r"\\")]) == [r"\\"]


@functools.lru_cache(maxsize=None)
def is_llvm_file_check(path: str) -> bool:
    try:
        asked = subprocess.run(
            [path, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=60,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return b"LLVM version" in asked.stdout or b"regress" in asked.stdout


def tools_of(config: Any) -> dict[str, str]:
    """The paths of the FileCheck, `not` and `count` that the suite has."""
    search = config.environment.get("PATH", "")
    found = {name: shutil.which(name, path=search) for name in ("FileCheck", "not", "count")}
    for _, text in reversed(config.substitutions):
        found.update((match[1], match[0]) for match in TOOL_PATH.finditer(str(text)))
    return {name: path for name, path in found.items() if path and os.path.exists(path)}


def is_llvms(name: str, path: str) -> bool:
    """`not` and `count` tell no version, so they are judged by the FileCheck beside them."""
    beside = os.path.join(os.path.dirname(os.path.realpath(path)), "FileCheck")
    return is_llvm_file_check(path if name == "FileCheck" else beside)


def search_order(folders: list[str]) -> list[str]:
    return list(dict.fromkeys(os.path.normpath(folder) for folder in folders if folder))


def added_folders(path: str) -> list[str]:
    """The fewest folders that, put before our own PATH, give the order of this one."""
    folders = search_order(path.split(os.pathsep))
    inherited = INHERITED.get("PATH", "").split(os.pathsep)
    starts = (folders[:count] for count in range(len(folders)))
    return next((start for start in starts if search_order(start + inherited) == folders), folders)


def environment_keys(environment: dict[str, str]) -> Keys:
    """Variables that lit only passed on are named and not copied, since they may be secrets."""
    variables = {name: str(value) for name, value in environment.items()}
    passed = sorted(name for name in variables if INHERITED.get(name) == variables[name])
    own = {name: value for name, value in variables.items() if name not in passed}
    folders = added_folders(own.pop("PATH")) if "PATH" in own else []
    own = {name: value.replace("%", "%%") for name, value in own.items()}
    return {"pass-env": passed, "env": own, "path": folders}


def substitutions_of(config: Any, release: Release) -> list[list[str]]:
    pairs = [*getattr(config.test_format, "extra_substitutions", []), *config.substitutions]
    backslash = "\\\\" if release.replaces_literally else "\\"
    return [
        [str(getattr(pattern, "pattern", pattern)), str(text).replace("\\", backslash)]
        for pattern, text in pairs
    ]


def parallel(group: Any, lit_config: Any) -> str:
    limit = None if callable(group) else lit_config.parallelism_groups.get(group)
    return f"{limit} {group}" if limit else str(NEUTRAL["parallel"])


def keys_of(config: Any, lit_config: Any, release: Release) -> Keys:
    """All but `exclude`, which depends on the folder."""
    tools = tools_of(config)
    has_builtins = all(is_llvms(name, path) for name, path in tools.items())
    environment = dict(config.environment)
    if has_builtins and "FileCheck" in tools:
        environment["REGRESS_FILECHECK"] = tools["FileCheck"]
    seconds = getattr(config, "maxIndividualTestTime", 0) or lit_config.maxIndividualTestTime
    suffixes = [] if config.standalone_tests else sorted(config.suffixes)
    keys = {
        "include": [f"**/*{literal(suffix)}" for suffix in suffixes],
        "skip": "the lit configuration marks it as unsupported" if config.unsupported else "",
        "shell": "bash" if getattr(config.test_format, "execute_external", False) else "lit",
        "pipefail": bool(config.pipefail),
        "builtins": has_builtins,
        "timeout": str(seconds or 0),
        "retries": getattr(config, "test_retry_attempts", 0) or 0,
        "parallel": parallel(config.parallelism_group, lit_config),
        "limit-to-features": sorted(config.limit_to_features),
        "features": sorted(map(str, config.available_features)),
        "regex-substitutions": substitutions_of(config, release),
        "preamble": list(getattr(config.test_format, "preamble_commands", [])),
        **environment_keys(environment),
    }
    if config.recursiveExpansionLimit is not None:
        keys["expansion-limit"] = config.recursiveExpansionLimit
    return keys


def exclude_globs(config: Any, parts: Parts) -> list[str]:
    names = sorted({*config.excludes, "Output"})
    return [
        f"{folder_glob(parts)}**/{literal(name)}{rest}" for name in names for rest in ("", "/**")
    ]


def substitution_changes(old: list[list[str]], new: list[list[str]]) -> Keys:
    """Additions at either end, and removals. Any other change needs the whole list."""
    patterns = {pattern for pattern, _ in new}
    kept = [pair for pair in old if pair[0] in patterns]
    for start in range(len(new) - len(kept) + 1):
        if new[start : start + len(kept)] == kept:
            changes = {
                "remove-substitutions": [pattern for pattern, _ in old if pattern not in patterns],
                "prepend-substitutions": new[:start],
                "append-substitutions": new[start + len(kept) :],
            }
            return {key: value for key, value in changes.items() if value}
    return {"regex-substitutions": new}


def difference(old: Keys, new: Keys) -> Keys:
    """The keys that turn the settings `old` into `new`."""
    keys = {key: value for key, value in new.items() if value != old.get(key)}
    if keys.pop("env", None) is not None:
        keys["env"] = {
            name: new["env"].get(name)
            for name in {**old["env"], **new["env"]}
            if old["env"].get(name) != new["env"].get(name)
        }
        # A null would also remove a variable that this folder inherits.
        for name in keys["env"].keys() & new["pass-env"]:
            keys["env"][name] = INHERITED[name].replace("%", "%%")
    if keys.pop("features", None) is not None:
        added = sorted({*new["features"]} - {*old["features"]})
        removed = sorted({*old["features"]} - {*new["features"]})
        changes = {"add-features": added, "remove-features": removed}
        keys.update((key, names) for key, names in changes.items() if names)
    if keys.pop("regex-substitutions", None) is not None:
        keys.update(substitution_changes(old["regex-substitutions"], new["regex-substitutions"]))
    return keys
