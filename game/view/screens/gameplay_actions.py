"""Play itself: the screen under all the others."""

import math
import time
from collections.abc import Callable

from game.errors import RefusalError
from game.sim.blocks import Kind
from game.sim.coords import Box
from game.view.client.client import Session
from game.view.hud.hotbar import title_of
from game.view.hud.hud import paint_hud
from game.view.input.key_bindings import SLOT_KEYS, Key, action_of, label
from game.view.screens.block_list import BlockList
from game.view.screens.console import ConsoleBox, opens_console
from game.view.screens.help import Help
from game.view.screens.menu import Menu
from game.view.screens.panel_editor.editor import Drawing
from game.view.screens.screen import Screen
from game.view.ui.canvas import Canvas, Point

DOUBLE_TAP = 0.35  # seconds
REPEAT = 0.25  # seconds between the blocks of a held button
# These open a text field, so they wait for their character, which would otherwise land in it.
_TYPED = ("console", "blocks", "sign")


class Playing(Screen):
    captures_mouse = shows_status = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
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
            "console": lambda: self.open(ConsoleBox(session)),
            "blocks": lambda: self.open(BlockList(session)),
            "sign": self._try_sign,
            "help": self._help,
            "why": self._ask_why,
            "search": self._replay_search,
            "freeze": session.toggle_freeze,
            "step": session.step,
            "hud": self._toggle_hud,
            "debug": self._toggle_figures,
            "overlay": self._next_overlay,
            "undo": lambda: self._unless_walking("undo"),
            "redo": lambda: self._unless_walking("redo"),
        }

    def press(self, key: Key) -> None:
        session = self.session
        action = action_of(key, session.settings.keys)
        if key.repeat:
            return
        if key.name == "escape" and session.commands.job:
            session.commands.cancel()
        elif key.name == "escape":
            self.open(Menu(session))
        elif key.name in SLOT_KEYS:
            self._select(SLOT_KEYS.index(key.name))
        elif key.name in ("wheel_up", "wheel_down"):
            self._select(session.sim.player.selected + (1 if key.name == "wheel_down" else -1))
        elif action and not (action in _TYPED and len(key.chord) == 1):
            session.body.tapped.add(action)
            self._do(action)

    def type(self, char: str) -> None:
        keys = self.session.settings.keys
        action = "console" if opens_console(char, keys) else action_of(Key(char.lower()), keys)
        if action in _TYPED:
            self._do(action)

    def advance(self, seconds: float, held: set[str], pointer: Point) -> None:
        session = self.session
        down = {
            action
            for action, chord in session.settings.keys.items()
            if held >= set(chord.split("+"))
        }
        session.body.held = down
        pressed = down | session.body.tapped
        session.is_rewinding = "rewind" in pressed
        for action, deed in (("forward", "walk"), ("rewind", "rewind")):
            if action in pressed:
                session.hints.did(deed)
        for action, due in list(self._repeats.items()):
            if action not in down:
                del self._repeats[action]
            elif time.monotonic() >= due:
                self._do(action)

    def paint(self, canvas: Canvas) -> None:
        if self.session.shows_hud:
            paint_hud(canvas, self.session, self.figures)

    def open(self, screen: Screen) -> None:
        self.session.body.held, self.session.is_rewinding = set(), False
        self._repeats.clear()
        super().open(screen)

    def _do(self, action: str) -> None:
        self._repeats.pop(action, None)
        if action in self._actions:
            self.session.hands.follow()
            self._actions[action]()

    def _select(self, slot: int) -> None:
        player = self.session.sim.player
        player.selected = slot % len(player.hotbar)
        self.session.messages.flash_held(title_of(player.held))

    def _jump(self) -> None:
        player, now = self.session.sim.player, time.monotonic()
        is_second = now - self._last_jump < DOUBLE_TAP
        self._last_jump = -math.inf if is_second else now
        player.flying ^= is_second

    def _break(self) -> None:
        self.session.check_free()
        if removed := self.session.hands.strike():
            self.session.messages.flash(f"Removed {removed}. {self._key('undo')} brings it back.")
        self._repeats["break"] = time.monotonic() + REPEAT

    def _use(self) -> None:
        session, held = self.session, self.session.sim.player.held
        session.check_free()
        if session.hands.panel and held != "sling":
            session.hints.did("panel")
            self.open(Drawing(session, session.hands.panel.name))
        elif placed := session.hands.use():
            session.hints.did(placed.name)
            if placed.name == "sponge" and session.inspector.last:
                taken = len(session.inspector.last.cells)
                session.messages.flash(
                    f"Absorbed {taken:,}. {self._key('search')} replays the search."
                )
            elif placed.kind is Kind.SOLID or placed.kind is Kind.POWDER:
                self._repeats["use"] = time.monotonic() + REPEAT

    def _pick(self) -> None:
        sim, hands = self.session.sim, self.session.hands
        if hands.panel or hands.hit:
            sim.player.hold(sim.get(hands.hit.block).name if hands.hit else "panel")
            self._select(sim.player.selected)

    def _scoop(self) -> None:
        self.session.check_free()
        self.session.hands.scoop()

    def _mark_corner(self) -> None:
        """Mark a first corner, then a second. Aiming at nothing clears them."""
        console, say = self.session.console, self.session.messages.flash
        hit = self.session.hands.distant_hit()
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
        if (sign := self.session.hands.sign) and sign.command:
            self.open(ConsoleBox(self.session, sign.command))

    def _help(self) -> None:
        self.session.hints.did("help")
        self.open(Help(self.session))

    def _ask_why(self) -> None:
        if not (cell := self.session.hands.first_in_sight()):
            raise RefusalError("Aim at a block or a liquid to ask why it is there.")
        self.session.commands.submit(f"why {cell}")

    def _replay_search(self) -> None:
        if not self.session.inspector.toggle_replay():
            raise RefusalError("Place a sponge in water first.")

    def _toggle_hud(self) -> None:
        self.session.shows_hud ^= True

    def _toggle_figures(self) -> None:
        self.session.inspector.shows_figures ^= True

    def _next_overlay(self) -> None:
        self.session.inspector.next_overlay()
        self.session.messages.flash(f"Overlay: {self.session.inspector.overlay or 'none'}")

    def _unless_walking(self, line: str) -> None:
        # On a French keyboard, sprinting forwards is Ctrl+Z.
        if "forward" not in self.session.body.held | self.session.body.tapped:
            self.session.commands.submit(line)

    def _key(self, action: str) -> str:
        return label(self.session.settings.keys[action])
