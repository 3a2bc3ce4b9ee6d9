"""Commands that carry builds to and from Minecraft."""

from collections import Counter
from collections.abc import Container, Sequence
from pathlib import Path

import numpy as np

from game.console.console import Console
from game.console.files import plain_errors, writing
from game.console.parsing.arguments import Choice, KeyValues
from game.console.parsing.file_arguments import InFile, OutFile
from game.console.parsing.places import BOX, POSITION
from game.console.parsing.tree import Reply
from game.console.registry import command
from game.errors import RefusalError
from game.memory import require_memory
from game.sim.actions.blocks import Paste, data_in
from game.sim.blocks import FOREIGN, BlockState, BlockType, Ids, Kind
from game.sim.blocks.regions import compacted
from game.sim.coords import BlockPos, Box
from game.storage.schematics.block_states import (
    OURS,
    data_version_of,
    for_minecraft,
    imported,
    invalid_properties,
    made_persistent,
    own_names_among,
    substitute,
)
from game.storage.schematics.schematic import (
    BYTES_TO_WRITE,
    Schematic,
    read_schematic,
    write_schematic,
)

_NAMES_SHOWN = 3


@command("schem load", InFile(".schem"), POSITION, slow=True)
def load_build(console: Console, path: Path, corner: BlockPos) -> str:
    """Paste a Sponge Schematic, as WorldEdit writes them, with its minimum corner at X Y Z.

    A block that the game does not model keeps its name and properties, and stands in as a plain
    solid or a washable plant. Entities and block entities, such as a chest's items, are left out.
    """
    with plain_errors("read", path):
        build = read_schematic(path)
    try:
        palette, types = imported(
            build.palette,
            console.sim.blocks,
            build.data_version,
            build.own_names,
            build.made_persistent,
        )
    except RefusalError as refusal:
        raise RefusalError(f"{path.name} has a damaged palette: {refusal}") from None
    paste = Paste(
        corner, build.blocks, palette, tuple(types.values()), name="schem load", data=build.data
    )
    changed = console.sim.apply(paste)
    foreign = {name: block for name, block in types.items() if FOREIGN in block.tags}
    counts = _tally(build.blocks, palette, foreign)
    sentences = [
        f"Loaded {_size(build)} from {path.name} at {corner}; {changed} changed.",
        _about_stand_ins(counts, foreign),
        _about_left_out(build),
    ]
    return Reply(" ".join(filter(None, sentences)), changed=changed, foreign=counts)


@command("schem save", OutFile(".schem"), BOX, KeyValues({"version": Choice("2", "3")}), slow=True)
def save_build(console: Console, path: Path, box: Box, options: dict[str, str]) -> str:
    """Write a box as a Sponge Schematic for WorldEdit: version 3, or with `version=2` the older."""
    require_memory(BYTES_TO_WRITE * box.volume)
    blocks = console.sim.blocks
    cells, states = compacted(*console.sim.read(*box))
    spelled = tuple(for_minecraft(state, blocks) for state in states)
    types = [blocks.type_of(state) for state in states]
    ours = {text: substitute(block) for text, block in zip(spelled, types) if text.startswith(OURS)}
    notes = own_names_among(types), made_persistent(states, blocks)
    build = Schematic(
        cells, spelled, data_version_of(types), *notes, ours, data_in(console.sim.state, box)
    )
    with writing(path) as draft:
        write_schematic(draft, build, int(options.get("version", 3)))
    sentences = [f"Saved {_size(build)} to {path}"]
    if swaps := sorted({f"{_bare(text)} is {_bare(other)}" for text, other in ours.items()}):
        sentences.append(f"Minecraft lacks some of these blocks, so there {_some(swaps)}")
    if invalid := sorted({each for state in states for each in invalid_properties(state, blocks)}):
        sentences.append(f"Left out properties that Minecraft does not have: {_some(invalid)}")
    return Reply(". ".join(sentences) + "." * (len(sentences) > 1), file=str(path))


def _bare(state: str) -> str:
    return BlockState(state).name.partition(":")[2]


def _size(build: Schematic) -> str:
    return f"{'x'.join(map(str, build.blocks.shape))} blocks"


def _tally(cells: Ids, palette: Sequence[BlockState], names: Container[str]) -> dict[str, int]:
    """How many cells hold each of some names, the commonest first."""
    tally = Counter[str]()
    if names:
        pieces = np.array_split(cells.ravel("K"), cells.size // 2**20 + 1)  # bincount widens each
        counts = sum(np.bincount(piece, minlength=len(palette)) for piece in pieces)
        for state, count in zip(palette, np.asarray(counts).tolist()):
            tally[state.name] += count
    return {name: count for name, count in tally.most_common() if name in names}


def _about_stand_ins(counts: dict[str, int], types: dict[str, BlockType]) -> str:
    sentences = []
    for kind, effect in (
        (Kind.SOLID, "plain solids: water treats each as a full cube"),
        (Kind.PLANT, "plants that water washes away"),
    ):
        if names := [name for name in counts if types[name].kind is kind]:
            total = sum(counts[name] for name in names)
            sentences.append(f"{total} not modelled ({_some(names)}) stand in as {effect}.")
    return " ".join(sentences)


def _about_left_out(build: Schematic) -> str:
    counts = {"block entities (such as chests' items)": build.block_entities}
    counts["entities"] = build.entities
    listed = ", ".join(f"{what}: {count}" for what, count in counts.items() if count)
    return listed and f"Left out {listed}."


def _some(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + f" and {more} more" * (more > 0)
