"""The source stays easy to find one's way in. `lint-imports` checks the layers."""

import ast
from collections import Counter

from tests.cli.helpers import ROOT

MODULES = [file for package in ("game", "worldgen") for file in (ROOT / package).rglob("*.py")]


def test_no_class_name_means_two_things():
    nodes = [node for file in MODULES for node in ast.walk(ast.parse(file.read_bytes()))]
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_folder_is_a_heap():
    folders = Counter(file.parent for file in MODULES if not file.name.startswith("__"))
    folders.pop(ROOT / "game/sim/behaviours")  # A new block must not need a new folder.
    assert [folder for folder, count in folders.items() if count > 12] == []
