import sys

import pytest
from hypothesis import HealthCheck, settings

from game.modding.registry import REGISTRY

# The first example of a test may compile kernels, so no example has a deadline.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_user_folders(tmp_path_factory):
    """Keep tests, and the programs that they start, away from the player's worlds and settings."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for variable in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            patch.setenv(variable, str(home / "data"))
        patch.setenv("XDG_CONFIG_HOME", str(home / "config"))
        yield


@pytest.fixture(autouse=True)
def no_mods_left_behind():
    paths = list(sys.path)
    yield
    if REGISTRY.declared or REGISTRY.files:
        REGISTRY.declared, REGISTRY.files, sys.path[:] = {}, {}, paths
