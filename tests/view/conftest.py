import pytest

from tests.view.player import Player


@pytest.fixture
def player(tmp_path, monkeypatch):
    """A newcomer on flat ground, who looks down at the top of block 0 -1 2."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    player = Player()
    player.sim.player.face(0, 40)
    return player
