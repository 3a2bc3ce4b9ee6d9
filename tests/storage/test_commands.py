"""World files through the console, the command line and the window's home."""

import signal
import sys

import pytest

from game import CommandError, Console, Simulation, WorldFileError, load, save
from game.cli.opening import Wanted, world_source
from game.sim.state import State
from game.storage import autosave
from game.storage.catalogue import own_world, scratch_worlds
from game.storage.saving import save_snapshot
from tests.storage.helpers import is_free, large_world, run_sql, start_tidecell, tidecell, waterfall
from tests.view.driver import until

pytestmark = pytest.mark.usefixtures("own_data_folder")


def test_save_needs_the_word_overwrite_and_even_then_spares_what_is_no_world(tmp_path):
    console = Console(waterfall(), folder=tmp_path)
    console.run("save a.world")
    console.run("tick step")
    with pytest.raises(CommandError, match="overwrite"):
        console.run("save a.world")
    assert load(tmp_path / "a.world").time == 40
    console.run("save a.world overwrite")
    assert load(tmp_path / "a.world").time == 41
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(CommandError, match="not a Tidecell world"):
        console.run("save notes overwrite")
    with pytest.raises(CommandError, match="scratch world"):
        console.run("save")


def test_run_saves_only_when_the_script_ends_well(path):
    def run(script):
        return tidecell("run", "-", "--world", path, script=script).exit_code

    assert (run("setblock 0 0 0 stone\nnonsense"), path.exists()) == (2, False)
    assert run("setblock 0 0 0 bricks") == 0
    before = path.read_bytes()
    assert run("setblock 0 0 0 stone\nassert block 0 0 0 air") == 1
    assert path.read_bytes() == before
    assert run("assert block 0 0 0 bricks\ntick step 5\nsave") == 0
    assert (load(path).terrain, load(path).time) == ("flat", 5)


def test_under_run_even_save_waits_until_the_script_has_ended_well(path):
    save(Simulation("flat"), path)
    before = path.read_bytes()
    for line in ("save", f'save "{path}"', f'save "{path}" overwrite'):
        result = tidecell("run", "-", "--world", path, script=f"setblock 0 0 0 stone\n{line}\noops")
        assert (result.exit_code, path.read_bytes()) == (2, before)
    assert "if the script ends well" in tidecell("run", "-", "--world", path, script="save").stdout


def test_a_script_names_the_terrain_of_a_new_file_but_not_of_an_old_one(path):
    for header in ("hills, seed 7", "void, seed 1"):
        result = tidecell("run", "-", "--world", path, script=f"# terrain: {header}\nseed")
        assert result.stdout == "Seed: 7 (hills)\n"


def typing(monkeypatch, path, lines):
    """Run `tidecell console` on lines that a generator gives when it likes."""
    monkeypatch.setattr("game.cli.console._lines", lambda _: lines)
    return tidecell("console", "--world", path)


def has_bricks(path):
    return load(path).get((1, 2, 3)) == "bricks"


def test_a_console_autosaves_while_it_waits_at_the_prompt(path, monkeypatch):
    def lines():
        yield "setblock 1 2 3 bricks"
        monkeypatch.setattr(autosave, "AUTOSAVE_SECONDS", 0)
        until(lambda: has_bricks(path), "an autosave")

    assert typing(monkeypatch, path, lines()).exit_code == 0


def test_a_console_autosaves_what_was_done_before_a_long_command(path, monkeypatch):
    def slow_fill(*_, **__):
        monkeypatch.setattr(autosave, "AUTOSAVE_SECONDS", 0)
        saved.append(until(lambda: has_bricks(path), "an autosave"))
        return 0

    def lines():
        yield "setblock 1 2 3 bricks"
        monkeypatch.setattr(State, "paste", slow_fill)
        yield "fill 0 0 0 299 99 299 stone"

    saved = []
    typing(monkeypatch, path, lines())
    assert saved


@pytest.fixture
def fill_disk(path, monkeypatch):
    """Call it to have every save of `path` fail, or with False to have them work again."""

    def save_unless_full(snapshot, target, **options):
        if is_full[-1] and target == path:
            raise WorldFileError("Cannot save: the disk is full.")
        save_snapshot(snapshot, target, **options)

    is_full = [False]
    monkeypatch.setattr(autosave, "save_snapshot", save_unless_full)
    return lambda full=True: is_full.append(full)


