"""The commands that save the world."""

from pathlib import Path

from game.console.console import Console
from game.console.files import OverwritablePath, plain_errors
from game.console.parsing.arguments import Maybe
from game.console.parsing.context import Context
from game.console.parsing.file_arguments import OutFile
from game.console.parsing.tree import Reply
from game.console.registry import command
from game.errors import RefusalError
from game.storage.errors import real_path
from game.storage.saving import save_copy


class WorldFileName(OutFile):
    def is_own(self, path: Path, context: Context) -> bool:
        own = context.frontend.world_file
        return own is not None and path == real_path(own)


_WORLD_FILE = WorldFileName()


@command("save", Maybe(_WORLD_FILE), slow=True)
def save_world(console: Console, path: Path | None) -> str:
    """Save the world to its own file, or a copy of it to FILE."""
    frontend = console.frontend
    if path and not _WORLD_FILE.is_own(path, console):
        return Reply("\n".join([f"Saved {path}", *_save_copy(console, path)]), file=str(path))
    frontend.save(console.sim)
    path = frontend.world_file
    reply = (
        f"{path} will be saved if the script ends well"
        if frontend.saves_at_end
        else f"Saved {path}"
    )
    return Reply(reply, file=str(path))


@command("save as", _WORLD_FILE, slow=True)
def save_as(console: Console, path: Path) -> str:
    """Save the world to FILE, and make that its own file from now on."""
    if _WORLD_FILE.is_own(path, console):
        return save_world(console, None)
    if not console.frontend.autosaves:
        raise RefusalError("Nothing here goes on saving a world. `save FILE` writes a copy.")
    notes = _save_copy(console, path)
    console.frontend.move_to(path)
    return Reply(
        "\n".join([f"Saved {path}, which is now this world's file", *notes]), file=str(path)
    )


def _save_copy(console: Console, path: Path) -> list[str]:
    with plain_errors("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
    return save_copy(console.sim, path, may_replace=isinstance(path, OverwritablePath))
