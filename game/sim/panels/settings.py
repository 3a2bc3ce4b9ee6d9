"""A panel's settings, which actions carry as the `key=value` text that a player types."""

import re
import zlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from game.automata import Rule
from game.automata.automaton import EDGES, checked_size, parse_size
from game.automata.colours import checked_scheme
from game.automata.errors import quoted
from game.automata.factory import converted, create
from game.automata.rule import parse_choice, parse_number, parse_whole
from game.automata.rule_strings import Bounds
from game.errors import RefusalError
from game.sim.coords import BOTTOM, TOP, BlockPos, checked
from game.sim.panels.geometry import PLANES, RIGHTWARD, Section
from game.sim.panels.panel import MOST_SIDE, AutomatonPanel, Panel, SlicePanel

Settings = Mapping[str, str]
SomePanel = TypeVar("SomePanel", bound=Panel)

SLICE = "slice"  # in place of a rule
USUAL_SIZE, USUAL_SLICE_SIZE = (64, 64), (24, 16)
MOST_SLICE_SIDE = 256
MOST_RATE = 1_000_000
_SYNONYMS = {"colors": "colours", "color": "colours", "colour": "colours"}


def _position(text: str) -> BlockPos:
    if not re.fullmatch(r"-?[0-9]{1,20}(,-?[0-9]{1,20}){2}", text):
        raise RefusalError(f"A position is written as X,Y,Z, not {quoted(text)}.", bad_word=text)
    return checked(map(int, text.split(",")))


def _switch(text: str) -> bool:
    return parse_choice("value", text, ("true", "false", "on", "off")) in ("true", "on")


Parsers = dict[str, Callable[[str], Any]]

_PLACING: Parsers = {
    "at": _position,
    "facing": lambda text: parse_choice("facing", text, RIGHTWARD),
    "blocks": lambda text: parse_number("blocks", text, 1, 256),
    "grid": _switch,
}
_RUNNING: Parsers = {
    "rate": lambda text: parse_number("rate, in generations a second,", text, 0, MOST_RATE),
    "paused": _switch,
    "colours": checked_scheme,
}
SLICE_KEYS: Parsers = _PLACING | {
    "size": lambda text: parse_size(text, MOST_SIDE),
    "corner": _position,
    "plane": lambda text: parse_choice("plane", text, PLANES),
}
AUTOMATON_KEYS: Parsers = (_PLACING | _RUNNING) | {
    "size": lambda text: parse_size(text, MOST_SIDE),
    "edges": lambda text: parse_choice("kind of edges", text, EDGES),
    "seed": lambda text: parse_whole("seed", text, -(2**63), 2**63 - 1),
    "density": lambda text: parse_number("density", text, 0, 1),
}


def new_panel(
    name: str, rule: Rule, bounds: Bounds | None, settings: Settings, seed: int
) -> AutomatonPanel:
    """A panel in its family's starting state. Without a seed it derives one from the world's."""
    values, rule = _automaton_values(settings, rule, bounds)
    (width, height), own_seed = values.get("size", USUAL_SIZE), seed ^ zlib.crc32(name.encode())
    automaton = create(rule, width, height, values.get("edges"), values.get("seed", own_seed))
    if "density" in values:
        automaton.randomise(values["density"])
    panel = AutomatonPanel(name=name, at=BlockPos(0, 0, 0), automaton=automaton)
    return _with(panel, {"rate": float(rule.usual_rate)} | values)


