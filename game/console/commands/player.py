"""Commands about the player."""

from collections.abc import Iterable

from game.console.console import Console
from game.console.errors import printable
from game.console.parsing.arguments import After, Choice, Integer, Maybe, Rest, Several, Word
from game.console.parsing.places import POINT, BlockArgument, Point, relative
from game.console.parsing.reader import Reader
from game.console.parsing.tree import Reply
from game.console.registry import command
from game.console.wording import decimal
from game.sim.physics.player import TOOLS, Vector

_PLAYER = Maybe(Choice("@s", "@p", "@a", usage="@s"))
_BUCKETS = {"water_bucket": "water", "lava_bucket": "lava"}


class Angle(Word[float]):
    """Degrees, or with `~` a turn from where the player looks."""

    examples = ("0", "-45.5", "~", "~90")

    def __init__(self, name: str) -> None:
        self.usage = name.upper()
        self.name = name

    def parse(self, word: str, reader: Reader) -> float:
        return relative(self, word, getattr(reader.context.origin, self.name))

    def fits(self, word: str) -> bool:
        return POINT.fits(word)


class Item(BlockArgument):
    """A block or a tool for the hotbar."""

    def parse(self, word: str, reader: Reader) -> str:
        name = word.lower().removeprefix("minecraft:")
        if name in TOOLS:
            return name
        state = reader.context.sim.blocks.state(_BUCKETS.get(name, name))
        return state if "[" in name else state.name

    def suggest(self, reader: Reader) -> Iterable[str]:
        return [*super().suggest(reader), *TOOLS]


@command(
    "tp",
    _PLAYER,
    POINT,
    Maybe(Several(Angle("yaw"), Angle("pitch"))),
    Maybe(After("facing", Point())),
    aliases=["teleport"],
)
def tp(
    console: Console, _: str, to: Vector, angles: tuple[float, float] | None, facing: Vector | None
) -> str:
    """Move the player. Yaw 0 looks south and 90 west; pitch 90 looks down."""
    player = console.sim.player
    player.teleport(to)
    if facing:
        player.look_at(facing)
    elif angles:
        player.face(*angles)
    return Reply(f"Teleported to {' '.join(map(decimal, to))}.", position=list(to))


@command("give", _PLAYER, Item(), Maybe(Integer("COUNT", 1, 2**31 - 1)))
def give(console: Console, _: str, item: str, count: int | None) -> str:
    """Put a block or a tool in the player's hand. Blocks never run out, so a count is ignored."""
    console.sim.player.hold(item)
    return f"Holding {item}."


@command("say", Rest("TEXT"))
def say(console: Console, text: str) -> str:
    """Reply with the text."""
    return printable(text)


@command("seed")
def seed(console: Console) -> str:
    """Reply with the world's seed and terrain."""
    sim = console.sim
    return Reply(f"Seed: {sim.seed} ({sim.terrain})", seed=sim.seed, terrain=sim.terrain)
