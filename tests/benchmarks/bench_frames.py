"""The window beside Luanti's client, on Mesa's software renderer at 1280x720.

Each program gets a private X server and home, and looks 15 degrees down from about 30 blocks above
the ground. The driver counts the frames of both. Luanti listens on 127.0.0.1 only.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

import worldgen
from tests.benchmarks.figures import Figure
from tests.benchmarks.luanti import free_port
from tests.view.driver import FIRST_LAUNCH, ROOT, Display, until

SEED = 1
SAMPLES = 8  # of a second each, at the end of a run

LUANTI_SETTINGS = """
bind_address=127.0.0.1 ipv6_server=false enable_ipv6=false server_announce=false serverlist_url=
update_information_url= contentdb_url= enable_remote_media_server=false
screen_w=1280 screen_h=720 autosave_screensize=false vsync=false fps_max=1000 fps_max_unfocused=1000
viewing_range=128 mg_name=v7 fixed_map_seed=1 time_speed=0 world_start_time=12000
enable_clouds=false enable_sound=false enable_damage=false free_move=true
"""
LUANTI_MOD = """
minetest.register_on_joinplayer(function(player)
  minetest.set_player_privs(player:get_player_name(), {fly = true, interact = true})
  minetest.after(0.5, function()
    player:set_pos({x = 0, y = 35, z = 0})
    player:set_look_horizontal(0)
    player:set_look_vertical(math.rad(15))
  end)
end)
"""


def figures(quick=False):
    seconds = 12 if quick else 22
    launch = first_launch(quick, tidecell(128))
    yield Figure("First launch, to `ready`", launch, "s", target="under 25 s")
    theirs = frame_rate(luanti, seconds)
    views = [(128, "inland", "2x"), (128, "out to sea", "2x"), (256, "inland", "1x")]
    for distance, way, target in views[:1] if quick else views:
        ours = frame_rate(tidecell(distance, way == "inland"), seconds)
        work = f"`hills` at view distance {distance}, looking {way}"
        yield Figure(work, ours, "frames/s", "Luanti at 128", theirs, target)
    ours, theirs = (full_view(program, seconds / 2 + 4) for program in (tidecell(128), luanti))
    yield Figure("Warm launch to a full view", ours, "s", "Luanti", theirs, "1x")
    times = flight(seconds)
    work = "Main thread while flying over a flood, autosaving, nothing rasterised"
    yield Figure(f"{work}: 99th percentile", np.percentile(times, 99), "ms", target="under 8 ms")
    yield Figure(f"{work}: worst frame", max(times), "ms", target="under 50 ms")


def tidecell(distance, inland=True):
    def command(home):
        x, y, z, yaw = worldgen.create("hills", SEED).spawn()
        x, y, z = int(x), int(y) + 28, int(z)
        view = f"setblock {x} {y - 1} {z} glass\ntp {x} {y} {z} {yaw + 180 * inland:.0f} 15\n"
        (home / "view.tide").write_text(view)
        options = f"--terrain hills --seed {SEED} --size 1280x720 --view-distance {distance}"
        return [sys.executable, *f"-m game play {options} --max-fps 0 --script view.tide".split()]

    return command


def luanti(home):
    path = os.pathsep.join([os.environ["PATH"], "/usr/games"])
    program = shutil.which("minetest", path=path) or shutil.which("luanti", path=path)
    if program is None:
        raise SystemExit("Luanti is not installed (Debian: minetest).")
    (home / "world/worldmods/look").mkdir(parents=True)
    (home / "world/worldmods/look/init.lua").write_text(LUANTI_MOD)
    (home / "world/world.mt").write_text("gameid = minetest\nbackend = sqlite3\n")
    (home / "peer.conf").write_text("\n".join([*LUANTI_SETTINGS.split(), f"port={free_port()}\n"]))
    files = ["--config", f"{home}/peer.conf", "--world", f"{home}/world", "--logfile", ""]
    return [program, *files, "--gameid", "minetest", "--go"]


def frame_rate(program, seconds):
    """The median frames a second at the end of a run."""
    with tempfile.TemporaryDirectory() as folder:
        counter = {"": "fps", "_VISIBLE": "false", "_PERIOD": "1", "_DUMP_DIR": folder}
        with running(program, {f"GALLIUM_HUD{key}": value for key, value in counter.items()}):
            time.sleep(seconds)
        samples = Path(folder, "fps").read_text().split()
    return statistics.median(map(float, samples[-min(SAMPLES, seconds // 3 + 1) :]))


def full_view(program, seconds):
    """The seconds from launch until the screen is, and stays, all but what it is in the end."""
    with running(program) as (display, _):
        start, pictures = time.monotonic(), {}
        while (now := time.monotonic() - start) < seconds:
            # The top and bottom hold messages and hints, which come and go.
            land = display.picture().crop((0, 150, 1280, 520))
            pictures[now] = np.asarray(land.reduce(10), int)
            time.sleep(0.2)
    *_, last = pictures.values()
    unlike = [at for at, seen in pictures.items() if (abs(seen - last).max(-1) > 24).mean() > 0.01]
    return min(at for at in pictures if at > max(unlike))


def first_launch(quick, program):
    """The seconds to `ready` with no kernel cached. It also warms the usual cache for the rest."""
    with tempfile.TemporaryDirectory() as empty:
        for env in [{}] if quick else [{}, {"NUMBA_CACHE_DIR": empty}]:
            with running(program, env) as (_, output):
                start = time.monotonic()
                until(lambda: "ready" in output.read_text().split(), "ready", FIRST_LAUNCH)
                seconds = time.monotonic() - start
    return seconds


def flight(seconds):
    """The milliseconds of each frame of tests/benchmarks/flight.py, with no rasteriser."""
    command = [sys.executable, "-m", "tests.benchmarks.flight", str(seconds)]
    with running(lambda home: command, {"GALLIUM_NOOP": "1"}) as (_, output):
        until(lambda: output.read_text().endswith("]\n"), "the flight's end", seconds + 60)
        return json.loads(output.read_text().splitlines()[-1])


@contextmanager
def running(program, variables=()):
    """Run a program on a display of its own; give that, and the file of its standard output."""
    with tempfile.TemporaryDirectory() as folder, closing(Display()) as display:
        home = Path(folder)
        env = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
        env |= {"DISPLAY": display.name, "HOME": folder, "PYTHONPATH": str(ROOT), **dict(variables)}
        with (home / "output").open("w") as output:
            process = subprocess.Popen(
                program(home), cwd=home, env=env, stdout=output, stderr=subprocess.DEVNULL
            )
        try:
            yield display, home / "output"
            assert process.poll() in (None, 0), f"{process.args} ended with {process.returncode}"
            process.terminate()
            process.wait(20)
        finally:
            process.kill()