def new_slice(name: str, settings: Settings) -> Panel:
    """A slice that shows, unless told otherwise, the blocks in which the panel itself stands."""
    values = _values(settings, SLICE_KEYS)
    at, (width, height) = values.get("at", BlockPos(0, 0, 0)), values.get("size", USUAL_SLICE_SIZE)
    plane = values.get("plane", "zy" if values.get("facing") in ("west", "east") else "xy")
    x, y, z = at.offset(*(-{plane[0]: width, plane[1]: height}.get(a, 0) // 2 for a in "xyz"))
    corner = BlockPos(x, max(min(y, TOP + 1 - height), BOTTOM) if "y" in plane else y, z)
    return reconfigured(
        SlicePanel(name=name, at=at, section=Section(corner, plane, width, height)), settings
    )


def reconfigured(panel: Panel, settings: Settings) -> Panel:
    """A twin of a panel with other settings."""
    if isinstance(panel, SlicePanel):
        return _resliced(panel, _values(settings, SLICE_KEYS))
    assert isinstance(panel, AutomatonPanel)
    return with_rule(panel, panel.automaton.rule, None, settings)


def with_rule(
    panel: AutomatonPanel, rule: Rule, bounds: Bounds | None, settings: Settings
) -> AutomatonPanel:
    """A twin of a panel with another rule, and other settings."""
    panel, old = panel.copy(), panel.automaton
    values, rule = _automaton_values(settings, rule, bounds)
    width, height = values.get("size", panel.size)
    if rule.family == old.rule.family:
        edges = values.get("edges", old.edges)
    else:
        edges, panel.start = values.get("edges", _carried(old.edges, old.rule, rule)), None
        panel.rate = float(rule.usual_rate) if panel.rate == old.rule.usual_rate else panel.rate
    if (rule, width, height, edges) != (old.rule, *panel.size, old.edges):
        panel.automaton = converted(old, rule, width, height, edges)
        panel.start = panel.start and converted(panel.start, rule, width, height, edges)
    if "seed" in values:
        panel.automaton.seed = values["seed"] % 2**63
    if "density" in values:
        panel.automaton.randomise(values["density"])
    return _with(panel, values)


def _carried(edges: str, old: Rule, new: Rule) -> str:
    """Edges that the player chose stay with a panel; those that came with its family do not."""
    return new.usual_edges if edges == old.usual_edges else edges


def _resliced(panel: SlicePanel, values: dict[str, Any]) -> SlicePanel:
    corner, plane, *size = panel.section
    width, height = values.get("size", size)
    checked_size(width, height, MOST_SLICE_SIDE)
    section = Section(values.get("corner", corner), values.get("plane", plane), width, height)
    checked(section.box.high)
    return _with(replace(panel, section=section), values)


def _with(panel: SomePanel, values: dict[str, Any]) -> SomePanel:
    for key in values.keys() & (_PLACING | _RUNNING):
        setattr(panel, key, values[key])
    if isinstance(panel, AutomatonPanel):
        panel.sample()
    return panel


def _automaton_values(
    settings: Settings, rule: Rule, bounds: Bounds | None
) -> tuple[dict[str, Any], Rule]:
    """The values of the settings, and the rule with any of its parameters that they change."""
    values = _values(settings, AUTOMATON_KEYS | dict.fromkeys(rule.parameters, str))
    if bounds:
        size = checked_size(bounds.width, bounds.height, MOST_SIDE)
        values |= {"size": size, "edges": bounds.edges}
    return values, rule.with_parameters({k: v for k, v in values.items() if k in rule.parameters})


def _values(settings: Settings, parsers: Parsers) -> dict[str, Any]:
    values = {}
    for typed, text in settings.items():
        key = _SYNONYMS.get(typed.lower(), typed.lower())
        if key not in parsers:
            raise RefusalError.unknown("panel setting", typed, parsers)
        values[key] = parsers[key](text)
    return values


def spell(value: object) -> str:
    """A setting's value as text, from text or from a number, a switch or a position."""
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def settings_of(panel: Panel) -> dict[str, str]:
    """The settings that would make a panel like this one."""
    values: dict[str, object] = {"size": "{}x{}".format(*panel.size)}
    values |= {key: getattr(panel, key) for key in _PLACING}
    if isinstance(panel, SlicePanel):
        values |= {"corner": panel.section.corner, "plane": panel.section.plane}
    elif isinstance(panel, AutomatonPanel):
        values |= {key: getattr(panel, key) for key in _RUNNING}
        values |= {"edges": panel.automaton.edges, "seed": panel.automaton.seed}
    return {key: spell(value) for key, value in values.items()}
