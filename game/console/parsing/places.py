"""Arguments that name places and blocks in the world."""

import math
from collections.abc import Iterable
from typing import Any

from game.console.errors import CommandError
from game.console.parsing.arguments import DECIMAL, INTEGER, Argument, Word
from game.console.parsing.reader import Reader
from game.errors import RefusalError
from game.sim.coords import BlockPos, Box, checked
from game.sim.physics.player import Player, Vector
from game.sim.physics.trigonometry import sin_cos

SELECTION = "selection"  # the word that stands for the box between the player's two corners


class Coordinate(Word[float]):
    """A number along one axis, or with `~` a distance from the player."""

    examples = ("0", "1", "-2", "5", "~", "~1")

    def __init__(self, axis: int, whole: bool) -> None:
        self.usage = "XYZ"[axis]
        self.axis = axis
        self.whole = whole

    def parse(self, word: str, reader: Reader) -> float:
        if INTEGER.fullmatch(word):
            # As in Minecraft, a point given in whole numbers is the middle of a block's floor.
            return int(word) if self.whole or self.axis == 1 else int(word) + 0.5
        if self.whole and not word.startswith("~"):
            raise self.refusal(word, "a whole number, or ~ and a distance")
        return relative(self, word, reader.context.origin.position[self.axis])

    def suggest(self, reader: Reader) -> Iterable[str]:
        target = reader.context.target
        aimed_at = [" ".join(map(str, target[self.axis :]))] if target else []
        return [*aimed_at, " ".join("~" * (3 - self.axis))]


class Point(Word[Vector]):
    """A point of the world: three words, or `X,Y,Z` as the value of an option."""

    examples = Coordinate.examples
    whole = False

    def __init__(self, usage: str = "X Y Z") -> None:
        self.usage = usage
        self.axes = [Coordinate(axis, self.whole) for axis in range(3)]

    def read(self, reader: Reader) -> Vector:
        first = reader.index
        try:
            if reader.peek().startswith("^"):
                return self.inside(self.local([reader.take(axis) for axis in self.axes], reader))
            x, y, z = self.axes
            return self.inside((x.read(reader), y.read(reader), z.read(reader)))
        except CommandError:
            raise
        except RefusalError as refusal:
            raise reader.error(str(refusal), first) from None

    def parse(self, word: str, reader: Reader) -> Vector:
        if word.count(",") != 2:
            raise RefusalError(f"Write a position here as X,Y,Z, not '{word:.40}'.")
        x, y, z = (axis.parse(part, reader) for axis, part in zip(self.axes, word.split(",")))
        return self.inside((x, y, z))

    def local(self, words: list[str], reader: Reader) -> Vector:
        if not all(word.startswith("^") for word in words):
            raise RefusalError("Use ^ for all three coordinates or for none.")
        distances = (relative(axis, word, 0, "^") for axis, word in zip(self.axes, words))
        return _seen_from(reader.context.origin, *distances)

    def inside(self, point: Vector) -> Vector:
        checked(map(math.floor, point))
        return point

    def fits(self, word: str) -> bool:
        return word[0] in "~^+-.0123456789"

    def suggest(self, reader: Reader) -> Iterable[str]:
        offers = self.axes[0].suggest(reader)
        return [offer.replace(" ", ",") for offer in offers] if "," in self.usage else offers


class Position(Point):
    """The position of a block, as a `BlockPos`."""

    whole = True

    def inside(self, point: Vector) -> BlockPos:
        return checked(map(math.floor, point))


class Corners(Argument[Box]):
    """Two corners in any order, or the player's selection."""

    usage = "BOX"
    examples = Coordinate.examples

    def read(self, reader: Reader) -> Box:
        first = reader.index
        corners = self._corners(reader)
        try:
            return Box.between(*corners)
        except RefusalError as refusal:
            raise reader.error(str(refusal), first) from None

    def _corners(self, reader: Reader) -> tuple[Any, Any]:
        if reader.peek() not in ("", SELECTION):
            return POSITION.read(reader), POSITION.read(reader)
        reader.take(self)
        if not all(reader.context.selection):
            raise reader.error("Select two corners first: see help select.")
        return reader.context.selection

    def fits(self, word: str) -> bool:
        return word == SELECTION or POSITION.fits(word)

    def suggest(self, reader: Reader) -> Iterable[str]:
        return [SELECTION] * all(reader.context.selection) + list(POSITION.suggest(reader))


class BlockArgument(Word[str]):
    """A block to place, as its full state."""

    examples = ("water", "lava", "sponge", "water[level=3]", "minecraft:stone")

    def __init__(self, usage: str = "BLOCK") -> None:
        self.usage = usage

    def parse(self, word: str, reader: Reader) -> str:
        return reader.context.sim.blocks.state(word)

    def suggest(self, reader: Reader) -> Iterable[str]:
        blocks = reader.context.sim.blocks
        if "[" not in reader.partial:
            return sorted(blocks.offered)
        return blocks.including(blocks.offered.values()).states


class Filter(BlockArgument):
    """Blocks to look for: a name for all its states, a name with properties, or a `#tag`."""

    def __init__(self, usage: str = "BLOCK", followed_by: Iterable[str] = ()) -> None:
        super().__init__(usage)
        self.followed_by = frozenset(followed_by)

    def fits(self, word: str) -> bool:
        return word not in self.followed_by

    def parse(self, word: str, reader: Reader) -> str:
        reader.context.sim.blocks.matching(word)
        return word.lower().replace("minecraft:", "", 1)

    def suggest(self, reader: Reader) -> Iterable[str]:
        return [*super().suggest(reader), *(f"#{tag}" for tag in reader.context.sim.blocks.tags)]


def relative(argument: Word[float], word: str, origin: float, mark: str = "~") -> float:
    """A number; or, after the mark, that much more than `origin`."""
    number = word.removeprefix(mark) or "0"
    if not (word and DECIMAL.fullmatch(number)):
        raise argument.refusal(word, f"a number, with or without {mark} before it")
    return float(number) + origin * word.startswith(mark)


def _seen_from(player: Player, left: float, up: float, ahead: float) -> Vector:
    """Minecraft's `^` coordinates: distances along the player's own axes."""
    (sin_yaw, cos_yaw), (sin_pitch, cos_pitch) = sin_cos(player.yaw), sin_cos(player.pitch)
    level = ahead * cos_pitch + up * sin_pitch
    moves = (
        left * cos_yaw - level * sin_yaw,
        up * cos_pitch - ahead * sin_pitch,
        left * sin_yaw + level * cos_yaw,
    )
    # Rounding keeps a whole distance, such as 2 sin 30°, from falling just short of its block.
    x, y, z = (at + round(move, 9) for at, move in zip(player.position, moves))
    return x, y, z


POSITION, POINT, BOX, BLOCK, FILTER = Position(), Point(), Corners(), BlockArgument(), Filter()
