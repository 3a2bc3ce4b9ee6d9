"""The panels of one simulation, and the automata that its players have defined."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

from game.automata import Automaton, CustomRule, Rule, parse_rule
from game.automata.automaton import Arrays
from game.automata.factory import blank
from game.automata.families.custom import built_in_rules
from game.automata.modded import ModAutomaton, ModRule
from game.automata.rule import format_colour
from game.errors import RefusalError
from game.modding.registry import AUTOMATON, Key, is_name
from game.sim.panels.geometry import PanelHit, Vector
from game.sim.panels.panel import AutomatonPanel, Panel
from game.sim.panels.settings import SLICE, new_panel, new_slice, settings_of
from game.sim.state_part import TickContext

MOST_PANELS = 256
MOST_CELLS = 2**27  # on all panels together
WORK_UNIT = 100  # of an automaton's work, in one unit of the state's


class Panels(Mapping[str, Panel]):
    """The panels by name."""

    def __init__(self) -> None:
        self._panels: dict[str, Panel] = {}
        self.own_rules: dict[str, CustomRule] = {}  # players' automata, and built-in ones changed
        self._past_trail: dict[Key, int] = {}  # of the mods' automata that have been replaced

    def __getitem__(self, name: str) -> Panel:
        return self._panels[name]

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._panels))

    def __len__(self) -> int:
        return len(self._panels)

    @property
    def is_idle(self) -> bool:
        return not self._panels or not any(panel.running for panel in self.automaton_panels())

    def named(self, name: str) -> Panel:
        if name not in self._panels:
            raise RefusalError.unknown("panel", name, self)
        return self._panels[name]

    def automaton_panel(self, name: str) -> AutomatonPanel:
        if not isinstance(panel := self.named(name), AutomatonPanel):
            raise RefusalError(
                f"'{name}' is a slice of the world, and has no automaton.", bad_word=name
            )
        return panel

    def automaton_panels(self) -> list[AutomatonPanel]:
        return [panel for panel in self._panels.values() if isinstance(panel, AutomatonPanel)]

    @property
    def automata(self) -> dict[str, CustomRule]:
        """Every automaton that is written as transitions, as it now stands, by name."""
        return built_in_rules() | self.own_rules

    @property
    def mod_rules(self) -> dict[str, ModRule]:
        """The rules of mods that any panel runs, by name."""
        rules = (
            panel.automaton.rule for panel in self.values() if isinstance(panel, AutomatonPanel)
        )
        return {rule.name: rule for rule in rules if isinstance(rule, ModRule)}

    @property
    def trail(self) -> dict[Key, int]:
        """For each automaton of a mod, a hash of all the generations that it has made here."""
        return _with_trails(self._past_trail, self._panels.values())

    def aimed_at(self, origin: Vector, direction: Vector) -> tuple[Panel, PanelHit] | None:
        """The nearest panel that a ray with a unit direction meets, and where."""
        hits = [(panel, hit) for panel in self.values() if (hit := panel.hit(origin, direction))]
        return min(hits, key=lambda pair: pair[1].distance, default=None)

    def put(self, panel: Panel) -> None:
        """Add a panel, or replace the one of its name."""
        sizes = [each.size for each in (self._panels | {panel.name: panel}).values()]
        if len(sizes) > MOST_PANELS:
            raise RefusalError(f"A world holds at most {MOST_PANELS} panels.")
        if sum(width * height for width, height in sizes) > MOST_CELLS:
            raise RefusalError(f"The panels of a world hold at most {MOST_CELLS:,} cells together.")
        if old := self._panels.get(panel.name):
            self._past_trail = _with_trails(self._past_trail, [old])
        self._panels[panel.name] = panel

    def remove(self, name: str) -> None:
        self._past_trail = _with_trails(self._past_trail, [self.named(name)])
        del self._panels[name]

    def tick(self, state: TickContext) -> None:
        for panel in self.automaton_panels():
            if panel.running:
                state.work += panel.tick(state.time) // WORK_UNIT

    def copy(self) -> Self:
        twin = type(self)()
        twin._panels = {name: panel.copy() for name, panel in self._panels.items()}
        twin.own_rules, twin._past_trail = dict(self.own_rules), self._past_trail
        return twin

    @property
    def nbytes(self) -> int:
        return sum(panel.automaton.nbytes for panel in self.automaton_panels())

    def dump(self) -> tuple[dict[str, Any], Arrays]:
        """All that decides the future, as plain data and named arrays."""
        entries, arrays = [], Arrays()
        for name, panel in self.items():
            entry: dict[str, Any] = {"name": name, "rule": SLICE, "settings": settings_of(panel)}
            if isinstance(panel, AutomatonPanel):
                now, start = panel.automaton, panel.start
                entry |= {"rule": str(now.rule), "generation": now.generation}
                entry |= {"credit": panel.credit, "start_seed": start and start.seed}
                if isinstance(now.rule, ModRule):
                    entry["mod"] = now.rule.dump()
                arrays |= _prefixed(f"{name}/now/", now) | _prefixed(f"{name}/start/", start)
            entries.append(entry)
        automata = {name: _dumped_rule(rule) for name, rule in sorted(self.own_rules.items())}
        return {"panels": entries, "automata": automata}, arrays

    @classmethod
    def load(cls, data: Mapping[str, Any], arrays: Arrays) -> Self:
        """The panels that `dump` described."""
        panels = cls()
        for name, entry in data.get("automata", {}).items():
            rule = built_in_rules().get(name) or CustomRule.define(name, entry["states"])
            panels.own_rules[rule.name] = rule.with_transitions(entry["transitions"])
        for entry in data.get("panels", []):
            panels.put(_loaded(entry, arrays, panels.own_rules))
        return panels


def _with_trails(trail: dict[Key, int], panels: Iterable[Panel]) -> dict[Key, int]:
    for panel in panels:
        automaton = getattr(panel, "automaton", None)
        if isinstance(automaton, ModAutomaton) and automaton.trail:
            key = AUTOMATON, automaton.rule.name
            trail = trail | {key: hash((trail.get(key, 0), automaton.trail))}
    return trail


def rule_of(entry: Mapping[str, Any], own: Mapping[str, Rule]) -> Rule:
    """The rule of a saved panel. A mod's is saved with it, so that the mod need not be there."""
    if "mod" not in entry:
        return parse_rule(entry["rule"], own)
    if not is_name(name := entry["rule"].partition(" ")[0]):
        raise ValueError("an impossible name of an automaton")
    return ModRule.define(name, **entry["mod"])


