"""Plays the real game in a private X server, with real key and mouse events."""

import ctypes
import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from ctypes.util import find_library
from functools import cached_property
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

from game.view.settings import DEGREES_A_PIXEL

ROOT = Path(__file__).parents[2]
PATIENCE = 60  # seconds; only a failing test waits this long
FIRST_LAUNCH = 600


def unavailable(reason):
    """Skip for want of a display, except in CI, which must have one."""
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def until(condition, what="a condition", patience=PATIENCE):
    """Poll until `condition()` is true, and return its value."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.03)
    return value


class Display:
    def __init__(self, size="1280x720"):
        for program in ("Xvfb", "xdotool"):
            if not shutil.which(program):
                unavailable(f"window tests need {program}")
        command = f"Xvfb -displayfd 1 -screen 0 {size}x24 -nolisten tcp -noreset".split()
        self._server = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        )
        self.name = ":" + self._server.stdout.readline().strip()

    def xdotool(self, *words):
        command, env = ["xdotool", *map(str, words)], os.environ | {"DISPLAY": self.name}
        return subprocess.run(
            command, env=env, check=True, capture_output=True, text=True, timeout=PATIENCE
        ).stdout

    def picture(self):
        return ImageGrab.grab(xdisplay=self.name).convert("RGB")

    def close(self):
        self._server.terminate()
        self._server.communicate()


class Game:
    """One `tidecell play` process, which runs in `folder` and keeps the player's files there."""

    def __init__(self, display, folder, *options, size="854x480", wait=True, program=None):
        """With a `program`, that Python file is run instead."""
        self.display, self.folder, self.lines = display, folder, []
        env = {"DISPLAY": display.name, "PYTHONPATH": str(ROOT)}
        env |= {"XDG_DATA_HOME": str(folder / "data"), "XDG_CONFIG_HOME": str(folder / "config")}
        command = [sys.executable, "-m", "game", "play", "--size", size, "--max-fps", "20"]
        command += ["--view-distance", "48", *options]
        with (folder / "stderr").open("w") as errors:
            self.process = subprocess.Popen(
                [sys.executable, "-u", program] if program else command,
                cwd=folder,
                env=os.environ | env,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                encoding="utf-8",
            )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        if wait:
            self._wait_until_ready()

    @property
    def errors(self):
        return (self.folder / "stderr").read_text()

    def key(self, *keys):
        self.display.xdotool("key", *keys)

    def type(self, text):
        self.display.xdotool("type", "--delay", 2, "--", text)

    def click(self, button, at=None):
        if at:
            self.point(*at)
        self.display.xdotool("click", {"left": 1, "middle": 2, "right": 3}[button])

    def point(self, x, y):
        self.display.xdotool("mousemove", "--window", self.window, round(x), round(y))

    def look(self, right, down):
        """Turn by degrees with the mouse, in moves that stay inside the window."""
        moves = 1 + int(max(abs(right), abs(down)) // 30)
        for _ in range(moves):
            middle = self.pointer()
            pixels = (round(degrees / DEGREES_A_PIXEL / moves) for degrees in (right, down))
            self.display.xdotool("mousemove_relative", "--", *pixels)
            self.until(lambda middle=middle: self.pointer() == middle, "the turn")

    @contextmanager
    def holding(self, key):
        self.display.xdotool("keydown", key)
        try:
            yield
        finally:
            self.display.xdotool("keyup", key)

    def run(self, line):
        """Type a line into the console, and return the first line of its reply."""
        return self.reply_to(lambda: self.type(f"/{line}\n"))

    def reply_to(self, act):
        seen = len(self.lines)
        act()
        return self.until(lambda: self.lines[seen:], "a reply")[0]

    def until(self, condition, what="a condition", patience=PATIENCE):
        def met():
            assert self.process.poll() is None, f"The game ended:\n{self.errors}"
            return condition()

        return until(met, what, patience)

    def pixels(self):
        """The window's picture as [row, column, channel]."""
        lines = self.display.xdotool("getwindowgeometry", "--shell", self.window).split()
        x, y, width, height = (int(line.partition("=")[2]) for line in lines[1:5])
        return np.asarray(self.display.picture().crop((x, y, x + width, y + height))).astype(int)

    @cached_property
    def window(self):
        return self.display.xdotool("search", "--name", "^(Tidecell|ursina)").split()[0]

    def ask_to_close(self):
        """Send what a window manager sends when the window's cross is clicked."""
        xlib = ctypes.CDLL(find_library("X11"))
        xlib.XOpenDisplay.restype = ctypes.c_void_p
        server = ctypes.c_void_p(xlib.XOpenDisplay(self.display.name.encode()))
        kind, wish = (
            xlib.XInternAtom(server, n, 0) for n in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW")
        )
        client_message, window = 33, int(self.window)
        event = (ctypes.c_long * 24)(client_message, 0, 0, 0, window, kind, 32, wish)
        xlib.XSendEvent(server, ctypes.c_ulong(window), 0, ctypes.c_long(0), event)
        xlib.XCloseDisplay(server)

    def close(self):
        """End the game as a service manager would, and return its exit status."""
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self._reader.join()
            self.process.stdout.close()
            self.process.stdin.close()

    def pointer(self):
        return self.display.xdotool("getmouselocation").split()[:2]

    def _read(self):
        for line in self.process.stdout:
            self.lines.append(line.rstrip("\n"))

    def _wait_until_ready(self):
        try:
            until(
                lambda: "ready" in self.lines or self.process.poll() is not None,
                "ready",
                FIRST_LAUNCH,
            )
            if "tidecell run" in self.errors:
                unavailable(f"window tests need OpenGL: {self.errors}")
            assert "ready" in self.lines, self.errors
        except BaseException:
            self.close()
            raise
