"""Schematics, written and read back here by nbtlib and plain loops."""

import gzip
import struct
from contextlib import suppress
from itertools import product

import nbtlib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbtlib import ByteArray, Compound, Int, IntArray, Short, String

from game import BlockPos, CommandError, Console, Simulation, load, save
from game.sim.actions.blocks import Paste
from game.sim.blocks import DATA_VERSION, BlockState
from game.sim.blocks.minecraft_properties import properties_of
from game.sim.rules.reactions import Reaction
from game.storage.schematics import varints

STAIRS = "minecraft:oak_stairs[facing=east,half=top,shape=straight,waterlogged=true]"


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def sponge(cells, version=2, spacing=1):
    """The tags of a schematic of states as [x][y][z]."""
    cells = np.array(cells)
    width, height, length = cells.shape
    indices = {str(state): spacing * n for n, state in enumerate(np.unique(cells))}
    order = product(range(height), range(length), range(width))
    data = b"".join(varint(indices[cells[x, y, z]]) for y, z, x in order)
    data = ByteArray(np.frombuffer(data, np.int8))
    palette = Compound({state: Int(index) for state, index in indices.items()})
    tags = dict(zip(["Width", "Height", "Length"], map(Short.from_unsigned, cells.shape)))
    tags |= {"Version": Int(version), "DataVersion": Int(2584), "Offset": IntArray([9, -9, 99])}
    if version == 3:
        return {"Schematic": Compound(tags, Blocks=Compound(Palette=palette, Data=data))}
    return tags | {"Palette": palette, "BlockData": data}


def states_in(path):
    root = nbtlib.load(path)
    root = root.get("Schematic", root)
    holder = root.get("Blocks", root)
    numbers, number, shift = [], 0, 0
    for byte in holder.get("Data", root.get("BlockData")).tobytes():
        number, shift = number | (byte & 127) << shift, shift + 7
        if byte < 128:
            numbers.append(number)
            number = shift = 0
    states = {int(index): state for state, index in holder["Palette"].items()}
    shape = [root[side].as_unsigned for side in ("Height", "Length", "Width")]
    return np.array([states[n] for n in numbers]).reshape(shape).transpose(2, 0, 1).tolist()


@pytest.fixture
def console(tmp_path):
    return Console(Simulation("flat"), folder=tmp_path)


def paste(console, tags, at="0 0 0", name="in.schem"):
    if isinstance(tags, bytes):
        (console.folder / name).write_bytes(tags)
    else:
        nbtlib.File(tags).save(console.folder / name, gzipped=True)
    return console.run(f"schem load {name} {at}")


@pytest.mark.parametrize(("version", "spacing"), [(2, 1), (3, 1), (2, 70_001), (3, 3)])
def test_a_build_goes_in_and_out_unchanged_through_a_world_file(console, path, version, spacing):
    states = [f"organ:pipe[instrument=harp,note={n}]" for n in range(200)]
    states += [STAIRS, "minecraft:air", "minecraft:oak_log[axis=z]", "create:shaft[axis=x]"]
    states += ["minecraft:water[level=11]", "minecraft:deepslate[axis=x]", "minecraft:void_air"]
    cells = np.resize(states, (7, 6, 5)).tolist()
    paste(console, sponge(cells, version, spacing), "-3 29 -2")
    assert console.sim.get((-3 + 1, 29 + 2, -2 + 3)) == cells[1][2][3].removeprefix("minecraft:")
    save(console.sim, path)
    assert load(path).digest() == console.sim.digest()
    console.on(load(path)).run(f"schem save out -3 29 -2 3 34 2 version={version}")
    assert states_in(console.folder / "out.schem") == cells
    root = nbtlib.load(console.folder / "out.schem")
    assert root.root_name == ("Schematic" if version == 2 else "")
    assert [root.get("Schematic", root)[key] for key in ("Version", "DataVersion")] == [
        version,
        2584,
    ]


def test_a_side_may_be_longer_than_a_signed_short(console):
    console.run("setblock 39999 5 0 stone")
    console.run("schem save long 0 5 0 39999 5 0")
    console.run("schem load long 0 9 0")
    assert console.sim.get((39999, 9, 0)) == "stone"
    with pytest.raises(CommandError, match="at most 65,535"):
        console.run("schem save longer 0 5 0 65535 5 0")


