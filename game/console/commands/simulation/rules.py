"""The commands that change the rules and add materials."""

import re
import zlib
from collections.abc import Iterable
from colorsys import hsv_to_rgb
from typing import Any

from game.automata.errors import RuleError
from game.automata.rule import format_colour, parse_colour
from game.console.console import Console
from game.console.errors import CommandError
from game.console.parsing.arguments import (
    After,
    Choice,
    Integer,
    KeyValues,
    Known,
    Many,
    Maybe,
    Name,
    Rest,
    Text,
    Word,
)
from game.console.parsing.places import BOX, FILTER
from game.console.parsing.reader import Reader
from game.console.parsing.tree import Reply
from game.console.registry import command
from game.console.test_export.import_action import ImportBlocks
from game.console.wording import counted
from game.sim.actions.automata import AddTransition, RemoveTransition, ResetTransitions
from game.sim.actions.materials import (
    DENSITIES,
    MOST_DENSITY,
    AddMaterial,
    AddRule,
    RemoveRule,
    ResetRules,
    WakeRules,
    rules_to_wake,
)
from game.sim.blocks import Kind
from game.sim.coords import Box
from game.sim.materials.after_edits import land_near
from game.sim.rules.reactions import Reaction

IN_AUTOMATON = Maybe(
    After("in", Known("AUTOMATON", "automaton", lambda reader: reader.context.sim.panels.automata))
)


class RuleText(Rest):
    """A reaction between blocks; after `in AUTOMATON`, the text of a transition."""

    examples = ("stone + acid -> sand + _", "glass -> sand if #hot >= 1 chance 0.5")

    def read(self, reader: Reader) -> Any:
        text = super().read(reader)
        if reader.values[0]:
            return text
        try:
            return Reaction.parse(text)
        except RuleError as error:
            start = reader.matches[-1].end() - len(text) + error.position
            word = reader.line[start:].partition(" ")[0]
            raise CommandError(str(error), reader.line, (start, start + len(word))) from None

    def suggest(self, reader: Reader) -> Iterable[str]:
        if automaton := reader.values[0]:
            states = reader.context.sim.panels.automata[automaton].states
            return [*(state.name for state in states), "if", "chance"]
        return [*FILTER.suggest(reader), "if", "chance", "explode"]


class Colour(Word[str]):
    usage = "#rrggbb"
    examples = ("#c04080",)

    def parse(self, word: str, reader: Reader) -> str:
        return format_colour(parse_colour(word))


class Tags(Word[tuple[str, ...]]):
    usage = "a,b"

    def parse(self, word: str, reader: Reader) -> tuple[str, ...]:
        return tuple(sorted(set(re.findall(r"[^,#][^,]*", word.lower()))))

    def suggest(self, reader: Reader) -> Iterable[str]:
        return reader.context.sim.blocks.tags


def _wakes_land(console: Console, automaton: str | None, *_: object) -> bool:
    return automaton is None


@command(
    "rule add",
    IN_AUTOMATON,
    RuleText(
        "FROM [+ NEIGHBOUR] -> TO [+ NEIGHBOUR_BECOMES] [if CONDITION] [chance P] [explode RADIUS]"
    ),
    slow=_wakes_land,
)
def add_rule(console: Console, automaton: str | None, rule: Any) -> str:
    """Add a reaction between blocks, or a transition to an automaton.

    `#name` is a tag, and `_` leaves a cell as it is. A chance is per tick and touching pair. A
    condition counts neighbours (`#hot >= 2`, `sand in 1..3`) or names one (`above is air`), and
    `and` joins several. Among blocks a later rule beats an earlier one.
    """
    sim = console.sim
    if automaton:
        number = sim.apply(AddTransition(automaton, rule))
        text = str(sim.panels.automata[automaton].transitions[-1])
        return Reply(f"Rule {number} in {automaton}: {text}", number=number, rule=text)
    number = sim.apply(AddRule(rule, sim.player.block))
    text = f"Rule {number}: {rule.rule}"
    return _with_woken(console, text, [rule], number=number, rule=str(rule.rule))


@command("rule list", IN_AUTOMATON)
def list_rules(console: Console, automaton: str | None) -> str:
    """List the reactions and players' transitions, or the transitions of one automaton."""
    if automaton:
        texts = list(map(str, console.sim.panels.automata[automaton].transitions))
        return Reply("\n".join(_numbered(texts)) or f"{automaton} has no rules.", rules=texts)
    reactions = console.sim.world.chemistry.reactions
    lines = _numbered(map(_listed, reactions)) or ["There are no reactions."]
    for name, own in console.sim.panels.own_rules.items():
        lines += [f"In {name}:", *_numbered(map(str, own.transitions))]
    return Reply("\n".join(lines), rules=[str(reaction.rule) for reaction in reactions])


