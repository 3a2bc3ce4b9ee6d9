"""Mods as the player meets them."""

from game import mods
from game.view.screens.notice import show_mod_errors
from tests.mods.helpers import EXAMPLES, load_mod, write_mod

TICKER = """
@mods.block("ticker")
class Ticker:
    def on_place(self, world, at):
        world.schedule(at, 2)
    def on_tick(self, world, at):
        world.set(at.relative(Direction.UP), {})
"""


def test_a_mistake_freezes_time_and_a_click_on_reload_lets_it_go_on(player, tmp_path):
    path = load_mod(tmp_path, TICKER.format("glass"))
    player.type("etick")
    player.press("enter")
    player.wait(1)
    player.press("mouse3")
    player.wait(9)
    show_mod_errors(player.screens)
    assert "mine.py:7: NameError" in player.sees() and player.sim.clock.frozen
    write_mod(path, TICKER.format("'glass'"))
    player.click("Reload")
    player.wait(3)
    assert player.sim.get((0, 1, 2)) == "glass"


def test_a_mod_s_sponge_shows_in_the_preview_and_the_replay(player):
    mods.load(EXAMPLES / "depth_first.py")
    player.run("fill -9 -1 3 9 -1 20 water")
    player.run("setblock 0 0 3 water strict")
    player.run("gamerule sponge_model depth_first")
    player.sim.player.hold("sponge")
    player.wait(1)
    expected = player.sim.preview_sponge((0, 0, 2))
    assert player.client.inspector.preview.cells == expected and expected[-1].depth > 6
    player.press("mouse3", "v")
    assert player.client.inspector.replay.cells == expected
    assert "The sponge's search: depth_first" in player.sees()


def test_a_preview_that_fails_is_shown_once(player):
    calls = []
    mods.sponge_model("broken")(lambda world, sponge: calls.append(sponge))
    player.run("gamerule sponge_model broken")
    player.sim.player.hold("sponge")
    player.wait(40)
    assert len(calls) == len(player.client.messages.mod_errors) == 1
