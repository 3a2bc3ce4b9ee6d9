"""The events that Panda3D sends on each system, played into the game with no window."""

from types import SimpleNamespace

import pytest
from panda3d.core import WindowProperties

from game.view.input import keyboard
from game.view.input.key_bindings import Key
from game.view.input.keyboard import Keyboard
from game.view.input.mouse_capture import MouseCapture
from tests.cli.helpers import python

SYSTEMS = "linux", "win32", "darwin"
ALT_GR_UP = "-control -lcontrol -alt -ralt"


class MacWindow:
    """In the relative mode the pointer stands still, and motion is heard only inside the window."""

    def __init__(self):
        self.size, self.mode, self.foreground = (800, 600), WindowProperties.M_absolute, True
        self.x = self.y = self.real_x = self.jump = 0

    def get_x_size(self):
        return self.size[0]

    def get_y_size(self):
        return self.size[1]

    def get_properties(self):
        return self

    def request_properties(self, properties):
        self.mode = properties.mouse_mode

    def get_pointer(self, _):
        return SimpleNamespace(x=self.x, y=self.y, in_window=0 <= self.real_x < self.size[0])

    def move_pointer(self, _, x, y):
        self.jump, self.real_x = x - self.real_x, x
        return True

    def slide(self, right):
        if self.mode != WindowProperties.M_relative:
            self.real_x += right
        if self.get_pointer(0).in_window:
            self.x, self.jump = self.x + right + self.jump, 0


class Desktop:
    def __init__(self, system):
        self.win, self.keyboard = MacWindow(), Keyboard(system, lambda: (0, 0))
        self.mouse = MouseCapture(self.win, system)

    def send(self, stream):
        """`+` is down, `-` up, `*` a repeat, `@` down by place, `'` typed. Return the result."""
        keys = self.keyboard
        events = {
            "+": keys.down,
            "-": keys.up,
            "*": lambda name: keys.down(name, repeat=True),
            "@": keys.place_down,
            "'": keys.typed,
        }
        for word in stream.split():
            events[word[0]](word[1:])
        taken = keys.take_events()
        return [event.chord if isinstance(event, Key) else f"'{event}" for event in taken]

    def turns(self, *slides):
        turns = []
        for right in slides:
            self.mouse.capture(True)
            self.mouse.take_motion()
            self.win.slide(right)
            turns.append(self.mouse.take_motion()[0])
        return turns


@pytest.mark.parametrize("system", SYSTEMS)
def test_ctrl_sprints_and_makes_chords(system):
    desktop = Desktop(system)
    assert desktop.send("+control +lcontrol +z '\x1a @w") == ["ctrl", "ctrl+z", "w"]
    assert desktop.keyboard.held == {"ctrl", "w"}
    assert desktop.send("-control -lcontrol +z 'z") == ["'z"]


@pytest.mark.parametrize("side", ["", "+ralt"])
def test_alt_gr_types_on_windows_and_neither_pastes_nor_sprints(side):
    desktop = Desktop("win32")
    assert desktop.send(f"+control +lcontrol +alt {side} +v '@") == ["alt", "'@"]
    assert desktop.send("*control *lcontrol *alt +f '[") == ["alt", "'["]
    assert "ctrl" not in desktop.keyboard.held
    assert desktop.send(f"{ALT_GR_UP} +control +lcontrol +v") == ["ctrl", "ctrl+v"]


def test_ctrl_and_the_left_alt_type_on_windows_too_and_the_sprint_goes_on():
    desktop = Desktop("win32")
    assert desktop.send("+control +lcontrol +alt +lalt +v '@") == ["alt", "'@"]
    assert desktop.keyboard.held == {"ctrl", "alt"}


def test_option_types_on_a_mac():
    assert Desktop("darwin").send("+alt +ralt +2 '@") == ["alt", "'@"]


def test_ctrl_and_a_letter_types_nothing_on_a_mac():
    assert Desktop("darwin").send("+control +lcontrol 'U +u") == ["ctrl", "ctrl+u"]


def test_command_makes_chords_on_a_mac_but_neither_sprints_nor_scoops():
    desktop = Desktop("darwin")
    assert desktop.send("+meta +lmeta @z +z 'z @q") == ["ctrl+z"]
    assert desktop.keyboard.held == set()
    assert desktop.send("-meta -lmeta @q") == ["q"]


def test_a_modifier_that_is_let_go_in_another_program_does_not_stick():
    desktop = Desktop("darwin")
    assert not desktop.mouse.has_lost_focus()
    desktop.send("+meta +lmeta")
    desktop.win.foreground = False
    assert desktop.mouse.has_lost_focus()
    desktop.keyboard.release_all()
    assert desktop.send("+a 'a") == ["'a"]


@pytest.mark.parametrize(
    ("system", "events", "seconds_apart", "clicks"),
    [("darwin", 30, 1 / 64, 3), ("darwin", 4, 0.2, 4), ("win32", 5, 0, 5), ("linux", 5, 0, 5)],
)
def test_a_trackpad_s_stream_is_a_few_clicks(monkeypatch, system, events, seconds_apart, clicks):
    desktop, clock = Desktop(system), SimpleNamespace()
    monkeypatch.setattr(keyboard, "time", clock)
    heard = []
    for number in range(events):
        clock.monotonic = lambda now=number * seconds_apart: now
        heard += desktop.send("+wheel_down -wheel_down")
    assert heard == ["wheel_down"] * clicks
    assert desktop.send("+wheel_up") == ["wheel_up"]


def test_mouse_look_works_on_a_mac_wherever_the_pointer_was():
    desktop = Desktop("darwin")
    for _ in range(2):
        desktop.win.slide(-5000)
        assert desktop.turns(1, 7, -3) == [0, 7, -3]
        desktop.mouse.capture(False)


def test_mouse_look_survives_leaving_full_screen_on_a_mac():
    desktop = Desktop("darwin")
    desktop.turns(1)
    desktop.win.size = (300, 200)
    assert desktop.turns(1, 7) == [0, 7]


@pytest.mark.parametrize(("system", "key"), [("darwin", "f10"), ("win32", "f11")])
def test_full_screen_has_a_key_that_the_system_leaves_to_us(system, key):
    code = f"import sys; sys.platform = '{system}'; "
    code += "from game.view.input.key_bindings import DEFAULT_KEYS; print(DEFAULT_KEYS)"
    assert f"'fullscreen': '{key}'" in python("-c", code).stdout