def test_states_may_be_spelled_in_any_order_and_without_the_namespace(console):
    paste(console, sponge([[["oak_slab[waterlogged=false,type=top]", "water"]]]))
    assert console.run("block 0 0 0") == "oak_slab[type=top,waterlogged=false]"
    assert console.run("block 0 0 1") == "water[level=0]"


def test_the_reply_counts_what_stands_in_and_what_is_left_out(console):
    tags = sponge([[[STAIRS, STAIRS, "minecraft:stone", "minecraft:allium"]]])
    tags["BlockEntities"] = nbtlib.List([Compound(Id=String("minecraft:chest"))])
    reply = paste(console, tags)
    assert "2 not modelled (oak_stairs) stand in as plain solids" in reply
    assert "full cube" in reply
    assert "1 not modelled (allium)" in reply
    assert "Left out block entities" in reply
    console.run("undo")
    assert console.sim.digest() == Simulation("flat").digest()


def test_water_washes_foreign_plants_away_and_goes_round_foreign_solids(console):
    lower = ["lilac[half=lower]", STAIRS, "grass", "potted_allium"]
    paste(console, sponge([[lower, ["lilac[half=upper]", "air", "air", "air"]]]))
    console.run("schem save out 0 0 0 0 1 3")
    [(low, high)] = states_in(console.folder / "out.schem")
    assert (low[2], high[0]) == ("minecraft:grass", "minecraft:lilac[half=upper]")
    assert console.sim.blocks.state("grass") == "grass_block"
    console.run("fill 1 0 0 1 0 3 water")
    console.run("tick settle")
    left = [console.sim.get((0, 0, z)).name for z in range(4)]
    assert left == ["water", "oak_stairs", "water", "potted_allium"]
    assert console.sim.get((0, 1, 0)) == "air"


def test_minecrafts_high_levels_of_water_flow_as_falling_water(console):
    other = console.on(Simulation("flat"))
    for each, level in ((console, 8), (other, 13)):
        paste(each, sponge([[[f"water[level={level}]"], ["water"]]]))
        each.run("tick step 12")
    assert other.sim.get((2, 0, 0)) == "water[level=1]"
    assert other.sim.digest() == console.sim.digest()


def test_our_own_blocks_leave_under_names_that_minecraft_knows(console):
    for z, block in enumerate(["log", "oak_log", "oil[amount=9]"]):
        console.run(f"setblock 0 0 {z} {block}")
    assert "oil is black_stained_glass" in console.run("schem save out 0 0 0 0 0 2")
    expected = ["minecraft:oak_log", "minecraft:oak_log", "minecraft:black_stained_glass"]
    assert states_in(console.folder / "out.schem") == [[expected]]
    console.run("schem load out 5 0 0")
    assert console.sim.get((5, 0, 2)) == "oil[amount=9]"
    with pytest.raises(CommandError, match="overwrite"):
        console.run("schem save out 0 0 0 0 0 2")


def declaring(kind, payload):
    return gzip.compress(b"\x0a\0\0" + bytes([kind]) + b"\0\1a" + payload)


STONE = sponge([[["stone", "dirt"]]])
HUGE = struct.pack(">i", 2**31 - 1)
MEBIBYTE = gzip.compress(bytes(2**20))


