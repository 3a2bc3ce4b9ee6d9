"""Console lines made up at random: every command, mostly well formed, near where the player is."""

import re

# Each {word} is replaced by one of its choices, which may hold more of them.
WORDS = {
    "block": "water water water lava sponge sponge wet_sponge air air stone glass sand gravel kelp "
    "seagrass oak_log[axis=x] oak_leaves water[level=3] finite_water oil acid fire gunpowder "
    "steam smoke {material}",
    "loose": "sand gravel oil acid glass sponge wet_sponge gunpowder fire steam {material}",
    "filter": "{block} #wood #water air",
    "material": "goo dust mist",
    "panel": "a b c",
    "facing": "north south east west",
    "rule": "life highlife B2/S B0123/S4 tlife brians_brain bosco rule30 ant sand walk turing "
    "forest_fire wireworld own",
    "pattern": "glider acorn pulsar gosper_glider_gun 2o$obo!",
    "state": "on off",
    "setting": "size={2..40}x{2..40} rate={0..60} edges=dead edges=wrap facing={facing} "
    "seed={0..9} density=0.{0..9} grid=true at={at}",
    "gamerule": "water_delay,{1..9} lava_delay,{1..40} water_reach,{1..7} water_sight,{1..7} "
    "sponge_capacity,{1..200} sponge_reach,{1..9} sponge_model,legacy sponge_model,java "
    "sponge_model,cube sponge_model,standard waterSourceConversion,false "
    "waterSourceConversion,true",
}
SHORTHANDS = {
    "pos": "~{-7..7} ~{-2..5} ~{-7..7}",
    "at": "~{-7..7},~{0..3},~{-7..7}",
    "box": "{pos} {pos}",
    "cell": "{0..9},{0..9}",
}

# Those that change the world, each of which is one undo step.
EDITS = [
    *["setblock {pos} {block}"] * 6,
    "setblock {pos} {block} keep",
    "setblock {pos} {block} destroy",
    "setblock {pos} {block} strict",
    *["fill {box} {block}"] * 2,
    "fill {box} {block} hollow",
    "fill {box} {block} outline strict",
    "fill {box} {block} replace {filter}",
    "fill {box} air destroy",
    "fill selection {block} keep",
    "clone {box} {pos}",
    "clone {box} {pos} masked move",
    "clone {box} {pos} filtered {filter}",
    "schem load build.schem {pos}",
    "script errand.tide",
    "book {pos} water {1..30}",
    "mark awake {box} {filter}",
    "mark none",
    "growth used {block} {1..1000000}",
    "growth chunks {box}",
    "growth stopped {1..20} cells",
    "material import minecraft:oak_stairs[facing=north]",
    "summon pebble {pos} 0.{1..9} 1 -0.{1..9} {0..399}",
    *["gamerule {gamerule}"] * 2,
    "material add goo liquid density={500..1500} tags=fuel",
    "material add dust powder color=#c0a060",
    "material add mist gas",
    "rule add {loose} + {block} -> {block} + _ chance 0.{1..9}",
    "rule add {loose} -> {block} if {filter} >= {1..4} chance 0.0{1..9}",
    "rule add {loose} + fire -> air explode {1..3}",
    "rule remove {1..20}",
    "rule reset",
    "rule wake {box}",
    "automaton add own off=#000000 on=#ffcc00",
    "rule add in own {state} -> {state} if on >= {0..4} chance 0.{1..9}",
    "rule remove in own 1",
    "rule reset in own",
    *["panel add {panel} {rule} size={10..48}x{10..48} at={at} facing={facing}"] * 3,
    "panel add {panel} slice size=12x10 at={at}",
    *["panel draw {panel} {0..2} {cell}..{cell} {cell}"] * 2,
    "panel draw {panel} {block} {cell}..{cell}",
    "panel set {panel} {setting}",
    "panel rule {panel} {rule}",
    "panel stamp {panel} {pattern}",
    "panel step {panel} {1..12}",
    "panel pause {panel}",
    "panel resume {panel}",
    "panel clear {panel}",
    "panel randomise {panel}",
    "panel reset {panel}",
    *["panel remove {panel}"] * 3,
    "panel extrude {panel} {pos} 2 glass",
    "summon walker {pos} style=free count={1..5} drift=0.{0..9},0",
    'sign add {panel} {pos} {facing} "A sign" "Some {block}" tick step 5',
    "sign remove {panel}",
    "summon walker",
    "shoot",
    "shoot {pos} {-3..3} {-3..3} {-3..3}",
    "kill walker",
    "kill all",
]

# Those that leave the world as it is.
ASIDES = [
    "use {pos}",  # No built-in block has a use, so this is no edit.
    *("data get block {pos}", "data set block {pos} {}", "assert data {pos} {}"),
    *("mods", "reload", "stop script"),
    *("block {pos}", "count {filter} {box}", "show {box}", "why {pos}", "sponge preview {pos}"),
    *("assert block {pos} {filter}", "assert count {filter} {box} 0", "assert settled"),
    *("select {box}", "select first {pos}", "select second", "select none"),
    *("tick query", "tick rate {10..40}", "tick freeze", "tick unfreeze", "gamerule", "seed"),
    *("panel list", "panel population {panel}", "panel patterns", "automaton list", "rule list"),
    *("give {block}", "give sling", "say {block}", "help", "help fill", "sign list"),
    "tp ~{-3..3} ~{0..2} ~{-3..3} {-180..180} {-90..90}",
    "schem save build.schem {box} overwrite",
    "save copy.world overwrite",
    "save as moved.world",
    "panel export {panel} panel.rle overwrite",
    "record panel {panel} panel.gif 3 overwrite",
    *("screenshot view.png overwrite", "record view.gif 1s overwrite", "record stop"),
]

EXPORT = "export test test_it.tide {box} overwrite"  # slow, for it replays all of the history
GALLERY = "gallery"  # a large edit, whose panels would slow all the rest of a run
TIME_PASSES = ["tick step {1..40}", "tick sprint {1..4}s", "tick settle {1..60}"]
TIME_TRAVEL = ["tick back {1..60}", "undo", "redo"]

# The script that `script errand.tide` runs. Its last line fails about as often as not.
ERRAND = """\
fill ~-1 ~3 ~-1 ~1 ~3 ~1 glass
setblock ~ ~4 ~ water
assert block ~1 ~ ~1 air
"""


def spelled(template, dice):
    """A line from a template, in which `{1..9}` is a number."""

    def choose(match):
        low, dots, high = match[1].partition("..")
        if dots:
            return str(dice.randint(int(low), int(high)))
        text = SHORTHANDS.get(low) or dice.choice(WORDS[low].split())
        return spelled(text.replace(",", " ") if low == "gamerule" else text, dice)

    return re.sub(r"\{([^{}]+)\}", choose, template)


def any_of(templates, dice):
    return spelled(dice.choice(templates), dice)
