"""Luanti's server as a peer: CPU seconds of the whole process, less what it spends idle.

Each run has a temporary game, world, home and configuration, listens on 127.0.0.1 only, and has a
deadline.
"""

import json
import os
import shutil
import socket
import statistics
import subprocess
import tempfile
from pathlib import Path

# Debian's launcher in /usr/games adds the system-wide configuration, which listens on every
# interface, so the program behind it comes first.
SERVERS = ("/usr/lib/minetest/minetestserver", "/usr/lib/luanti/luantiserver", "luantiserver")
SOURCE_Y = 32

SETTINGS = {
    "bind_address": "127.0.0.1",
    "ipv6_server": "false",
    "enable_ipv6": "false",
    "server_announce": "false",
    "serverlist_url": "",
    "contentdb_url": "",
    "update_information_url": "",
    "prometheus_listener_address": "127.0.0.1:0",
    "max_users": 0,
    "mg_name": "singlenode",
    "mg_flags": "nocaves,nodungeons,nolight,nodecorations,nobiomes,noores",
    "fixed_map_seed": 1,
    "num_emerge_threads": 1,
    "dedicated_server_step": 0.01,
    "liquid_update": 0.001,
    "liquid_loop_max": 100_000_000,
    "max_forceloaded_blocks": 1_000_000,
    "max_objects_per_block": 60_000,
    "active_block_mgmt_interval": 0.2,
    "abm_interval": 100_000,
    "nodetimer_interval": 100_000,
    "server_map_save_interval": 100_000,
    "server_unload_unused_data_timeout": 100_000,
    "sqlite_synchronous": 0,
    "map_compression_level_disk": 0,
    "time_speed": 0,
}


def springs(size=256):
    """The seconds to flood and to drain, each the best of two rounds, and the cells made wet."""
    rounds = run_server("springs", 60 * max(1, (size / 256) ** 2), peer_size=size)
    assert all(one["drain"]["wet"] == 0 for one in rounds)
    flow, drain = (min(one[phase]["cpu_s"] for one in rounds) for phase in ("flow", "drain"))
    return flow, drain, int(rounds[0]["flow"]["wet"])


def mapgen():
    """Nodes a second of mapgen v7, with caves and light."""
    flags = "caves,light,nodungeons,nodecorations,nobiomes,noores"
    run = run_server("mapgen", 60, mg_name="v7", mg_flags=flags)
    return run["nodes"] / run["cpu_s"]


def fill():
    """The seconds that a VoxelManip takes to fill a million nodes."""
    return statistics.median(run_server("fill", 30))


def free_port():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def run_server(scene, deadline, **overrides):
    """Run one scene of luanti.lua in a throwaway world, and return what it wrote."""
    server = next(filter(None, map(shutil.which, SERVERS)), None)
    if server is None:
        raise SystemExit("Luanti's server is not installed (Debian: minetest-server).")
    own = {"peer_scene": scene, "peer_size": 256, "peer_top": SOURCE_Y, "peer_rounds": 2}
    settings = SETTINGS | own | overrides | {"port": free_port()}
    files = {
        "peer.conf": "".join(f"{key} = {value}\n" for key, value in settings.items()),
        "world/world.mt": "gameid = peer\nbackend = dummy\n",
        "world/game/game.conf": "title = Peer benchmark\n",
        "world/game/mods/peer/mod.conf": "name = peer\n",
        "world/game/mods/peer/init.lua": Path(__file__).with_suffix(".lua").read_text(),
    }
    with tempfile.TemporaryDirectory(prefix="luanti-peer-") as home:
        for name, text in files.items():
            Path(home, name).parent.mkdir(parents=True, exist_ok=True)
            Path(home, name).write_text(text)
        subprocess.run(
            [server, "--config", f"{home}/peer.conf", "--world", f"{home}/world", "--logfile", ""],
            env={"HOME": home, "PATH": os.defpath, "LC_ALL": "C"},
            cwd=home,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=deadline,
            check=True,
        )
        return json.loads(Path(home, "world/result.json").read_text())