def _dumped_rule(rule: CustomRule) -> dict[str, Any]:
    states = [[name, format_colour(colour)] for name, colour in rule.states]
    return {"states": states, "transitions": list(map(str, rule.transitions))}


def _loaded(entry: Mapping[str, Any], arrays: Arrays, own: Mapping[str, Rule]) -> Panel:
    name = entry["name"]
    if entry["rule"] == SLICE:
        return new_slice(name, entry["settings"])
    panel = new_panel(name, rule_of(entry, own), None, entry["settings"], 0)
    now = panel.automaton
    _restore(now, entry["generation"], arrays, f"{name}/now/")
    if entry["start_seed"] is not None:
        panel.start = blank(now.rule, now.width, now.height, now.edges, entry["start_seed"])
        _restore(panel.start, 0, arrays, f"{name}/start/")
    panel.credit = max(int(entry["credit"]), 0)
    panel.samples.clear()
    panel.sample()
    return panel


def _prefixed(prefix: str, automaton: Automaton[Rule] | None) -> Arrays:
    return {prefix + key: array for key, array in automaton.arrays().items()} if automaton else {}


def _restore(automaton: Automaton[Rule], generation: int, arrays: Arrays, prefix: str) -> None:
    own = {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}
    automaton.restore(generation, own)
