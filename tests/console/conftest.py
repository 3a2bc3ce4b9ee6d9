import pytest

from game import Console, Simulation


@pytest.fixture
def console(tmp_path, monkeypatch):
    """A console on flat land, started in an empty folder."""
    (tmp_path / "start").mkdir()
    monkeypatch.chdir(tmp_path / "start")
    return Console(Simulation("flat"))
