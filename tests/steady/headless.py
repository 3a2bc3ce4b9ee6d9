"""An hour of the bot's play with no window: `python -m tests.steady.headless`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from tests.steady.bot import Bot, replayed
from tests.steady.memory import has_levelled_off, resident_mib

ROOT = Path(__file__).parents[2]
MINUTE = 60 * 20  # ticks


def replayed_elsewhere(deeds, seed, terrain):
    """The digest on which another process ends, in which sets of text have another order."""
    command = [sys.executable, "-m", __spec__.name, "--replay", f"--seed={seed}"]
    return subprocess.run(
        [*command, f"--terrain={terrain}"],
        input="\n".join(deeds),
        cwd=ROOT,
        env=os.environ | {"PYTHONHASHSEED": str(seed + 1)},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout.strip()


def soak(bot, minutes):
    """Play, and yield the memory after each minute."""
    for minute in range(1, minutes + 1):
        bot.play_until(minute * MINUTE)
        sim, memory = bot.sim, resident_mib()
        print(
            f"minute {minute:2}: {memory} MiB, of which the history counts "
            f"{sim.history.timeline.nbytes >> 20} for {sim.ticks_kept} ticks; "
            f"{len(bot.hands.deeds)} deeds"
        )
        yield memory


@click.command()
@click.option("--minutes", default=60, help="Of game time.")
@click.option("--seed", default=0)
@click.option("--terrain", default="flat")
@click.option("--replay", is_flag=True, help="Do the deeds on standard input; print the digest.")
def main(minutes, seed, terrain, replay):
    """Play, print the memory as it goes, and replay. A failure leaves its deeds in a file."""
    with tempfile.TemporaryDirectory() as folder:
        if replay:
            print(replayed(sys.stdin.read().splitlines(), seed, folder, terrain))
            return
        bot = Bot(seed, folder, terrain)
        try:
            assert has_levelled_off(list(soak(bot, minutes))), "Memory is still growing."
            assert replayed_elsewhere(bot.hands.deeds, seed, terrain) == bot.sim.digest()
        except BaseException:
            with tempfile.NamedTemporaryFile("w", suffix=".deeds", delete=False) as file:
                file.write("\n".join(bot.hands.deeds))
            print(f"The deeds so far are in {file.name}; the last: {bot.hands.deeds[-1]}")
            raise
        print(f"The replay ends on the same digest. Moves: {dict(bot.tally.most_common())}")


if __name__ == "__main__":
    main()
