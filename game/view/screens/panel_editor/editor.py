"""The panel editor: the screen on which the player draws on a panel, seen face on."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from game.automata import Pattern, classics, parse_pattern
from game.sim.actions.action import Action
from game.sim.actions.drawing import Paint, StampPattern, stroke
from game.sim.actions.panels import ClearPanel, RandomisePanel, ResetPanel, SetPanel, StepPanel
from game.sim.panels import AutomatonPanel, Panel
from game.sim.panels.geometry import Cell
from game.view.client.client import Client
from game.view.input.key_bindings import Key, action_of
from game.view.screens.block_list import BlockList
from game.view.screens.console import ConsoleBox, opens_console
from game.view.screens.panel_editor.pan_zoom import PanZoom
from game.view.screens.panel_editor.toolbox import TOOLBOX_WIDTH, Pen, paint_toolbox
from game.view.screens.screen import Screen
from game.view.ui.canvas import Canvas, Point
from game.view.ui.text_field import clipboard
from game.view.ui.theme import GOLD

BRUSHES = (1, 2, 3, 5, 9, 15)
PAN_SPEED = 600  # units a second
MOST_PREVIEWED = 300  # cells; a larger pattern is previewed by its outline
_PANS = {"left": (1, 0), "right": (-1, 0), "up": (0, 1), "down": (0, -1)}
_MARKER = (255, 150, 40, 170)


class PanelEditor(Screen):
    shows_status = True

    def __init__(self, client: Client, name: str) -> None:
        super().__init__(client)
        self.name, self.pan_zoom, self.pen = name, PanZoom(), Pen()
        self._scale = 1.0
        self._pointer: Point = (0, 0)
        self._stroke: tuple[str, Cell] | None = None  # the button that is down, and its last cell
        self._keys: dict[str, Callable[[], None]] = {
            "space": self._pause,
            "n": self._step,
            "c": lambda: self._apply(ClearPanel(name)),
            "x": lambda: self._apply(RandomisePanel(name)),
            "home": lambda: self._apply(ResetPanel(name)),
            "g": lambda: self._apply(SetPanel(name, {"grid": not self._panel.grid})),
            "b": self._next_brush,
            "s": self._next_classic,
            "r": self._turn_pattern,
            "ctrl+v": self._paste,
            "ctrl+o": lambda: self.open(ConsoleBox(client, f"panel stamp {name} ")),
        }

    @property
    def _panel(self) -> Panel:
        return self.client.sim.panels.named(self.name)

    def press(self, key: Key) -> None:
        action = action_of(key, self.client.settings.keys)
        point = key.at[0] / self._scale, key.at[1] / self._scale
        if key.name in ("wheel_up", "wheel_down"):
            self.pan_zoom.enlarge(1.25 if key.name == "wheel_up" else 0.8, point)
        elif key.name in ("mouse1", "mouse3") and self.pan_zoom.shown.holds(point):
            self._put_down(key.name, self.pan_zoom.cell_at(point))
        elif key.name.isdigit():
            self._choose_state(int(key.name))
        elif key.chord in self._keys and not key.repeat:
            self._keys[key.chord]()
        elif action in ("undo", "redo"):
            self.client.commands.submit(action)
        else:
            super().press(key)

    def type(self, char: str) -> None:
        keys = self.client.settings.keys
        if opens_console(char, keys):
            self.open(ConsoleBox(self.client))
        elif char.lower() == keys["blocks"] and not isinstance(self._panel, AutomatonPanel):
            self.open(BlockList(self.client))

    def advance(self, seconds: float, held: set[str], pointer: Point) -> None:
        if self.name not in self.client.sim.panels:
            self.close()  # it was undone, or removed from the console
            return
        before, self._pointer = self._pointer, (pointer[0] / self._scale, pointer[1] / self._scale)
        if "mouse2" in held:
            self.pan_zoom.pan(self._pointer[0] - before[0], self._pointer[1] - before[1])
        for right, down in (_PANS[key] for key in held & _PANS.keys()):
            self.pan_zoom.pan(right * PAN_SPEED * seconds, down * PAN_SPEED * seconds)
        if self._stroke:
            (button, last), cell = self._stroke, self.pan_zoom.cell_at(self._pointer)
            self._stroke = (button, cell) if button in held else None
            if cell != last and self._stroke:
                self._draw(button, last, cell, merge=True)

    def paint(self, canvas: Canvas) -> None:
        if panel := self.client.sim.panels.get(self.name):
            self._scale, area = canvas.scale, canvas.area
            self.pan_zoom.frame = area._replace(width=area.width - TOOLBOX_WIDTH).inset(12)
            self.pan_zoom.size = panel.size
            if self.pan_zoom.shown.holds(canvas.pointer):
                self._paint_marker(canvas, panel, self.pan_zoom.cell_at(canvas.pointer))
            paint_toolbox(canvas, self.client, panel, self.pen, self._keys)

    def _paint_marker(self, canvas: Canvas, panel: Panel, cell: Cell) -> None:
        """Show the cells that a click would change."""
        pan_zoom, pattern = self.pan_zoom, self.pen.pattern
        if pattern:
            corner = self._corner(pattern, cell)
            canvas.outline(
                pan_zoom.rect_of(*corner, pattern.width, pattern.height).within(pan_zoom.shown),
                GOLD,
            )
            is_small = pattern.cells.size < 10**5 and pattern.population <= MOST_PREVIEWED
            cells = (np.argwhere(pattern.cells.T) + corner).tolist() if is_small else []
        else:
            cells = list(stroke(panel, cell, cell, self.pen.brush))
        for column, row in cells:
            if (rect := pan_zoom.rect_of(column, row).within(pan_zoom.shown)).width and rect.height:
                canvas.fill(rect, _MARKER)

    def _put_down(self, button: str, cell: Cell) -> None:
        if not (pattern := self.pen.pattern):
            self._draw(button, cell, cell, merge=False)
            self._stroke = button, cell
        elif button == "mouse1":
            fits = (
                pattern.width <= self.pan_zoom.size[0] and pattern.height <= self.pan_zoom.size[1]
            )
            self._apply(
                StampPattern(self.name, pattern, self._corner(pattern, cell) if fits else None)
            )
            self.client.hints.did("draw")
        else:
            self.pen.pattern = None

    def _draw(self, button: str, start: Cell, end: Cell, merge: bool) -> None:
        panel, is_erasing = self._panel, button == "mouse3"
        if isinstance(panel, AutomatonPanel):
            state: int | str = 0 if is_erasing else self.pen.state_on(panel)
        else:
            state = "air" if is_erasing else self.client.sim.player.held
        if cells := stroke(panel, start, end, self.pen.brush):
            self._apply(Paint(self.name, cells, state), merge)
            self.pen.drawn += len(cells)

    def _corner(self, pattern: Pattern, cell: Cell) -> Cell:
        """Where a pattern's top left goes: centred on a cell, but inside the panel."""
        column, row = (
            max(min(at - side // 2, room - side), 0)
            for at, side, room in zip(cell, (pattern.width, pattern.height), self.pan_zoom.size)
        )
        return column, row

    def _pause(self) -> None:
        if isinstance(panel := self._panel, AutomatonPanel):
            self._apply(SetPanel(self.name, {"paused": not panel.paused}))
        else:
            self.client.toggle_freeze()

    def _step(self) -> None:
        if isinstance(panel := self._panel, AutomatonPanel):
            if not panel.paused:
                self._pause()
            self._apply(StepPanel(self.name))
        else:
            self.client.step()

    def _choose_state(self, digit: int) -> None:
        if isinstance(self._panel, AutomatonPanel):
            self.pen.choose(digit)
        elif digit:
            self.client.sim.player.selected = digit - 1

    def _next_brush(self) -> None:
        step = 0 if self.pen.pattern else 1
        self.pen.brush = BRUSHES[(BRUSHES.index(self.pen.brush) + step) % len(BRUSHES)]
        self.pen.pattern = None

    def _next_classic(self) -> None:
        self.client.sim.panels.automaton_panel(self.name)
        names = sorted(classics(), key=lambda name: name != "glider")
        self.pen.classics_seen += 1
        classic = classics()[names[(self.pen.classics_seen - 1) % len(names)]]
        self.pen.pattern, self.pen.credit = classic.pattern, f"{classic.title}: {classic.credit}"

    def _turn_pattern(self) -> None:
        if pattern := self.pen.pattern:
            self.pen.pattern = replace(
                pattern, cells=np.ascontiguousarray(np.rot90(pattern.cells, -1))
            )

    def _paste(self) -> None:
        pattern = parse_pattern(clipboard(), self.client.sim.panels.own_rules)
        self.pen.pattern, self.pen.credit = (
            pattern,
            f"Pasted: {pattern.width}x{pattern.height} cells",
        )

    def _apply(self, action: Action, merge: bool = False) -> None:
        self.client.check_free()
        self.client.sim.apply(action, merge)

    def close(self) -> None:
        if self.pen.drawn:
            self.client.hints.did("draw")
        super().close()
