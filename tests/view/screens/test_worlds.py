"""The Worlds menu, and what the window says about a world's file."""

import pytest

from game import Simulation, load, save
from game.storage import autosave
from game.storage.catalogue import saved_worlds, worlds_folder
from game.view.client.client import Client
from game.view.console_frontend import WindowFrontend
from game.view.screens.gameplay_actions import Gameplay
from game.view.screens.notice import announce_source, show_save_messages
from game.view.screens.screen import ScreenStack
from game.view.worlds.saved_world import SavedWorld
from tests.storage.helpers import ruin
from tests.view.driver import until


@pytest.fixture
def visit(player, tmp_path, monkeypatch):
    """Call it to have the player leave their world, and arrive in another."""

    def arrive(source):
        sim = source.open()
        player.client.source.close(player.sim)
        player.sim, player.client = sim, Client(sim, source, WindowFrontend(source, None, None))
        player.screens = ScreenStack(Gameplay(player.client))
        announce_source(player.screens)
        show_save_messages(player.screens)

    monkeypatch.setattr("game.paths.user_data_path", lambda *_, **__: tmp_path / "data")
    yield arrive
    player.client.source.close(player.sim)


def open_worlds(player, button):
    player.press("escape")
    player.click("New or other world")
    player.click(button)


def test_save_as_names_a_scratch_world_and_autosaves_to_it(player, visit, monkeypatch):
    visit(SavedWorld(None, "flat"))
    player.run("setblock 1 2 3 bricks")
    open_worlds(player, "Save as")
    player.type("my lake")
    player.press("enter")
    player.finish_commands()
    path = worlds_folder() / "my lake.world"
    assert load(path).get((1, 2, 3)) == "bricks"
    player.run("setblock 1 2 3 glass")
    monkeypatch.setattr(autosave, "AUTOSAVE_SECONDS", 0)
    until(lambda: player.wait(1) or load(path).get((1, 2, 3)) == "glass", "an autosave")
    player.press("escape")
    assert {"my lake", "Save and quit"} <= set(player.sees().splitlines())


@pytest.mark.parametrize(
    ("name", "words"),
    [("taken", "already"), ("../a", "allows"), ("NUL", "allows"), ("a" * 99, "60")],
)
def test_save_as_refuses_a_bad_name_and_stays_open(player, visit, name, words):
    visit(SavedWorld(worlds_folder() / "taken.world", "flat"))
    open_worlds(player, "Save as")
    player.type(name)
    player.press("enter")
    assert words in player.sees()
    assert [path.stem for path in saved_worlds()] == ["taken"]


def test_the_last_scratch_world_opens_from_the_menu(player, visit):
    visit(SavedWorld(None, "flat"))
    player.run("setblock 1 2 3 bricks")
    visit(SavedWorld(None, "void"))
    open_worlds(player, "Backups and scratch worlds")
    player.click(next(line for line in player.sees().splitlines() if "Scratch world, " in line))
    visit(player.client.next_source)
    assert player.sim.get((1, 2, 3)) == "bricks"
    assert saved_worlds() == [player.client.source.file]


def test_a_building_that_was_rewound_past_opens_from_the_menu(player, visit):
    visit(SavedWorld(path := worlds_folder() / "home.world", "flat"))
    player.wait(5)
    player.run("setblock 1 2 3 bricks")
    player.run("save")
    player.wait(9, holding={"r"})
    visit(SavedWorld(None, "flat"))
    assert load(path).get((1, 2, 3)) == "air"
    open_worlds(player, "Backups and scratch worlds")
    player.click(next(line for line in player.sees().splitlines() if "before rewind" in line))
    visit(player.client.next_source)
    assert player.sim.get((1, 2, 3)) == "bricks"


def test_a_read_only_world_says_so_at_once_and_offers_a_copy(player, visit, tmp_path):
    save(Simulation("flat"), path := tmp_path / "lent.world")
    before = path.read_bytes()
    path.chmod(0o444)
    visit(SavedWorld(path))
    assert "This world cannot be saved" in player.sees()
    player.click("Save a copy")
    player.click("Save")
    player.finish_commands()
    player.run("setblock 1 2 3 bricks")
    player.run("save")
    assert load(worlds_folder() / "lent-copy.world").get((1, 2, 3)) == "bricks"
    assert path.read_bytes() == before


def test_a_loss_is_shown_until_the_player_has_seen_it(player, visit, tmp_path):
    save(Simulation("flat"), path := tmp_path / "torn.world")
    ruin(path, "/player")
    visit(SavedWorld(path))
    assert "Lost: the player's place and hotbar." in player.sees()
    player.click("Play on")
    assert isinstance(player.screen, Gameplay)
