import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.view.input.key_bindings import Key
from game.view.input.line_editor import LINES_KEPT, LONGEST_LINE, LineEditor, LineHistory


def key(chord):
    return Key(chord.removeprefix("ctrl+"), ctrl=chord.startswith("ctrl+"))


@pytest.mark.parametrize(
    ("before", "chord", "after"),
    [
        ("ab|c", "left", "a|bc"),
        ("|abc", "left", "|abc"),
        ("abc|", "right", "abc|"),
        ("ab|c", "backspace", "a|c"),
        ("|abc", "backspace", "|abc"),
        ("a|bc", "delete", "a|c"),
        ("a|bc", "home", "|abc"),
        ("a|bc", "end", "abc|"),
        ("tick step  |7", "ctrl+left", "tick |step  7"),
        ("tick| step 7", "ctrl+right", "tick step| 7"),
        ("tick step |7", "ctrl+backspace", "tick |7"),
        ("tick|", "ctrl+w", "|"),
        ("tick| step 7", "ctrl+delete", "tick| 7"),
        ("tick |step", "ctrl+u", "|step"),
        ("tick |step", "ctrl+k", "tick |"),
        ("a|b", "w", "a|b"),
    ],
)
def test_editing_keys(before, chord, after):
    editor = LineEditor(before.replace("|", ""))
    editor.cursor = before.index("|")
    editor.press(key(chord))
    assert f"{editor.text[: editor.cursor]}|{editor.text[editor.cursor :]}" == after


@given(st.text(st.characters()))
def test_whatever_is_pasted_stays_one_printable_line(text):
    editor = LineEditor("<>")
    editor.cursor = 1
    editor.insert(text)
    assert editor.text.isprintable()
    assert editor.text[editor.cursor :] == ">"


def test_a_huge_paste_stops_at_the_limit():
    editor = LineEditor("say ")
    editor.insert("x" * 10**6)
    assert len(editor.text) == LONGEST_LINE


def test_history_outlives_a_run_and_returns_to_the_draft(tmp_path):
    first = LineHistory(tmp_path / "new" / "history")
    for line in ["seed", "say é", "say é"]:
        first.add(line)
    second = LineHistory(tmp_path / "new" / "history")
    shown = ["draft"]
    for steps in [1, 1, 1, -1, -1, -1]:
        shown.append(second.browse(steps, shown[-1]))
    assert shown[1:] == ["say é", "seed", "seed", "say é", "draft", "draft"]


def test_history_keeps_the_newest_lines(tmp_path):
    (tmp_path / "history").write_bytes(b"".join(b"say %d\r\n" % n for n in range(LINES_KEPT)))
    history = LineHistory(tmp_path / "history")
    history.add("seed")
    assert (history.lines[0], history.lines[-1]) == ("say 1", "seed")
