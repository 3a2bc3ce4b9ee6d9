import os
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name

import pytest

from game import Simulation, save
from game.console import Frontend
from game.console.files import dated_file
from game.paths import data_folder
from tests.console.helpers import refusal, write


class Camera(Frontend):
    def screenshot(self, sim, path):
        path.write_text("picture")

    def record(self, path, seconds):
        self.recording = path.name, seconds


class FullDisk(Frontend):
    def screenshot(self, sim, path):
        path.write_text("pic")
        raise OSError(28, "No space left on device")


@pytest.fixture(autouse=True)
def camera(console):
    console.frontend = Camera()


def test_a_file_is_replaced_only_with_overwrite(console):
    path = write("my shot.png", "old")
    assert "overwrite" in str(refusal(console, 'screenshot "my shot.png"'))
    assert path.read_text() == "old\n"
    console.run('screenshot "my shot" OVERWRITE')
    assert path.read_text() == "picture"


def test_a_failed_write_leaves_the_old_file_and_no_other(console):
    console.frontend = FullDisk()
    path = write("a.png", "old")
    assert "No space left" in str(refusal(console, "screenshot a.png overwrite"))
    assert (list(Path().iterdir()), path.read_text()) == ([path], "old\n")


@pytest.mark.parametrize(
    "name", ["../a.png", "{outside}/a.png", "in/../../a.png", r"..\a.png", "door/a.png", "link.png"]
)
def test_a_script_cannot_write_outside_its_folder(console, tmp_path, name):
    with suppress(OSError):
        Path("door").symlink_to(tmp_path, target_is_directory=True)
        Path("link.png").symlink_to(tmp_path / "a.png")
    if name in ("door/a.png", "link.png") and not Path("link.png").is_symlink():
        pytest.skip("needs symbolic links, which Wine and most Windows accounts cannot make")
    write("a.tide", f"screenshot {name.format(outside=tmp_path)} overwrite")
    assert "only beneath" in str(refusal(console, "script a.tide"))
    assert not (tmp_path / "a.png").exists()


def test_a_script_writes_beneath_its_folder_and_the_data_folder(console):
    Path("new").mkdir()
    write("a.tide", "screenshot new/a.png", f'screenshot "{data_folder()}/mine.png"')
    console.run("script a.tide")
    assert Path("new/a.png").exists()
    assert (data_folder() / "mine.png").exists()


def test_a_typed_command_writes_anywhere(console, tmp_path):
    console.run("screenshot ../a.png")
    assert (tmp_path / "a.png").exists()


def test_unnamed_screenshots_never_replace_each_other(console):
    files = {console.run("screenshot").data["file"] for _ in range(3)}
    assert len(files) == 3


@pytest.mark.parametrize(
    "name", ["a.txt", ".", "folder.png", "no/a.png", "x" * 300, "a\0.png", '""']
)
def test_a_name_that_cannot_be_written_is_refused(console, name):
    Path("folder.png").mkdir()
    refusal(console, f"screenshot {name} overwrite")


def test_file_names_complete(console):
    write("lib/my pool.tide"), write("lib/notes.txt")
    assert console.complete("script l").words == ["lib/"]
    assert console.complete("script lib/").words == ['"lib/my pool.tide"']


def test_record_goes_to_the_frontend(console):
    console.run("record a 2s")
    assert console.frontend.recording == ("a.gif", 2)
    console.run("record 60")
    assert console.frontend.recording[1] == 3
    console.frontend = Frontend()
    assert "no window" in str(refusal(console, "record"))


WRITERS = [
    ("screenshot {}", ".png"),
    ("panel export p {}", ".rle"),
    ("record panel p {} 2", ".gif"),
    ("schem save {} 0 0 0 1 1 1", ".schem"),
    ("export test {}", ".tide"),
]


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
@pytest.mark.parametrize(("line", "suffix"), WRITERS)
def test_overwrite_follows_a_link_and_keeps_the_mode(console, line, suffix):
    console.run("panel add p life size=8x8")
    target, link = write("kept/target.dat", "old"), Path(f"link{suffix}")
    target.chmod(0o640)
    link.symlink_to(target)
    assert "overwrite" in str(refusal(console, line.format(link)))
    console.run(f"{line.format(link)} overwrite")
    console.run(line.format(f"plain{suffix}"))
    assert (link.is_symlink(), target.stat().st_mode & 0o777) == (True, 0o640)
    assert target.read_bytes()[:3] == Path(f"plain{suffix}").read_bytes()[:3]


@pytest.mark.parametrize("has_hard_links", [True, False])
def test_a_file_that_appears_meanwhile_is_not_replaced(console, monkeypatch, has_hard_links):
    def unsupported(*_):
        raise PermissionError

    if not has_hard_links:
        monkeypatch.setattr(os, "link", unsupported)
    console.run("panel add p life size=8x8")
    console.run("panel export p first.csv")
    console.progress = lambda *_: write("a.csv", "theirs")
    assert "meanwhile" in str(refusal(console, "panel export p a.csv"))
    assert Path("a.csv").read_text() == "theirs\n"
    assert Path("first.csv").read_text().startswith("generation")
    assert sorted(path.name for path in Path().iterdir()) == ["a.csv", "first.csv"]


def test_a_dated_name_is_given_once_even_before_its_file_is_written():
    assert len({dated_file("screenshots", ".png") for _ in range(3)}) == 3


@pytest.mark.parametrize("step", ["saving.SaveSnapshot.of", "records.database.journal_of"])
def test_save_leaves_a_world_that_appears_meanwhile(console, monkeypatch, step):
    save(Simulation("void"), "other.world")
    other, original = Path("other.world").read_bytes(), resolve_name(f"game.storage.{step}")

    def overtaken(*arguments):
        Path("a.world").write_bytes(other)
        return original(*arguments)

    monkeypatch.setattr(f"game.storage.{step}", overtaken)
    assert "appeared meanwhile" in str(refusal(console, "save a.world"))
    assert Path("a.world").read_bytes() == other
    assert sorted(path.name for path in Path().iterdir()) == ["a.world", "other.world"]
