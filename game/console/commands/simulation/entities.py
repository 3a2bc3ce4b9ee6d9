"""Commands about walkers, pebbles and dropped items."""

from typing import Any

from game.automata.kernels.walk_styles import STYLES
from game.console.console import Console
from game.console.parsing.arguments import Choice, Integer, KeyValues, Maybe, Number, Several, Word
from game.console.parsing.places import POINT
from game.console.parsing.reader import Reader
from game.console.parsing.tree import Reply
from game.console.registry import command
from game.console.wording import counted
from game.sim.actions.entities import (
    MOST_HOLD,
    MOST_SPEED,
    MOST_WALKERS,
    Kill,
    Shoot,
    Summon,
    SummonPebble,
)
from game.sim.coords import EDGE
from game.sim.entities.rows import KINDS, LIFETIMES, PEBBLE
from game.sim.physics.player import Vector


class Drift(Word[tuple[float, float]]):
    """Blocks a second to the east and to the south."""

    usage = "X,Z"
    examples = ("1,0", "-0.5,2")

    def parse(self, word: str, reader: Reader) -> tuple[float, float]:
        if word.count(",") != 1:
            raise self.refusal(word, "two speeds with a comma between")
        speed = Number("A drift", -MOST_SPEED, MOST_SPEED)
        east, south = (speed.parse(part, reader) for part in word.split(","))
        return east, south


_WALK = KeyValues(
    {
        "style": Choice(*STYLES),
        "count": Integer("N", 1, MOST_WALKERS),
        "speed": Number("SPEED", 0, MOST_SPEED),
        "hold": Integer("TICKS", 1, MOST_HOLD),
        "drift": Drift(),
    }
)
_DIRECTION = Several(*(Number(name, -1000, 1000) for name in ("DX", "DY", "DZ")))
# A pebble may fly out of the world and fall back in, so its position is no `POINT`.
_ANYWHERE = Several(*(Number(name, -EDGE - 1000, EDGE + 1000) for name in "XYZ"))
_VELOCITY = Several(*(Number(name, -4, 4) for name in ("VX", "VY", "VZ")))
_AGE = Maybe(Integer("AGE", 0, int(LIFETIMES[PEBBLE]) - 1), 0)


@command("summon walker", Maybe(POINT), _WALK)
def summon_walker(console: Console, at: Vector | None, options: dict[str, Any]) -> str:
    """Let loose red balls that wander, collide with blocks and ride currents.

    `jitter` takes one of four directions at every tick, `held` keeps one for `hold` ticks, and
    `free` keeps any angle for as long. Speed and drift are in blocks a second.
    """
    count = console.sim.apply(Summon(at or console.origin.position, **options))
    return Reply(f"Summoned {counted(count, 'walker')}.", count=count)


@command("summon pebble", _ANYWHERE, _VELOCITY, _AGE)
def summon_pebble(console: Console, at: Vector, velocity: Vector, age: int) -> str:
    """Put a pebble in mid-flight, as exported tests do. Its velocity is in blocks a tick."""
    console.sim.apply(SummonPebble(at, velocity, age))
    return "Summoned a pebble."


@command("shoot", Maybe(Several(POINT, _DIRECTION)))
def shoot(console: Console, shot: tuple[Vector, Vector] | None) -> str:
    """Sling a pebble, which shatters glass: from a point along a direction, or as you look."""
    console.sim.apply(Shoot(*(shot or (console.origin.eyes, console.origin.look))))
    return "Shot a pebble."


@command("kill", Choice(*KINDS, "all", "@e"))
def kill(console: Console, kind: str) -> str:
    """Remove the dropped items, the walkers, the pebbles, or all three."""
    count = console.sim.apply(Kill(kind if kind in KINDS else None))
    return Reply(f"Removed {count:,}.", count=count)
