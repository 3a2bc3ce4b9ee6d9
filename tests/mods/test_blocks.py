import numpy as np
import pytest
from PIL import Image

from game import Console, Direction, RefusalError, Simulation, load, mods, save
from game.graphics.textures import face_images
from game.testing import Scene
from game.view.screens.block_list import search
from tests.mods.helpers import forget_mods, load_mod

HERE, BESIDE = (0, 0, 0), (1, 0, 0)


@pytest.fixture
def heard():
    """A probe that notes each call, and a counter that counts its uses."""
    calls = []

    def noting(hook):
        return lambda self, world, at: calls.append((hook, at, dict(world.data(at))))

    hooks = ["on_place", "on_tick", "on_update", "on_use", "on_remove"]
    mods.block("probe", properties={"lit": [False, True]})(
        type("Probe", (), {hook: noting(hook) for hook in hooks})
    )

    @mods.block("counter", tags=["gadget"])
    class Counter:
        def on_use(self, world, at):
            world.data(at)["uses"] = world.data(at).get("uses", 0) + 1

    return calls


def test_the_pump_of_the_design(sim):
    @mods.block("pump", color="#3366cc")
    class Pump:
        def on_place(self, world, at):
            world.schedule(at, 10)

        def on_tick(self, world, at):
            world.set(at.relative(Direction.UP), "water")

    scene = Scene(".\nP", side=True, legend={"P": "pump"})
    assert scene.until("W\nP") == 10
    assert str(scene.sim.why((0, 1, 0))) == "tick 10: changed by the block at 0 0 0"
    assert "pump" in search(sim.blocks, "pum") and search(sim.blocks, "mod")[0] == "pump"
    assert Console(sim).complete("setblock 0 0 0 pum").words == ["pump"]


def test_each_hook_is_called_once_and_a_strict_write_calls_none(sim, console, heard):
    sim.set(HERE, "probe")
    console.run('data set block 0 0 0 {"a": 1}')
    sim.set(BESIDE, "stone")
    assert sim.use(HERE) and not sim.use(BESIDE)
    sim.set(HERE, "probe[lit=true]")
    sim.set(HERE, "air")
    assert [hook for hook, *_ in heard] == [
        "on_place",
        "on_update",
        "on_use",
        "on_place",
        "on_remove",
    ]
    assert [data for *_, data in heard] == [{}, *[{"a": 1}] * 4]
    sim.set(HERE, "probe", update=False)
    sim.fill(HERE, HERE, "air", update=False)
    assert len(heard) == 5


def test_a_handler_s_own_write_calls_on_place_however_long_the_chain(sim):
    @mods.block("beanstalk")
    class Beanstalk:
        def on_place(self, world, at):
            world.set(at.relative(Direction.UP), "beanstalk")

    sim.set(HERE, "beanstalk")
    assert sim.count("beanstalk", HERE, (0, 319, 0)) == 320


def test_scheduled_ticks_keep_their_order_and_belong_to_the_block_that_is_there(sim):
    order = []

    @mods.block("bell")
    class Bell:
        def on_tick(self, world, at):
            order.append((world.time, at.x))

    @mods.block("ringer")
    class Ringer:
        def on_place(self, world, at):
            for x in (3, 1, 2):
                world.set((x, 0, 0), "bell")
                world.schedule((x, 0, 0), 5)
            world.schedule((1, 0, 0), 2)  # It has one coming already.
            world.set((2, 0, 0), "stone")

    sim.set(HERE, "ringer")
    assert (sim.settle(), order) == (5, [(5, 3), (5, 1)])


REMOVALS = [
    "setblock 0 0 0 stone",
    "setblock 0 0 0 stone strict",
    "setblock 0 0 0 probe",
    "fill -40 0 -40 40 9 40 air",
    "fill 0 0 0 1 0 0 probe strict",
    "clone 0 0 0 0 0 0 9 9 9 move",
    "rule add counter -> air",
]


@pytest.mark.parametrize("is_missing", [False, True])
@pytest.mark.parametrize("line", REMOVALS)
def test_data_goes_with_its_block_and_undo_brings_it_back(sim, console, heard, line, is_missing):
    sim.set((50, 0, 0), "probe")
    sim.set(HERE, "counter")
    sim.use(HERE)
    if is_missing:
        forget_mods()
    console.run(line)
    sim.tick()
    assert (sim.get(HERE) != "counter", sim.data(HERE)) == (True, {})
    sim.undo()
    assert sim.data(HERE) == {"uses": 1}


def test_clone_copies_data_and_writing_a_region_back_keeps_it(sim, console, heard):
    sim.fill(HERE, (2, 0, 0), "counter")
    for x in (0, 0, 2):
        sim.use((x, 0, 0))
    assert sim.write(HERE, sim.read(HERE, (2, 0, 0))) == 0
    console.run("clone 0 0 0 2 0 0 1 0 0")
    assert [sim.data((x, 0, 0)).get("uses") for x in range(4)] == [2, 2, None, 1]
    console.run("clone 1 0 0 3 0 0 2 0 0 move")
    assert [sim.data((x, 0, 0)).get("uses") for x in range(5)] == [2, None, 2, None, 1]
    assert console.run("data get block 4 0 0") == '{"uses": 1}'


