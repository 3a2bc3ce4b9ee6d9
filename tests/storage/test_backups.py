"""Backups, and the last scratch worlds: whatever was thrown away can be had back."""

import datetime
import shutil
from types import SimpleNamespace

import pytest

from game import Console, Simulation, WorldFileError, load, save
from game.storage import backup_policy, backups
from game.storage.autosave import WorldSaver
from game.storage.backups import KEPT, Backups
from game.storage.catalogue import SCRATCH_WORLDS_KEPT, saved_worlds, scratch_worlds
from game.view.worlds.saved_world import SavedWorld
from tests.storage.helpers import rows, tidecell, waterfall

pytestmark = pytest.mark.usefixtures("own_data_folder")
BUILD = "tick step 5\nfill 0 0 0 9 9 9 bricks\ntick step 5\n"


def bricks(path):
    return load(path).count("bricks", (0, 0, 0), (9, 9, 9))


def made(path, reason):
    return [backup.path for backup in Backups(path).all() if backup.reason == reason]


def console(path, script):
    result = tidecell("console", "--world", path, script=script)
    assert result.exit_code == 0, result.stderr
    return result


def rewound(path):
    """An open world that has been rewound to before its building."""
    own = WorldSaver(path)
    sim = own.watch(Simulation("flat"))
    for line in BUILD.splitlines():
        Console(sim).run(line)
    own.save(sim)
    sim.back(8)
    return own, sim


@pytest.mark.parametrize("then", ["quit", "edit", "save twice, then edit"])
def test_a_building_that_was_rewound_past_can_be_had_back(path, then):
    own, sim = rewound(path)
    for _ in range(2 * ("twice" in then)):
        own.save(sim)
    if "edit" in then:
        sim.set((50, 0, 0), "glass")
    own.leave(sim)
    assert (bricks(path), list(map(bricks, made(path, "rewind")))) == (0, [1000])


def test_a_rewind_that_is_only_watched_leaves_no_backup(path):
    own, sim = rewound(path)
    own.save(sim)
    assert len(made(path, "rewind")) == 1
    sim.tick(8)
    own.leave(sim)
    assert (bricks(path), made(path, "rewind")) == (1000, [])


def test_with_no_room_for_that_backup_the_file_keeps_the_building(path, monkeypatch):
    monkeypatch.setattr(backups, "SHARE_OF_DISK", 0)
    own, sim = rewound(path)
    own.leave(sim)
    assert bricks(path) == 1000
    assert any("before the rewind" in messages.text for messages in own.take_messages())


REWIND_AND_EDIT = "tick step 5\nsetblock 40 0 0 stone\ntick back 1\nsetblock 50 0 0 glass\n"


@pytest.mark.parametrize("how", ["script", "run"])
def test_a_script_that_rewinds_and_then_fails_pushes_out_no_backup(path, how):
    console(path, BUILD + "tick back 8")
    (script := path.with_name("bad.tide")).write_text(REWIND_AND_EDIT + "nonsense")
    for _ in range(KEPT):
        if how == "run":
            assert tidecell("run", script, "--world", path).exit_code == 2
        else:
            assert "nonsense" in console(path, f'script "{script}"').stderr
    assert list(map(bricks, made(path, "rewind"))) == [1000]


def test_a_script_that_rewinds_many_times_backs_up_the_work_from_before_it(path):
    script = path.with_name("a.tide")
    script.write_text("tick back 8\nsetblock 60 0 0 stone\n" + REWIND_AND_EDIT * KEPT)
    console(path, f'{BUILD}script "{script}"')
    assert (bricks(path), list(map(bricks, made(path, "rewind")))) == (0, [1000])


def test_a_save_in_the_middle_of_a_script_makes_the_backup_first(path):
    own, sim = rewound(path)
    with sim.atomic():
        sim.set((50, 0, 0), "glass")
        own.save(sim)
        assert (bricks(path), list(map(bricks, made(path, "rewind")))) == (0, [1000])
    own.close()


def test_gallery_again_with_no_edit_between_pushes_out_no_backup(path):
    script = "fill 0 0 0 9 9 9 bricks\n" + "gallery\ntick step 1\n" * (KEPT + 1)
    tidecell("console", "--terrain", "gallery", "--world", path, script=script)
    assert list(map(bricks, made(path, "gallery"))) == [1000]


def test_all_that_gallery_clears_away_can_be_had_back_after_reopening(path):
    lines = [
        "panel add mine life",
        'sign add mine 0 70 0 north "Ebb" "Flow"',
        "rule add bricks + water -> gold_block",
    ]
    tidecell("console", "--terrain", "gallery", "--world", path, script="\n".join(lines))
    before = load(path).digest()
    console(path, "gallery")
    assert "mine" not in load(path).panels
    home = SavedWorld(path)
    sim = home.open()
    [backup] = [one for one in home.backups() if "before gallery" in one.title]
    home.close(sim)
    backup.close(restored := backup.open())
    assert restored.digest() == before


