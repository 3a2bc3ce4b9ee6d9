"""The five decorators with which a mod adds to the game. `docs/mods.md` shows how to use them."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from PIL import ImageColor

from game.automata.modded import ModRule, mod_rules
from game.automata.rule import format_colour
from game.automata.rule_strings import is_rule
from game.automata.transition_notation import KEYWORDS
from game.console.parsing.arguments import (
    Boolean,
    Choice,
    Duration,
    Integer,
    KeyValues,
    Many,
    Maybe,
    Number,
    Rest,
    Text,
)
from game.console.parsing.places import BLOCK, BOX, FILTER, POINT, POSITION
from game.console.registry import command
from game.errors import RefusalError
from game.graphics.mod_textures import mean_colour, read_texture
from game.modding import registry
from game.modding.errors import ModError
from game.modding.loading import declare, load
from game.modding.registry import Declaration, is_name, place_of_caller
from game.sim.actions.materials import DENSITIES
from game.sim.blocks import BlockType, Kind, built_in_blocks, mod_key
from game.sim.blocks.states import GREY, MOD_HOOKS, MOST_MOD_STATES, is_value
from game.sim.gamerules import SPONGE_MODELS, spell
from game.sim.panels.settings import AUTOMATON_KEYS, SLICE
from game.sim.physics.player import TOOLS
from worldgen import TERRAINS

__all__ = [
    "BLOCK",
    "BOX",
    "FILTER",
    "POINT",
    "POSITION",
    "Boolean",
    "Choice",
    "Duration",
    "Integer",
    "KeyValues",
    "Many",
    "Maybe",
    "ModError",
    "Number",
    "Rest",
    "Text",
    "automaton",
    "block",
    "command",
    "load",
    "sponge_model",
    "terrain",
]

Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)


def sponge_model(name: str) -> Callable[[Function], Function]:
    """Declare `search(world, sponge)`, which yields the cells that a sponge is to dry."""
    _check_name("sponge_model", name, name in SPONGE_MODELS)
    return _declaring(registry.SPONGE_MODEL, name, ("world", "sponge"))


def terrain(name: str) -> Callable[[Function], Function]:
    """Declare `land(x, y, z, seed)`, which returns the block names at arrays of coordinates."""
    _check_name("terrain", name, name in TERRAINS)
    return _declaring(registry.TERRAIN, name, ("x", "y", "z", "seed"))


def automaton(name: str, states: Mapping[str, str]) -> Callable[[Function], Function]:
    """Declare `step(cells, random)`, which returns the next generation.

    `states` gives the name and the colour of each state, from 0. Any further argument whose default
    is a number, or True or False, becomes a parameter of the rule.
    """
    _check_name("automaton", name, name == SLICE or (name not in mod_rules() and is_rule(name)))
    if not isinstance(states, Mapping):
        raise RefusalError('Write states as in {"off": "#ffffff", "on": "#000000"}.')
    colours = [(str(state), _colour(colour)) for state, colour in states.items()]

    def decorate(step: Function) -> Function:
        _check_arguments(step, ("cells", "random"))
        others = list(inspect.signature(step).parameters.values())[2:]
        defaults = [
            (one.name, one.default) for one in others if isinstance(one.default, int | float)
        ]
        for key, _ in defaults:
            if key.lower() in AUTOMATON_KEYS:
                raise RefusalError(f"'{key}' is a setting of every panel. Rename that parameter.")
        declare(
            Declaration.of(registry.AUTOMATON, name, step, ModRule.define(name, colours, defaults))
        )
        return step

    return decorate


def block(
    name: str,
    color: str | None = None,
    *,
    texture: str | Path | None = None,
    glow: int = 0,
    tags: Iterable[str] = (),
    properties: Mapping[str, Iterable[object]] | None = None,
) -> Callable[[Class], Class]:
    """Declare a solid block. The methods of the class, if it has any, are its handlers.

    `texture` is a picture beside the mod, and `glow` the light that it gives, up to 15. Each of
    `properties` lists its values, the default first.
    """
    built_in = built_in_blocks().types.values()
    taken = {*TOOLS, *KEYWORDS, *(each for one in built_in for each in (one.name, *one.aliases))}
    _check_name("block", name, name in taken)
    if not isinstance(glow, int) or not 0 <= glow <= 15:
        raise RefusalError(f"A block's glow is a whole number from 0 to 15, not {glow!r:.40}.")
    module, file, line = place_of_caller()
    picture = read_texture(Path(file).parent / texture) if texture else b""
    kind = BlockType(
        name,
        _colour(color) if color else mean_colour(picture) if picture else GREY,
        glow=int(glow),
        density=DENSITIES[Kind.SOLID],
        tags=_tags(tags),
        key=mod_key(name),
        properties=_properties(properties or {}),
    )

    def decorate(handlers: Class) -> Class:
        if not isinstance(handlers, type):
            raise RefusalError("Put @mods.block above a class, whose methods are the handlers.")
        details = replace(kind, hooks=_hooks(code := handlers()))
        declare(Declaration(registry.BLOCK, name, code, details, module, file, line, picture))
        return handlers

    return decorate


def _declaring(kind: str, name: str, arguments: tuple[str, ...]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        _check_arguments(function, arguments)
        declare(Declaration.of(kind, name, function))
        return function

    return decorate


def _check_name(decorator: str, name: object, is_taken: bool) -> None:
    if callable(name):
        raise RefusalError(f'Give it a name, as in @mods.{decorator}("my_name").')
    if not is_name(name):
        raise RefusalError(
            f"{name!r:.60} cannot be a name. Use a small letter, and then up to 39 small letters, "
            "digits or underscores."
        )
    if is_taken:
        raise RefusalError(f"The game already uses the name '{name}'. Choose another.")


def _check_arguments(function: Any, wanted: tuple[str, ...], lead: str = "") -> None:
    try:
        inspect.signature(function).bind(*wanted)
    except TypeError:
        name = getattr(function, "__name__", "This")
        raise RefusalError(f"{name} must be a function of ({lead}{', '.join(wanted)}).") from None


def _hooks(code: object) -> tuple[str, ...]:
    hooks = tuple(
        name for name in dir(code) if name.startswith("on_") and callable(getattr(code, name))
    )
    for name in hooks:
        if name not in MOD_HOOKS:
            raise RefusalError.unknown("handler", name, MOD_HOOKS)
        _check_arguments(handler := getattr(code, name), ("world", "at"), "self, ")
        if inspect.isgeneratorfunction(handler) or inspect.iscoroutinefunction(handler):
            raise RefusalError(f"{name} cannot yield or wait. To act later, call world.schedule.")
    return hooks


def _colour(text: object) -> str:
    try:
        red, green, blue = ImageColor.getrgb(str(text))[:3]
    except ValueError:
        raise RefusalError(f'Write a colour as "#3366cc" or "blue", not {text!r:.40}.') from None
    return format_colour((red, green, blue))


def _tags(tags: Iterable[str]) -> tuple[str, ...]:
    names = [str(tag).removeprefix("#") for tag in ([tags] if isinstance(tags, str) else tags)]
    for tag in names:
        _check_name("block", tag, tag in KEYWORDS or tag == "foreign")
    return tuple(dict.fromkeys(names))


def _properties(given: Mapping[str, Iterable[object]]) -> tuple[tuple[str, ...], ...]:
    if not isinstance(given, Mapping):
        raise RefusalError('Write properties as in {"lit": [False, True], "speed": range(1, 5)}.')
    rows = [(key, *_values(key, given[key])) for key in sorted(given)]
    if math.prod(len(row) - 1 for row in rows) > MOST_MOD_STATES:
        raise RefusalError(
            f"A block has at most {MOST_MOD_STATES:,} states. Use world.data for more."
        )
    return tuple(rows)


def _values(key: str, values: Any) -> list[str]:
    _check_name("block", key, False)
    is_listed = isinstance(values, list | tuple | range)  # A set has no first.
    words = list(dict.fromkeys(map(spell, values[: MOST_MOD_STATES + 1]))) if is_listed else []
    if not words or not all(map(is_value, words)):
        raise RefusalError(
            f"List the values of {key}, the default first: words, whole numbers, or False and True."
        )
    return words
