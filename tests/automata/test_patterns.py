import gzip
import struct
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from game.automata import Pattern, PatternError, create, parse_pattern, read_pattern, write_rle
from game.automata.patterns.rle import rle_line

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
GLIDERS = {
    "rle": "#N Glider\n#R 5 5\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
    "bare rle": "bo$2bo$3o",
    "too small a size": "x=1,y=1\nbob$bbo$ooo! and 3 more words",
    "split counts": "x = 3, y = 3\nbo$2\nbo$3\n\no!",
    "marked cells": "x = 3, y = 3\nbx$2by$oxy!",
    "lost line ends": "#N Glider #C small x = 3, y = 3, rule = Life bo$2bo$ 3o!",
    "history": "x = 3, y = 3, rule = LifeHistory\nBA$BDC$AEC!",
    "plaintext": "!Name: Glider\n!\n.O\n..O\nOOO\n\n",
    "bare plaintext": ".*.\n..*\n***",
    "life 1.05": "#Life 1.05\n#D two blocks\n#N\n#P -1 -1\n.*\n..*\n#P -1 1\n***\n",
    "life 1.06": "#Life 1.06\n#D a list\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
    "macrocell": "[M2] (golly 3.3)\n#R B3/S23\n$$$$$$$.......*$\n$.......*$\n4 0 0 0 0\n"
    "*$*$\n$......**$\n4 1 0 5 4\n",
    "macrocell of states": "[M2]\n1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4\n3 0 0 0 5",
}
SAVINGS = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "indented": lambda text: ("\n " + text.replace("\n", " \n ")).encode(),
    "gzipped": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("form", GLIDERS)
def test_every_form_of_a_glider(tmp_path, form, saving):
    (tmp_path / "glider").write_bytes(SAVINGS[saving](GLIDERS[form]))
    pattern = read_pattern(tmp_path / "glider")
    assert (pattern.cells.tolist(), pattern.rule) == (GLIDER, "B3/S23")


def test_a_comment_need_not_be_utf_8(tmp_path):
    (tmp_path / "a.rle").write_bytes(b"#O Jos\xe9\n3o!")
    assert read_pattern(tmp_path / "a.rle").population == 3


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("#r 23/36\no!", "B36/S23"),
        ("#Life 1.05\n#R 23/36\n*", "B36/S23"),
        ("[M2]\n#R highlife\n*$", "B36/S23"),
        ("x = 1, y = 1, rule = b3/s23:t100,50\no!", "B3/S23:T100,50"),
        ("x = 1, y = 1, rule = WireWorld\nC!", "wireworld"),
    ],
)
def test_a_pattern_brings_its_rule(text, rule):
    assert parse_pattern(text).rule == rule


def test_a_pattern_keeps_its_place_between_dead_edges():
    cells = parse_pattern("#CXRLE Pos=-2,1\nx = 1, y = 1, rule = B3/S23:P6,4\no!").cells
    assert (cells.shape, np.argwhere(cells).tolist()) == ((4, 6), [[3, 1]])


def test_blank_rows_and_high_states():
    assert parse_pattern("O\n\nO").cells.tolist() == [[1], [0], [1]]
    assert parse_pattern("x=0,y=0,rule=/2/256\n.A2XpAyO!").cells.tolist() == [
        [0, 1, 24, 24, 25, 255]
    ]


@given(st.sampled_from([2, 3, 256]), st.integers(1, 90), st.integers(1, 9), st.floats(0, 1))
def test_rle_reads_back(states, width, height, density):
    automaton, random = create(f"/2/{states}", width, height, "dead"), np.random.default_rng(width)
    cells = random.integers(0, states, (height, width)) * (random.random((height, width)) < density)
    automaton.load(cells)
    text = write_rle(automaton)
    pattern = parse_pattern(text)
    assert max(map(len, text.splitlines())) <= 70
    assert pattern.rule == f"{automaton.rule}:P{width},{height}"
    assert_array_equal(pattern.cells, cells)
    for each in (pattern, Pattern(pattern.cells)):
        again = parse_pattern(rle_line(each))
        assert (again.cells.tolist(), again.rule) == (cells.tolist(), each.rule)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x = 3, y = 3\nbo$\n2b?o!", "Line 3, column 3: '\\?'"),
        ("x = three, y = 3\no!", "Line 1, column 5"),
        ("!c\n.O\n.Q", "Line 3, column 2"),
        ("#Life 1.06\n0 0\n1 one", "Line 3"),
        ("[M2]\n*$\n4 1 0 0 7", "Line 3"),
        ("x = 1, y = 1, rule = JvN29\nA!", "'JvN29'.*tables"),
        ("@RULE Langtons-Loops\n@TABLE", "Langtons-Loops"),
        ("x = 1, y = 1, rule = B9/S\no!", "9 is too many"),
        ("x = 1, y = 1, rule = /2/3\nC!", "state 3"),
        ("", "no pattern"),
        ("x = 99999, y = 99999\no!", "16,384"),
        ("9" * 400 + "o!", "16,384"),
        ("o99999$o!", "16,384"),
        ("#Life 1.06\n0 0\n99999999999 0", "16,384"),
        ("#Life 1.05\n#P 0 0\n*\n#P 0 999999\n*", "16,384"),
        ("[M2]\n*$\n" + "".join(f"{n + 3} {n} {n} {n} {n}\n" for n in range(1, 60)), "16,384"),
    ],
    ids=lambda value: value[:24],
)
def test_a_broken_pattern_names_cause_and_place(text, cause):
    with pytest.raises(PatternError, match=cause):
        parse_pattern(text)


def test_a_shared_macrocell_node_is_drawn_everywhere():
    text = "[M2]\n*$\n" + "".join(f"{n + 3} {n} {n} {n} {n}\n" for n in range(1, 9))
    cells = parse_pattern(text).cells
    assert cells[::8, ::8].all()
    assert cells.sum() == 4**8


def test_files_that_cannot_be_read(tmp_path):
    archive = gzip.compress(b"3o!" * 100)
    (tmp_path / "cut.gz").write_bytes(archive[:-12])
    (tmp_path / "huge.gz").write_bytes(archive + bytes(2**20) + struct.pack("<I", 2**30))
    for name, cause in {
        "cut.gz": "ended before",
        "huge.gz": "512 MiB",
        "no": "No such",
        "": "not a file",
    }.items():
        with pytest.raises(PatternError, match=cause):
            read_pattern(tmp_path / name)


def test_an_archive_that_understates_its_size_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("game.automata.patterns.reading.MOST_BYTES", 1000)
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"b" * 5000) + gzip.compress(b"o!"))
    with pytest.raises(PatternError, match="limit"):
        read_pattern(tmp_path / "a.gz")


@settings(max_examples=600)
@given(
    st.sampled_from(list(GLIDERS.values())),
    st.lists(
        st.tuples(
            st.integers(0, 90),
            st.integers(0, 3),
            st.sampled_from([*"\n $!#*.-0179pyAX=,\t\f", "#P ", "9" * 20]) | st.text(max_size=2),
        ),
        max_size=4,
    ),
)
def test_a_mangled_file_is_read_or_refused(text, edits):
    for at, length, new in edits:
        text = text[:at] + new + text[at + length :]
    with suppress(PatternError):
        pattern = parse_pattern(text)
        assert pattern.cells.ndim == 2
        assert pattern.cells.dtype == np.uint8
