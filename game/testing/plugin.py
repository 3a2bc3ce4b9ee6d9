"""Collects `test_*.tide` scripts.

Every pytest run loads this, even in a project that has a `game` or a `worldgen` of its own. So it
is installed as the top-level module `tidecell_pytest`, and imports nothing of ours until a script
runs.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

import pytest

_PACKAGES = ("game", "worldgen")


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    # pytest rewrites the asserts in every package named like one of a plugin's, whoever owns it.
    for hook in sys.meta_path:
        getattr(hook, "_must_rewrite", set()).difference_update(_PACKAGES)
    finder = ProjectFirst()
    sys.meta_path.insert(0, finder)
    early_config.add_cleanup(lambda: sys.meta_path.remove(finder))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    if file_path.suffix.lower() != ".tide":
        return None
    if file_path.name.lower().startswith("test_") or parent.session.isinitpath(file_path):
        return ScriptFile.from_parent(parent, path=file_path)
    return None


class ScriptFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield ScriptTest.from_parent(self, name=self.path.stem)


class ScriptTest(pytest.Item):
    def runtest(self) -> None:
        if all(map(_imports_ours, _PACKAGES)):
            from game.testing.scripts import failure_of

            failure = failure_of(self.path)
        else:
            failure = _failure_in_another_process(self.path)
        if failure:
            pytest.fail(failure, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name


class ProjectFirst:
    """Finds a project's own package where Python would find ours instead.

    That happens if theirs has no `__init__.py`, or comes later on the path. An editable install
    puts our `tests` on the path too.
    """

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in (*_PACKAGES, "tests") or not _is_ours(PathFinder.find_spec(name)):
            return None
        theirs = PathFinder.find_spec(name, [each for each in sys.path if not _holds_us(each)])
        return theirs if theirs and (theirs.origin or _has_modules(theirs)) else None


def _has_modules(namespace: ModuleSpec) -> bool:
    """Whether a folder is a package, and not just a place for pictures, scripts or tests."""
    folders = namespace.submodule_search_locations or ()
    files = (file for folder in folders for file in Path(folder).rglob("*.py"))
    return any(not file.name.startswith(("test_", "conftest")) for file in files)


def _holds_us(folder: str | Path) -> bool:
    return Path(folder, "game/testing/scripts.py").is_file()


def _is_ours(package: ModuleSpec | None) -> bool:
    return bool(package and package.origin and _holds_us(Path(package.origin).parent.parent))


def _imports_ours(name: str) -> bool:
    if name in sys.modules:
        return _is_ours(getattr(sys.modules[name], "__spec__", None))
    return _is_ours(ProjectFirst().find_spec(name) or PathFinder.find_spec(name))


def _failure_in_another_process(script: Path) -> str:
    """Run a script where the project's packages cannot stand in for ours."""
    ours = os.pathsep.join(filter(_holds_us, sys.path))
    result = subprocess.run(
        [sys.executable, "-P", "-m", "game.testing.scripts", script],
        env=os.environ | {"PYTHONPATH": ours, "PYTHONIOENCODING": "utf-8"},
        capture_output=True,
        encoding="utf-8",
    )
    print(result.stdout, end="")
    if result.returncode:
        return result.stderr.strip() or f"The script ended with status {result.returncode}."
    return ""