@command("rule remove", IN_AUTOMATON, Integer("N", 1, 10**6), slow=_wakes_land)
def remove_rule(console: Console, automaton: str | None, number: int) -> str:
    """Remove a rule by its number in `rule list`. The rules after it move up."""
    sim = console.sim
    if automaton:
        text = sim.apply(RemoveTransition(automaton, number))
        return Reply(f"Removed rule {number} in {automaton}: {text}", rule=text)
    before = sim.world.chemistry.reactions
    rule = sim.apply(RemoveRule(number, sim.player.block)).rule
    woken = rules_to_wake(before, sim.world.chemistry.reactions)
    return _with_woken(console, f"Removed rule {number}: {rule}", woken, rule=str(rule))


@command("rule reset", IN_AUTOMATON, slow=_wakes_land)
def reset_rules(console: Console, automaton: str | None) -> str:
    """Go back to the built-in reactions, or to the transitions that an automaton began with."""
    sim = console.sim
    if automaton:
        sim.apply(ResetTransitions(automaton))
        return f"Reset the rules of {automaton}."
    before = sim.world.chemistry.reactions
    sim.apply(ResetRules(sim.player.block))
    after = sim.world.chemistry.reactions
    text = f"Back to the {counted(len(after), 'built-in rule')}."
    return _with_woken(console, text, rules_to_wake(before, after))


@command("rule wake", BOX, slow=True)
def wake_rules(console: Console, box: Box) -> str:
    """Let the reactions act in a box of land that is at rest, up to 2,048 chunks at a time.

    A new rule wakes only the chunks that were changed and the land within 128 blocks of you.
    """
    sim = console.sim
    before = sim.world.awake_count
    sim.apply(WakeRules(box))
    woken = sim.world.awake_count - before
    return Reply(f"Woke {counted(woken, 'cell')} in the box {box}.", cells=woken)


@command(
    "material add",
    Name("NAME"),
    Choice(*(kind.name.lower() for kind in DENSITIES)),
    KeyValues({"color": Colour(), "density": Integer("N", 0, MOST_DENSITY), "tags": Tags()}),
)
def add_material(console: Console, name: str, word: str, options: dict[str, Any]) -> str:
    """Add a block that moves by its kind. Water's density is 1000, and the denser liquid sinks.

    Its tags bring it under the rules that name them: with `tags=fuel,wood` it burns like a log.
    """
    kind = Kind[word.upper()]
    colour, density = (
        options.get("color", _colour_for(name)),
        options.get("density", DENSITIES[kind]),
    )
    console.sim.apply(AddMaterial(name, kind, colour, density, options.get("tags", ())))
    hint = f" To make it fade: rule add {name} -> air chance 0.01" if kind is Kind.GAS else ""
    return Reply(f"Added the {word} {name}.{hint}", name=name)


@command("material import", Many(Text("STATE")))
def import_material(console: Console, palette: tuple[str, ...]) -> str:
    """Add stand-ins for Minecraft's block states, as loading a schematic with them does."""
    states = console.sim.apply(ImportBlocks(palette))
    return Reply(f"Imported {counted(len(states), 'block state')}.", states=list(states))


def _with_woken(console: Console, text: str, woken: list[Reaction], **data: object) -> Reply:
    """A reply that says where some rules were woken, as untouched land elsewhere stays at rest."""
    if not woken:
        return Reply(text, **data)
    box = land_near(console.sim.player.block)
    land = f"the box {box} and " if box else ""
    where = f"Woke {land}every changed chunk. To wake other land: rule wake BOX"
    return Reply(f"{text}\n{where}", woke=box and [*box.low, *box.high], **data)


def _colour_for(name: str) -> str:
    """A colour that the name decides, so that two new materials seldom look alike."""
    hue = zlib.crc32(name.encode()) / 2**32
    return "#" + bytes(int(255 * part) for part in hsv_to_rgb(hue, 0.6, 0.85)).hex()


def _numbered(texts: Iterable[str]) -> list[str]:
    return [f"{number}: {text}" for number, text in enumerate(texts, 1)]


def _listed(reaction: Reaction) -> str:
    return f"{reaction.rule}{f' (stopped at {reaction.stopped_at})' * bool(reaction.stopped_at)}"
