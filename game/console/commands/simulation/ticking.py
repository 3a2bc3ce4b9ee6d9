"""The `tick` commands, which step, freeze and rewind the simulation."""

from collections.abc import Generator
from time import perf_counter

from game.console.console import Console
from game.console.parsing.arguments import MOST_TICKS, Duration, Maybe, Number
from game.console.parsing.tree import Pausable, Reply
from game.console.registry import command
from game.console.wording import counted, decimal
from game.sim.simulation import NotSettledError

TICKS = Duration("N", 0, MOST_TICKS)


def _is_long(console: Console, ticks: int) -> bool:
    return ticks > 1 and not console.sim.state.is_idle


@command("tick query")
def query(console: Console) -> str:
    """Say what tick it is, whether time runs, what is scheduled and how far back one can go."""
    sim = console.sim
    clock, rate = sim.clock, f"{decimal(sim.clock.rate)} ticks a second"
    running = f"running at {rate}" if console.frontend.live else f"moved only by commands ({rate})"
    return Reply(
        f"Tick {sim.time}, {f'frozen ({rate})' if clock.frozen else running}. "
        f"{'Settled' if sim.settled else 'Moving'}, with {counted(sim.booked, 'scheduled tick')} "
        f"and {counted(sim.world.awake_count, 'cell')} awake. "
        f"You can go back {counted(sim.ticks_kept, 'tick')}.",
        frozen=clock.frozen,
        rate=clock.rate,
        settled=sim.settled,
        booked=sim.booked,
        awake=sim.world.awake_count,
        kept=sim.ticks_kept,
    )


@command("tick rate", Number("N", 1, 10_000))
def rate(console: Console, ticks_a_second: float) -> str:
    """Set how many ticks the window runs each second. The usual rate is 20."""
    console.sim.clock.rate = ticks_a_second
    return f"The rate is {decimal(ticks_a_second)} ticks a second."


@command("tick freeze")
def freeze(console: Console) -> str:
    """Stop time. The player still moves."""
    console.sim.clock.frozen = True
    return f"Frozen at tick {console.sim.time}."


@command("tick unfreeze")
def unfreeze(console: Console) -> str:
    """Let time run again."""
    console.sim.clock.frozen = console.sim.is_stopped_by_mod = False
    return f"Running from tick {console.sim.time}."


@command("tick step", Maybe(TICKS, 1), slow=_is_long, one_step=False)
def step(console: Console, ticks: int) -> Pausable:
    """Run one tick, or N. Under `tidecell play --script` they pass at normal speed."""
    yield from _run_ticks(console, "Stepping", ticks, until_settled=False)
    return Reply(f"Ran {counted(ticks, 'tick')}; now at tick {console.sim.time}.", ticks=ticks)


@command("tick sprint", TICKS, slow=_is_long)
def sprint(console: Console, ticks: int) -> str:
    """Run N ticks as fast as possible, and say how long that took."""
    start = perf_counter()
    with console.ticking("Sprinting"):
        console.sim.tick(ticks)
    return _timed(console, "Ran", ticks, start)


@command(
    "tick settle", Maybe(Duration("LIMIT", 0, MOST_TICKS), 100_000), slow=_is_long, one_step=False
)
def settle(console: Console, limit: int) -> Pausable:
    """Run until all blocks rest. If they do not within the limit, 100,000 by default, go back."""
    start = perf_counter()
    ticks = yield from _run_ticks(console, "Settling", limit, until_settled=True)
    return _timed(console, "Settled after", ticks, start)


@command("tick back", Maybe(TICKS, 1), slow=True)
def back(console: Console, ticks: int) -> str:
    """Rewind everything but the player. Stepping on replays the same future, until a new edit."""
    with console.ticking("Rewinding"):
        console.sim.back(ticks)
    return Reply(f"Went back {counted(ticks, 'tick')}, to tick {console.sim.time}.", ticks=ticks)


def _run_ticks(
    console: Console, doing: str, most: int, until_settled: bool
) -> Generator[None, None, int]:
    """Run ticks and return how many. In a script that is being watched, pause before each."""
    sim, ran = console.sim, 0
    if not console.play_line:
        with console.ticking(doing):
            if until_settled:
                return sim.settle(most)
            sim.tick(most)
            return most
    while ran < most and not (until_settled and sim.settled):
        yield
        sim.tick()
        ran += 1
    if until_settled and not sim.settled:
        raise NotSettledError(f"Blocks are still moving after {counted(most, 'tick')}.")
    return ran


def _timed(console: Console, verb: str, ticks: int, start: float) -> str:
    seconds = perf_counter() - start
    taken = f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"
    text = f"{verb} {counted(ticks, 'tick')} in {taken}; now at tick {console.sim.time}."
    return Reply(text, ticks=ticks, seconds=seconds)
