import pytest

from game import Console, Simulation
from game.modding import watchdog


@pytest.fixture
def sim():
    return Simulation("flat")


@pytest.fixture
def console(sim, tmp_path):
    return Console(sim, folder=tmp_path)


@pytest.fixture
def impatient(monkeypatch):
    """An endless loop is stopped sooner. The kernels are loaded first, as that may be slow."""
    Simulation().set((0, 0, 0), "water")
    monkeypatch.setattr(watchdog, "PATIENCE", 0.3)
