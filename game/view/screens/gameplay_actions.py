"""Carries out the action of each key and click during play, such as breaking or placing a block.

This is the screen under all the others. `input/key_bindings.py` says which key is which action.
"""

import math
import time
from collections.abc import Callable

from game.errors import RefusalError
from game.sim.blocks import Kind
from game.sim.coords import Box
from game.view.client.client import Client
from game.view.hud.hotbar import title_of
from game.view.hud.hud import paint_hud
from game.view.input.key_bindings import SLOT_KEYS, Key, action_of, label
from game.view.screens.block_list import BlockList
from game.view.screens.console import ConsoleBox, opens_console
from game.view.screens.help import Help
from game.view.screens.menu import Menu
from game.view.screens.panel_editor.editor import PanelEditor
from game.view.screens.screen import Screen
from game.view.ui.canvas import Canvas, Point

DOUBLE_TAP = 0.35  # seconds
REPEAT = 0.25  # seconds between the blocks of a held button
# These open a text field. They act on the typed character, or it would be typed into the field.
_TYPED = ("console", "blocks", "sign")


class Gameplay(Screen):
    captures_mouse = shows_status = True

    def __init__(self, client: Client) -> None:
        super().__init__(client)
        self.figures: list[str] = []
        self._last_jump = -math.inf
        self._repeats: dict[str, float] = {}  # when each held button acts next
        self._actions: dict[str, Callable[[], object]] = {
            "jump": self._jump,
            "break": self._break,
            "use": self._use,
            "pick": self._pick,
            "scoop": self._scoop,
            "corner": self._mark_corner,
            "console": lambda: self.open(ConsoleBox(client)),
            "blocks": lambda: self.open(BlockList(client)),
            "sign": self._try_sign,
            "help": self._help,
            "why": self._ask_why,
            "search": self._replay_search,
            "freeze": client.toggle_freeze,
            "step": client.step,
            "hud": self._toggle_hud,
            "debug": self._toggle_figures,
            "overlay": self._next_overlay,
            "undo": lambda: self._unless_walking("undo"),
            "redo": lambda: self._unless_walking("redo"),
        }

    def press(self, key: Key) -> None:
        client = self.client
        action = action_of(key, client.settings.keys)
        if key.repeat:
            return
        if key.name == "escape" and client.commands.job:
            client.commands.cancel()
        elif key.name == "escape":
            self.open(Menu(client))
        elif key.name in SLOT_KEYS:
            self._select(SLOT_KEYS.index(key.name))
        elif key.name in ("wheel_up", "wheel_down"):
            self._select(client.sim.player.selected + (1 if key.name == "wheel_down" else -1))
        elif action and not (action in _TYPED and len(key.chord) == 1):
            client.controller.tapped.add(action)
            self._do(action)

    def type(self, char: str) -> None:
        keys = self.client.settings.keys
        action = "console" if opens_console(char, keys) else action_of(Key(char.lower()), keys)
        if action in _TYPED:
            self._do(action)

    def advance(self, seconds: float, held: set[str], pointer: Point) -> None:
        client = self.client
        down = {
            action
            for action, chord in client.settings.keys.items()
            if held >= set(chord.split("+"))
        }
        client.controller.held = down
        pressed = down | client.controller.tapped
        client.is_rewinding = "rewind" in pressed
        for action, step in (("forward", "walk"), ("rewind", "rewind")):
            if action in pressed:
                client.hints.did(step)
        for action, due in list(self._repeats.items()):
            if action not in down:
                del self._repeats[action]
            elif time.monotonic() >= due:
                self._do(action)

    def paint(self, canvas: Canvas) -> None:
        if self.client.shows_hud:
            paint_hud(canvas, self.client, self.figures)

    def open(self, screen: Screen) -> None:
        self.client.controller.held, self.client.is_rewinding = set(), False
        self._repeats.clear()
        super().open(screen)

    def _do(self, action: str) -> None:
        self._repeats.pop(action, None)
        if action in self._actions:
            self.client.interaction.follow()
            self._actions[action]()

    def _select(self, slot: int) -> None:
        player = self.client.sim.player
        player.selected = slot % len(player.hotbar)
        self.client.messages.flash_held(title_of(player.held))

    def _jump(self) -> None:
        player, now = self.client.sim.player, time.monotonic()
        is_second = now - self._last_jump < DOUBLE_TAP
        self._last_jump = -math.inf if is_second else now
        player.flying ^= is_second

    def _break(self) -> None:
        self.client.check_free()
        if removed := self.client.interaction.break_block():
            self.client.messages.flash(f"Removed {removed}. {self._key('undo')} brings it back.")
        self._repeats["break"] = time.monotonic() + REPEAT

    def _use(self) -> None:
        client, held = self.client, self.client.sim.player.held
        client.check_free()
        if client.interaction.panel and held != "sling":
            client.hints.did("panel")
            self.open(PanelEditor(client, client.interaction.panel.name))
        elif placed := client.interaction.use():
            client.hints.did(placed.name)
            if placed.name == "sponge" and client.inspector.last:
                taken = len(client.inspector.last.cells)
                client.messages.flash(
                    f"Absorbed {taken:,}. {self._key('search')} replays the search."
                )
            elif placed.kind is Kind.SOLID or placed.kind is Kind.POWDER:
                self._repeats["use"] = time.monotonic() + REPEAT

    def _pick(self) -> None:
        sim, interaction = self.client.sim, self.client.interaction
        if interaction.panel or interaction.hit:
            sim.player.hold(sim.get(interaction.hit.block).name if interaction.hit else "panel")
            self._select(sim.player.selected)

    def _scoop(self) -> None:
        self.client.check_free()
        self.client.interaction.scoop()

    def _mark_corner(self) -> None:
        """Mark a first corner, then a second. Aiming at nothing clears them."""
        console, say = self.client.console, self.client.messages.flash
        hit = self.client.interaction.distant_hit()
        first, second = console.selection
        if hit is None:
            console.selection = None, None
            say("Nothing is selected.")
        elif first is None or second is not None:
            console.selection = hit.block, None
            say(f"First corner at {hit.block}. {self._key('corner')} marks the second.")
        else:
            console.selection = first, hit.block
            size = " x ".join(map(str, Box.between(first, hit.block).shape))
            say(f"Selected {size}. In a command, the word selection stands for it.")

    def _try_sign(self) -> None:
        if (sign := self.client.interaction.sign) and sign.command:
            self.open(ConsoleBox(self.client, sign.command))

    def _help(self) -> None:
        self.client.hints.did("help")
        self.open(Help(self.client))

    def _ask_why(self) -> None:
        if not (cell := self.client.interaction.first_in_sight()):
            raise RefusalError("Aim at a block or a liquid to ask why it is there.")
        self.client.commands.submit(f"why {cell}")

    def _replay_search(self) -> None:
        if not self.client.inspector.toggle_replay():
            raise RefusalError("Place a sponge in water first.")

    def _toggle_hud(self) -> None:
        self.client.shows_hud ^= True

    def _toggle_figures(self) -> None:
        self.client.inspector.shows_figures ^= True

    def _next_overlay(self) -> None:
        self.client.inspector.next_overlay()
        self.client.messages.flash(f"Overlay: {self.client.inspector.overlay or 'none'}")

    def _unless_walking(self, line: str) -> None:
        # On a French keyboard, sprinting forwards is Ctrl+Z.
        if "forward" not in self.client.controller.held | self.client.controller.tapped:
            self.client.commands.submit(line)

    def _key(self, action: str) -> str:
        return label(self.client.settings.keys[action])
