from contextlib import closing

import pytest

from game.errors import RefusalError
from game.view.engine import startup
from tests.view.driver import Display, unavailable
from tests.view.player import Player


@pytest.fixture
def app():
    """The process's one Ursina app, offscreen. Import Ursina only after asking for this."""
    try:
        return startup.start((320, 180), offscreen=True)
    except RefusalError as refusal:
        unavailable(str(refusal))


@pytest.fixture
def window(app):
    from game.view.engine.window import Window

    with closing(Window()) as window:
        window.show_world(True)
        yield window


@pytest.fixture
def display():
    with closing(Display()) as display:
        yield display


@pytest.fixture
def player(tmp_path, monkeypatch):
    """A newcomer on flat ground, who looks down at the top of block 0 -1 2."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    player = Player()
    player.sim.player.face(0, 40)
    return player
