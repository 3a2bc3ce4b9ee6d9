from textwrap import dedent

from game import mods
from game.modding.registry import REGISTRY
from tests.cli.helpers import ROOT

EXAMPLES = ROOT / "docs/examples"
FIVE_KINDS = ROOT / "tests/mods/five_kinds.py"
HEAD = "import numpy as np; from game import Direction, mods\n"


def write_mod(path, text):
    """Line 1 holds the imports, so the text's first line is line 2."""
    path.write_text(HEAD + dedent(text).lstrip("\n"), "utf-8")
    return path


def load_mod(folder, text, name="mine.py"):
    mods.load(path := write_mod(folder / name, text))
    return path


def forget_mods():
    """As in a process that was started without them."""
    REGISTRY.declared, REGISTRY.files = {}, {}
