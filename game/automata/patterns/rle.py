"""Run-length encoded patterns, as Golly and LifeWiki write them."""

import re

import numpy as np

from game.automata.automaton import Automaton, Cells
from game.automata.kernels.rle import NO_ERROR, decode, encode
from game.automata.patterns.pattern import Pattern, empty_cells, error_at
from game.automata.rule import Rule
from game.automata.rule_strings import Bounds, format_bounded_rule

_LINE = re.compile(r"\S.*")
_HEADER = re.compile(r"(x|y|rule)[ \t]*=", re.IGNORECASE)
# A rule may hold commas and spaces, so it takes all of the line short of any cells.
_FIELD = re.compile(
    r"[ \t,;]*+(?:rule[ \t]*=(?P<rule>.*)|(?P<key>[a-z]+)[ \t]*=[ \t]*(?P<value>[^\s,;]*))", re.I
)
_CELLS_AFTER_RULE = re.compile(r"[ \t]*+\S++(?:[ \t]++\w++=\S++)*+(?=[ \t][^$!]*[$!])")


def read_rle(text: str) -> tuple[Cells, str]:
    """The cells, and the rule as written or else nothing."""
    header = {"x": "0", "y": "0", "rule": ""}
    at = 0
    if "\n" not in text.strip() and (size := re.search(r"\bx ?= ?[0-9]+,", text)):
        at = size.start()  # a paste that has lost its line ends, so a comment would swallow all
    while line := _LINE.search(text, at):
        if line[0].startswith("#"):
            header["rule"] = line[0][2:] if line[0].startswith("#r") else header["rule"]
            at = line.end()
        elif _HEADER.match(line[0]):
            at = _read_header(text, line.start(), line.end(), header)
        else:
            break
    return _decoded(text, at, int(header["x"]), int(header["y"])), header["rule"].strip(" \t,")


def _read_header(text: str, at: int, stop: int, header: dict[str, str]) -> int:
    """Note the fields of a header line, and return where they end."""
    while field := _FIELD.match(text, at, stop):
        if field["rule"] is not None:
            shorter = _CELLS_AFTER_RULE.match(field["rule"])
            header["rule"] = shorter[0] if shorter else field["rule"]
            return field.start("rule") + len(header["rule"])
        key, value, at = field["key"].lower(), field["value"], field.end()
        if key in ("x", "y") and not re.fullmatch("[0-9]{1,18}", value):
            raise error_at(text, field.start("value"), f"{key} must be a whole number of cells.")
        header[key] = value
    return at if text[at:stop].strip(" \t,;") else stop


def placed(cells: Cells, text: str, bounds: Bounds) -> Cells:
    """The whole of a bounded grid, if Golly's `#CXRLE Pos=` says where in it the cells lie."""
    position = re.search(r"^[ \t]*#CXRLE.*?Pos *= *(-?[0-9]{1,9}), *(-?[0-9]{1,9})", text, re.M)
    if not position:
        return cells
    left, top = int(position[1]) + bounds.width // 2, int(position[2]) + bounds.height // 2
    right, bottom = bounds.width - left - cells.shape[1], bounds.height - top - len(cells)
    fits = min(left, top, right, bottom) >= 0
    return np.pad(cells, ((top, bottom), (left, right))) if fits else cells


def write_rle(automaton: Automaton[Rule]) -> str:
    """The whole grid. The rule's suffix gives its size and edges, so that it runs on alike."""
    width, height = automaton.width, automaton.height
    rule = format_bounded_rule(automaton.rule, Bounds(width, height, automaton.edges))
    return rle_text(automaton, rule, (-(width // 2), -(height // 2)), automaton.generation)


def rle_text(
    automaton: Automaton[Rule], rule: str, corner: tuple[int, int], generation: int
) -> str:
    """A grid's cells, under a header that says where its top left corner lies, and when."""
    rule = re.sub(r"^wireworld\b", "WireWorld", rule)  # Golly looks for a file of that name
    return (
        f"#CXRLE Pos={corner[0]},{corner[1]} Gen={generation}\n"
        f"x = {automaton.width}, y = {automaton.height}, rule = {rule}\n"
        f"{_body(automaton.cells, len(automaton.rule.states) == 2)}\n"
    )


def rle_line(pattern: Pattern) -> str:
    """A pattern on one line, as it can be pasted into the console."""
    rule = f", rule = {pattern.rule}" * pattern.states_rule
    body = _body(pattern.cells, bool(pattern.cells.max() < 2)).replace("\n", "")
    return f"x = {pattern.width}, y = {pattern.height}{rule} {body}"


def _body(cells: Cells, two_states: bool) -> str:
    cells = np.ascontiguousarray(cells, np.uint8).view()
    cells.flags.writeable = False
    text = np.empty(3 * len(cells) * (cells.shape[1] + 4), np.uint8)
    return text[: encode(cells, two_states, text)].tobytes().decode()


def _decoded(text: str, body: int, least_width: int, least_height: int) -> Cells:
    symbols = np.frombuffer(text[body:].encode("ascii", "replace"), np.uint8)
    width, height, at = decode(symbols, np.zeros((0, 0), np.uint8))
    if at != NO_ERROR:
        raise error_at(
            text,
            body + at,
            f"{text[body + at]!r} is not a cell of an RLE pattern.",
            bad_word=text[body + at],
        )
    cells = empty_cells(max(width, least_width), max(height, least_height))
    decode(symbols, cells)
    return cells
