"""Where the game's own files are."""

from pathlib import Path

from platformdirs import user_config_path, user_data_path

ASSETS = Path(__file__).parent.parent / "assets"


def data_folder() -> Path:
    """The folder of the player's worlds, screenshots and console history. It may not exist yet."""
    return user_data_path("tidecell", appauthor=False)


def config_folder() -> Path:
    """The folder of the player's settings. It may not exist yet."""
    return user_config_path("tidecell", appauthor=False)
