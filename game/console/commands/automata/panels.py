"""Commands that add, set and step panels, and define automata."""

import re
from collections.abc import Iterable

from game.automata import classics, rule_names
from game.automata.automaton import parse_size
from game.automata.colours import SCHEMES
from game.automata.factory import is_warm, warm_up_for
from game.automata.families.turing import PRESETS
from game.automata.kernels.walk_styles import STYLES
from game.automata.patterns.lookup import find_pattern
from game.console.console import Console
from game.console.parsing.arguments import (
    Argument,
    Integer,
    Known,
    Many,
    Maybe,
    Name,
    Number,
    Word,
    unquoted,
)
from game.console.parsing.places import Position
from game.console.parsing.reader import Reader
from game.console.parsing.tree import Reply
from game.console.registry import command
from game.console.wording import counted
from game.errors import RefusalError
from game.sim.actions.automata import AddAutomaton
from game.sim.actions.drawing import StampPattern
from game.sim.actions.panels import (
    AddPanel,
    ClearPanel,
    RandomisePanel,
    RemovePanel,
    ResetPanel,
    SetPanel,
    SetRule,
    StepPanel,
)
from game.sim.coords import BOTTOM, EDGE, TOP, BlockPos
from game.sim.panels import AutomatonPanel, Panel
from game.sim.panels.geometry import PLANES, RIGHTWARD
from game.sim.panels.settings import AUTOMATON_KEYS, SLICE, SLICE_KEYS, settings_of, spell

MOST_STEPS = 10**10
QUICK_CELLS = 2**19  # an edit to a larger panel may take longer than a frame
AHEAD = 6  # blocks from the player to a new panel

Settings = dict[str, str]

PANEL = Known("NAME", "panel", lambda reader: reader.context.sim.panels.keys())

_SWITCH = "true", "false"
_OFFERS: dict[str, Iterable[str]] = {
    "size": ("64x64", "128x128", "256x256"),
    "facing": RIGHTWARD,
    "edges": ("wrap", "dead"),
    "colours": SCHEMES,
    "grid": _SWITCH,
    "paused": _SWITCH,
    "plane": PLANES,
    "preset": PRESETS,
    "style": STYLES,
}


class RuleWords(Argument[str]):
    """A rule's name or notation: the words up to the first KEY=VALUE."""

    usage = "RULE"
    examples = ("B36/S23", "W30", "/2/3", "B2-a/S12", "R2,C0,M1,S5..9,B6..8,NN", "B3/S23:T20,10")

    def read(self, reader: Reader) -> str:
        words = [reader.take(self)]
        while reader.peek() and "=" not in reader.peek():
            words.append(reader.take(self))
        return " ".join(map(unquoted, words))

    def suggest(self, reader: Reader) -> Iterable[str]:
        return [*sorted([*rule_names(), *reader.context.sim.panels.own_rules]), SLICE, *classics()]


class Assignments(Argument[Settings]):
    """KEY=VALUE words as text, but with `~` in a position worked out."""

    examples = ("size=9x5", "rate=100", "at=1,2,3", "blocks=3", "density=0.3", "p=0.1", "seed=4")

    def __init__(self, is_required: bool = False) -> None:
        self.is_required = is_required
        self.usage = "KEY=VALUE ..." if is_required else "[KEY=VALUE ...]"

    def read(self, reader: Reader) -> Settings:
        settings: Settings = {}
        while reader.peek() or (self.is_required and not settings):
            key, _, value = reader.take(self).partition("=")
            try:
                settings[key.lower()] = self._value(key.lower(), value, settings, reader)
            except RefusalError as refusal:
                raise reader.error(str(refusal)) from None
        reader.expected.append(self)
        return settings

    def _value(self, key: str, value: str, earlier: Settings, reader: Reader) -> str:
        if not value:
            raise RefusalError(
                f"Write a setting as KEY=VALUE; '{key:.40}' has no value.", bad_word=key
            )
        if key in earlier:
            raise RefusalError(f"The setting {key:.40} is given twice.")
        if key in ("at", "corner"):
            return spell(Position("X,Y,Z").parse(value, reader))
        if key in AUTOMATON_KEYS:
            AUTOMATON_KEYS[key](value)
        return value

    def suggest(self, reader: Reader) -> Iterable[str]:
        key, equals, _ = reader.partial.lower().partition("=")
        if equals:
            return [f"{key}={value}" for value in _OFFERS.get(key, ())]
        panel = reader.context.sim.panels.get(reader.values[0])
        if isinstance(panel, AutomatonPanel):
            return [f"{key}=" for key in (*AUTOMATON_KEYS, *panel.automaton.rule.parameters)]
        is_slice = panel or reader.values[-1].lower() == SLICE
        return [f"{key}=" for key in (SLICE_KEYS if is_slice else AUTOMATON_KEYS)]


