import importlib
import json
import sys

import pytest
from click.testing import CliRunner
from PIL import Image

from game import CommandError, Console, RefusalError, load, mods, save
from game.automata import create
from game.cli import main
from game.storage.autosave import WorldSaver
from tests.cli.helpers import python
from tests.mods.helpers import EXAMPLES, FIVE_KINDS, load_mod, write_mod

HERE, ABOVE = (0, 0, 0), (0, 1, 0)
MAKER = """
@mods.block("maker"{more})
class Maker:
    def on_use(self, world, at):
        world.set(at.relative(Direction.UP), {block})
"""


def maker(block, more=""):
    return MAKER.format(block=block, more=more)


def test_the_past_is_never_replayed_with_new_code(sim, console):
    path = load_mod(console.folder, maker("'glass'"))
    sim.set(HERE, "maker")
    sim.use(HERE)
    sim.tick(10)
    before = sim.digest()
    write_mod(path, maker("'stone'"))
    assert console.run("reload") == "Reloaded mine.py. The history now begins at tick 10."
    assert (sim.digest(), sim.ticks_kept, sim.why(ABOVE)) == (before, 0, None)
    with pytest.raises(RefusalError, match="use 0 0 0: a mod has changed since"):
        sim.undo()
    sim.use(HERE)
    assert sim.get(ABOVE) == "stone"
    sim.undo()
    assert sim.digest() == before


def test_a_world_that_has_not_used_the_mod_keeps_its_history(sim, console):
    load_mod(console.folder, maker("'glass'"))
    sim.set(HERE, "stone")
    sim.tick(10)
    console.run("reload")
    assert (sim.ticks_kept, len(sim.undo())) == (10, 1)


def test_rewound_edits_are_backed_up_and_a_scratch_world_is_still_kept(sim, console):
    load_mod(console.folder, maker("'glass'"))
    saver, discarded = WorldSaver(None), []
    sim.on_discard = lambda state, reason: discarded.append((state.time, reason))
    sim.set(HERE, "maker")
    sim.tick(5)
    sim.use(HERE)
    sim.back(2)
    console.run("reload")
    saver.leave(sim)
    assert discarded == [(5, "rewind")] and "kept for now" in saver.take_messages()[0].text


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ("def f(:", "3: SyntaxError"),
        ("import nope", "3: ModuleNot"),
        ("while 1: pass", "3: .*endless"),
    ],
)
def test_a_file_with_a_mistake_leaves_all_as_it_was(sim, console, monkeypatch, wrong, message):
    monkeypatch.setattr("game.modding.loading.PATIENCE", 0.2)
    path = load_mod(console.folder, maker("'glass'"))
    sim.set(HERE, "maker")
    write_mod(path, f"mods.block('maker')(type('A', (), {{}}))\n{wrong}")
    with pytest.raises(CommandError, match=f"mine.py:{message}"):
        console.run("reload")
    assert sim.use(HERE) and sim.get(ABOVE) == "glass" and len(sim.undo()) == 1


def test_a_script_that_fails_after_its_reload_is_put_back(sim, console):
    path = load_mod(console.folder, maker("'glass'"))
    sim.set(HERE, "maker")
    sim.use(HERE)
    before = sim.digest()
    write_mod(path, maker("'stone'"))
    (console.folder / "a.tide").write_text("tick step 3\nreload\nuse 0 0 0\nnonsense")
    with pytest.raises(CommandError, match="nonsense"):
        console.run("script a.tide")
    assert sim.digest() == before


def test_a_block_gets_new_properties_and_loses_its_declaration_with_nothing_lost(sim, console):
    path = load_mod(console.folder, maker("'glass'"))
    sim.set(HERE, "maker")
    more = ", glow=9, properties={'makes': ['dirt', 'stone']}"
    write_mod(path, maker("world.get(at).properties['makes']", more))
    console.run("reload")
    assert sim.use(HERE) and sim.get(ABOVE) == "dirt"
    assert sim.count("maker[makes=dirt]", HERE, HERE) == 1
    save(sim, console.folder / "a.world")
    assert load(console.folder / "a.world").digest() == sim.digest()
    write_mod(path, "")
    assert "mine.py, which is missing" in console.run("reload")
    assert sim.get(HERE) == "maker"


