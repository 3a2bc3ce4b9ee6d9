"""Paints a text field, and pastes into it from the clipboard."""

import pyperclip

from game.errors import RefusalError
from game.view.input.key_bindings import Key
from game.view.input.line_editor import LineEditor
from game.view.ui.canvas import Canvas, Point, Rect
from game.view.ui.theme import ALARM, CODE, DIM, INK, TIDE


def clipboard() -> str:
    try:
        return pyperclip.paste()
    except (pyperclip.PyperclipException, UnicodeError):
        raise RefusalError(
            "The clipboard cannot be read. On Linux, install xclip or wl-clipboard."
        ) from None


def edit(editor: LineEditor, key: Key) -> None:
    if key.chord == "ctrl+v" or (key.shift and key.name == "insert"):
        editor.insert(clipboard().strip())
    else:
        editor.press(key)


def paint_field(
    canvas: Canvas,
    rect: Rect,
    editor: LineEditor,
    placeholder: str = "",
    underlined: range = range(0),
) -> float:
    """Paint the part of the line around the cursor, and return where its column 0 would be.

    `placeholder` follows the text, dimmed, and the characters in `underlined` are underlined.
    """
    pitch, y = canvas.width_of("0", CODE), rect.middle[1]
    columns = int(rect.width / pitch)
    first = max(editor.cursor - columns + 1, 0)
    shown, origin = editor.text[first : first + columns], rect.x - first * pitch
    end = canvas.text((rect.x, y), shown, INK, CODE)
    canvas.text((end, y), placeholder[: columns - len(shown)], DIM, CODE)
    paint_underline(canvas, (rect.x, y), underlined, range(first, first + columns))
    canvas.fill(Rect(origin + editor.cursor * pitch - 1, y - 9, 2, 18), TIDE)
    return origin


def paint_underline(canvas: Canvas, at: Point, underlined: range, shown: range) -> None:
    """Underline some of the characters that are `shown` from `at` onwards."""
    pitch = canvas.width_of("0", CODE)
    start, stop = max(underlined.start, shown.start), min(underlined.stop, shown.stop)
    if start < stop:
        x = at[0] + (start - shown.start) * pitch
        canvas.fill(Rect(x, at[1] + 8, (stop - start) * pitch, 2), ALARM)