class StateColour(Word[tuple[str, str]]):
    usage = "STATE=#rrggbb"
    examples = ("off=#ffffff", "on=#102030")

    def parse(self, word: str, reader: Reader) -> tuple[str, str]:
        name, equals, colour = word.partition("=")
        if not equals:
            raise self.refusal(word, "a name and a colour, such as sick=#d02020")
        return name, colour


def is_large(console: Console, name: str, *values: object) -> bool:
    """Whether a command on a panel, with these further values, may touch many cells."""
    sizes = [console.sim.panels[name].size] if name in console.sim.panels else []
    if values and isinstance(settings := values[-1], dict) and "size" in settings:
        sizes.append(parse_size(settings["size"]))
    return any(width * height > QUICK_CELLS for width, height in sizes)


def _starts_slowly(console: Console, name: str, rule: str, settings: Settings) -> bool:
    may_bring_a_size = ":" in rule or re.search(r"\.[a-z]", rule.lower())  # a suffix, or a file
    return bool(may_bring_a_size) or not is_warm() or is_large(console, name, settings)


@command("panel add", Name("NAME"), RuleWords(), Assignments(), slow=_starts_slowly)
def add(console: Console, name: str, rule: str, settings: Settings) -> str:
    """Put up a panel that runs a rule, a built-in pattern or a pattern file, or shows a `slice`.

    Settings: `size=WxH` in cells; `at=X,Y,Z`, the middle of its bottom edge; `facing`; `blocks`,
    its longer side; `grid`; `rate` in generations a second; `paused`; `edges`; `colours`; `seed`;
    `density`; and the rule's own parameters. A slice takes `corner=X,Y,Z` and `plane=xy|zy|xz`.
    """
    sim, settings = console.sim, _in_front(console) | settings
    is_slice, own = rule.lower() == SLICE, sim.panels.own_rules
    pattern = None if is_slice else find_pattern(rule, console.search_path, own)
    with sim.atomic():
        sim.apply(AddPanel(name, pattern.rule if pattern else rule, settings))
        if pattern:
            sim.apply(ClearPanel(name))
            sim.apply(StampPattern(name, pattern, keep_rule=True))
    warm_up_panel(sim.panels[name])
    return describe(sim.panels[name], "Added ", with_place=True)


@command("panel list")
def list_panels(console: Console) -> str:
    """List the panels with their rules."""
    replies = [describe(panel, with_place=True) for panel in console.sim.panels.values()]
    return Reply("\n".join(replies) or "There are no panels.", panels=[r.data for r in replies])


@command("panel set", PANEL, Assignments(is_required=True), slow=is_large)
def set_panel(console: Console, name: str, settings: Settings) -> str:
    """Change the settings of `panel add`, or the rule's parameters, while the panel runs."""
    return _changed(console, SetPanel(name, settings))


@command("panel rule", PANEL, RuleWords(), Assignments(), slow=_starts_slowly)
def set_rule(console: Console, name: str, rule: str, settings: Settings) -> str:
    """Change the rule. The cells stay if it is of their family; otherwise it starts afresh."""
    reply = _changed(console, SetRule(name, rule, settings))
    warm_up_panel(console.sim.panels[name])
    return reply


def _takes_long(console: Console, name: str, generations: int) -> bool:
    automaton = console.sim.panels.automaton_panel(name).automaton
    return 4 * generations > automaton.stride or is_large(console, name)


@command("panel step", PANEL, Maybe(Integer("N", 0, MOST_STEPS), 1), slow=_takes_long)
def step(console: Console, name: str, generations: int) -> str:
    """Step a panel by N generations, paused or not, with no tick passing."""
    sim = console.sim
    stride = 4 * sim.panels.automaton_panel(name).automaton.stride
    with sim.atomic():
        for done in range(0, generations, stride):
            console.progress("Stepping", done, generations)
            sim.apply(StepPanel(name, min(stride, generations - done)))
    return describe(sim.panels[name])


@command("panel population", PANEL, slow=is_large)
def population(console: Console, name: str) -> str:
    """Say how many cells are not in state 0, and how many are in each state."""
    automaton = console.sim.panels.automaton_panel(name).automaton
    counts = {state.name: n for state, n in zip(automaton.rule.states, automaton.populations)}
    text = f"{automaton.population} at generation {automaton.generation}"
    if len(counts) > 2:
        text += f" ({', '.join(f'{n} {state}' for state, n in counts.items() if n)})"
    data = {"population": automaton.population, "generation": automaton.generation}
    return Reply(text, **data, states=counts)


@command("panel pause", PANEL)
def pause(console: Console, name: str) -> str:
    """Stop a panel from stepping with the tick."""
    return _changed(console, SetPanel(name, {"paused": True}))


