"""The player's settings, and the TOML file that keeps them."""

import json
import re
import tomllib
from dataclasses import dataclass, field, fields
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

from game.errors import RefusalError
from game.view.input.key_bindings import CONTROLS, DEFAULT_KEYS, parse_chord

DEGREES_A_PIXEL = 0.15  # of the mouse, at a sensitivity of 1
# A command line or a program may go further than the menu does.
OVERRIDE_RANGES = {"view_distance": (16, 1024), "max_fps": (0, 10_000)}


class Option(NamedTuple):
    label: str
    help: str
    low: float = 0
    high: float = 1
    step: float = 1


def _option(default: Any, *option: Any) -> Any:
    return field(default=default, metadata={"option": Option(*option)})


@dataclass
class Settings:
    sensitivity: float = _option(1.0, "Mouse sensitivity", "1 is 0.15 degrees a pixel", 0.1, 5, 0.1)
    invert: bool = _option(False, "Invert the mouse", "pushing it away looks down")
    field_of_view: int = _option(70, "Field of view", "degrees from top to bottom", 30, 110, 5)
    view_distance: int = _option(128, "View distance", "in blocks", 32, 512, 32)
    interface_scale: float = _option(1.0, "Interface scale", "of text and menus", 0.75, 1.5, 0.25)
    max_fps: int = _option(60, "Most frames a second", "0 is no cap", 0, 360, 30)
    sway: bool = _option(True, "Whiskey sways the view", "turn off against motion sickness")
    hints: bool = _option(True, "Opening hints", "they turn themselves off once followed")
    keys: dict[str, str] = field(default_factory=DEFAULT_KEYS.copy)

    def nudge(self, name: str, steps: int) -> None:
        """Move a number by some steps within its range, or flip a switch."""
        value, option = getattr(self, name), OPTIONS[name]
        if isinstance(value, bool):
            setattr(self, name, not value)
        else:
            moved = min(max(value + steps * option.step, option.low), option.high)
            setattr(self, name, type(value)(round(moved, 2)))

    def override(self, options: dict[str, int]) -> None:
        """Take the options of a command line or a program, which are not kept in the file."""
        self.view_distance = options.get("view_distance", self.view_distance)
        self.max_fps = options.get("max_fps", self.max_fps)

    def bind(self, action: str, chord: str) -> None:
        """Give an action a key. An action that had the key gets the old one in exchange."""
        for other, taken in self.keys.items():
            if taken == chord:
                self.keys[other] = self.keys[action]
        self.keys[action] = chord


OPTIONS: dict[str, Option] = {f.name: f.metadata["option"] for f in fields(Settings) if f.metadata}


def checked_options(**given: int | None) -> dict[str, int]:
    """The options for `Settings.override` that are not None. One out of range is refused."""
    options = {name: value for name, value in given.items() if value is not None}
    for name, value in options.items():
        low, high = OVERRIDE_RANGES[name]
        if not isinstance(value, Integral) or not low <= value <= high:
            raise RefusalError(f"{name} is a whole number from {low} to {high}, not {value!r:.40}.")
    return options


def read_settings(path: Path) -> Settings:
    """The settings in a file, or the defaults if there is none. A mistake is refused by line."""
    try:
        return _parse(_text_of(path))
    except RefusalError as mistake:
        raise RefusalError(f"{path}, {mistake}") from None


def write_changes(path: Path, old: Settings, settings: Settings) -> None:
    """Write only the lines that differ. A file with a mistake is refused and left alone."""
    read_settings(path)
    lines = (_text_of(path) or _template()).split("\n")
    for name in OPTIONS:
        if getattr(settings, name) != getattr(old, name):
            _assign(lines, "", name, getattr(settings, name))
    for action, chord in settings.keys.items():
        if chord != old.keys[action]:
            _assign(lines, "keys", action, chord)
    text = "\n".join(lines)
    try:
        _parse(text)
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.resolve().with_suffix(".new")  # a link stays a link
        draft.write_text(text, "utf-8")
        draft.replace(path.resolve())
    except (OSError, RefusalError) as error:
        raise RefusalError(f"{path} could not be changed: {error}") from None


def _text_of(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise RefusalError("as a whole: save it as UTF-8.") from None
    except OSError as error:
        raise RefusalError(f"as a whole: {error.strerror}.") from None


def _parse(text: str) -> Settings:
    lines = text.split("\n")
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = place[1] if place else len(text.rstrip().split("\n"))
        raise RefusalError(f"line {line}: {str(error).partition(' (at ')[0]}.") from None
    except (ValueError, RecursionError):  # tomllib names no line for these
        line = lines.index(max(lines, key=len)) + 1
        raise RefusalError(f"line {line}: a value is too long or too deeply nested.") from None
    settings = Settings()
    for name, value in document.items():
        is_keys = _plain(name) == "keys" and isinstance(value, dict)
        for entry, given in value.items() if is_keys else [(name, value)]:
            try:
                (_set_key if is_keys else _set_option)(settings, _plain(entry), given)
            except RefusalError as mistake:
                row = _row_of(lines, entry)
                line = (_row_of(lines, name) or 0) if row is None else row
                raise RefusalError(f"line {line + 1}: {mistake}") from None
    return settings


def _set_option(settings: Settings, name: str, value: Any) -> None:
    if name not in OPTIONS:
        raise RefusalError.unknown("setting", name, OPTIONS)
    kind, (_, _, low, high, _) = type(getattr(settings, name)), OPTIONS[name]
    if kind is bool and not isinstance(value, bool):
        raise RefusalError(f"{name} is true or false, not {value!r:.40}.")
    if type(value) not in (kind, int, float) or not low <= value <= high:
        raise RefusalError(f"{name} is a number from {low} to {high}, not {value!r:.40}.")
    setattr(settings, name, kind(value))


def _set_key(settings: Settings, action: str, chord: Any) -> None:
    if action in OPTIONS:
        raise RefusalError(f"{action} belongs above [keys].")
    if action not in CONTROLS:
        raise RefusalError.unknown("action", action, CONTROLS)
    if not isinstance(chord, str):
        raise RefusalError(f'A key goes in quotes, as in {action} = "{DEFAULT_KEYS[action]}".')
    settings.bind(action, parse_chord(chord))


def _plain(name: str) -> str:
    return re.sub(r"[ -]", "_", name.strip(" \t\"'").lower())


def _row_of(lines: list[str], name: str) -> int | None:
    """The index of the line that gives `name` a value, or opens a table of that name."""
    for row, line in enumerate(lines):
        head = re.match(r"\s*\[*(?:keys\.)?([^=\]#]*)", line)
        if head and _plain(head[1]) == _plain(name):
            return row
    return None


def _assign(lines: list[str], table: str, name: str, value: object) -> None:
    if (row := _row_of(lines, name)) is not None:
        lines[row] = re.sub(r"=[^#]*[^#\s]", lambda _: f"= {_spelled(value)}", lines[row], count=1)
        return
    if table and _row_of(lines, table) is None:
        lines += [f"[{table}]", ""]
    start = (_row_of(lines, table) or 0) + 1 if table else 0
    lines.insert(start, f"{name} = {_spelled(value)}")


def _spelled(value: object) -> str:
    return json.dumps(value)  # JSON and TOML agree on numbers, booleans and plain strings


def _template() -> str:
    lines = [
        f"{name} = {_spelled(getattr(Settings, name))}  # {option.label}: {option.help}"
        for name, option in OPTIONS.items()
    ]
    keys = [f"{action} = {_spelled(chord)}" for action, chord in DEFAULT_KEYS.items()]
    return "\n".join([*lines, "", "[keys]", *keys, ""])
