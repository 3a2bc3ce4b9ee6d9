"""The searchable list of every block and tool."""

from functools import lru_cache, partial
from math import ceil

from game.sim.blocks import Blocks, BlockType, Kind, mod_blocks
from game.sim.physics.player import TOOLS
from game.view.client.client import Client
from game.view.hud.hotbar import SLOT, paint_hotbar, paint_icon, title_of
from game.view.input.key_bindings import SCROLLS, SLOT_KEYS, Key
from game.view.input.line_editor import LineEditor
from game.view.screens.screen import Screen, card
from game.view.ui.canvas import Canvas, Rect
from game.view.ui.text_field import edit, paint_field
from game.view.ui.theme import DIM, HOVER, INK, NIGHT, SMALL

COLUMNS = 14


class BlockList(Screen):
    def __init__(self, client: Client) -> None:
        super().__init__(client)
        self._search = LineEditor()
        self._first_row = 0
        self._hovered: str | None = None

    def press(self, key: Key) -> None:
        self._first_row += SCROLLS.get(key.name, 0)
        if key.name == "enter" and (found := self._found()):
            self._take(found[0])
        edit(self._search, key)
        super().press(key)

    def type(self, char: str) -> None:
        if char in SLOT_KEYS and self._hovered and not self._search.text:
            self.client.sim.player.hotbar[SLOT_KEYS.index(char)] = self._hovered
        else:
            self._search.insert(char)
            self._first_row = 0

    def paint(self, canvas: Canvas) -> None:
        found, rows = self._found(), 7 if canvas.area.height > 640 else 4
        self._first_row = max(min(self._first_row, ceil(len(found) / COLUMNS) - rows), 0)
        room = card(canvas, "Blocks", COLUMNS * SLOT, rows * SLOT + 64)
        box = room._replace(height=30)
        canvas.fill(box, NIGHT, 5)
        paint_field(canvas, box.inset(8), self._search, "" if self._search.text else "Search")
        self._hovered = None
        shown = found[self._first_row * COLUMNS :][: rows * COLUMNS]
        for number, name in enumerate(shown):
            row, column = divmod(number, COLUMNS)
            slot = Rect(room.x + column * SLOT, room.y + 38 + row * SLOT, SLOT, SLOT)
            if canvas.clickable(slot, partial(self._take, name)):
                self._hovered = name
                canvas.fill(slot, HOVER, 5)
            paint_icon(canvas, slot, self.client.sim.blocks, name)
        self._paint_footer(canvas, room, found, len(shown))
        paint_hotbar(canvas, self.client)

    def _paint_footer(self, canvas: Canvas, room: Rect, found: list[str], shown: int) -> None:
        y = room.bottom - 8
        if self._hovered or not found:
            named = title_of(self._hovered) if self._hovered else "Nothing matches."
            canvas.text((room.x, y), canvas.shortened(named, 300), INK)
        more = "The wheel scrolls. " if shown < len(found) else ""
        first = f" Enter takes {found[0]:.24}." if found and self._search.text else ""
        canvas.text((room.right, y), f"{more}Click to take one.{first}", DIM, SMALL, "right")

    def _found(self) -> list[str]:
        return search(self.client.sim.blocks, self._search.text)

    def _take(self, name: str) -> None:
        self.client.sim.player.hold(name)
        self.client.messages.flash_held(title_of(name))
        self.close()


def search(blocks: Blocks, text: str) -> list[str]:
    """The blocks and tools that have every word in their name, kind or tags, closest first."""
    return _search(blocks, text, tuple(mod_blocks().values()))


@lru_cache(maxsize=1)
def _search(blocks: Blocks, text: str, declared: tuple[BlockType, ...]) -> list[str]:
    """`declared` only keeps the cache from outliving a `reload`."""
    words = text.lower().replace("_", " ").replace("#", " ").split()
    about = {tool: f"{tool} tool" for tool in TOOLS} | {
        name: " ".join(
            [name, block.kind.name.lower(), *block.tags, *block.aliases, "mod" * bool(block.key)]
        )
        for name, block in sorted(blocks.offered.items(), key=lambda pair: not pair[1].key)
        if block.kind is not Kind.AIR
    }
    found = [name for name in about if all(word in about[name] for word in words)]
    typed = "_".join(words)
    return sorted(
        found, key=lambda name: (name != typed, not name.startswith(typed), typed not in name)
    )
