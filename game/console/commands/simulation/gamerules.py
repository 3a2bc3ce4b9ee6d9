"""The command that reads and sets game rules."""

from collections.abc import Iterable

from game.console.console import Console
from game.console.parsing.arguments import Maybe, Word
from game.console.parsing.reader import Reader
from game.console.parsing.tree import Reply
from game.console.registry import command
from game.sim.gamerules import GAMERULES, GameRule, Value, gamerule, spell

# Minecraft's rules that function files often set, and that govern nothing which exists here.
_FOREIGN = """
    announceAdvancements commandBlockOutput commandModificationBlockLimit doDaylightCycle
    doEntityDrops doImmediateRespawn doInsomnia doMobLoot doMobSpawning doPatrolSpawning
    doTraderSpawning doWeatherCycle drowningDamage fallDamage fireDamage keepInventory
    logAdminCommands maxCommandChainLength mobGriefing naturalRegeneration randomTickSpeed
    reducedDebugInfo sendCommandFeedback showDeathMessages spawnRadius
""".lower().split()


class RuleName(Word[GameRule | str]):
    """A game rule; or, in a Minecraft function, the name of one that only Minecraft has."""

    usage = "NAME"

    def parse(self, word: str, reader: Reader) -> GameRule | str:
        scripts = reader.context.scripts
        if scripts and scripts[-1].is_function and word.lower() in _FOREIGN:
            return word
        return gamerule(word)

    def suggest(self, reader: Reader) -> Iterable[str]:
        return GAMERULES


class RuleValue(Word[Value]):
    usage = "VALUE"

    def parse(self, word: str, reader: Reader) -> Value:
        rule = reader.values[0]
        return rule.checked(word) if isinstance(rule, GameRule) else word

    def suggest(self, reader: Reader) -> Iterable[str]:
        rule = reader.values[0]
        if not isinstance(rule, GameRule):
            return ()
        return map(spell, [rule.default] if isinstance(rule.values, range) else rule.choices)


@command("gamerule", Maybe(RuleName()), Maybe(RuleValue()))
def show_or_set(console: Console, rule: GameRule | str | None, value: Value | None) -> str:
    """List the game rules, show one, or set it. `help NAME` explains a rule."""
    sim = console.sim
    if rule is None:
        lines = [f"{name} = {spell(now)}" for name, now in sim.gamerules.items()]
        return Reply("\n".join(lines), gamerules=dict(sim.gamerules))
    if isinstance(rule, str):
        return f"Skipped {rule}, which only Minecraft has."
    if value is not None:
        sim.set_gamerule(rule.name, value)
    now = sim.gamerules[rule.name]
    return Reply(f"{rule.name} = {spell(now)}", value=now)


def explain(rule: GameRule) -> str:
    return (
        f"{rule.name}: {rule.help} It takes {rule.allowed}; the default is {spell(rule.default)}."
    )
