import pytest

from game.errors import RefusalError
from game.view.input.key_bindings import DEFAULT_KEYS, Key, action_of
from game.view.settings import OPTIONS, Settings, read_settings, write_changes


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.toml"


def test_no_file_means_the_defaults(path):
    assert read_settings(path) == Settings()


def test_every_setting_survives_the_file(path):
    settings = Settings()
    for name in OPTIONS:
        settings.nudge(name, 1)
        assert getattr(settings, name) != getattr(Settings, name)
    settings.bind("forward", "s")
    settings.bind("why", "\\")
    write_changes(path, Settings(), settings)
    assert read_settings(path) == settings
    assert settings.keys["back"] == "w"


def test_a_file_as_people_save_it(path):
    text = '\r\n  Field-Of-View=90.0\r\n\r\n[Keys]\r\nUndo = "Control + U"\r\njump = "Page Up"'
    path.write_bytes(text.encode("utf-8-sig"))
    settings = read_settings(path)
    assert settings.field_of_view == 90
    assert (settings.keys["undo"], settings.keys["jump"]) == ("ctrl+u", "page_up")


def test_a_change_keeps_the_players_comments(path):
    path.write_text("# mine\ninvert = false  # for now\n")
    settings = Settings(invert=True, view_distance=64)
    settings.bind("jump", "j")
    write_changes(path, Settings(), settings)
    assert "# mine\ninvert = true  # for now\n" in path.read_text()
    assert read_settings(path) == settings


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sensitivty = 2", "line 3: .*Did you mean sensitivity"),
        ("sensitivity = 2,5", "line 3: "),
        ("sensitivity =", "line 3: "),
        ("sensitivity = nan", "line 3: .*from 0.1 to 5"),
        ("view_distance = true", "line 3: .*from 32 to 512"),
        pytest.param("max_fps = " + "9" * 5000, "line 3: .*too long", id="long"),
        pytest.param("max_fps = " + "[" * 2000, "line 3: .*nested", id="deep"),
        ('invert = "yes"', "line 3: .*true or false"),
        ("[mouse]\nspeed = 1", "line 3: Unknown setting 'mouse'"),
        ('[keys]\njump = "spcae"', "line 4: .*Did you mean space"),
        ("[keys]\njump = 1", "line 4: .*quotes"),
        ("[keys]\ninvert = true", "line 4: .*above"),
    ],
)
def test_a_mistake_names_its_line_and_the_file_is_left_alone(path, line, message):
    text = f"sway = true\n\n{line}"
    path.write_text(text)
    with pytest.raises(RefusalError, match=message):
        read_settings(path)
    with pytest.raises(RefusalError, match=message):
        write_changes(path, Settings(), Settings(invert=True))
    assert path.read_text() == text


def test_sprinting_does_not_get_in_the_way_of_other_keys():
    assert action_of(Key("mouse1", ctrl=True), DEFAULT_KEYS) == "break"
    assert action_of(Key("z", ctrl=True), DEFAULT_KEYS) == "undo"
    assert action_of(Key("z"), DEFAULT_KEYS) is None
    assert len(set(DEFAULT_KEYS.values())) == len(DEFAULT_KEYS)
