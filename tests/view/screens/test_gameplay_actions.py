import pytest

from game.errors import RefusalError
from game.memory import OutOfMemoryError
from game.sim.coords import BlockPos
from game.sim.events import Event
from game.sim.signs import Sign
from game.sim.simulation import Simulation
from game.view.screens.block_list import search
from game.view.screens.gameplay_actions import Gameplay
from game.view.settings import read_settings
from game.view.warm_up_groups import FOR_LATER, material_kernels
from game.view.worlds.world_source import WorldSource

AIMED, ABOVE = BlockPos(0, -1, 2), BlockPos(0, 0, 2)
AROUND = (-12, 0, -12), (12, 0, 14)


def test_the_tick_runs_at_its_rate_and_the_player_moves_even_when_it_is_frozen(player):
    player.run("tick rate 10")
    player.wait(20)
    assert player.sim.time == 10
    player.press("p")
    player.wait(20, holding={"w"})
    assert player.sim.time == 10
    assert player.sim.player.position[2] > 4
    player.press("n", "n")
    assert "Frozen at tick 12" in player.sees()


def test_time_waits_for_a_kernel_only_once_it_is_needed(player):
    player.pending_kernels.update(FOR_LATER)
    player.run("panel add a highlife at=9,0,9")
    player.wait(3)
    player.press("6", "mouse3")
    player.wait(3)
    assert player.sim.time == 3
    assert "Time waits" in player.sees()
    player.pending_kernels.remove(material_kernels)
    player.wait(3)
    assert player.sim.time == 6


def fail_for_want_of_memory(*_):
    raise OutOfMemoryError("The memory ran out.")


def test_a_tick_that_is_refused_freezes_time_and_says_why(player, monkeypatch):
    player.wait(3)
    with monkeypatch.context() as patch:
        patch.setattr(Simulation, "tick", fail_for_want_of_memory)
        player.wait(5)
        assert player.sees().count("Time is frozen. The memory ran out.") == 1
        player.press("n")
        assert "Frozen at tick 3" in player.sees()
    player.press("p")
    player.wait(2)
    assert player.sim.time == 5


def test_a_rewind_that_is_refused_freezes_time_and_can_be_tried_again(player, monkeypatch):
    player.wait(10)
    with monkeypatch.context() as patch:
        patch.setattr(Simulation, "back", fail_for_want_of_memory)
        player.wait(5, holding={"r"})
    player.wait(2)
    assert player.sees().count("Time is frozen. The memory ran out.") == 1
    assert "Frozen at tick 10" in player.sees()
    player.wait(2, holding={"r"})
    assert player.sim.time == 6


def test_a_script_s_tick_that_is_refused_freezes_time_too(player, monkeypatch, tmp_path):
    (tmp_path / "a.tide").write_text("tick step 9\n")
    monkeypatch.setattr(Simulation, "tick", fail_for_want_of_memory)
    player.client.commands.play(tmp_path / "a.tide")
    player.wait(6)
    assert "The memory ran out." in player.sees().replace("\n", " ")
    assert not player.client.commands.is_playing_script
    assert player.sim.clock.frozen


def test_a_tap_between_two_steps_still_jumps_and_two_taps_fly(player):
    player.wait(2)
    player.press("space")
    player.wait(1)
    assert player.sim.player.position[1] == pytest.approx(0.42)
    player.press("space")
    assert player.sim.player.flying


def test_pour_scoop_break_and_pick(player):
    player.press("mouse3")
    assert player.sim.get(ABOVE) == "water[level=0]"
    player.press("3", "mouse3")
    assert player.sim.get(ABOVE) == "air"
    player.press("mouse2", "mouse1")
    assert (player.sim.player.held, player.sim.get(AIMED)) == ("grass_block", "air")
    assert len(player.client.effects.particles.alive) > 0
    player.wait(30)
    assert len(player.client.effects.particles.alive) == 0


def test_a_solid_is_not_placed_in_the_player(player):
    player.sim.player.face(0, 90)
    player.press("4", "mouse3")
    assert player.sim.get((0, 0, 0)) == "air"