@pytest.mark.parametrize(
    ("name", "tags", "message"),
    [
        ("a.schem", {"Materials": String("Alpha"), "Blocks": ByteArray([1])}, "MCEdit"),
        ("a.schem", {"Version": Int(6), "Regions": Compound()}, "Litematica"),
        ("a.schem", {"size": nbtlib.List([Int(1)] * 3)}, "structure file"),
        ("a.schem", b"\x0a\0\0\x03\x0e\0format_version\1\0\0\0\0", "Bedrock"),
        ("a.litematic", b"unreadable", "Litematica"),
        ("a.schem", STONE | {"Version": Int(1)}, "version 1"),
        ("a.schem", STONE | {"Version": Int(4)}, "version 4"),
        ("a.schem", b"", "not a schematic"),
        ("a.schem", declaring(3, bytes(5))[:-3], "cut short"),
        ("a.schem", declaring(3, bytes(5))[:-8] + bytes(8), "damaged"),
        ("a.schem", declaring(7, HUGE), "512 MiB"),
        ("a.schem", declaring(9, b"\0" + HUGE), "tags"),
        ("a.schem", declaring(9, b"\x09\0\0\0\1" * 9999), "deeper"),
        ("a.schem", MEBIBYTE * 600 + struct.pack("<I", 600 * 2**20), "512 MiB"),
        ("a.schem", STONE | dict.fromkeys(["Width", "Length"], Short(-1)), "limit is 134,217,728"),
        ("a.schem", STONE | {"Width": Short(0)}, "no blocks"),
        ("a.schem", STONE | {"Width": String("1")}, "Width"),
        ("a.schem", STONE | {"BlockData": ByteArray([0])}, "not 2 blocks long"),
        ("a.schem", STONE | {"BlockData": ByteArray([0, 0, 0])}, "not 2 blocks long"),
        ("a.schem", STONE | {"BlockData": ByteArray([0, 5])}, "index 5"),
        ("a.schem", STONE | {"BlockData": ByteArray([0, -128])}, "does not end"),
        ("a.schem", sponge([[["not a block!"]]]), "palette"),
        ("a.schem", sponge([[["water[level=16]"]]]), "palette"),
        ("a.schem", sponge([[[STAIRS]] * 321]), "outside the world"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_loaded_is_named_and_changes_nothing(console, name, tags, message):
    with pytest.raises(CommandError, match=message):
        paste(console, tags, name=name)
    assert console.sim.digest() == Simulation("flat").digest()


@settings(max_examples=200)
@given(st.sampled_from([2, 3]), st.lists(st.tuples(st.integers(0, 260), st.binary(max_size=2))))
def test_any_mangled_schematic_is_refused_or_gives_a_world_that_reloads(tmp_path, version, changes):
    console, file = Console(Simulation(), folder=tmp_path), tmp_path / "plain"
    nbtlib.File(sponge([[[STAIRS, "water[level=9]"]], [["air", "x:y"]]], version)).save(file)
    data = bytearray(file.read_bytes())
    for at, patch in changes[:3]:
        data[at : at + 1] = patch
    with suppress(CommandError):
        paste(console, gzip.compress(data))
        save(console.sim, tmp_path / "world")
        assert load(tmp_path / "world").digest() == console.sim.digest()


@given(st.lists(st.integers(0, 2**16 - 1), min_size=1))
def test_varints_match_the_plain_loop_across_pieces(monkeypatch, numbers):
    monkeypatch.setattr(varints, "_PIECE", 7)
    data = varints.encoded(np.array(numbers, np.uint16))
    assert data == b"".join(map(varint, numbers))
    assert np.concatenate(list(varints.decoded(data))).tolist() == numbers


@pytest.mark.parametrize("version", [2, 3])
def test_generated_trees_come_back_under_their_own_names(console, version):
    blocks = ["log", "leaves", "oak_planks"]
    for z, block in enumerate(blocks):
        console.run(f"setblock 0 0 {z} {block}")
    console.run(f"schem save out 0 0 0 0 0 2 version={version}")
    console.run("schem load out 5 0 0")
    assert [console.sim.get((5, 0, z)) for z in range(3)] == blocks


def exported_row(console, length):
    reply = console.run(f"schem save out 0 0 0 0 0 {length - 1} overwrite")
    [[row]] = states_in(console.folder / "out.schem")
    return [state.removeprefix("minecraft:") for state in row], reply


def test_leaves_are_exported_so_that_they_do_not_decay_and_come_back_as_they_were(console):
    explicit = "jungle_leaves[distance=2,persistent=false,waterlogged=false]"
    paste(console, sponge([[[explicit, "cherry_leaves", "birch_leaves[distance=7]"]]]))
    console.run("setblock 0 0 3 leaves")
    console.run("setblock 0 0 4 spruce_leaves[persistent=true]")
    assert exported_row(console, 5)[0] == [
        explicit,
        "cherry_leaves[persistent=true]",
        "birch_leaves[distance=7,persistent=true]",
        "oak_leaves[persistent=true]",
        "spruce_leaves[persistent=true]",
    ]
    assert console.run("schem load out 0 0 0").data["changed"] == 0


def test_every_built_in_state_is_exported_as_minecraft_has_it(console):
    states = console.sim.blocks.states
    for z, state in enumerate(states):
        console.sim.set((0, 0, z), state, update=False)
    for state in map(BlockState, exported_row(console, len(states))[0]):
        known = properties_of(state.name, DATA_VERSION)
        assert known is not None
        assert all(value in known[key] for key, value in state.properties.items())
        assert ("persistent" in known) == ("persistent=true" in state)
    assert console.run("schem load out 0 9 0").data["changed"] == len(states) - 1


@pytest.mark.parametrize("version", [2, 3])
def test_materials_leave_as_substitutes_and_come_back_as_themselves(console, version):
    console.run("material add slime solid color=#6cb524")
    row = ["finite_water[amount=5]", "water[level=0]", "gunpowder", "smoke", "air", "slime"]
    for z, block in enumerate(row):
        console.run(f"setblock 0 0 {z} {block} strict")
    there = ["water[level=0]"] * 2 + ["gray_concrete_powder", "air", "air", "lime_concrete"]
    assert exported_row(console, 6)[0] == there
    console.run(f"schem save both 0 0 0 1 1 5 version={version}")
    console.run("schem load both 9 0 0")
    assert [console.sim.get((9, 0, z)) for z in range(6)] == row


def test_a_substitute_that_another_program_changed_stays_changed(console):
    console.run("setblock 0 0 0 gunpowder"), console.run("setblock 0 0 1 oil strict")
    console.run("schem save out 0 0 0 0 0 1 version=2")
    tags = nbtlib.load(console.folder / "out.schem")
    tags["Palette"]["minecraft:stone"] = tags["Palette"].pop("minecraft:gray_concrete_powder")
    paste(console, tags, "9 0 0")
    assert [console.sim.get((9, 0, z)).name for z in range(2)] == ["stone", "oil"]


def test_an_older_export_with_our_namespace_still_loads(console):
    paste(console, sponge([[["tidecell:oil[amount=9]"]]]))
    assert console.sim.get((0, 0, 0)) == "oil[amount=9]"


@pytest.mark.parametrize(
    "block", ["oak_log[axis=banana]", "leaves[distance=0]", "kelp[age=26]", "oak_stairs[half=up]"]
)
@pytest.mark.parametrize(
    "line",
    [
        "setblock 0 5 0 {}",
        "fill 0 5 0 1 5 1 {}",
        "give {}",
        "rule add stone -> {}",
        "rule add {} -> stone",
        "rule add dirt -> stone if above is {}",
        "count {} 0 0 0 1 1 1",
        "fill 0 0 0 1 1 1 dirt replace {}",
    ],
)
def test_a_value_that_minecraft_lacks_is_refused(console, line, block):
    paste(console, sponge([[[STAIRS]]]))
    with pytest.raises(CommandError, match=r"The \w+ of \w+ is .*, not '"):
        console.run(line.format(block))
    with pytest.raises(ValueError, match=", not '"):
        console.sim.set((0, 5, 0), block)


def test_a_saved_world_keeps_an_impossible_state_but_does_not_export_it(console, path):
    states = ["oak_log[axis=banana]", "stone[odd=yes]", "leaves[distance=3,persistent=maybe]"]
    cells = np.arange(3, dtype=np.uint16).reshape(1, 1, 3)
    console.sim.apply(Paste(BlockPos(0, 0, 0), cells, tuple(map(BlockState, states))))
    save(console.sim, path)
    opened = console.on(load(path))
    assert [opened.sim.get((0, 0, z)) for z in range(3)] == states
    row, reply = exported_row(opened, 3)
    assert row == ["oak_log", "stone", "oak_leaves[distance=3,persistent=true]"]
    assert "oak_log[axis=banana]" in reply


@pytest.mark.parametrize(("version", "kept"), [(2230, "[north=true,up=true]"), (3955, "[up=true]")])
def test_a_former_value_is_exported_only_under_a_version_that_had_it(console, version, kept):
    tags = sponge([[["cobblestone_wall[north=true,up=true]"]]]) | {"DataVersion": Int(version)}
    paste(console, tags)
    assert exported_row(console, 1)[0] == [f"cobblestone_wall{kept}"]


def test_a_saved_rule_may_look_for_an_impossible_state(console, path):
    console.sim.world.set_rules(reactions=(Reaction.parse("oak_log[axis=banana] -> stone"),))
    save(console.sim, path)
    opened = console.on(load(path))
    opened.run("setblock 0 0 0 oak_log"), opened.run("tick step 3")
    assert "oak_log[axis=banana] -> stone" in opened.run("rule list")
    assert opened.sim.get((0, 0, 0)) == "oak_log"
