"""Every backend gives the same results."""

import pytest

from tests.cli.helpers import ROOT, python
from tests.worldgen.compile import scenes

AS_UNKNOWN_NUMBA = """
import numba, runpy, sys
numba.__version__ = "99.0.0"
runpy.run_module("tests.worldgen.compile.scenes", run_name="__main__")
assert not {"worldgen.compile.fast_backend", "worldgen.compile.linking"} & set(sys.modules)
"""
NO_JIT = {"NUMBA_DISABLE_JIT": "1"}


def lines_of(result):
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.splitlines()


@pytest.mark.parametrize(
    "names",
    [
        scenes.SCRIPTS,
        [*scenes.RULES, "pattern_file"],
        ["hills"],
        pytest.param(["mesh"], marks=pytest.mark.slow),
    ],
    ids=min,
)
def test_kernels_run_as_plain_python_with_the_same_results(names):
    result = python("-m", scenes.__name__, *names, cwd=ROOT, variables=NO_JIT)
    assert lines_of(result) == ["worldgen.compile.interpreted", *map(scenes.result_of, names)]


def test_a_debugger_can_step_into_a_kernel_and_what_it_calls():
    code = """
import sys
from game import Simulation
sim, seen = Simulation(), set()
sys.settrace(lambda frame, *_: seen.add(frame.f_code.co_name))
sim.set((0, 0, 0), "water")
print("put" in seen)
"""
    assert lines_of(python("-c", code, variables=NO_JIT)) == ["True"]


def test_an_unknown_numba_gives_the_same_results_through_its_public_api(tmp_path):
    names = "sponge", "life", "forest_fire"
    variables = {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_DISABLE_JIT": "0", "NUMBA_OPT": "0"}
    result = python("-c", AS_UNKNOWN_NUMBA, *names, cwd=ROOT, variables=variables)
    assert lines_of(result) == ["worldgen.compile.fallback_backend", *map(scenes.result_of, names)]