def test_the_wheel_goes_round_the_hotbar(player):
    player.press("wheel_up")
    assert player.sim.player.held == "sling"
    assert "Sling" in player.sees()


def test_the_sling_shatters_glass(player):
    player.sim.player.face(0, 0)
    player.sim.fill((0, 0, 4), (0, 2, 4), "glass")
    player.press("9", "mouse3")
    player.wait(6)
    assert player.sim.count("glass", (0, 0, 4), (0, 2, 4)) < 3


def test_a_dropped_item_is_picked_up_into_the_tally(player):
    player.sim.entities.drop(BlockPos(0, 0, 3), "kelp")
    player.wait(30, holding={"w"})
    assert player.sim.player.tally == {"kelp": 1}


def test_the_preview_counts_what_the_sponge_then_takes(player):
    player.press("mouse3")
    player.wait(60)
    player.press("p", "2")
    player.wait(1)
    assert "Would absorb 60" in player.sees()  # the rest of the puddle is out of its reach
    cells = [cell.position for cell in player.client.inspector.preview.cells]
    player.press("mouse3")
    assert {player.sim.get(cell) for cell in cells} == {"air"}
    player.press("v")
    assert "Taken 1 of 60" in player.sees()
    player.wait(170)
    assert "Taken 60 of 60" in player.sees()


def test_undo_redo_why_and_rewind(player):
    player.wait(10)
    player.press("mouse3")
    player.wait(60)
    for key, wet in [("ctrl+z", False), ("ctrl+y", True)]:
        player.press(key)
        player.finish_commands()
        assert (player.sim.count("water", *AROUND) > 0) == wet
    player.press("i")
    player.finish_commands()
    assert "flowed from" in player.sees()
    player.wait(40, holding={"r"})
    assert (player.sim.time, player.sim.count("water", *AROUND)) == (0, 0)


def test_rewinding_while_standing_on_a_dropped_item_keeps_a_later_building(player):
    player.run("setblock 5 0 0 bricks")
    player.run("setblock 5 0 0 air destroy")
    player.wait(100)
    player.run("fill 10 0 10 19 9 19 bricks")
    player.run("tp 5 0 0")
    player.wait(5)
    player.wait(30, holding={"r"})
    assert player.sim.count("bricks", (10, 0, 10), (19, 9, 19)) == 0
    player.wait(70)
    assert player.sim.count("bricks", (10, 0, 10), (19, 9, 19)) == 1000


def test_two_corners_stand_for_a_box(player):
    player.press("b")
    player.sim.player.teleport((2.5, 0, 1.5))
    player.press("b")
    player.run("fill selection glass")
    assert player.sim.count("glass", (-5, -1, -5), (5, -1, 5)) == 6


def test_a_signs_command_goes_into_the_console_unrun(player):
    player.sim.player.face(0, 0)
    player.sim.state.signs = {"a": Sign("a", BlockPos(0, 0, 6), "north", "A", "", "tick freeze")}
    player.type("f")
    assert player.screen.editor.text == "tick freeze"
    assert not player.sim.clock.frozen


def test_messages_of_the_simulation_reach_the_player(player):
    player.sim.state.events.append(Event("message", AIMED, "Growth has stopped."))
    player.wait(1)
    assert "Growth has stopped." in player.sees()


def test_whiskey_sways_the_view_unless_that_is_turned_off(player):
    player.sim.fill((-1, 0, -1), (1, 0, 1), "whiskey", update=False)
    player.press("p")
    player.wait(20)
    assert player.client.controller.eye(sways=True).yaw != 0
    assert player.client.controller.eye(sways=False).yaw == 0


def test_hints_leave_once_followed(player):
    assert "Look around" in player.sees()
    player.press("mouse3")
    player.wait(1, holding={"w"})
    assert "Soak it up" in player.sees()
    for step in ("sponge", "panel", "draw", "rewind", "help"):
        player.client.hints.did(step)
    player.run("gamerule sponge_model")
    assert "Change a rule" in player.sees()
    player.run("gamerule sponge_model cube")
    player.wait(1)
    assert " of 8" not in player.sees()
    assert not read_settings(player.client.settings_file).hints


