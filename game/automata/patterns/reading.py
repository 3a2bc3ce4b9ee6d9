"""Read a pattern in any format, from a file or from pasted text."""

import gzip
import os
import re
import zlib
from collections.abc import Callable
from pathlib import Path

from game.automata.automaton import Cells
from game.automata.errors import PatternError, RuleError, UnknownRuleError, quoted
from game.automata.patterns.macrocell import read_macrocell
from game.automata.patterns.pattern import Pattern
from game.automata.patterns.plain_formats import read_life_105, read_life_106, read_plaintext
from game.automata.patterns.rle import placed, read_rle
from game.automata.rule import Rule
from game.automata.rule_strings import Bounds, OwnRules, format_bounded_rule, parse_bounded_rule

MOST_BYTES = 512 * 2**20  # of a file, once decompressed
_BEST_COMPRESSION = 1032  # that deflate can reach

Reader = Callable[[str], tuple[Cells, str]]


def read_pattern(path: str | os.PathLike[str], own: OwnRules | None = None) -> Pattern:
    """The pattern in an RLE, plaintext, Life 1.05, Life 1.06 or macrocell file, perhaps gzipped."""
    file = Path(path)
    try:
        return parse_pattern(_contents(file).decode("utf-8-sig", errors="replace"), own)
    except PatternError as error:
        raise PatternError(f"{file.name}: {error}", error.bad_word) from None
    except (OSError, EOFError, ValueError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise PatternError(f"Cannot read {file}: {reason}.") from None


def parse_pattern(text: str, own: OwnRules | None = None) -> Pattern:
    """The pattern in some text, whose format is told by its content."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\N{NO-BREAK SPACE}", " ").rstrip("\x1a")  # from web pages, and from DOS
    cells, spelling = _reader(text)(text)
    if history := re.fullmatch(r"(.+?)(?:history|super)(:.*)?", spelling, re.IGNORECASE):
        spelling = history.expand(r"\1\2")
        cells &= 1  # the other bits are annotations
    if not spelling:
        return Pattern(cells)
    rule, bounds = _checked_rule(spelling, int(cells.max()), own)
    if bounds and bounds.edges == "dead":
        cells = placed(cells, text, bounds)
    return Pattern(cells, format_bounded_rule(rule, bounds), states_rule=True)


def _contents(file: Path) -> bytes:
    if file.exists() and not file.is_file():
        raise PatternError("That is not a file.")
    with file.open("rb") as stream:
        size = file.stat().st_size
        _check_length(size)
        if not stream.peek(2).startswith(b"\x1f\x8b"):
            return stream.read()
        stream.seek(-4, os.SEEK_END)
        declared = int.from_bytes(stream.read(), "little")
        if declared <= _BEST_COMPRESSION * size:  # else it is cut short, which gzip will say
            _check_length(declared)
        stream.seek(0)
        with gzip.open(stream) as archive:
            _check_length(archive.seek(MOST_BYTES + 1))  # its true length, keeping none of it
            archive.seek(0)
            return archive.read()


def _check_length(length: int) -> None:
    if length > MOST_BYTES:
        raise PatternError(f"The file holds more than the limit of {MOST_BYTES // 2**20} MiB.")


def _reader(text: str) -> Reader:
    start = text.lstrip()[:200]
    if table := re.match(r"@RULE\s+(\S+)", start):
        raise PatternError(f"This is Golly's table for the rule {table[1]}; tables are not read.")
    if start.startswith("PK\x03\x04"):
        raise PatternError("This is a zip archive; unpack the pattern first.")
    if start.upper().startswith("[M2]"):
        return read_macrocell
    if start.lower().startswith("#mcell"):
        raise PatternError("This is an MCell file, which is not read; Golly can save it as RLE.")
    if not (first := re.search(r"^[ \t]*+([^#\s].*)", text, re.MULTILINE)):
        if start.lower().startswith("#life"):
            return read_life_106
        if re.search(r"\bx ?= ?\d", text):  # a paste that has lost its line ends
            return read_rle
        raise PatternError("There is no pattern here.")
    line = first[1].rstrip()
    if re.fullmatch(r"[+-]?\d+[ \t,]+[+-]?\d+", line) or start.lower().startswith("#life 1.06"):
        return read_life_106
    if line.startswith("!"):
        return read_plaintext
    is_drawn = re.fullmatch(r"[.*OoXx \t]+", line) and not re.search(r"^[^#!\n]*[$!]", text, re.M)
    if is_drawn or start.lower().startswith("#life 1.05"):
        return read_life_105 if re.search(r"^[ \t]*#[PRNL]", text, re.MULTILINE) else read_plaintext
    return read_rle


def _checked_rule(
    spelling: str, highest_state: int, own: OwnRules | None
) -> tuple[Rule, Bounds | None]:
    try:
        rule, bounds = parse_bounded_rule(spelling, own)
    except UnknownRuleError:
        raise PatternError(
            f"The rule {quoted(spelling)} is not known, and Golly's .rule tables are not read.",
            bad_word=spelling,
        ) from None
    except RuleError as error:
        raise PatternError(f"The pattern's rule is wrong. {error}", error.bad_word) from None
    if highest_state >= len(rule.states):
        raise PatternError(
            f"The pattern has cells in state {highest_state}, "
            f"but the rule {quoted(spelling)} has only states 0 to {len(rule.states) - 1}.",
            bad_word=spelling,
        )
    return rule, bounds
