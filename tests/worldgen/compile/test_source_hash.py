"""A kernel is loaded from the cache only if nothing that it was compiled from has changed."""

import os
import pickle
from textwrap import dedent

import numba
import pytest

from tests.cli.helpers import python
from worldgen.compile.decorators import backend
from worldgen.compile.source_hash import stamp_of

KERNEL = """
from worldgen.compile import kernel
{imports}

@kernel
def answer():
    return {value}
"""
ASK = "from toy.kernels import answer; print(answer(), bool(answer.stats.cache_hits))"
UNKNOWN = "import numba; numba.__version__ = '99.0.0'\n"
BACKENDS = pytest.mark.parametrize("prelude", ["", UNKNOWN], ids=["this numba", "unknown numba"])


class Project:
    """A package with a kernel that returns a constant from another module."""

    def __init__(self, folder, imports="from toy import limits", value="limits.MOST"):
        self.folder = folder
        (folder / "toy").mkdir()
        self.write("__init__", "")
        self.write("middle", "from .limits import MOST")
        self.write("limits", "MOST = 1")
        self.write("kernels", KERNEL.format(imports=imports, value=value))

    def write(self, module, text):
        (self.folder / "toy" / f"{module}.py").write_text(text)

    def ask(self, prelude=""):
        """The kernel's answer in a new process, and whether it came from the cache."""
        variables = {"NUMBA_CACHE_DIR": str(self.folder / "cache"), "NUMBA_DISABLE_JIT": "0"}
        result = python("-B", "-c", prelude + ASK, cwd=self.folder, variables=variables)
        assert result.stderr == ""
        return result.stdout.strip()

    def cached(self, suffix):
        [file] = (self.folder / "cache").rglob(f"*{suffix}")
        return file


@BACKENDS
def test_changing_a_constant_compiles_the_kernel_again(tmp_path, prelude):
    project = Project(tmp_path)
    assert [project.ask(prelude), project.ask(prelude)] == ["1 False", "1 True"]
    project.write("limits", "MOST = 2")
    assert project.ask(prelude) == "2 False"


def stamp_in(folder):
    """The stamp of a function in `toy.kernels`, which is read but not run."""
    names = {"__package__": "toy"}
    for file in folder.rglob("*.py"):
        os.utime(file, (1e9, 1e9))
    return stamp_of(eval(compile("lambda: 0", folder / "toy/kernels.py", "eval"), names))


@pytest.mark.parametrize(
    "imports",
    [
        "from toy.limits import MOST",
        "from toy import limits",
        "from toy import (\n    middle,\n\n    limits as bounds,\n)",
        "import toy.limits",
        "import os, toy.limits as bounds",
        "from . import limits",
        "from .limits import *",
        "from toy.middle import MOST",
        "try:\n    from toy import limits\n\nexcept KeyError:\n    pass",
        "def late():\n    x = 1\n\n    from toy import limits",
    ],
)
def test_every_way_of_importing_is_followed(tmp_path_factory, imports):
    stamps = []
    for module, text in ("limits", "MOST = 1"), ("unrelated", "MOST = 2"), ("limits", "MOST = 2"):
        project = Project(tmp_path_factory.mktemp("project"), imports)
        project.write(module, text)
        stamps.append(stamp_in(project.folder))
    assert None not in stamps
    assert stamps[0] == stamps[1] != stamps[2]


def test_a_file_that_is_named_and_not_imported_is_followed_too(tmp_path):
    imports = """
from importlib import import_module
from pathlib import Path
from worldgen.compile import depends_on
found = import_module("toy.middle")
"""
    project = Project(tmp_path, imports, "found.MOST")
    source = (tmp_path / "toy/kernels.py").read_text()
    named = "@kernel\n@depends_on(Path(found.__file__))"
    project.write("kernels", source.replace("@kernel", named))
    assert [project.ask(), project.ask()] == ["1 False", "1 True"]
    project.write("limits", "MOST = 2")
    assert project.ask() == "2 False"


def test_a_constant_that_changes_after_it_was_loaded_is_not_cached_as_the_new_one(tmp_path):
    project = Project(tmp_path)
    edit = """
    import pathlib, time, worldgen, toy.limits
    time.sleep(0.05)  # A file's time comes from a coarser clock.
    pathlib.Path(toy.limits.__file__).write_text("MOST = 2")
    """
    assert [project.ask(dedent(edit)), project.ask()] == ["1 False", "2 False"]


def test_old_code_is_not_run_from_behind_a_new_index(tmp_path):
    """A process that is killed between writing the two files leaves them so."""
    project = Project(tmp_path)
    project.ask()
    old_file = project.cached(".nbc")
    old_code = old_file.read_bytes()
    project.write("limits", "MOST = 2")
    project.ask()
    old_file.write_bytes(old_code)
    assert project.ask().startswith("2 ")


@pytest.mark.skipif(
    backend.__name__ != "worldgen.compile.fast_backend", reason="needs a tested numba"
)
@pytest.mark.parametrize("suffix", [".nbi", ".nbc"])
def test_an_emptied_cache_file_is_written_again(tmp_path, suffix):
    project = Project(tmp_path)
    project.ask()
    project.cached(suffix).write_bytes(b"")
    assert [project.ask(), project.ask()] == ["1 False", "1 True"]


@pytest.mark.skipif(
    backend.__name__ != "worldgen.compile.fast_backend", reason="needs a tested numba"
)
def test_a_cache_that_names_a_class_which_has_moved_is_written_again(tmp_path):
    project = Project(tmp_path)
    project.ask()
    index = project.cached(".nbi")
    version = pickle.dumps(numba.__version__)
    index.write_bytes(version + b"chas_gone\nTable\n.")  # A pickle of `has_gone.Table`.
    assert [project.ask(), project.ask()] == ["1 False", "1 True"]


def test_nothing_is_cached_if_an_unknown_numba_ignores_the_folder(tmp_path):
    project = Project(tmp_path)
    prelude = UNKNOWN + "numba.config.CACHE_LOCATOR_CLASSES = 'InTreeCacheLocator'\n"
    assert [project.ask(prelude), project.ask(prelude)] == ["1 False", "1 False"]


def test_a_kernel_with_no_source_file_runs():
    code = "from worldgen.compile import kernel; print(kernel(lambda x: x + 1)(2))"
    assert python("-c", code).stdout.strip() == "3"
