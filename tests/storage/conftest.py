import pytest


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a lake #1.world"


@pytest.fixture
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("game.paths.user_data_path", lambda *_, **__: tmp_path / "data")