def test_each_day_of_play_leaves_a_backup_and_the_last_few_are_kept(path, monkeypatch):
    for day in range(1, 6):
        now = datetime.datetime(2030, 1, day, 12)
        clock = SimpleNamespace(now=lambda now=now: now, strptime=datetime.datetime.strptime)
        monkeypatch.setattr(backups, "datetime", clock)
        monkeypatch.setattr(backup_policy, "date", SimpleNamespace(today=now.date))
        for _ in range(2):
            console(path, "tick step 1")
    days = [one for one in Backups(path).all() if one.reason == "day"]
    assert [(one.made.day, load(one.path).time) for one in days] == [(5, 8), (4, 6), (3, 4)]
    assert [load(one).time for one in made(path, "quit")] == [10, 9, 8]


def test_a_visit_that_changes_nothing_pushes_out_no_backup(path):
    console(path, BUILD)
    before = Backups(path).all()
    console(path, "")
    assert Backups(path).all() == before


@pytest.mark.parametrize("room", [100, 4.5, 3.5])
def test_backups_keep_to_their_share_and_one_kind_pushes_out_no_other(path, monkeypatch, room):
    save(waterfall(), path)
    shelf, room = Backups(path), room * path.stat().st_size

    def used():
        return sum(backup.path.stat().st_size for backup in shelf.all())

    disk = room / backups.SHARE_OF_DISK
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=disk - used()))
    for reason in ["gallery", "day", *["rewind"] * 9]:
        newest = shelf.add(reason, lambda copy: shutil.copy(path, copy))
        assert used() <= room
    reasons = [backup.reason for backup in shelf.all()]
    assert reasons == ["rewind"] * min(int(room / path.stat().st_size) - 2, KEPT) + [
        "day",
        "gallery",
    ]
    assert newest.exists()


def test_a_backup_that_fails_removes_no_other(path):
    def fail(_):
        raise OSError(28, "No space left on device")

    save(waterfall(), path)
    for _ in range(KEPT):
        Backups(path).add("day", lambda copy: shutil.copy(path, copy))
    with pytest.raises(WorldFileError, match=r"Cannot back up .*No space"):
        Backups(path).add("day", fail)
    assert len(made(path, "day")) == KEPT


def test_a_world_that_is_saved_over_is_backed_up_once(path):
    save(waterfall(), path)
    other = Console(Simulation(), folder=path.parent)
    for _ in range(KEPT + 1):
        other.run("tick step")
        other.run(f'save "{path.name}" overwrite')
    assert [load(one).digest() for one in made(path, "overwrite")] == [waterfall().digest()]


def test_a_backup_is_not_changed_by_playing_in_it(path):
    console(path, BUILD)
    [backup] = Backups(path).all()
    before, home = backup.path.read_bytes(), SavedWorld(path)
    sim = home.open()
    [copy] = home.backups()
    home.close(sim)
    sim = copy.open()
    sim.set((0, 0, 0), "air")
    copy.close(sim)
    assert list(map(bricks, saved_worlds())) == [999]
    assert "it is a backup" in console(backup.path, "setblock 0 0 0 air").stderr
    assert "it is a backup" in tidecell("run", "-", "--world", backup.path, script=BUILD).stderr
    assert backup.path.read_bytes() == before
    assert list(backup.path.parent.iterdir()) == [backup.path]


def test_the_last_scratch_world_is_kept_and_an_unplayed_one_does_not_push_it_out():
    tidecell("console", script=BUILD)
    for _ in range(SCRATCH_WORLDS_KEPT):
        tidecell("console", script="tick step 9\ntp 5 5 5\nblock 0 0 0")
        home = SavedWorld(None)
        home.close(home.open())
    assert list(map(bricks, scratch_worlds())) == [1000]
    assert "scratch worlds" in tidecell("worlds").stdout


def test_only_the_last_few_scratch_worlds_are_kept():
    for size in range(SCRATCH_WORLDS_KEPT + 2):
        tidecell("console", script=f"fill 0 0 0 {size} 0 0 bricks")
    assert list(map(bricks, scratch_worlds())) == [5, 4, 3]


def test_a_scratch_world_that_was_rewound_keeps_its_building():
    own = WorldSaver(None)
    sim = own.watch(Simulation("flat"))
    for line in BUILD.splitlines():
        Console(sim).run(line)
    sim.back(8)
    own.leave(sim)
    [scratch] = scratch_worlds()
    assert list(map(bricks, made(scratch, "rewind"))) == [1000]


def test_a_read_only_world_is_left_alone_and_goes_on_in_a_copy(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    save(Simulation("flat"), path)
    before = rows(path)
    path.chmod(0o444)
    result = console(path, BUILD + "save\nsave as copy.world\nsetblock 0 0 0 air")
    assert result.stderr.count("it is read-only") == 2
    assert (rows(path), bricks("copy.world")) == (before, 999)
