"""All of a damaged world but its chunks, put together piece by piece.

It starts from the parts of a new world. Each piece of the damaged one is added if the world can
still be loaded with it; failing that, the backup's piece is. So a lost record costs only itself.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict
from functools import cached_property
from typing import Any
from urllib.parse import unquote

import numpy as np

from game.modding.registry import BLOCK, Key
from game.sim.blocks import BlockType, Kind, built_in_blocks, mod_key, split_state
from game.sim.blocks.states import GREY
from game.sim.chunks.land import Land
from game.sim.panels import Panels
from game.sim.panels.collection import rule_of
from game.sim.panels.settings import new_panel
from game.sim.physics.player import Player
from game.sim.simulation import Clock
from game.sim.state import State
from game.sim.world import World
from game.storage.backups import Backup
from game.storage.errors import DamageError, decoding
from game.storage.records.database import FEATURES
from game.storage.records.features import KNOWN, MOD_FILES, check_known, mod_files
from game.storage.records.non_chunk_state import (
    ARRAYS,
    Parts,
    array_name,
    assemble,
    part_names,
    parts_of,
    read_part,
    read_parts,
    registry,
)
from game.storage.records.stored_chunks import EDITED, UNTOUCHED, chunk_names, states_in
from game.storage.rescue.repair import Repairer
from worldgen.void_and_flat import Void

_TIME, _TYPES, _RULES = "/state/time", "/state/types", "/state/rules"
_PANELS, _ENTITIES = "/state/panels", "/state/entities"
_ENTITY_COLUMNS = array_name("entities/")
_WHAT_ENTITIES_ARE = "kind", "label", "position"  # Their other columns say only how they move.
_WORDS = {
    "/clock": "the tick rate",
    "/player": "the player's place and hotbar",
    "/state/gamerules": "the game rules",
    "/state/growth": "the count of how far rules have grown",
    "/state/signs": "the signs",
    "/state/stopped": "the note of which runaway rules were stopped",
    _TIME: "the number of the tick",
    "/arrays/awake": "the motion of materials, which rest until they are disturbed",
    "/arrays/bookings": "the motion of water and lava, which rest until they are disturbed",
}
_OF_MODS = {MOD_FILES: "the names of the mods", "/state/mods": "what the mods' blocks remembered"}
# These fit only the blocks and rules of their own tick, so an older backup's are of no use.
_OF_ONE_TICK = {"/arrays/awake", "/arrays/bookings", "/state/growth", "/state/stopped"}


def repaired_parts(repairer: Repairer) -> Parts:
    """Parts that `assemble` accepts. What they lack is added to the repairer's report."""
    return _Rebuilder(repairer).parts()


