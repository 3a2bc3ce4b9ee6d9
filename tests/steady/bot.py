"""A seeded player who does everything at random, and checks the simulation's promises as it goes.

All that it does to its own simulation is a deed, one line of text, so that a run can be done again.
"""

import pickle
import random
from collections import Counter
from pathlib import Path

from game import CommandError, Console, RefusalError, Simulation, load, save
from game.sim.physics import movement
from tests.console.helpers import everything
from tests.steady import lines
from tests.steady.lines import any_of, spelled

# It keeps to a few places, so that the world itself does not grow: x and z.
HAUNTS = [(0, 0), (-32, -32), (29_999_995, -29_999_995)]
INLAND = 29_999_975  # from here the clearing just reaches the edge of the world
CLEARING_UP = ["rule reset", "kill all", "fill ~-24 ~-3 ~-24 ~24 ~24 ~24 air"]
TICKS_BETWEEN_CLEARING = 1500
MOST_AWAKE = 30_000  # cells; past this a rule is taken to be running away, and is cleared up early


class Hands:
    """Does deeds: console lines, and after a `!` what only a window or a program can do."""

    def __init__(self, sim, folder):
        self.console = Console(sim, folder=folder)
        self.deeds = []
        Path(folder, "errand.tide").write_text(lines.ERRAND)

    @property
    def sim(self):
        return self.console.sim

    def do(self, deed):
        """Whether the deed was done, and not refused."""
        self.deeds.append(deed)
        try:
            if deed.startswith("!"):
                verb, *words = deed[1:].split()
                getattr(self, f"_{verb}")(*words)
            else:
                self.console.run(deed)
        except RefusalError as refusal:
            assert deed.startswith("!") or isinstance(refusal, CommandError)
            return False
        return True

    def _walk(self, *numbers):
        forward, right, jump, flying, steps = map(int, numbers)
        self.sim.player.flying = bool(flying)
        for _ in range(steps):
            controls = movement.Controls(forward, right, bool(jump))
            movement.step(self.sim.player, self.sim.world, controls)
            self.sim.pick_up_items()

    def _place(self, block, *offset):
        self.sim.place(self.sim.player.block.offset(*map(int, offset)), block)

    def _dig(self, *offset):
        self.sim.dig(self.sim.player.block.offset(*map(int, offset)))

    def _copy(self):
        self.console.sim = self.sim.copy()

    def _pickle(self):
        self.console.sim = pickled(self.sim)

    def _reload(self):
        save(self.sim, self.console.folder / "own.world")
        self.console.sim = load(self.console.folder / "own.world")


