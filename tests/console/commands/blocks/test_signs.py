import pytest

from game import CommandError, Console, Simulation, load, save
from game.sim.actions.signs import AddSign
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


@pytest.mark.parametrize(
    ("command", "word"),
    [
        ("nonsense 1 2", "nonsense"),
        ("/setblock 0 0 0 stoen", "stoen"),
        ("tick step 5 please", "please"),
        ("panel draw later alive here", "here"),
        ("screenshot a.txt", "a.txt"),
        ("sign add b 0 0 0 north T x nonsense", "nonsense"),
        ("setblock 0 0 0", ""),
    ],
)
def test_a_sign_whose_command_could_never_run_is_refused(console, command, word):
    with pytest.raises(CommandError, match="sign's command") as caught:
        console.run(f'sign add s 0 0 0 north "T" "x" {command}')
    assert (caught.value.word, dict(console.sim.signs)) == (word, {})


@pytest.mark.parametrize(
    "command",
    [
        "panel draw later alive 1,1..900,900",
        "panel export later no/folder.png",
        "script later.tide",
        "schem load later 0 0 0",
        "rule add in later a -> b",
        "sign remove s",
        "fill selection stone",
    ],
)
def test_a_signs_command_may_name_what_does_not_exist_yet(console, command):
    console.run(f'sign add s 0 0 0 north "T" "x" {command}')
    assert console.sim.signs["s"].command == command
    assert console.selection == (None, None)


def test_a_saved_sign_is_kept_whatever_its_command(console):
    console.sim.apply(AddSign(Sign("s", (0, 0, 0), "north", "T", "x", "nonsense 1 2")))
    save(console.sim, "a.world")
    assert load("a.world").signs == console.sim.signs
