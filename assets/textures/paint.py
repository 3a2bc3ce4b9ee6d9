"""Paint every texture in this folder: `python assets/textures/paint.py`.

A texture is a 16 by 16 map of tones, a few steps darker or lighter than the block's colour in
`blocks.toml`. Every pattern wraps around, so that blocks tile without a seam.
"""

import tomllib
import zlib
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor

HERE = Path(__file__).parent
BLOCKS = tomllib.loads((HERE.parent / "blocks.toml").read_text("utf-8"))
DRAWINGS = tomllib.loads((HERE / "drawings.toml").read_text("utf-8"))
SIDE = 16
ROW, COLUMN = np.indices((SIDE, SIDE))
RIM = np.minimum.reduce([ROW, COLUMN, SIDE - 1 - ROW, SIDE - 1 - COLUMN])  # distance to the edge
GREY = "#ececec"  # of the textures that the game tints


def textures():
    """Every texture by name, as RGBA arrays [row, column]."""
    painted = ground() | masonry() | woods() | liquids() | others() | tintable()
    painted |= {name: drawn(**entry) for name, entry in DRAWINGS.items()}
    tops = [name.removesuffix("_top") for name in painted if name.endswith("_top")]
    return {f"{name}_bottom": painted[f"{name}_top"] for name in tops} | painted


def ground():
    stone = shaded("stone", clouds("stone", 4, 8) + 0.5 * grain("stone"), 0.05)
    dirt = shaded("dirt", clouds("dirt", 8, 8) + specks("dirt", 9) * 2.2, 0.06)
    turf = shaded("grass_block", 0.6 * clouds("turf", 8, 8) + 0.7 * grain("turf"), 0.045)
    fringe = 8 + np.round(grain("fringe")[0])  # deep, so that a hillside is green from below
    bank = np.where(fringe[:, None] == ROW[..., None], dirt * [0.8, 0.8, 0.8, 1], dirt)
    return {
        "stone": stone,
        "dirt": dirt,
        "grass_block": over(bank, turf, fringe > ROW),
        "grass_block_top": turf,
        "grass_block_bottom": dirt,
        "coal_ore": ore(stone, "#2f3034"),
        "iron_ore": ore(stone, "#d2a583"),
        "deepslate": shaded("deepslate", clouds("slate", 3, 16) + 0.4 * grain("slate"), 0.08),
        "bedrock": shaded("bedrock", 1.4 * clouds("bedrock", 5, 8), 0.2),
        "obsidian": shaded("obsidian", pebbles("obsidian", 7) + 3 * specks("glint", 5), 0.16),
        "sand": shaded("sand", 0.7 * grain("sand") + 0.4 * clouds("sand", 2, 5), 0.028),
        "gravel": shaded("gravel", pebbles("gravel", 26), 0.075),
        "gunpowder": shaded("gunpowder", grain("powder") + 3 * specks("nitre", 8), 0.11),
        "clay": shaded("clay", 0.8 * clouds("clay", 4, 6), 0.025),
        "snow_block": shaded("snow_block", 0.6 * clouds("snow", 5, 6) - 0.4, 0.02),
        "sandstone": shaded("sandstone", clouds("beds", 2, 8) - 1.5 * (ROW % 8 == 7), 0.035),
        "sandstone_top": shaded("sandstone", 0.6 * clouds("sandstone", 6, 6), 0.03),
    }


def masonry():
    bricks, joints = courses("bricks", 8, 4)
    blocks, seams = courses("ashlar", 16, 8)
    mortar = shaded("#b9ab9b", 0.6 * grain("mortar"), 0.04)
    sheen = 1.2 * np.isin((ROW + COLUMN) % SIDE, (6, 7, 10)) * (RIM > 1)
    metals = ("iron_block", "gold_block", "diamond_block")
    return {
        "cobblestone": shaded("cobblestone", pebbles("cobble", 10) + 0.3 * grain("cobble"), 0.09),
        "bricks": over(shaded("bricks", bricks, 0.06), mortar, joints),
        "stone_bricks": shaded("stone_bricks", np.where(seams, -4, blocks), 0.06),
        "smooth_stone": shaded("smooth_stone", 0.5 * clouds("slab", 4, 8) - 3 * (RIM == 0), 0.035),
        "quartz_block": shaded("quartz_block", 0.5 * clouds("vein", 3, 6) + bevel(), 0.02),
        "glowstone": shaded("glowstone", pebbles("glow", 14), 0.1),
    } | {name: shaded(name, 1.6 * bevel() + sheen, 0.06) for name in metals}


