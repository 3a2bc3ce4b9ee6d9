"""The command that saves the world."""

from pathlib import Path

from game.console.arguments import Maybe
from game.console.console import Console
from game.console.files import OutFile, plain_errors
from game.console.tree import Reply, command
from game.storage.saving import real_path, save


class WorldFile(OutFile):
    def is_own(self, path: Path, console: Console) -> bool:
        own = console.host.world_file
        return own is not None and path == real_path(own)


_WORLD_FILE = WorldFile()


@command("save", Maybe(_WORLD_FILE), slow=True)
def save_world(console: Console, path: Path | None) -> str:
    """Save the world to its own file, or a copy of it to FILE."""
    if path is None or _WORLD_FILE.is_own(path, console):
        console.host.save(console.sim)
        path = console.host.world_file
    else:
        with plain_errors("write", path):
            path.parent.mkdir(parents=True, exist_ok=True)
        save(console.sim, path)
    return Reply(f"Saved {path}", file=str(path))
