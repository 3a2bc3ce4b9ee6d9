"""Paints the hotbar, the row of slots at the bottom of the window."""

from functools import partial

from game.sim.blocks import Blocks
from game.view.client.client import Client
from game.view.ui.canvas import Canvas, Rect
from game.view.ui.icons import icon
from game.view.ui.theme import DIM, GLASS, HOVER, INK, TIDE, Font

SLOT, ICON = 48, 34
_USES = {
    "bucket": "Bucket: scoops up a source",
    "panel": "Panel: places a grid of Life",
    "sling": "Sling: shoots a pebble",
}


def paint_hotbar(canvas: Canvas, client: Client) -> None:
    player = client.sim.player
    width = len(player.hotbar) * SLOT
    bar = Rect(canvas.area.middle[0] - width / 2, canvas.area.bottom - SLOT - 10, width, SLOT)
    canvas.fill(bar.inset(-3), GLASS, 8)
    for number, held in enumerate(player.hotbar):
        slot = Rect(bar.x + number * SLOT, bar.y, SLOT, SLOT)
        canvas.clickable(slot, partial(setattr, player, "selected", number))
        if is_selected := number == player.selected:
            canvas.fill(slot, TIDE, 6)
            canvas.fill(slot.inset(2), HOVER, 4)
        paint_icon(canvas, slot, client.sim.blocks, held)
        canvas.text(
            (slot.x + 4, slot.y + 9), str(number + 1), INK if is_selected else DIM, Font(11)
        )


def paint_icon(canvas: Canvas, slot: Rect, blocks: Blocks, held: str, size: float = ICON) -> None:
    x, y, _, _ = slot.centered(size, size)
    canvas.stamp((x, y), icon(blocks, held, canvas.pixels(size)))


def title_of(held: str) -> str:
    return _USES.get(held) or held.replace("_", " ").capitalize()
