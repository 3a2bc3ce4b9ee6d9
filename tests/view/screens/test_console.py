import pyperclip
from hypothesis import given
from hypothesis import strategies as st

from game.view.screens.console import ConsoleBox


def test_typing_moves_nobody_and_enter_runs_and_closes(player, capsys):
    player.wait(2)
    player.type("t")
    player.press("w", "space", "2", "mouse1")
    player.wait(10, holding={"w"})
    player.type("say <red>hi")
    player.press("enter")
    assert (player.sim.player.position, player.sim.player.selected) == ((0.5, 0, 0.5), 0)
    assert capsys.readouterr().out == "<red>hi\n"
    assert not isinstance(player.screen, ConsoleBox)


def test_tab_completes_commands_the_target_and_blocks(player):
    player.wait(1)
    for typed in ("/setb", "", " wet_"):
        player.type(typed)
        player.press("tab")
    assert player.screen.editor.text == "setblock 0 -1 2 wet_sponge "


def test_tab_goes_through_the_offers_both_ways(player):
    player.type("/give sand")
    lines = []
    for chord in ("tab", "tab", "shift+tab"):
        player.press(chord)
        lines.append(player.screen.editor.text)
    assert lines == ["give sand", "give sandstone", "give sand"]


def test_usage_shows_while_typing_and_a_mistake_replaces_it(player):
    player.type("/setblock 0 ")
    assert "setblock X Y Z BLOCK" in player.sees()
    player.type("0 0 stnoe ")
    assert "Did you mean stone" in player.sees()


def test_an_error_points_at_the_bad_word(player):
    player.run("setblock 0 0 0 stnoe")
    typed, error = list(player.client.messages.lines)[-2:]
    assert typed.text[typed.underlined.start : typed.underlined.stop] == "stnoe"
    assert error.tone == "error"


def test_up_recalls_and_the_log_scrolls_back(player):
    for number in range(40):
        player.run(f"say line{number}.")
    player.type("/")
    player.press("up", "up")
    assert player.screen.editor.text == "say line38."
    assert "line0." not in player.sees()
    player.press(*["page_up"] * 9)
    assert "line0." in player.sees()


def test_paste_and_a_missing_clipboard(player, monkeypatch):
    def missing():
        raise pyperclip.PyperclipException

    player.type("/say ")
    for paste in (lambda: "a\tb\r\n", missing):
        monkeypatch.setattr(pyperclip, "paste", paste)
        player.press("ctrl+v")
    assert player.screen.editor.text == "say a b"
    assert "xclip" in player.sees()


def test_a_long_command_holds_the_world_until_escape_cancels_it(player):
    player.run("summon walker 5 0 5")
    before = player.sim.digest()
    player.type("/tick sprint 100000000")
    player.press("enter")
    player.wait(5)
    assert "Esc cancels" in player.sees()
    player.press("mouse3")
    assert "busy" in player.sees()
    player.press("escape")
    player.finish_commands()
    assert "Cancelled" in player.sees()
    assert player.sim.digest() == before


def test_a_script_plays_at_normal_speed(player, tmp_path, capsys):
    (tmp_path / "a.tide").write_text("say one\ntick step 10\nsay two\n")
    player.client.commands.play(tmp_path / "a.tide")
    player.wait(5)
    assert capsys.readouterr().out == "one\n"
    player.wait(10)
    assert capsys.readouterr().out.endswith("two\n")


@given(st.text(st.characters(), max_size=30))
def test_any_text_can_be_typed_completed_and_shown(player, text):
    player.type(f"/{text}")
    player.press("tab", "left", "tab")
    assert player.sees()
    player.press("escape")
    assert len(list(player.screens)) == 1