class _Rebuilder:
    def __init__(self, repairer: Repairer) -> None:
        self._repairer, self._tree, self._report = repairer, repairer.tree(), repairer.report
        self._found: Parts = {}
        self._names = part_names(self._tree)
        for name in self._names:
            with suppress(DamageError), decoding(repairer.path):
                self._found[name] = read_part(self._tree, name)
        check_known(self._found.get(FEATURES), repairer.path)
        self._good: Parts = {}

    def parts(self) -> Parts:
        self._begin()
        self._add_blocks()
        self._add_rules()
        grouped = "/generator", "/palette", "/state/terrain", "/state/seed", _TYPES, _RULES
        for name in list(self._good):
            if not name.startswith(
                (*grouped, FEATURES, *_OF_MODS, _PANELS, _ENTITIES, _ENTITY_COLUMNS)
            ):
                self._add([name], _WORDS.get(name, f"the record {name}"))
        for name, what in _OF_MODS.items():
            if name in self._names:
                self._add([name], what)
        self._add_entities()
        self._add_panels()
        return self._good

    @cached_property
    def _backup(self) -> tuple[Parts, Backup] | None:
        return self._repairer.from_backup(read_parts)

    @property
    def _old(self) -> Parts:
        return self._backup[0] if self._backup else {}

    def _works(self, attempt: Callable[[], object]) -> bool:
        with suppress(DamageError), decoding(self._repairer.path):
            attempt()
            return True
        return False

    def _loads(self, more: Parts) -> bool:
        return self._works(lambda: assemble(self._good | more, lambda _: None))

    def _take(self, source: Parts, names: Iterable[str]) -> bool:
        """Add some records, if they are all there and the world loads with them."""
        more = {name: source.get(name) for name in names}
        if is_taken := more.keys() <= source.keys() and self._loads(more):
            self._good |= more
        return is_taken

    def _add(self, names: list[str], what: str) -> None:
        if not self._take(self._found, names):
            fits = _OF_ONE_TICK.isdisjoint(names) or self._old.get(_TIME) == self._good[_TIME]
            self._tell(what, fits and self._take(self._old, names))

    def _tell(self, what: str, is_from_backup: bool, instead: str = "") -> None:
        self._repairer.file.is_damaged = True
        if is_from_backup and self._backup:
            self._report.restored(what, self._backup[1])
        else:
            self._report.lost(what, instead)

    # The terrain

    def _begin(self) -> None:
        """Start from a new world of the same terrain and seed, which a file holds twice."""
        found = self._found
        twin = {"name": found.get("/state/terrain"), "seed": found.get("/state/seed")}
        if self._begin_with(found.get("/generator")) or self._begin_with(twin):
            self._take(found, ["/state/terrain"])
            self._take(found, ["/state/seed"])
        elif not self._begin_with(self._old.get("/generator")):
            self._begin_with({"name": "flat", "seed": 0})
            self._tell("the terrain and its seed", False, "Land that was never seen is flat.")

    def _begin_with(self, generator: Any) -> bool:
        def begin() -> None:
            land = Land.of(generator["name"], generator["seed"], built_in_blocks())
            state, player = State(land.name, land.seed, World(land)), _new_player(land)
            self._good = parts_of(state, player.dump(), asdict(Clock())) | {FEATURES: KNOWN}

        if is_begun := self._works(begin) and self._loads({}):
            self._repairer.generator = generator
        return is_begun

    # Blocks and rules

    def _add_blocks(self) -> None:
        """Register every state that a chunk holds, with a stand-in for a type that is lost."""
        self._add([_TYPES], "the player's materials")
        self._take(self._found, ["/palette"])
        states = dict.fromkeys([*self._good["/palette"], *sorted(self._states_in_chunks())])
        types = {entry["name"]: entry for entry in self._good[_TYPES]}
        for name in self._mod_blocks():  # Each gets all the rest back from its mod.
            types.setdefault(name, BlockType(name, GREY, key=mod_key(name)).dump())
        for name, properties in _unknown(states, {*types, *built_in_blocks().types}).items():
            old = [entry for entry in self._old.get(_TYPES, ()) if entry["name"] == name]
            types[name] = old[0] if old else _stand_in(name, properties).dump()
            if not old:
                self._tell(f"what {name} is like", False, "Its blocks are kept, in plain grey.")
        self._take({_TYPES: list(types.values())}, [_TYPES])
        self._good["/palette"] = self._sound_states(list(states))

    def _mod_blocks(self) -> list[str]:
        keys: list[Key] = []
        self._works(lambda: keys.extend(mod_files(self._found)))
        return [name for kind, name in keys if kind == BLOCK]

    def _states_in_chunks(self) -> set[str]:
        states = set[str]()
        folders = (EDITED, UNTOUCHED) if self._mod_blocks() else (EDITED,)
        for name in (name for folder in folders for name in chunk_names(self._tree, folder)):
            with suppress(DamageError):
                states.update(states_in(self._tree, name))
        return states - built_in_blocks().ids.keys()

    def _sound_states(self, states: list[str]) -> list[str]:
        """Those that a registry accepts. The list is halved until the others are found."""
        if self._works(lambda: registry(self._good[_TYPES], states)):
            return states
        if not (half := len(states) // 2):
            return []
        return self._sound_states(states[:half]) + self._sound_states(states[half:])

    def _add_rules(self) -> None:
        rules = self._found.get(_RULES)
        if not isinstance(rules, list):
            self._add([_RULES], "the player's rules")
        elif not self._take(self._found, [_RULES]):
            self._good[_RULES] = []
            for rule in rules:
                if not self._take({_RULES: [*self._good[_RULES], rule]}, [_RULES]):
                    self._tell(f"the rule {rule}", False)

    # Entities and panels

    def _add_entities(self) -> None:
        columns = [name for name in self._good if name.startswith(_ENTITY_COLUMNS)]
        names, found = [_ENTITIES, *columns], self._found
        counts = [len(found[name]) for name in columns if name in found and found[name].ndim]
        still = self._still_entities(columns, counts[0]) if counts else {}
        if not self._take(still | found, names):
            self._add(names, "the items, walkers and pebbles")
        elif counts[0] and not found.keys() >= {*columns}:
            self._tell("how items, walkers and pebbles were moving", False)

    def _still_entities(self, columns: list[str], count: int) -> Parts:
        """Stand-ins for lost records, except those that say what each entity is, and where."""
        stand_ins = {_ENTITIES: self._good[_ENTITIES]}
        for name in columns:
            empty, column = self._good[name], name.removeprefix(_ENTITY_COLUMNS)
            if not (count and column in _WHAT_ENTITIES_ARE):
                least = int(column == "hold")
                stand_ins[name] = np.full((count, *empty.shape[1:]), least, empty.dtype)
        return stand_ins

    def _add_panels(self) -> None:
        listed: Any = self._found.get(_PANELS)
        if not self._is_list_of_panels(listed):
            listed = self._old.get(_PANELS, self._good[_PANELS])
            names = {_panel_of(name) for name in self._found} - {None}
            what = "the rules and settings of the panels"
            self._tell(what, self._is_list_of_panels(self._old.get(_PANELS)))
            for name in sorted(map(str, names - {entry["name"] for entry in listed["panels"]})):
                self._tell(f"the panel {name}", False)
        entries, arrays = [], Parts()
        for entry in listed["panels"]:
            alone = listed | {"panels": [entry]}
            if (own := self._arrays_of_panel(alone)) is None:
                self._tell(f"the panel {entry['name']}", False)
            else:
                entries.append(entry)
                arrays |= own
        self._good |= {_PANELS: listed | {"panels": entries}} | arrays

    def _is_list_of_panels(self, listed: Any) -> bool:
        return self._works(lambda: [entry["name"] for entry in listed["panels"]]) and self._loads(
            {_PANELS: listed | {"panels": []}}
        )

    def _arrays_of_panel(self, alone: dict[str, Any]) -> Parts | None:
        """A panel's arrays, with the backup's or a new panel's for any that are lost."""
        name = alone["panels"][0]["name"]
        own = _of_panel(name, self._found)
        if self._loads({_PANELS: alone} | own):
            return own
        new = Parts()
        self._works(lambda: new.update(_new_arrays(alone)))
        old = _of_panel(name, self._old)
        start = {key.replace("%2Fstart%2F", "%2Fnow%2F"): array for key, array in own.items()}
        for arrays, is_from_backup in ((old | own, True), (new | start | own, False), (new, False)):
            if self._loads({_PANELS: alone} | arrays):
                lost = [key for key in arrays if arrays[key] is not own.get(key)]
                only_start = all("%2Fstart%2F" in key for key in lost)
                what = f"the {'starting ' * only_start}picture of the panel {name}"
                self._tell(what, is_from_backup)
                return arrays
        return None


def _new_player(land: Land) -> Player:
    """A rescue runs no mod, so on a mod's terrain the player starts as in the void."""
    return Player.at_spawn(Void(0) if land.modded else land.terrain)


def _unknown(states: Iterable[str], known: set[str]) -> dict[str, set[str]]:
    """The names in some states that are not known, each with the properties that it has there."""
    unknown: dict[str, set[str]] = {}
    for state in states:
        with suppress(ValueError):
            name, properties = split_state(state)
            if name not in known:
                unknown.setdefault(name, set()).update(properties)
    return unknown


def _stand_in(name: str, properties: set[str]) -> BlockType:
    if properties == {"amount"}:
        return BlockType(name, GREY, Kind.LIQUID)
    return BlockType(name, GREY, extras=tuple(sorted(properties)))


def _panel_of(name: str) -> str | None:
    """The panel that an array belongs to."""
    part, *rest = unquote(name.removeprefix(ARRAYS)).split("/")
    return rest[0] if part == "panels" and rest else None


def _of_panel(panel: str, parts: Parts) -> Parts:
    return {name: part for name, part in parts.items() if _panel_of(name) == panel}


def _new_arrays(alone: dict[str, Any]) -> Parts:
    """The arrays of a new panel with the rule and settings of a saved one."""
    [entry] = alone["panels"]
    rule = rule_of(entry, Panels.load(alone | {"panels": []}, {}).own_rules)
    arrays = new_panel(entry["name"], rule, None, entry["settings"], 0).automaton.arrays()
    times = ("now",) if entry["start_seed"] is None else ("now", "start")
    return {
        array_name(f"panels/{entry['name']}/{time}/{key}"): array
        for key, array in arrays.items()
        for time in times
    }
