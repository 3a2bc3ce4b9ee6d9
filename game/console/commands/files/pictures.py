"""Commands that take pictures of the window."""

import threading
from pathlib import Path

from game.console.console import Console
from game.console.files import dated_file, writing
from game.console.parsing.arguments import Duration, Maybe
from game.console.parsing.file_arguments import OutFile
from game.console.parsing.tree import Reply
from game.console.registry import command
from game.console.wording import decimal


def _is_off_main_thread(console: Console, path: Path | None) -> bool:
    """Only the main thread can draw, so another must wait for a frame."""
    return threading.current_thread() is not threading.main_thread()


@command("screenshot", Maybe(OutFile(".png")), slow=_is_off_main_thread)
def screenshot(console: Console, path: Path | None) -> str:
    """Save the player's view as a PNG, by default in the game's data folder."""
    path = path or dated_file("screenshots", ".png")
    with writing(path) as draft:
        console.frontend.screenshot(console.sim, draft)
    return Reply(f"Saved {path}", file=str(path))


class GifFile(OutFile):
    def fits(self, word: str) -> bool:
        return not word.rstrip("st").replace(".", "", 1).isdecimal()


@command("record", Maybe(GifFile(".gif")), Maybe(Duration("TIME", 1, 1200), 200))
def record(console: Console, path: Path | None, ticks: int) -> str:
    """Record the window as an animated GIF, for `10s` by default and `60s` at most."""
    path = path or dated_file("screenshots", ".gif")
    console.frontend.record(path, ticks / 20)
    return Reply(f"Recording {decimal(ticks / 20)} s to {path}", file=str(path))


@command("record stop")
def stop(console: Console) -> str:
    """End the recording early."""
    console.frontend.stop_recording()
    return "The recording has stopped."
