import pytest

from game import CommandError, Console, Simulation
from game.sim.actions.entities import Kill, Shoot, Summon


@pytest.mark.parametrize(
    "action",
    [
        Summon((3, 0, -29_000_000.1), "free", 4, 1e-5, 7, (0.1, -2)),
        Shoot((0.1, 5, 1 / 3), (1e-17, 0.6, -0.8)),
        Kill("walker"),
        Kill(),
    ],
)
def test_an_action_and_its_line_do_the_same(action):
    sim = Simulation("flat")
    Console(sim).run("summon walker")
    twin = sim.copy()
    sim.apply(action)
    Console(twin).run(action.line())
    assert twin.digest() == sim.digest()


def test_walkers_come_and_go():
    console = Console(Simulation("flat"))
    assert console.run("summon walker ~ ~2 ~ Style=HELD count=3") == "Summoned 3 walkers."
    console.run("shoot")
    assert console.run("kill @e") == "Removed 4."


@pytest.mark.parametrize("option", ["drift=1", "drift=1,x", "style=run", "count=0", "pace=1"])
def test_a_bad_option_is_refused(option):
    console = Console(Simulation())
    with pytest.raises(CommandError):
        console.run(f"summon walker {option}")
    assert not console.sim.entities
