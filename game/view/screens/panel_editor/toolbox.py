"""The column beside a panel that is being drawn on: its figures, tools, states and graph."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from game.automata import Pattern
from game.sim.panels import AutomatonPanel, Panel
from game.sim.physics.player import TOOLS
from game.view.client.client import Client
from game.view.hud.hotbar import paint_icon, title_of
from game.view.hud.hud import paint_hint
from game.view.input.key_bindings import label
from game.view.ui.canvas import Canvas, Rect
from game.view.ui.theme import BUTTON, CARD, DIM, GOLD, HEADING, HOVER, INK, SMALL, Colour, Font

TOOLBOX_WIDTH = 300
STATES_SHOWN = 6
_ROW = 28
_GRAPH_PAPER = (112, 126, 142, 255)  # both black and white show on it
_TINY = Font(11)


@dataclass
class Pen:
    state: int = 1
    brush: int = 1  # cells across
    pattern: Pattern | None = None  # stamped in place of drawing
    credit: str = ""
    classics_seen: int = 0
    drawn: int = 0  # cells, so far

    def choose(self, state: int) -> None:
        self.state, self.pattern = state, None

    def state_on(self, panel: AutomatonPanel) -> int:
        return min(self.state, len(panel.automaton.rule.states) - 1)


def paint_toolbox(
    canvas: Canvas, client: Client, panel: Panel, pen: Pen, keys: Mapping[str, Callable[[], None]]
) -> None:
    column = canvas.area._replace(x=canvas.area.right - TOOLBOX_WIDTH, width=TOOLBOX_WIDTH)
    canvas.fill(column, CARD)
    room = column.inset(14)
    canvas.text((room.x, room.y + 10), canvas.shortened(panel.name, 190, HEADING), INK, HEADING)
    canvas.text((room.right, room.y + 12), "Esc closes", DIM, SMALL, "right")
    y = _paint_lines(canvas, room, room.y + 28, _figures(panel))
    y = _paint_buttons(canvas, room._replace(y=y + 6), _tools(client, panel, pen), keys)
    if pen.pattern:
        lines = canvas.wrapped(pen.credit, room.width, SMALL)[:2]
        y = _paint_lines(
            canvas, room, y, [*lines, "Left stamps, R turns, right puts it away."], GOLD
        )
    else:
        y = _paint_lines(canvas, room, y, ["Left draws, right erases, the wheel zooms."])
    if isinstance(panel, AutomatonPanel):
        y = _paint_states(canvas, room._replace(y=y + 6), panel, pen)
        graph = Rect(room.x, y + 6, room.width, min(room.bottom - y - 6, 150))
        _paint_graph(canvas, graph, panel)
        if (
            room.bottom - graph.bottom > 130
            and (hint := client.hints.current)
            and hint.step == "draw"
        ):
            paint_hint(canvas, client, room._replace(y=graph.bottom + 12))
    else:
        _paint_slots(canvas, room._replace(y=y + 6), client)


def _figures(panel: Panel) -> list[str]:
    if not isinstance(panel, AutomatonPanel):
        return [panel.caption]
    automaton = panel.automaton
    counts = f"Generation {automaton.generation:,}, population {automaton.population:,}"
    return [f"{automaton.width}x{automaton.height}, {automaton.rule}", counts]


def _tools(client: Client, panel: Panel, pen: Pen) -> dict[str, str]:
    """The words on the button for each key."""
    is_paused = panel.paused if isinstance(panel, AutomatonPanel) else client.sim.clock.frozen
    tools = {"space": "Run" if is_paused else "Pause", "n": "Step"}
    tools |= {"b": f"Brush {pen.brush}", "g": "Grid"}
    if isinstance(panel, AutomatonPanel):
        tools |= {"c": "Clear", "x": "Randomise", "home": "Reset", "s": "Classics"}
        tools |= {"ctrl+v": "Paste", "ctrl+o": "From a file"}
    return tools


def _paint_lines(
    canvas: Canvas, room: Rect, y: float, lines: list[str], colour: Colour = DIM
) -> float:
    for line in lines:
        canvas.text((room.x, y + 9), canvas.shortened(line, room.width, SMALL), colour, SMALL)
        y += 18
    return y


def _paint_buttons(
    canvas: Canvas, room: Rect, tools: dict[str, str], keys: Mapping[str, Callable[[], None]]
) -> float:
    width = room.width / 2 - 2
    for number, (key, words) in enumerate(tools.items()):
        rect = Rect(room.x + number % 2 * (width + 4), room.y + number // 2 * _ROW, width, _ROW - 4)
        canvas.fill(rect, HOVER if canvas.clickable(rect, keys[key]) else BUTTON, 4)
        canvas.text((rect.x + 8, rect.middle[1]), words, INK, Font(14))
        canvas.text((rect.right - 6, rect.middle[1]), label(key), DIM, _TINY, "right")
    return rect.bottom + 6


def _paint_states(canvas: Canvas, room: Rect, panel: AutomatonPanel, pen: Pen) -> float:
    """A few states around the chosen one, with their keys, colours and populations."""
    states, chosen, palette = panel.automaton.rule.states, pen.state_on(panel), panel.palette
    populations = panel.samples[-1].populations if panel.samples else ()
    first = max(min(chosen - STATES_SHOWN // 2, len(states) - STATES_SHOWN), 0)
    row = room._replace(height=0)
    for state in range(len(states))[first : first + STATES_SHOWN]:
        row = Rect(room.x, row.bottom, room.width, 20)
        y = row.middle[1]
        if canvas.clickable(row, partial(pen.choose, state)) or state == chosen:
            canvas.fill(row, HOVER if state == chosen else BUTTON, 4)
        canvas.text((row.x + 22, y), str(state), DIM, SMALL, "right")
        canvas.fill(Rect(row.x + 29, y - 7, 14, 14), DIM, 3)
        canvas.fill(Rect(row.x + 30, y - 6, 12, 12), (*palette[state], 255), 2)
        canvas.text((row.x + 52, y), canvas.shortened(states[state].name, 130, SMALL), INK, SMALL)
        if state < len(populations):
            canvas.text((row.right - 6, y), f"{populations[state]:,}", INK, SMALL, "right")
    return row.bottom


def _paint_graph(canvas: Canvas, rect: Rect, panel: AutomatonPanel) -> None:
    """Each state's population over time. State 0 is left out when it would flatten the rest."""
    samples = list(panel.samples)[-int(rect.width // 2) :]
    if rect.height < 50 or not samples:
        return
    paper = rect._replace(y=rect.y + 20, height=rect.height - 20)
    canvas.fill(paper, _GRAPH_PAPER, 4)
    curves = dict(enumerate(zip(*(sample.populations[:STATES_SHOWN] for sample in samples))))
    if max(curves[0]) > 3 * max((max(curves[state]) for state in curves if state), default=0):
        del curves[0]
    top, palette = max(map(max, curves.values()), default=0) or 1, panel.palette
    for state, counts in curves.items():
        canvas.curve(paper.inset(4), [count / top for count in counts], (*palette[state], 255))
    canvas.text((rect.x, rect.y + 9), f"Populations over time, 0 to {top:,}", DIM, SMALL)


def _paint_slots(canvas: Canvas, room: Rect, client: Client) -> None:
    """The hotbar, since the block in hand is what a slice is drawn with."""
    player = client.sim.player
    for number, held in enumerate(player.hotbar):
        row = Rect(room.x, room.y + number * _ROW, room.width, _ROW)
        choose = partial(setattr, player, "selected", number)
        if canvas.clickable(row, choose) or number == player.selected:
            canvas.fill(row, HOVER if number == player.selected else BUTTON, 4)
        canvas.text((row.x + 8, row.middle[1]), str(number + 1), DIM, SMALL)
        paint_icon(canvas, Rect(row.x + 22, row.y, _ROW, _ROW), client.sim.blocks, held, 22)
        name = canvas.shortened(title_of(held).partition(":")[0], 200, SMALL)
        canvas.text((row.x + 56, row.middle[1]), name, DIM if held in TOOLS else INK, SMALL)
    _paint_lines(
        canvas,
        room,
        row.bottom + 4,
        [f"{label(client.settings.keys['blocks'])} lists every block."],
    )
