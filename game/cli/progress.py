"""A progress bar that shows only on a terminal, and only once work has taken a while."""

import sys
from time import monotonic
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.progress import Progress

_DELAY = 0.4  # seconds of silence before the bar appears


class ProgressBar:
    """Call it with what is being done, how much is done, and of how much."""

    def __init__(self) -> None:
        self._is_wanted = sys.stderr.isatty()
        self._shares_screen = self._is_wanted and sys.stdout.isatty()
        self._due = monotonic() + _DELAY
        self._shown: Progress | None = None

    def __call__(self, doing: str, done: int, total: int | None) -> None:
        if self._is_wanted and monotonic() >= self._due:
            self._due = monotonic() + 0.05
            self._shown = bar = self._shown or _started()
            bar.update(
                bar.task_ids[0], description=doing, completed=done, total=total, refresh=True
            )

    def print(self, text: str) -> None:
        """Print to standard output, clear of the bar."""
        if self._shares_screen:
            self.__exit__()
        print(text)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._shown:
            self._shown.stop()
        self._shown, self._due = None, monotonic() + _DELAY


def _started() -> "Progress":
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", total=None)
    bar.start()
    return bar
