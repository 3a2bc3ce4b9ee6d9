"""Collects `test_*.tide` scripts. Every pytest run imports this, so it imports nothing heavy."""

from collections.abc import Iterator
from pathlib import Path

import pytest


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
        from game.testing.scripts import failure_of

        if failure := failure_of(self.path):
            pytest.fail(failure, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name