@command("panel resume", PANEL)
def resume(console: Console, name: str) -> str:
    """Let a paused panel step with the tick again."""
    return _changed(console, SetPanel(name, {"paused": False}))


@command("panel clear", PANEL, slow=is_large)
def clear(console: Console, name: str) -> str:
    """Put every cell in state 0, at generation 0."""
    console.sim.apply(ClearPanel(name))
    return describe(console.sim.panels[name])


@command(
    "panel randomise",
    PANEL,
    Maybe(Number("DENSITY", 0, 1)),
    slow=is_large,
    aliases=["panel randomize"],
)
def randomise(console: Console, name: str, density: float | None) -> str:
    """Start again from a new soup, in which DENSITY of the cells are not in state 0."""
    console.sim.apply(RandomisePanel(name, density))
    return describe(console.sim.panels[name])


@command("panel reset", PANEL, slow=is_large)
def reset(console: Console, name: str) -> str:
    """Go back to the cells that the panel last had at generation 0."""
    console.sim.apply(ResetPanel(name))
    return describe(console.sim.panels[name])


@command("panel remove", PANEL)
def remove(console: Console, name: str) -> str:
    """Take a panel down."""
    console.sim.apply(RemovePanel(name))
    return f"Removed {name}"


@command("automaton add", Name("NAME"), Many(StateColour()))
def add_automaton(console: Console, name: str, states: tuple[tuple[str, str], ...]) -> str:
    """Define an automaton by its states, from state 0. `rule add in NAME` gives it transitions."""
    console.sim.apply(AddAutomaton(name, states))
    return f"Added the automaton {name}, with {counted(len(states), 'state')}"


@command("automaton list")
def list_automata(console: Console) -> str:
    """List the automata that are written as transitions, with their states and transitions."""
    lines = []
    for rule in console.sim.panels.automata.values():
        lines.append(f"{rule}: {', '.join(state.name for state in rule.states)}")
        lines += [f"  {number}. {each}" for number, each in enumerate(rule.transitions, 1)]
    return "\n".join(lines)


def describe(panel: Panel, lead: str = "", with_place: bool = False) -> Reply:
    """A line that says what a panel runs and how far it has got."""
    settings = settings_of(panel)
    where = f"{settings['size']}" + f" at {panel.at} facing {panel.facing}" * with_place
    if not isinstance(panel, AutomatonPanel):
        text = f"{lead}{panel.name}: {panel.caption}, {where}"
        return Reply(text, name=panel.name, rule=SLICE, settings=settings)
    automaton = panel.automaton
    counts = {"generation": automaton.generation, "population": automaton.population}
    pace = f"rate {min(panel.rate, panel.top_rate):.10g}" if panel.running else "paused"
    pace = "at rest, as its mod is missing" if automaton.rule.is_missing else pace
    pace += " (the most for its size)" * (panel.running and panel.rate > panel.top_rate)
    text = f"{lead}{panel.name}: {automaton.rule}, {where}, {automaton.edges} edges, {pace}"
    text += "".join(f", {key} {value}" for key, value in counts.items())
    return Reply(text, name=panel.name, rule=str(automaton.rule), settings=settings, **counts)


def warm_up_panel(panel: Panel) -> None:
    """Compile now, which a slow command does off the frame, what the next tick would have to."""
    if isinstance(panel, AutomatonPanel):
        warm_up_for(panel.automaton.rule)


def _changed(console: Console, action: SetPanel | SetRule) -> str:
    """Apply a change, and say so if it cost the panel any cells."""
    before = console.sim.panels[action.name]
    console.sim.apply(action)
    after = console.sim.panels[action.name]
    reply = describe(after, with_place=(before.at, before.facing) != (after.at, after.facing))
    if isinstance(before, AutomatonPanel) and isinstance(after, AutomatonPanel):
        old, new = before.automaton, after.automaton
        is_carried = old.rule.family == new.rule.family and "density" not in action.settings
        if is_carried and (lost := old.population - new.population) > 0:
            return Reply(f"{reply}. Dropped {counted(lost, 'cell')} that did not fit", **reply.data)
    return reply


def _in_front(console: Console) -> Settings:
    """A place ahead of the player, facing them, and to the side of any panel already there."""
    player = console.origin
    facing = player.facing.opposite.name.lower()
    x, y, z = player.block.relative(player.facing, AHEAD)
    ahead = BlockPos(max(-EDGE, min(x, EDGE)), max(BOTTOM, min(y, TOP)), max(-EDGE, min(z, EDGE)))
    taken = {panel.at for panel in console.sim.panels.values()}
    places = (ahead.relative(RIGHTWARD[facing], 7 * index) for index in range(len(taken) + 1))
    return {"at": spell(next(at for at in places if at not in taken)), "facing": facing}
