"""Runs a mod's command, so that a mistake in it changes nothing and names its line."""

from collections.abc import Callable, Generator, Iterable
from contextlib import nullcontext
from inspect import isgenerator
from typing import Any

from game.console.copy_player_changes import all_or_nothing
from game.console.errors import CancelledError, FailedAssertError
from game.console.parsing.context import Context
from game.console.parsing.tree import Pausable
from game.errors import RefusalError
from game.modding import watchdog
from game.modding.errors import ModError, is_raised_by_mod, mistake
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
            while not (ending := _call(declared, seconds, _go_on, result, is_watched)):
                yield
            [result] = ending
        if not isinstance(result, str | None):
            raise mistake(declared, f"A command returns text or nothing, not {result!r:.60}.")
    return result or ""


def _go_on(steps: Generator[Any, Any, object], may_pause: bool) -> list[object]:
    """A list of the generator's result, or an empty one at a pause."""
    try:
        next(steps)
        while not may_pause:
            next(steps)
    except StopIteration as end:
        return [end.value]
    return []


def _call(declared: Declaration, seconds: float, call: Callable[..., Any], *values: Any) -> Any:
    try:
        return watchdog.guarded(declared, call, *values, seconds=seconds)
    except ModError as error:
        # A refusal that the mod raises itself is an answer to the player, and no mistake.
        cause = error.__cause__
        is_answer = isinstance(cause, RefusalError) and is_raised_by_mod(cause, declared)
        if cause and (is_answer or isinstance(cause, CancelledError | FailedAssertError)):
            raise cause from None
        raise
