import numpy as np
import pytest
from PIL import Image, ImageSequence

from game.graphics.panel_pictures import GRID
from tests.console.helpers import refusal, run

PANELS = ["life", "ant", "/2/256", "slice corner=0,-3,0"]


def frames(name):
    with Image.open(name) as image:
        return [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)]


@pytest.mark.parametrize("rule", PANELS)
@pytest.mark.parametrize(
    "line", ["panel export p {}.png", "panel export p {}.gif steps=3", "record panel p {}.gif 3"]
)
def test_a_picture_has_lines_round_its_cells_only_if_the_panel_has(console, rule, line):
    plain = run(console, f"panel add p {rule} size=8x6", line.format("plain")).data["file"]
    ruled = run(console, "panel set p grid=true", line.format("ruled")).data["file"]
    lines = np.zeros((6 * 16, 8 * 16), bool)
    lines[::16] = lines[:, ::16] = lines[-1] = lines[:, -1] = True
    for without, shown in zip(frames(plain), frames(ruled), strict=True):
        assert not (without == GRID).all(axis=2).any()
        assert (shown[lines] == GRID).all()
        assert (shown[~lines] == without[~lines]).all()


def test_a_large_panel_is_enlarged_to_show_its_grid(console):
    run(console, "panel add p life size=700x10 grid=true density=0 colours=#102030,#ffffff")
    console.run("panel export p a.png")
    [picture] = frames("a.png")
    assert picture[1, :5].tolist() == [[*GRID], *[[16, 32, 48]] * 3, [*GRID]]
    assert "grid=false" in str(refusal(console, "panel export p b.png scale=1"))


def test_nothing_may_follow_a_pasted_pattern(console):
    run(console, "panel add p life density=0", "panel stamp p 3o! at=1,1")
    assert refusal(console, "panel stamp p 3o! nonsense").word == "nonsense"
