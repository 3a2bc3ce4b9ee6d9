"""Strategies that give random rule strings of each of Golly's families."""

import base64

from hypothesis import strategies as st

from game.automata.families.neighbourhoods import lettered


def counts(least=0, most=8):
    return st.sets(st.integers(least, most)).map(lambda found: "".join(map(str, sorted(found))))


@st.composite
def lettered_counts(draw, least=0):
    part = ""
    for count in draw(counts(least)):
        letters = "".join(letter for letter in lettered(int(count)) if draw(st.booleans()))
        part += count + draw(st.sampled_from(["", "-"])) * bool(letters) + letters
    return part


def life_like(least_birth=0):
    def shaped(shape, most):
        return st.builds(f"B{{}}/S{{}}{shape}".format, counts(least_birth, most), counts(0, most))

    return shaped("", 8) | shaped("V", 4) | shaped("H", 6)


def hensel(least_birth=0):
    return st.builds("B{}/S{}".format, lettered_counts(least_birth), lettered_counts())


def maps(least_birth=0):
    def spelled(table):
        first = table[0] & (127 if least_birth else 255)
        return "MAP" + base64.b64encode(bytes([first]) + table[1:]).decode()

    return st.binary(min_size=64, max_size=64).map(spelled)


def generations(least_birth=0):
    states = st.sampled_from([3, 4, 5, 6, 9, 10, 25, 256])
    plain = st.builds("{}/{}/{}".format, counts(), counts(least_birth), states)
    return plain | st.builds("{}/{}/{}".format, lettered_counts(), lettered_counts(1), states)


@st.composite
def larger(draw, least_birth=0):
    reach, shape = draw(st.integers(1, 6)), draw(st.sampled_from("MN"))
    cells = (2 * reach + 1) ** 2 if shape == "M" else 2 * reach * (reach + 1) + 1
    survival, birth = (
        f"{draw(st.integers(least, cells // 2))}..{draw(st.integers(cells // 2, cells - 1))}"
        for least in (0, least_birth)
    )
    states, middle = draw(st.sampled_from([0, 3, 7])), draw(st.integers(0, 1))
    return f"R{reach},C{states},M{middle},S{survival},B{birth},N{shape}"