def test_the_block_list_finds_by_name_kind_and_tag(player):
    assert search(player.sim.blocks, "SAND")[0] == "sand"
    assert "gravel" in search(player.sim.blocks, "powder")
    assert "oil" in search(player.sim.blocks, "#spirit")
    player.run("tick freeze")
    player.type("ered wool")
    player.press("enter")
    assert player.sim.player.held == "red_wool"
    assert isinstance(player.screen, Gameplay)


def test_escape_opens_the_menu_and_never_quits(player):
    player.press(*["escape"] * 3)
    assert "not saved" in player.sees()
    assert not player.client.is_over
    player.click("Quit")
    assert player.client.is_over


def test_the_menu_changes_settings_and_keys_and_keeps_them(player):
    player.client.settings.view_distance = 48  # as the command line does
    player.press("escape")
    for button in ("Settings", "Off", "Key bindings", "W"):
        player.click(button)
    player.press("up", "escape", "escape", "escape")
    player.wait(10, holding={"up"})
    assert player.sim.player.position[2] > 1
    kept = read_settings(player.client.settings_file)
    assert (kept.invert, kept.keys["forward"], kept.view_distance) == (True, "up", 128)


def test_a_save_that_fails_keeps_the_player_in_the_world(player, tmp_path):
    class Full(WorldSource):
        file = tmp_path / "a.world"

        def save(self, sim):
            raise RefusalError("The disk is full.")

    player.client.source = Full()
    player.press("escape")
    player.click("Save and quit")
    assert "The disk is full." in player.sees()
    assert not player.client.is_over


def replay_a_sponge(player):
    player.run("fill -2 0 1 2 0 4 water strict")
    player.run("give sponge")
    player.wait(5)
    player.press("mouse3", "v")
    player.wait(5)
    assert "The sponge's search" in player.sees()


@pytest.mark.parametrize("line", ["undo", "tick back 8", "fill -3 0 0 3 1 5 air"])
def test_the_replay_of_a_sponge_goes_with_the_sponge(player, line):
    replay_a_sponge(player)
    player.run(line)
    player.wait(1)
    assert player.client.inspector.replay is None
    player.press("v")
    assert "The sponge's search" not in player.sees()


def test_the_replay_of_a_sponge_goes_when_the_gallery_is_put_back(player):
    player.sim.adopt(Simulation("gallery"))
    for line in ("fill -2 99 -2 2 99 4 stone", "fill -2 100 1 2 100 4 water", "tp 0 100 0 0 40"):
        player.run(line)
    player.run("give sponge")
    player.press("mouse3", "v")
    assert "The sponge's search" in player.sees()
    player.run("gallery")
    player.wait(1)
    assert "The sponge's search" not in player.sees()


def test_the_replay_of_a_sponge_outlasts_what_came_after_it(player):
    replay_a_sponge(player)
    for line in ("setblock 9 0 9 stone", "undo", "tick back 2"):
        player.run(line)
        player.wait(1)
        assert "The sponge's search" in player.sees()


def test_the_label_follows_whatever_changes_the_held_item(player):
    player.press("4")
    assert "Stone" in player.sees().splitlines()
    player.run("give oak_planks")
    assert {"Stone", "Oak planks"} & {*player.sees().splitlines()} == {"Oak planks"}
    player.sim.player.hotbar[player.sim.player.selected] = "bricks"
    assert "Bricks" in player.sees().splitlines()


@pytest.mark.parametrize(("block", "is_said"), [("stone", True), ("sand", True), ("glass", False)])
def test_the_screen_says_when_the_eyes_are_in_an_opaque_block(player, block, is_said):
    player.run(f"fill 0 0 0 0 1 0 {block}")
    assert ("You are inside a block" in player.sees()) == is_said
