"""Starts one of the game's modules in another Python."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any


def start_module(module: str, **options: Any) -> "subprocess.Popen[bytes]":
    """A child whose standard input and output are pipes. It never runs the user's main program."""
    paths = [str(Path(__file__).parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
    # -P keeps a `game` folder in the working directory from standing in for this package.
    command = [sys.executable, "-P", "-m", module]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env, **options
    )
