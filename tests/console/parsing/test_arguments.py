import pytest

from game import CommandError
from game.console.parsing.arguments import After, Boolean, Integer, KeyValues, Many, Maybe, Name
from game.console.parsing.places import Position
from game.console.parsing.reader import Reader

OPTIONS = KeyValues({"size": Integer("N", 1, 9), "grid": Boolean(), "at": Position("X,Y,Z")})


def test_options_come_in_any_order_and_case(console):
    reader = Reader(console, "AT=1,~2,-3 grid=TRUE")
    assert OPTIONS.read(reader) == {"at": (1, 2, -3), "grid": True}


@pytest.mark.parametrize(
    ("word", "message"),
    [("sise=1", "mean size"), ("size", "size=N"), ("size=0", "1 to 9"), ("grid=false", "twice")],
)
def test_a_bad_option_is_pointed_at(console, word, message):
    with pytest.raises(CommandError, match=message) as caught:
        OPTIONS.read(Reader(console, f"grid=true {word}"))
    assert caught.value.word == word


def test_options_suggest_keys_and_then_values(console):
    reader = Reader(console, "")
    assert OPTIONS.suggest(reader) == ["size=", "grid=", "at="]
    reader.partial = "grid=f"
    assert OPTIONS.suggest(reader) == ["grid=true", "grid=false"]


def test_optional_and_repeated_arguments(console):
    reader = Reader(console, "A b")
    assert Maybe(After("in", Name("NAME")), "none").read(reader) == "none"
    assert Many(Name("NAME")).read(reader) == ("a", "b")