def test_on_remove_sees_the_data_of_a_block_that_a_fill_took(sim, console, heard):
    sim.set(HERE, "probe")
    console.run('data set block 0 0 0 {"a": [1, "two"]}')
    sim.fill((-5, 0, -5), (5, 5, 5), "air")
    assert heard[-1] == ("on_remove", HERE, {"a": [1, "two"]})


def test_a_rule_that_names_a_mod_s_tag_outlasts_the_mod(sim, console, heard, tmp_path):
    console.run("rule add #gadget + sand -> _ + glass")
    save(sim, tmp_path / "a.world")
    forget_mods()
    with pytest.warns(UserWarning, match="the block counter"):
        assert load(tmp_path / "a.world").digest() == sim.digest()


def test_a_player_s_material_stays_theirs_when_a_mod_takes_its_name(sim, console):
    console.run("material add goo powder color=#00ff00")
    load_mod(console.folder, "@mods.block('goo')\nclass Goo:\n  def on_place(s, world, at): 1 / 0")
    sim.set((0, 5, 0), "goo")
    sim.settle()
    assert sim.get(HERE) == "goo"


def test_blocks_whose_names_hash_alike_keep_their_own_ticks(sim):
    ticked = []
    for name in ("plumless", "buckeroo"):  # These have one CRC-32.
        mods.block(name)(
            type(
                "Twin",
                (),
                {
                    "on_place": lambda self, world, at: world.schedule(at, 3),
                    "on_tick": lambda self, world, at: ticked.append(world.time),
                },
            )
        )
    sim.set(HERE, "plumless")
    sim.tick(2)
    sim.set(HERE, "buckeroo")
    sim.settle()
    assert ticked == [5]


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P", "L"])
@pytest.mark.parametrize("side", [2, 16, 500])
def test_a_texture_beside_the_mod_is_drawn_whatever_its_size(tmp_path, mode, side):
    picture = Image.new("RGB", (side, side), "white")
    picture.paste("black", (0, 0, side, side // 2))
    picture.convert(mode).save(tmp_path / "half.png")
    load_mod(tmp_path, "@mods.block('half', texture='half.png')\nclass Half: pass")
    blocks = Simulation().blocks
    pixels = face_images(blocks, "half").side
    assert (pixels[:8, :, :3] == 0).all() and (pixels[8:] == 255).all()
    assert blocks.type_of("half").color == "#808080"


@pytest.mark.parametrize(
    ("declaration", "message"),
    [
        ("@mods.block\nclass A: pass", "Give it a name"),
        ("@mods.block('stone')\nclass A: pass", "already uses the name 'stone'"),
        ("@mods.block('My Block')\nclass A: pass", "cannot be a name"),
        ("@mods.block('a', color='blueish')\nclass A: pass", "Write a colour"),
        ("@mods.block('a', glow=16)\nclass A: pass", "from 0 to 15"),
        ("@mods.block('a', texture='no.png')\nclass A: pass", "Cannot read the texture .*no.png"),
        ("@mods.block('a', texture='mine.py')\nclass A: pass", "not a picture"),
        ("@mods.block('a', properties={'n': range(10**12)})\nclass A: pass", "at most 4,096"),
        ("@mods.block('a', properties={'n': 'abc'})\nclass A: pass", "List the values of n"),
        ("@mods.block('a')\ndef a(): pass", "above a class"),
        ("@mods.block('a')\nclass A:\n  def on_tik(self, world, at): pass", "Did you mean on_tick"),
        ("@mods.block('a')\nclass A:\n  def on_use(world, at): pass", r"\(self, world, at\)"),
        ("@mods.block('a')\nclass A:\n  def on_use(s, w, a): yield", "cannot yield"),
        ("@mods.sponge_model('cube')\ndef a(world, sponge): pass", "already uses"),
        ("@mods.sponge_model('a')\ndef a(world): pass", r"\(world, sponge\)"),
        ("@mods.automaton('life', {'a': 'red', 'b': 'blue'})\ndef a(c, r): pass", "already uses"),
        ("@mods.automaton('a', {'a': 'red'})\ndef a(c, r): pass", "from 2 to 256 states"),
        ("@mods.automaton('a', {'a': 'red', 'b': 'tan'})\ndef a(c, r, rate=1): pass", "a setting"),
        ("@mods.terrain('flat')\ndef a(x, y, z, seed): pass", "already uses"),
        ("@mods.command('tick')\ndef a(console): pass", "already has the command"),
        ("@mods.command('a', int)\ndef a(console, n): pass", "argument types"),
    ],
)
def test_a_wrong_declaration_is_refused_at_its_line(tmp_path, declaration, message):
    with pytest.raises(RefusalError, match=f"mine.py:2: .*{message}"):
        load_mod(tmp_path, declaration)


def test_properties_are_checked_and_have_defaults(sim, heard):
    assert sim.blocks.state("Probe[lit=True]") == "probe[lit=true]"
    with pytest.raises(RefusalError, match="The lit of probe is false or true"):
        sim.set(HERE, "probe[lit=maybe]")
    sim.write(HERE, (np.arange(2).reshape(2, 1, 1), ["probe", "probe[lit=true]"]))
    assert [sim.count(one, HERE, BESIDE) for one in ("probe", "probe[lit=false]")] == [2, 1]
