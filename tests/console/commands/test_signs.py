import pytest

from game import CommandError, Console, Simulation
from game.sim.signs import Sign


@pytest.mark.parametrize(
    ("words", "parts"),
    [
        ("Hello", ("Hello", "", "")),
        ('"Café [b]" "" /say "hi"  there', ("Café [b]", "", 'say "hi"  there')),
        ('A "One. Two." save a.world overwrite', ("A", "One. Two.", "save a.world overwrite")),
    ],
)
def test_a_sign_keeps_its_words_and_its_action_writes_them_back(console, words, parts):
    console.run(f"sign add Note 1 2 3 WEST {words}")
    assert console.sim.signs == {"note": Sign("note", (1, 2, 3), "west", *parts)}
    assert console.run("sign list").startswith(f'note: "{parts[0]}" at 1 2 3')
    (action,) = console.sim.undo()
    assert console.run("sign list") == "There are no signs."
    again = Console(Simulation())
    again.run(action.line())
    assert again.sim.signs["note"] == action.sign


def test_a_sign_is_removed_by_name(console):
    console.run("sign add note 0 0 0 north Hello")
    console.run("sign remove note")
    assert not console.sim.signs


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sign add note 0 0 0 north Again", "already a sign"),
        ("sign add other 0 0 0 up Hello", "up"),
        (f"sign add other 0 0 0 north {'x' * 61}", "at most 60"),
        ('sign add other 0 0 0 north "Left open', "double quote"),
        ("sign remove nose", "note"),
    ],
)
def test_a_bad_sign_is_refused(console, line, message):
    console.run("sign add note 0 0 0 north Hello")
    with pytest.raises(CommandError, match=message):
        console.run(line)
    assert list(console.sim.signs) == ["note"]
