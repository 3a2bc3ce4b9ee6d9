"""The state of the window for one world, which all screens share. It also runs the clock."""

import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path

from game.automata.families.life import LifeRule
from game.automata.modded import ModRule
from game.console.console import Console
from game.console.frontend import Frontend
from game.errors import RefusalError
from game.modding.errors import ModError
from game.paths import config_folder, data_folder
from game.sim.events import EventReader
from game.sim.simulation import Simulation
from game.view.client.command_runner import CommandRunner
from game.view.client.hints import Hints
from game.view.client.inspector import Inspector
from game.view.client.interaction import Interaction
from game.view.client.messages import Messages, Tone
from game.view.client.particle_effects import ParticleEffects
from game.view.client.player_controller import PlayerController
from game.view.client.timestep import FixedTimestep, within
from game.view.input.line_editor import LineHistory
from game.view.settings import Settings, read_settings, write_changes
from game.view.warm_up_groups import (
    KernelGroup,
    automaton_kernels,
    entity_kernels,
    material_kernels,
)
from game.view.worlds.world_source import WorldSource

TICK_BUDGET = 0.025  # seconds of one frame that ticks may take
REWIND_RATE = 40  # ticks a second


class Client:
    def __init__(
        self,
        sim: Simulation,
        source: WorldSource,
        frontend: Frontend,
        pending_kernels: Set[KernelGroup] = frozenset(),
    ) -> None:
        self.sim, self.source, self._pending_kernels = sim, source, pending_kernels
        self.messages, self.hints, self.effects = Messages(), Hints(), ParticleEffects()
        self.console = Console(sim, frontend)
        self.commands = CommandRunner(self.console, self.messages, lambda: self.hints.did("rule"))
        self.history = LineHistory(data_folder() / "window_history.txt")
        self.inspector = Inspector(sim)
        self.interaction = Interaction(sim, self.effects, self.inspector)
        self.controller = PlayerController(sim)
        self.shows_hud, self.is_rewinding, self.is_over = True, False, False
        self._has_rewind_failed = False  # If so, it is not tried again until the key is let go.
        self._terrain_failure = ""
        self.busy_seconds = 0.0  # how long the present long command has run
        self.next_source: WorldSource | None = None
        self.tick_times: deque[float] = deque([0.0], maxlen=20)
        self.ticks = FixedTimestep()
        self._rewinds, self._events = FixedTimestep(), EventReader()
        self.settings_file: Path = config_folder() / "settings.toml"
        self.settings, self.settings_fault = Settings(), ""
        try:
            self.settings = read_settings(self.settings_file)
        except RefusalError as mistake:
            self.settings_fault = f"{mistake} The defaults apply until it is mended."
            self.warn(self.settings_fault)

    def advance(self, seconds: float) -> None:
        """Move the player and the world on by the length of a frame."""
        self.commands.poll()
        self.busy_seconds = self.busy_seconds + seconds if self.commands.job else 0.0
        may_pick_up = not (self.commands.job or self.is_rewinding)
        with self.refusals_shown():
            self.controller.advance(seconds, may_pick_up)
        with self.refusals_shown(self._freeze_and_warn):
            self._advance_world(seconds)
        for event in self._events.read(self.sim.events):
            if event.what == "message":
                self.messages.add(event.text)
            else:
                self.effects.show(event, self.sim)
        self.effects.particles.advance(min(seconds, 0.1))
        self.interaction.follow()
        self.console.target = self.interaction.hit and self.interaction.hit.block
        with self.refusals_shown():
            self.inspector.advance(seconds, self.interaction.sponge_site)
        self._report_terrain_failure()
        if self.settings.hints and not self.hints.current:
            self.change_settings(lambda settings: settings.nudge("hints", 1))
            self.hints.restart()
        with self.refusals_shown(self.warn):
            self.source.autosave(self.sim)

    @property
    def is_running(self) -> bool:
        """Whether time is going forwards by itself."""
        is_held = self.is_rewinding or self.commands.job or self.awaits_kernels
        return not (self.sim.clock.frozen or is_held)

    @property
    def awaits_kernels(self) -> bool:
        """Whether a tick would call a kernel that is still on its way, and so stall the window."""
        if not (pending := self._pending_kernels):
            return False
        rules = [panel.automaton.rule for panel in self.sim.panels.automaton_panels()]
        needs = {
            material_kernels: self.sim.world.awake_count,
            entity_kernels: len(self.sim.entities),
            automaton_kernels: any(not isinstance(rule, LifeRule | ModRule) for rule in rules),
        }
        return any(needed and group in pending for group, needed in needs.items())

    def _advance_world(self, seconds: float) -> None:
        clock, commands = self.sim.clock, self.commands
        self._has_rewind_failed &= self.is_rewinding
        if self.is_rewinding and not commands.job:
            ticks = min(self._rewinds.steps(seconds, REWIND_RATE), self.sim.ticks_kept)
            if ticks and not self._has_rewind_failed:
                self.sim.back(ticks)
        elif commands.is_playing_script and not self.awaits_kernels:
            for _ in within(TICK_BUDGET, self.ticks.steps(seconds, clock.rate)):
                commands.advance_script()
        elif self.is_running:
            for _ in within(TICK_BUDGET, self.ticks.steps(seconds, clock.rate)):
                start = time.perf_counter()
                self.sim.tick()
                self.tick_times.append(time.perf_counter() - start)

    def _report_terrain_failure(self) -> None:
        """Land is made on another thread, which only notes a mod's mistake."""
        terrain = self.sim.world.land.modded
        if (failure := terrain.failure if terrain else "") != self._terrain_failure:
            self._terrain_failure = failure
            if failure:
                self._show_mod_error(ModError(failure))

    def _show_mod_error(self, error: RefusalError) -> None:
        self.sim.stop_for(error)
        self._has_rewind_failed = self.is_rewinding
        self.warn(str(error))
        self.messages.mod_errors.append(str(error))

    def _freeze_and_warn(self, reason: str) -> None:
        """A tick or a rewind was refused. The player can still save, undo or try again."""
        self.sim.clock.frozen, self._has_rewind_failed = True, self.is_rewinding
        self.warn(f"Time is frozen. {reason}")

    @contextmanager
    def refusals_shown(self, show: Callable[[str], None] | None = None) -> Iterator[None]:
        try:
            yield
        except RefusalError as refusal:
            if refusal.freezes_time:
                self._show_mod_error(refusal)
            else:
                (show or self.messages.flash)(str(refusal))

    def toggle_freeze(self) -> None:
        self.check_free()
        self.sim.clock.frozen ^= True
        self.sim.is_stopped_by_mod = False

    def step(self) -> None:
        self.check_free()
        self.sim.clock.frozen = True
        self.sim.tick()

    def check_free(self) -> None:
        """Refuse an edit while a long command runs, since its copy will replace the world."""
        if self.commands.job:
            raise RefusalError("The world is busy with a command. Esc cancels it.")

    def change_settings(self, change: Callable[[Settings], None]) -> None:
        """Change the settings and their file. Options from the command line are not written."""
        before = deepcopy(self.settings)
        change(self.settings)
        try:
            write_changes(self.settings_file, before, self.settings)
        except RefusalError as mistake:
            self.settings_fault = str(mistake)

    def warn(self, text: str, tone: Tone = "error") -> None:
        self.messages.add(text, tone)
        print(text, file=sys.stderr)

    def leave(self, next_source: WorldSource | None = None) -> None:
        """Quit, or go to another world. A save that fails is refused, and the player stays."""
        if self.source.file:
            self.source.save(self.sim)
        self.is_over, self.next_source = True, next_source
