"""Runs a mod's command, so that a mistake in it changes nothing and names its line."""

from collections.abc import Callable, Generator, Iterable
from contextlib import nullcontext
from inspect import isgenerator
from typing import Any

from game.console.copy_player_changes import all_or_nothing
from game.console.errors import CommandError
from game.console.parsing.context import Context
from game.console.parsing.tree import Pausable
from game.errors import RefusalError
from game.modding import watchdog
from game.modding.errors import ModError, mistake
from game.modding.registry import Declaration

_SLOW_PATIENCE = 600.0  # seconds; the player can cancel sooner


def run_mod_command(
    declared: Declaration, console: Context, values: Iterable[Any], is_slow: bool, is_watched: bool
) -> Pausable:
    """While a command that can pause is watched, the player may edit, so nothing is taken back."""
    seconds = _SLOW_PATIENCE if is_slow else watchdog.PATIENCE
    with nullcontext() if is_watched else all_or_nothing(console):
        result = _call(declared, seconds, declared.code, console, *values)
        if isgenerator(result):
            steps, ending = _to_the_end(result), list[object]()
            while not ending:
                ending = _call(declared, seconds, next, steps)
                yield
            [result] = ending
        if not isinstance(result, str | None):
            raise mistake(declared, f"A command returns text or nothing, not {result!r:.60}.")
    return result or ""


def _to_the_end(steps: Generator[Any, Any, object]) -> Generator[list[object]]:
    """Yield nothing at each pause, and at last a list of the result."""
    try:
        while True:
            next(steps)
            yield []
    except StopIteration as end:
        yield [end.value]


def _call(declared: Declaration, seconds: float, call: Callable[..., Any], *values: Any) -> Any:
    try:
        return watchdog.guarded(declared, call, *values, seconds=seconds)
    except ModError as error:
        # A refusal, the mod's own or the game's, is an answer to the player and no mistake.
        if type(cause := error.__cause__) is RefusalError or isinstance(cause, CommandError):
            raise cause from None
        raise
