import os
import sys
from importlib import import_module

import pytest

from game.view.warm_up import WarmUp

MODULE = """
import os
from pathlib import Path

from numba import njit

@njit(cache=True)
def twice(x):
    return 2 * x

def warm_up():
    twice(1)
    with Path(__file__).with_suffix(".log").open("a") as log:
        print("loaded" if twice.stats.cache_hits else "compiled", os.getpid(), file=log)
"""


@pytest.fixture
def module(tmp_path, monkeypatch):
    (tmp_path / "toy_kernels.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    yield "toy_kernels"
    sys.modules.pop("toy_kernels", None)


def launch(module):
    sys.modules.pop(module, None)
    warm_up = WarmUp()
    warm_up.load_and_then([import_module(module).warm_up], lambda: None).result()
    warm_up.stop()


def test_a_child_compiles_on_the_first_launch_and_nobody_on_the_second(module, tmp_path):
    launch(module)
    launch(module)
    log = [line.split() for line in (tmp_path / "toy_kernels.log").read_text().splitlines()]
    assert [(what, int(pid) == os.getpid()) for what, pid in log] == [
        ("compiled", False),
        ("loaded", True),
        ("loaded", True),
    ]


def test_the_world_still_opens_if_no_child_can_start(module, monkeypatch):
    monkeypatch.setattr(sys, "executable", "no such program")
    warm_up = WarmUp()
    group = import_module(module).warm_up
    assert warm_up.load_and_then([group], lambda: "opened").result() == "opened"
    warm_up.stop()
