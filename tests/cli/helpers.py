import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def python(*arguments, variables=(), **options):
    """Run Python in a new process that finds this copy of the game."""
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | dict(variables)
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, **options)
