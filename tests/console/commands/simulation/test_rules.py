"""The commands `rule` and `material`."""

import pytest

from game.sim.blocks import Kind
from game.sim.rules.reactions import MOST_RULES
from tests.console.helpers import refusal, run
from tests.sim.materials.scenes import BUILT_IN


def test_the_built_in_rules_can_be_typed_back_in(console):
    before, rules = console.sim.digest(), console.run("rule list").data["rules"]
    assert "acid + #soluble -> smoke + air chance 0.1" in rules
    run(console, *["rule remove 1"] * len(rules))
    assert console.run("rule list") == "There are no reactions."
    run(console, *(f"rule add {rule}" for rule in rules))
    assert console.sim.digest() == before


def test_add_remove_reset_and_undo(console):
    before = console.sim.digest()
    reply = console.run("/RULE add  Minecraft:Clay+#Hot->Bricks+_ CHANCE .5").splitlines()[0]
    assert reply == f"Rule {BUILT_IN + 1}: minecraft:clay + #hot -> bricks + _ chance 0.5"
    assert console.run("rule remove 1") == "Removed rule 1: steam -> air chance 0.01"
    assert console.run("rule list").endswith(reply.replace(f"Rule {BUILT_IN + 1}", str(BUILT_IN)))
    changed = console.sim.digest()
    assert console.run("rule reset").startswith(f"Back to the {BUILT_IN} built-in rules.")
    assert console.sim.digest() == before
    console.run("undo")
    assert console.sim.digest() == changed


def test_a_new_rule_names_the_box_that_it_woke_and_another_can_be_woken(console):
    reply = run(console, "tp 300 0 0", "rule add grass_block -> gold_block")
    assert "172 -64 -128 428 128 128" in reply and "rule wake BOX" in reply
    assert reply.data["woke"] == [172, -64, -128, 428, 128, 128]
    run(console, "tick step 20", f"assert count gold_block 172 -1 -128 428 -1 128 {257 * 257}")
    run(console, "assert block 0 -1 0 grass_block")
    before = console.sim.digest()
    assert console.run("rule wake -2 -9 -2 2 9 2") == "Woke 25 cells in the box -2 -9 -2 2 9 2."
    console.run("undo")
    assert console.sim.digest() == before


def test_just_the_woken_box_reacts_in_the_next_tick(console):
    run(console, "tp 300 0 0", "rule add grass_block -> gold_block", "rule wake -2 -1 -2 2 -1 2")
    run(console, "tick step 1", "assert count gold_block -9 -1 -9 9 -1 9 25")


@pytest.mark.parametrize(
    "lines, wakes",
    [
        (["rule remove 1"], False),
        (["rule reset"], False),
        (["rule remove 1", "rule reset"], True),
        (["rule add acid + clay -> _ + _", f"rule remove {BUILT_IN + 1}"], True),
    ],
)
def test_remove_and_reset_name_the_box_if_they_wake_it(console, lines, wakes):
    assert ("-128 -64 -128 128 128 128" in run(console, *lines)) == wakes


def test_a_rule_added_far_above_the_world_names_no_box(console):
    console.sim.player.position = 0.5, 900.0, 0.5
    assert "Woke every changed chunk." in console.run("rule add clay -> air")


@pytest.mark.parametrize(
    "line, word, says",
    [
        ("rule add ston -> air", "ston", "Did you mean stone"),
        ("rule add stone + lava -> _ + stem", "stem", "steam"),
        ("rule add #wod -> air", "#wod", "Unknown tag"),
        ("rule add stone -> air if fier > 1", "fier", "Unknown block"),
        ("rule add stone -> #wood", "#wood", "one block"),
        ("rule add stone -> air chance 1.5", "1.5", "0 to 1"),
        ("rule add stone -> air chance -0.1", "-0.1", "0 to 1"),
        ("rule add stone -> air chance nan", "nan", "0 to 1"),
        ("rule add stone -> air explode 17", "17", "from 1 to 16"),
        ("rule add stone -> air if air > 6", "6", "No count"),
        ("rule add stone air", "air", "->"),
        ("rule add in nowhere a -> b", "nowhere", "Unknown automaton"),
        ("rule remove 99", "99", f"the last is {BUILT_IN}"),
        ("material add stone solid", "stone", "already"),
        ("material add grass solid", "grass", "already"),
        ("material add chance solid", "chance", "cannot name"),
        ("material add goo plasma", "plasma", "Unknown"),
        ("material add goo gas color=red", "color=red", "#rrggbb"),
        ("material add goo gas density=-1", "density=-1", "whole number"),
        ("material add goo gas tags=a+b", "a+b", "cannot name"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(console, line, word, says):
    error = refusal(console, line)
    assert says in str(error)
    assert line[slice(*error.span)] == word


def test_there_is_a_limit_on_the_box_to_wake(console):
    assert "the limit is 2,048" in str(refusal(console, "rule wake 0 0 0 2000 0 2000"))


def test_there_is_a_limit_on_rules(console):
    world = console.sim.world
    world.set_rules(reactions=world.chemistry.reactions[:1] * MOST_RULES)
    assert f"at most {MOST_RULES}" in str(refusal(console, "rule add clay -> air"))


def test_a_new_material_moves_by_its_kind_and_reacts_by_its_tags(console):
    sim = console.sim
    run(console, "material add Sawdust powder color=#C0A060 density=400 tags=fuel,#wood")
    block = sim.blocks.type_of("sawdust")
    assert (block.kind, block.color, block.tags) == (Kind.POWDER, "#c0a060", ("fuel", "wood"))
    assert "sawdust" in console.complete("setblock 0 0 0 saw").words
    run(console, "setblock 0 -1 0 stone", "fill -1 0 -1 1 0 1 glass", "setblock 0 0 0 air")
    run(console, "setblock 0 5 0 sawdust", "tick settle", "assert block 0 0 0 sawdust")
    run(console, "setblock 0 1 0 fire", "tick settle", "assert block 0 0 0 air")


def test_rules_of_an_automaton(console):
    run(console, "automaton add sir well=#dddddd sick=#d02020")
    assert console.run("rule add in sir well -> sick if sick>=1") == (
        "Rule 1 in sir: well -> sick if sick >= 1"
    )
    run(console, "rule add in sir sick -> well chance 0.5", "rule remove in sir 1")
    assert console.run("rule list in sir") == "1: sick -> well chance 0.5"
    assert console.run("rule list").endswith("In sir:\n1: sick -> well chance 0.5")
    assert run(console, "rule reset in sir", "rule list in sir") == "sir has no rules."