class Bot:
    def __init__(self, seed, folder, terrain="flat"):
        self.dice, self.hands = random.Random(seed), Hands(Simulation(terrain, seed), folder)
        self.ground = self.sim.player.block.y
        self.digests = {}  # by tick, at its end, for as long as that past stands
        self.tally = Counter()  # of the moves made
        self._last_clearing = 0
        self._moves = {
            self.edit: 30,
            self.click: 6,
            self.look: 10,
            self.wait: 20,
            self.walk: 4,
            self.teleport: 2,
            self.go_back_and_return: 3,
            self.undo_and_redo: 3,
            self.edit_and_regret: 3,
            self.visit_the_gallery: 0.05,
            self.change_the_past: 2,
            self.compare_with_a_twin: 2,
            self.carry_on_in_a_copy: 0.3,
            self.carry_on_with_no_history: 0.02,
        }

    @property
    def sim(self):
        return self.hands.sim

    def play_until(self, time):
        while self.sim.time < time:
            [move] = self.dice.choices(list(self._moves), list(self._moves.values()))
            if self._is_time_to_clear_up():
                move = self.clear_up
            self.tally[move.__name__] += 1
            move()

    def _is_time_to_clear_up(self):
        since = self.sim.time - self._last_clearing
        is_busy = since > 40 and self.sim.world.awake_count > MOST_AWAKE
        return is_busy or since >= TICKS_BETWEEN_CLEARING

    # Moves

    def edit(self):
        self._try(any_of(lines.EDITS, self.dice))

    def click(self):
        self._try(
            any_of(["!place {block} {-2..2} 0 {-2..2}", "!dig {-2..2} -1 {-2..2}"], self.dice)
        )

    def look(self):
        before = self.sim.digest()
        self._try(any_of(lines.ASIDES + [lines.EXPORT] * (self.sim.ticks_kept < 600), self.dice))
        assert self.sim.digest() == before, "Looking changed the world."

    def wait(self):
        self._note_digest()
        self._try(any_of(lines.TIME_PASSES, self.dice))

    def walk(self):
        self._try(spelled("!walk {-1..1} {-1..1} {0..1} {0..1} {1..20}", self.dice))

    def teleport(self):
        x, z = self.dice.choice(HAUNTS)
        self._try(f"tp {x} {self.ground} {z}")

    def clear_up(self):
        """Keep an hour's mess from becoming a world-wide flood."""
        for x, z in HAUNTS:
            self._try(f"tp {min(x, INLAND)} {self.ground} {max(z, -INLAND)}")
            for line in CLEARING_UP:
                self._try(line)
        self._last_clearing = self.sim.time

    def go_back_and_return(self):
        self._note_digest()
        now = self.sim.time
        kept = [time for time in self.digests if now - self.sim.ticks_kept <= time <= now]
        then = self.dice.choice(kept[-self.dice.choice([5] * 8 + [50] * 3 + [len(kept)]) :])
        assert self.hands.do(f"tick back {now - then}")
        assert self.sim.digest() == self.digests[then], f"Tick {then} was not like this."
        assert self.hands.do(f"tick step {now - then}")
        assert self.sim.digest() == self.digests[now], "The future was not the same again."

    def undo_and_redo(self):
        before, undone = self.sim.digest(), 0
        for _ in range(self.dice.randint(1, 3)):
            undone += self._try("undo")
        for _ in range(undone):
            assert self.hands.do("redo")
        assert self.sim.digest() == before, "Undo and redo changed something."

    def edit_and_regret(self, line=None):
        self._note_digest()
        innocent, ticks = pickled(self.sim), self.dice.randint(0, 40)
        if self._try(line or any_of(lines.EDITS, self.dice)):
            self.hands.do(f"tick step {ticks}")
            innocent.tick(ticks)
            assert self.hands.do("undo")
            assert self.sim.digest() == innocent.digest(), "The undone edit left a trace."

    def visit_the_gallery(self):
        self.edit_and_regret(lines.GALLERY)

    def change_the_past(self):
        self._note_digest()
        line = any_of(lines.TIME_TRAVEL, self.dice)
        if self._try(line) and line in ("undo", "redo"):
            self.digests.clear()

    def compare_with_a_twin(self):
        """A copy, a pickle and a saved file all go on as the simulation itself does."""
        self._try("kill pebble")  # Any edit ends a future that only the original would replay.
        file = self.hands.console.folder / "twin.world"
        save(self.sim, file)
        twins = {"copy": self.sim.copy(), "pickle": pickled(self.sim), "file": load(file)}
        self._note_digest()
        ticks = self.dice.randint(0, 30)
        self.hands.do(f"tick step {ticks}")
        for name, twin in twins.items():
            twin.tick(ticks)
            assert twin.digest() == self.sim.digest(), f"The {name} went another way."

    def carry_on_in_a_copy(self):
        self._carry_on("!copy")

    def carry_on_with_no_history(self):
        self._carry_on(self.dice.choice(["!pickle", "!reload"]))

    # Checks

    def _try(self, deed):
        """Do a deed. If it is refused, nothing may have changed."""
        before = everything(self.hands.console)
        is_done = self.hands.do(deed)
        if not is_done:
            assert everything(self.hands.console) == before, "A refusal changed something."
        return is_done

    def _carry_on(self, deed):
        before = everything(self.hands.console)
        assert self.hands.do(deed)
        assert everything(self.hands.console) == before

    def _note_digest(self):
        """Note how this tick ends. What was noted of later ticks may no longer come to pass."""
        now, oldest = self.sim.time, self.sim.time - self.sim.ticks_kept
        self.digests = {time: seen for time, seen in self.digests.items() if oldest <= time < now}
        self.digests[now] = self.sim.digest()


def pickled(sim):
    return pickle.loads(pickle.dumps(sim))


def replayed(deeds, seed, folder, terrain="flat"):
    """The digest on which a fresh simulation ends, with none of the bot's looking and copying."""
    hands = Hands(Simulation(terrain, seed), folder)
    for deed in deeds:
        hands.do(deed)
    return hands.sim.digest()