def woods():
    painted = {}
    for species in ("", "birch_", "spruce_"):
        log, planks, leaves = (species + part for part in ("log", "planks", "leaves"))
        boards, gaps = courses(planks, 16, 4)
        figure = 0.6 * boards + 0.6 * clouds(planks, 3, 16)
        painted[log] = shaded(log, 1.2 * clouds(log, 16, 3) + 0.3 * grain(log), 0.09)
        painted[planks] = shaded(planks, np.where(gaps, -3, figure), 0.055)
        painted[leaves] = foliage(leaves, 14)
        rings = shaded(planks, 1 - 2 * (RIM % 2) + 0.4 * grain(log), 0.05)
        painted[f"{log}_top"] = over(rings, shaded(log, grain(log), 0.05), RIM == 0)
    paper = shaded("birch_log", clouds("paper", 4, 12), 0.03)
    scars = shaded("#4d4a45", grain("scars"), 0.15)
    return painted | {"birch_log": over(paper, scars, clouds("scars", 4, 16) > 1.3)}


def liquids():
    return {
        "water": shaded("water", ripples("water"), 0.05),
        "lava": graded(["#c8400f", "#e25514", "#f2711c", "#fa9a2c", "#ffcb55"], ripples("lava", 4)),
    }


def others():
    pores = specks("pores", 13)
    pores = pores | np.roll(pores & (grain("wide") > -0.3), 1, 1)
    holes = 0.5 * clouds("sponge", 8, 8) - 3.5 * pores + 1.3 * np.roll(pores, 1, 0)
    glints = np.isin(ROW + COLUMN, (7, 9)) & (RIM > 1) | (ROW + COLUMN == 23) & (RIM > 2)
    weave = (ROW + COLUMN // 2 * 2) % 4 // 2 - 0.5 + 0.5 * grain("wool")
    wools = {name: entry["like"] for name, entry in BLOCKS.items() if name.endswith("_wool")}
    return {
        "sponge": shaded("sponge", holes, 0.07),
        "wet_sponge": over(
            shaded("wet_sponge", holes, 0.07), shaded("#4a7f86", holes, 0.03), pores
        ),
        "glass": cut(shaded("glass", bevel() + glints, 0.07), (RIM == 0) | glints),
        "vine": cut(foliage("vine", 10), clouds("strands", 8, 3) > -0.7),
        "fire": flames(),
    } | {name: shaded(like, weave, 0.045) for name, like in wools.items()}


def tintable():
    tones = {
        "_solid": 0.45 * grain("solid") + 0.4 * clouds("solid", 4, 4),
        "_powder": 1.5 * grain("loose"),
        "_liquid": 1.3 * ripples("liquid"),
        "_gas": 1.3 * clouds("gas", 3, 3),
    }
    return {name: shaded(GREY, tone, 0.028, warmth=0) for name, tone in tones.items()}


# Pictures


def shaded(colour, tones, step, warmth=0.25):
    """Whole steps of tone around a block's colour: warmer in the light, cooler in the shade."""
    base = ImageColor.getrgb(BLOCKS[colour]["color"] if colour in BLOCKS else colour)
    light = np.round(tones)[..., None] * step * np.array([1 + warmth, 1, 1 - warmth])
    return np.dstack([base * (1 + light), np.full(tones.shape, 255)])


def graded(colours, tones):
    """Tones as a run of colours, with tone 0 in the middle."""
    shades = np.array([ImageColor.getcolor(colour, "RGBA") for colour in colours])
    return shades[np.clip(np.round(tones).astype(int) + len(colours) // 2, 0, len(colours) - 1)]


def over(below, above, where):
    return np.where(where[..., None], above, below)


def cut(picture, keep):
    """Clear pixels keep their colour, so that no dark fringe shows from afar."""
    return np.dstack([picture[..., :3], 255 * keep])


def drawn(inks, picture):
    """A picture in letters, one for each ink, with dots for clear pixels."""
    letters = np.array([list(line) for line in picture.split()])
    tones = np.array([[max("".join(inks).find(letter), 0) for letter in row] for row in letters])
    return cut(graded(list(inks.values()), tones - len(inks) // 2), letters != ".")


def ore(stone, colour):
    seeds = specks(colour, 7) & (RIM > 1)
    nuggets = seeds | np.roll(seeds, 1, 1) | np.roll(seeds, (1, 1), (0, 1)) | np.roll(seeds, 2, 1)
    shadowed = over(stone, stone * [0.8, 0.8, 0.8, 1], np.roll(nuggets, 1, 0))
    return over(shadowed, shaded(colour, 2.0 * seeds + 0.5 * grain(colour), 0.08), nuggets)


def foliage(name, holes):
    tones = 0.7 * pebbles(name, 30) + 0.5 * grain(name)
    return cut(shaded(name, tones, 0.085), ~specks(name, holes))


def flames():
    tips = np.array([9, 6, 3, 5, 8, 6, 2, 0, 2, 5, 7, 4, 2, 4, 7, 10])
    depth = ROW - tips + 0.8 * clouds("flames", 8, 4)
    colours = ["#dd4a17", "#f4741c", "#ff9a24", "#ffc745", "#ffeb9c"]
    return cut(graded(colours, depth / 2.8 - 2.2), depth >= 0)


# Tones


def dice(name):
    """numpy promises that this older generator will never change."""
    return np.random.RandomState(zlib.crc32(name.encode()))


def grain(name):
    return dice(name).normal(size=(SIDE, SIDE)).clip(-2, 2)


def specks(name, count):
    """A mask of single pixels, well apart."""
    mask = np.zeros((SIDE, SIDE), bool)
    mask[tuple(scattered(name, count).astype(int).T)] = True
    return mask


def scattered(name, count):
    """Points that keep their distance: each is the loneliest of a few candidates."""
    points = np.empty((0, 2))
    for candidates in dice(name).uniform(0, SIDE, (count, 12, 2)):
        gaps = np.linalg.norm(wrapped(candidates[:, None] - points), axis=2)
        points = np.vstack([points, candidates[gaps.min(1, initial=SIDE).argmax()]])
    return points


def wrapped(offset):
    return (offset + SIDE / 2) % SIDE - SIDE / 2


def clouds(name, across, down):
    """Smooth noise with about so many features each way."""

    def spread(knots):
        offsets = wrapped(np.arange(SIDE)[:, None] - np.arange(knots) * SIDE / knots)
        return np.maximum(1 - abs(offsets) * knots / SIDE, 0)

    noise = spread(down) @ dice(name).normal(size=(down, across)) @ spread(across).T
    return ((noise - noise.mean()) / noise.std()).clip(-2, 2)


def ripples(name, down=8):
    return 0.8 * clouds(name, 4, down) + 0.35 * clouds(f"fine {name}", 8, 2 * down)


def pebbles(name, count):
    """Rounded stones, lit from above, with dark cracks between them."""
    offsets = wrapped(np.dstack([ROW, COLUMN])[:, :, None] - scattered(name, count))
    distances = np.linalg.norm(offsets, axis=3)
    nearest, ranked = distances.argmin(2), np.sort(distances, 2)
    rise = -offsets[ROW, COLUMN, nearest, 0] * count**0.5 / SIDE
    stones = dice(name).uniform(-0.5, 1.5, count)[nearest] + 2 * rise
    return np.where(ranked[..., 1] - ranked[..., 0] < 2.4 / count**0.5, -2, stones)


def courses(name, length, height):
    """The tones of staggered bricks or boards, and a mask of the joints."""
    along = (COLUMN + ROW // height * (length // 2) + 3) % SIDE
    own = dice(name).uniform(-1, 1, (SIDE, SIDE))[ROW // height, along // length]
    joints = (ROW % height == height - 1) | (along % length == 0)
    return own + (ROW % height == 0) + 0.45 * grain(name), joints


def bevel():
    """A rim that is light at the top and left, and dark at the bottom and right."""
    return (RIM == 0) * np.where(ROW + COLUMN < SIDE - 1, 1, -2)


if __name__ == "__main__":
    for name, picture in textures().items():
        Image.fromarray(picture.clip(0, 255).astype(np.uint8)).save(HERE / f"{name}.png")
