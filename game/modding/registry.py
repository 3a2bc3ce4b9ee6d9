"""What the mods in this process have declared. Worlds hold only names, and look them up here."""

import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from inspect import unwrap
from pathlib import Path
from typing import Any, Protocol, Self

from worldgen import TERRAINS

BLOCK, SPONGE_MODEL, AUTOMATON = "block", "sponge model", "automaton"
COMMAND, TERRAIN = "command", "terrain"
PRIVATE = "_tidecell_mod_"  # begins the name of a module that `--mod` loaded

Key = tuple[str, str]  # a kind of declaration, and a name


class SourceLine(Protocol):
    """A line of a mod."""

    @property
    def file(self) -> str: ...

    @property
    def line(self) -> int: ...


@dataclass(frozen=True, eq=False)
class Declaration:
    """The result of one decorator."""

    kind: str
    name: str
    code: Any  # a function, or an object of a block's class
    details: Any  # what else its kind needs, such as an automaton's states
    module: str
    file: str
    line: int
    texture: bytes = b""  # a block's own picture, if it has one

    @classmethod
    def of(cls, kind: str, name: str, code: Callable[..., Any], details: Any = None) -> Self:
        """The declaration of a function."""
        source = unwrap(code)
        if not hasattr(source, "__code__"):  # It is an object that can be called.
            return cls(kind, name, code, details, *place_of_caller())
        file, line = source.__code__.co_filename, source.__code__.co_firstlineno
        return cls(kind, name, code, details, source.__module__, file, line)

    @property
    def key(self) -> Key:
        return self.kind, self.name

    @property
    def mod(self) -> str:
        return mod_name(self.file)


Declared = Mapping[Key, Declaration]


class ModRegistry:
    """`declared` is replaced and never changed, so a quick `is` tells whether it is the same."""

    def __init__(self) -> None:
        self.declared: Declared = {}
        self.files: Mapping[str, Path] = {}  # those that `load` ran, by their modules' names

    def add(self, declaration: Declaration) -> None:
        """A later declaration takes the place of an earlier one, as when a cell is run again."""
        self.declared = {**self.declared, declaration.key: declaration}

    def get(self, kind: str, name: str) -> Declaration | None:
        return self.declared.get((kind, name))

    def of_kind(self, kind: str) -> dict[str, Declaration]:
        return {one.name: one for one in self.declared.values() if one.kind == kind}


REGISTRY = ModRegistry()


def terrain_names() -> list[str]:
    return [*TERRAINS, *REGISTRY.of_kind(TERRAIN)]


def is_name(text: object) -> bool:
    """Whether a mod may give something this name."""
    return isinstance(text, str) and bool(re.fullmatch("[a-z][a-z0-9_]{0,39}", text))


def mod_name(file: str) -> str:
    """What messages call a mod: its file's name, unless it was typed into a REPL or a notebook."""
    path = Path(file)
    is_typed = file.startswith("<") or path.parent.name.startswith("ipykernel_")
    return "<input>" if is_typed else path.name


def place_of_caller() -> tuple[str, str, int]:
    """The module, file and line from which the game was called."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__") in (__name__, "game.mods"):
        frame = frame.f_back
    return frame.f_globals.get("__name__", ""), frame.f_code.co_filename, frame.f_lineno