def test_a_panel_keeps_its_cells_and_its_parameters(sim, console):
    text = "@mods.automaton('a', {})\ndef a(cells, random, step=1{}): return np.roll(cells, step)"
    path = load_mod(console.folder, text.format("dict(a='red', b='tan')", ", old=2.5"))
    console.run("panel add p a size=8x8 step=3")
    sim.tick(2)
    cells = sim.panels["p"].automaton.cells
    write_mod(path, text.format("dict(a='red', b='tan', c='blue')", ", new=True"))
    console.run("reload")
    automaton = sim.panels["p"].automaton
    assert (str(automaton.rule), automaton.generation) == ("a step=3 new=true", 2)
    assert (automaton.cells == cells).all() and len(automaton.rule.states) == 3


def test_a_module_beside_the_mod_is_reloaded_with_it(sim, console):
    (helper := console.folder / "my_choice.py").write_text("BLOCK = 'glass'")
    load_mod(console.folder, "import my_choice" + maker("my_choice.BLOCK"))
    sim.set(HERE, "maker")
    helper.write_text("BLOCK = 'stone'")
    console.run("reload")
    assert sim.use(HERE) and sim.get(ABOVE) == "stone"


def test_an_imported_mod_is_reloaded_once_it_has_been_edited(sim, console, monkeypatch):
    path = write_mod(console.folder / "imported_maker.py", maker("'glass'"))
    monkeypatch.syspath_prepend(console.folder)
    monkeypatch.setitem(sys.modules, path.stem, importlib.import_module(path.stem))
    sim.set(HERE, "maker")
    assert console.run("reload") == "No mod has a file to reload."
    write_mod(path, maker("'stone'"))
    console.run("reload")
    assert sim.use(HERE) and sim.get(ABOVE) == "stone"


def test_two_mods_that_declare_one_name_are_refused(sim, tmp_path):
    paths = [write_mod(tmp_path / name, maker("'glass'")) for name in ("a.py", "b.py")]
    with pytest.raises(RefusalError, match="b.py:2: The block maker is declared in a.py too"):
        mods.load(*paths)
    assert "No mod" in Console(sim).run("mods")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_mod_as_any_editor_saves_it(sim, tmp_path, newline, encoding):
    text = write_mod(path := tmp_path / "Mein Mod é.PY", maker("'gläss'")).read_text("utf-8")
    path.write_text(text, encoding, newline=newline)
    mods.load(path)
    sim.set(HERE, "maker")
    with pytest.raises(RefusalError, match="Mein Mod é.PY:5: 'gläss' .*\n    world.set"):
        sim.use(HERE)


def test_a_mod_may_be_called_game_py(tmp_path):
    (tmp_path / "game.py").write_bytes(FIVE_KINDS.read_bytes())
    options = "--terrain", "Terraces", "--mod", "game.py", "--json"
    script = "garden 0 0 0 2\ntick step 4\ndata get block 0 0 3"
    result = python("-P", "-m", "game", "run", "-", *options, input=script, cwd=tmp_path)
    assert json.loads(result.stdout.splitlines()[-1])["data"] == {"times": [4]}, result.stderr


def test_the_command_line_makes_a_gif_of_a_mod_s_automaton(tmp_path):
    options = ["--size", "32x24", "--steps", "9", "--out", str(tmp_path / "a.gif"), "--scale", "1"]
    words = ["automaton", "snow", "flakes=0.3", "--mod", str(EXAMPLES / "snow.py"), *options]
    assert CliRunner().invoke(main, words).exit_code == 0
    expected = create("snow flakes=0.3", 32, 24)
    expected.step(9)
    with Image.open(tmp_path / "a.gif") as gif:
        gif.seek(9)
        assert gif.convert("RGB").tobytes() == expected.picture(scale=1).tobytes()


def test_a_mod_that_cannot_be_loaded_is_bad_input(tmp_path):
    words = ["console", "--mod", str(write_mod(tmp_path / "a.py", "1 +"))]
    result = CliRunner().invoke(main, words)
    assert result.exit_code == 2 and "a.py:2: SyntaxError" in result.output


def test_a_panel_follows_a_new_default_and_keeps_cells_of_a_state_that_has_gone(sim, console):
    text = (
        "@mods.automaton('a', dict(a='red', b='tan'{}))\ndef a(cells, random, n={}): return cells"
    )
    path = load_mod(console.folder, text.format(", c='blue'", 1))
    console.run("panel add p a size=8x8")
    cells = sim.panels["p"].automaton.cells
    write_mod(path, text.format("", 2))
    console.run("reload")
    automaton = sim.panels["p"].automaton
    assert str(automaton.rule) == "a n=2" and cells.max() == 2 and (automaton.cells == cells).all()
