"""Keeps what the player is inspecting: F3's figures, F4's overlay and a sponge's search."""

from dataclasses import dataclass
from time import perf_counter

from game.errors import RefusalError
from game.modding.registry import REGISTRY, SPONGE_MODEL, Declaration
from game.sim.coords import BlockPos
from game.sim.simulation import Simulation
from game.sim.sponge_preview import Absorbed

OVERLAYS = ("", "chunk borders", "scheduled ticks", "currents")
REPLAY_SECONDS = 8.0  # for a search of any length that is not tiny
SLOWEST_REPLAY = 4.0  # cells a second
LINGER = 8.0  # seconds that a finished replay stays
PREVIEW_PERIOD = 0.25  # seconds, while the aim is still and the water is not


@dataclass
class Search:
    """One sponge's search, and how far its replay has got."""

    sponge: BlockPos
    cells: list[Absorbed]
    model: str
    seconds: float = 0.0

    @property
    def rate(self) -> float:
        return max(len(self.cells) / REPLAY_SECONDS, SLOWEST_REPLAY)

    @property
    def count(self) -> int:
        """How many cells the replay has taken."""
        return min(int(self.seconds * self.rate) + 1, len(self.cells))


class Inspector:
    def __init__(self, sim: Simulation) -> None:
        self.shows_figures = False
        self.overlay = ""
        self.preview: Search | None = None  # of the sponge in the player's hand
        self.replay: Search | None = None
        self._sim = sim
        self.last: Search | None = None
        self._placed_at = 0, 0  # the tick and the history's cursor, just after that sponge
        self._preview_age = self._preview_cost = 0.0
        self._failed_model: Declaration | None = None

    def next_overlay(self) -> None:
        self.overlay = OVERLAYS[(OVERLAYS.index(self.overlay) + 1) % len(OVERLAYS)]

    def search_at(self, sponge: BlockPos) -> Search:
        model = str(self._sim.gamerules["sponge_model"])
        return Search(sponge, self._sim.preview_sponge(sponge), model)

    def remember(self, search: Search) -> None:
        """Keep the search of a sponge that was just placed, for `toggle_replay`."""
        self.last, self.replay = search if search.cells else None, None
        self._placed_at = self._now()

    def toggle_replay(self) -> bool:
        """Start or stop replaying the last sponge's search; False if there has been none."""
        self._forget_undone_sponge()
        if self.last:
            self.last.seconds = 0.0
            self.replay = None if self.replay else self.last
        return self.last is not None

    def advance(self, seconds: float, sponge_site: BlockPos | None) -> None:
        self._forget_undone_sponge()
        if replay := self.replay:
            replay.seconds += seconds
            if replay.seconds > len(replay.cells) / replay.rate + LINGER:
                self.replay = None
        self._preview_age += seconds
        if sponge_site is None or self.replay:
            self.preview = None
        elif self._is_preview_due(sponge_site):
            self._preview_at(sponge_site)

    def _preview_at(self, site: BlockPos) -> None:
        """A mod's model that fails is not tried again until it has been reloaded."""
        model = REGISTRY.get(SPONGE_MODEL, str(self._sim.gamerules["sponge_model"]))
        start, self.preview = perf_counter(), None
        if model and model is self._failed_model:
            return
        try:
            self.preview = self.search_at(site)
        except RefusalError:
            self._failed_model = model
            if model:
                raise
        self._preview_age, self._preview_cost = 0.0, perf_counter() - start

    def _forget_undone_sponge(self) -> None:
        """Drop the last search once time is back before its sponge, or the sponge is gone."""
        if not self.last:
            return
        is_past = all(now >= then for now, then in zip(self._now(), self._placed_at))
        if not (is_past and self._sim.get(self.last.sponge) in ("sponge", "wet_sponge")):
            self.last = self.replay = None

    def _now(self) -> tuple[int, int]:
        return self._sim.time, self._sim.history.timeline.cursor

    def _is_preview_due(self, site: BlockPos) -> bool:
        """Whether to search again. Previews take a tenth of the time at most, at any capacity."""
        has_moved = not self.preview or self.preview.sponge != site
        return self._preview_age >= max(10 * self._preview_cost, 0 if has_moved else PREVIEW_PERIOD)
