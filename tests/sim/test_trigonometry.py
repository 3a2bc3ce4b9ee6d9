import ast
import hashlib
import math
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game import Console, Simulation
from game.sim.physics.movement import Controls, step
from game.sim.physics.trigonometry import atan2, sin_cos

ROOT = Path(__file__).parents[2]
MAKE_STATE = ("game/automata", "game/console", "game/sim", "game/storage", "worldgen")
INEXACT = {
    *("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh"),
    *("arcsin", "arccos", "arctan", "arctan2", "exp", "exp2", "expm1", "log", "log2", "log10"),
    *("log1p", "pow", "power", "float_power", "cbrt", "hypot", "dist", "erf", "gamma", "linalg"),
}


@given(st.floats(-720, 720))
def test_sine_and_cosine_are_right(degrees):
    radians = math.radians(degrees)
    assert sin_cos(degrees) == pytest.approx((math.sin(radians), math.cos(radians)), abs=3e-15)


@given(st.floats(-1e8, 1e8).filter(bool), st.floats(-1e8, 1e8))
def test_the_angle_to_a_point_is_right(y, x):
    assert atan2(y, x) == pytest.approx(math.degrees(math.atan2(y, x)), abs=1e-13)


def test_right_angles_and_diagonals_are_exact():
    assert [sin_cos(90 * n) for n in range(-1, 3)] == [(-1, 0), (0, 1), (1, 0), (0, -1)]
    points = (0, 0), (0, 3), (3, 3), (3, 0), (3, -3), (0, -3), (-3, -3), (-3, 0)
    assert [atan2(*point) for point in points] == [0, 0, 45, 90, 135, 180, -135, -90]


def inexact_functions(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        match node:
            case ast.Attribute(ast.Name("math" | "np"), name) if name in INEXACT:
                yield name
            case ast.ImportFrom("math" | "numpy", names):
                yield from INEXACT & {each.name for each in names}
            case ast.BinOp(_, ast.Pow(), ast.Constant(float())):
                yield "**"


def test_no_code_that_makes_state_calls_the_system_s_inexact_functions():
    files = [file for folder in MAKE_STATE for file in (ROOT / folder).rglob("*.py")]
    assert files
    assert [(file.name, name) for file in files for name in inexact_functions(file)] == []


def test_aiming_shooting_and_walking_give_the_same_bits_on_every_system():
    sim = Simulation()
    console, seen = Console(sim), []
    for n in range(120):
        console.run(f"tp 0.5 0 0.5 {3.07 * n} {1.3 * n - 80:.1f}")
        console.run("shoot")
        step(sim.player, sim.world, Controls(forward=1, right=1))
        seen += sim.player.velocity
        console.run(f"tp ^1 ^2 ^3 facing {n - 60} 3 17")
        seen += [*sim.player.position, sim.player.yaw, sim.player.pitch]
        sim.tick()
        seen += sim.state.entities.rows["position"].ravel().tolist()
    assert hashlib.sha256(repr(seen).encode()).hexdigest()[:16] == "485d898a4d45a48f"
