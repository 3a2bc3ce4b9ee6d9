from itertools import count

from game.view.client.timestep import FixedTimestep, within


def test_the_rate_does_not_depend_on_the_frame_rate():
    for frames in (8, 16, 64, 1024):
        metronome = FixedTimestep()
        assert sum(metronome.steps(1 / frames, 20) for _ in range(3 * frames)) == 60


def test_a_long_stall_is_not_caught_up():
    metronome = FixedTimestep()
    assert metronome.steps(60, 20) == 5
    assert metronome.steps(0.025, 20) == 0
    assert metronome.phase == 0.5


def test_slow_steps_are_dropped_but_one_is_always_taken():
    assert list(within(2.5, 100, clock=count().__next__)) == [0, 1, 2]
    assert list(within(0, 100, clock=count().__next__)) == [0]
    assert list(within(9, 0)) == []
