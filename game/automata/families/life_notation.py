"""Life-like, Hensel, MAP and Generations rule strings, to and from a table of 512 outcomes."""

import base64
import re

import numpy as np

from game.automata.errors import RuleError, quoted
from game.automata.families.neighbourhoods import (
    ARRANGEMENTS,
    MOORE,
    NEIGHBOURS,
    SELF,
    lettered,
    with_count,
)
from game.automata.rule import MOST_STATES, parse_whole

Table = bytes  # for each arrangement, 1 if its middle cell lives next

_MAP_NEIGHBOURS = {86: MOORE, 22: NEIGHBOURS["H"], 6: NEIGHBOURS["V"]}  # by length in base64
_PART_NAMES = {"s": "survival", "b": "birth", "c": "number of states"}  # as bare parts are ordered


def parse_map(text: str) -> tuple[Table, int]:
    """The table and number of states of `MAP...`, which may end in `/states`."""
    for length, neighbours in _MAP_NEIGHBOURS.items():
        if match := re.fullmatch(rf"([A-Za-z0-9+/]{{{length}}})(?:==)?(?:/(\d+))?", text[3:]):
            outcomes = np.unpackbits(np.frombuffer(base64.b64decode(match[1] + "=="), np.uint8))
            counted = np.array(ARRANGEMENTS) & (neighbours | SELF)
            ranks = np.unique(counted, return_inverse=True)[1]
            return outcomes[ranks].tobytes(), _states(match[2] or "")
    raise RuleError(
        f"MAP must be followed by 86 base64 characters, unlike {quoted(text)}.", bad_word=text
    )


def parse_counts(text: str) -> tuple[Table, int]:
    """The table and number of states of any spelling of birth and survival."""
    plain = text.lower().replace("_", "/")
    shape = ""
    if match := re.search(r"[vh](?=$|/[cg]?\d+$)", plain):
        shape, plain = match[0].upper(), plain[: match.start()] + plain[match.end() :]
    parts = _parts(plain, text)
    born, survives = (_arrangements(parts.get(key, ""), shape, text) for key in "bs")
    table = bytes((each & MOORE) in (survives if each & SELF else born) for each in ARRANGEMENTS)
    return table, _states(parts.get("c", ""))


def format_rule(table: Table, states: int) -> str:
    """The canonical spelling, which is also one that Golly reads."""
    born, survives = halves(table)
    for shape, letters in [("", False), ("V", False), ("H", False), ("", True)]:
        birth, survival = (_counts(half, shape, letters) for half in (born, survives))
        if birth is not None and survival is not None:
            if states > 2:
                return f"{survival}/{birth}/{states}{shape}"
            return f"B{birth}/S{survival}{shape}"
    code = base64.b64encode(np.packbits(np.frombuffer(table, np.uint8)).tobytes()).decode()
    return f"MAP{code.rstrip('=')}" + (f"/{states}" if states > 2 else "")


def halves(table: Table) -> tuple[set[int], set[int]]:
    """The arrangements of neighbours in which a cell is born, and those in which it survives."""
    around = [each for each in ARRANGEMENTS if not each & SELF]
    return {each for each in around if table[each]}, {each for each in around if table[each | SELF]}


def _parts(plain: str, text: str) -> dict[str, str]:
    """A rule's parts under the keys b, s and c."""
    pieces = re.sub(r"(?<=[^/])(?=[bsg])", "/", plain).replace("g", "c").split("/")
    if len(pieces) > 3:
        raise RuleError(
            f"{quoted(text)} has more parts than birth, survival and states.", bad_word=text
        )
    parts: dict[str, str] = {}
    for piece in pieces:
        if piece[:1] in parts:
            raise RuleError(
                f"{quoted(text)} gives the {_PART_NAMES[piece[0]]} twice.", bad_word=text
            )
        if piece[:1] in _PART_NAMES:
            parts[piece[0]] = piece[1:]
    bare = [piece for piece in pieces if piece[:1] not in _PART_NAMES]
    return parts | dict(zip([key for key in _PART_NAMES if key not in parts], bare))


def _states(text: str) -> int:
    return parse_whole("The number of states", text, 2, MOST_STATES) if text else 2


def _arrangements(part: str, shape: str, text: str) -> set[int]:
    """The arrangements that a part such as `2-a34q` names."""
    neighbours = NEIGHBOURS[shape]
    found: set[int] = set()
    for digit, minus, letters, stray in re.findall(r"([0-9])(?:(-?)([a-z]+))?|(.)", part):
        if stray:
            raise RuleError(
                f"In {quoted(text)}, '{stray}' stands where a count should.", bad_word=text
            )
        count = int(digit)
        if count > neighbours.bit_count():
            raise RuleError(
                f"In {quoted(text)}, {count} is too many: "
                f"a cell has {neighbours.bit_count()} neighbours.",
                bad_word=text,
            )
        known = {} if shape else lettered(count)
        if wrong := [letter for letter in letters if letter not in known]:
            offer = f"the letters {''.join(known)}" if known else "no letters"
            raise RuleError(
                f"In {quoted(text)}, {count}{wrong[0]} is wrong: {count} takes {offer}.",
                bad_word=text,
            )
        named = {each for letter in letters for each in known[letter]}
        found |= named if letters and not minus else with_count(count, neighbours) - named
    return found


def _counts(half: set[int], shape: str, with_letters: bool) -> str | None:
    """The part that names exactly these arrangements, if the notation has one."""
    neighbours, part = NEIGHBOURS[shape], ""
    for count in range(neighbours.bit_count() + 1):
        if with_count(count, neighbours) <= half:
            part += str(count)
        elif with_letters:
            present = "".join(letter for letter, each in lettered(count).items() if each <= half)
            absent = "".join(letter for letter in lettered(count) if letter not in present)
            part += f"{count}{min(present, '-' + absent, key=len)}" if present else ""
    return part if _arrangements(part, shape, part) == half else None