@pytest.mark.parametrize("way_out", ["make room", "save as"])
def test_exit_on_a_full_disk_stays_and_says_why(path, monkeypatch, fill_disk, way_out):
    def lines():
        fill_disk()
        yield from ("setblock 1 2 3 bricks", "exit", "quit", "say still here")
        if way_out == "make room":
            fill_disk(False)
        else:
            yield f'save as "{path.with_name("other")}"'
        yield from ("exit", "say too late")

    result = typing(monkeypatch, path, lines())
    assert (result.exit_code, result.stderr.count("the disk is full")) == (0, 2)
    assert ("still here" in result.stdout, "too late" in result.stdout) == (True, False)
    assert has_bricks(path if way_out == "make room" else path.with_name("other"))


def test_exit_stays_if_a_scratch_world_cannot_be_kept(path, monkeypatch):
    def refuse(*_, **__):
        raise WorldFileError("the disk is full")

    monkeypatch.setattr(autosave, "save_snapshot", refuse)
    script = f'setblock 1 2 3 bricks\nexit\nsave "{path}"\nexit anyway'
    assert "still open" in tidecell("console", script=script).stderr
    assert has_bricks(path)


@pytest.mark.parametrize("first", ["exit", "SIGTERM"])
@pytest.mark.parametrize("second", [signal.SIGTERM, signal.SIGINT])
def test_a_further_signal_does_not_cut_the_last_save_short(path, monkeypatch, first, second):
    leave = autosave.WorldSaver.leave

    def leave_after_a_signal(saver, sim):
        signal.raise_signal(second)
        leave(saver, sim)

    def lines():
        yield "setblock 1 2 3 bricks"
        if first == "SIGTERM":
            signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(autosave.WorldSaver, "leave", leave_after_a_signal)
    typing(monkeypatch, path, lines())
    assert has_bricks(path)


def test_a_world_that_is_left_unsaved_is_kept_as_a_scratch_world(path, monkeypatch, fill_disk):
    def lines():
        fill_disk()
        yield from ("setblock 1 2 3 bricks", "exit anyway")

    assert typing(monkeypatch, path, lines()).exit_code == 2
    assert (has_bricks(path), list(map(has_bricks, scratch_worlds()))) == (False, [True])


def test_run_does_not_save_into_a_file_with_damage_that_it_never_met(path):
    save(large_world(), path)
    run_sql(path, "DELETE FROM records WHERE name LIKE '/chunks/%/3,0,2'")
    before = path.read_bytes()
    result = tidecell("run", "-", "--world", path, script="tick step")
    assert (result.exit_code, "damaged" in result.stderr) == (2, True)
    assert path.read_bytes() == before


@pytest.mark.parametrize("command", [["run", "-"], ["console"], ["play"]])
def test_options_that_contradict_the_file_are_refused(path, command):
    save(Simulation("flat", 3), path)
    for option, message in (("--seed=4", "seed is 3, not 4"), ("--terrain=void", "is flat, not")):
        result = tidecell(*command, "--world", path, option)
        assert (result.exit_code, message in result.stderr) == (2, True)


@pytest.mark.parametrize(
    "ending", [None] if sys.platform == "win32" else [None, signal.SIGINT, signal.SIGTERM]
)
def test_a_console_keeps_other_processes_out_and_saves_when_it_is_ended(path, ending):
    with start_tidecell("console", "--world", path) as process:
        print("setblock 1 2 3 bricks", file=process.stdin, flush=True)
        assert "bricks" in process.stdout.readline()
        for attempt in (lambda: load(path), lambda: save(Simulation(), path)):
            with pytest.raises(WorldFileError, match="in use"):
                attempt()
        if ending:
            process.send_signal(ending)
        else:
            process.stdin.close()
        assert "Traceback" not in process.stderr.read()
    assert load(path).get((1, 2, 3)) == "bricks"


def test_the_players_own_world_is_made_on_first_use_and_then_reopened(monkeypatch):
    monkeypatch.setattr("game.cli.opening.OWN_TERRAIN", "flat")
    assert world_source(Wanted("flat", None, None)).file is None
    first = world_source(Wanted(None, None, None))
    sim = first.open()
    assert not is_free(own_world())
    sim.set((0, 0, 0), "bricks")
    first.close(sim)
    assert is_free(own_world())
    second = world_source(Wanted(None, None, None))
    sim = second.open()
    assert sim.get((0, 0, 0)) == "bricks"
    fresh = second.fresh("void", 5)
    fresh.close(fresh.open())
    assert [other.title for other in second.others()] == ["void-5"]
    second.close(sim)


def test_worlds_lists_the_good_and_the_bad():
    assert "no worlds" in tidecell("worlds").stdout
    own_world().parent.mkdir(parents=True)
    save(waterfall(), own_world())
    own_world().with_stem("torn").write_bytes(own_world().read_bytes()[:5000])
    listed = tidecell("worlds").stdout
    assert "home.world  flat, seed 7, tick 40" in listed
    assert "torn.world  is damaged" in listed
