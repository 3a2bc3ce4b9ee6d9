"""The game rules, each declared once with its type, range, default and help."""

from dataclasses import dataclass

from game.errors import RefusalError
from game.modding.registry import REGISTRY, SPONGE_MODEL, is_name

Value = bool | int | str


@dataclass(frozen=True)
class GameRule:
    name: str
    default: Value
    values: range | tuple[Value, ...]
    help: str

    @property
    def choices(self) -> range | tuple[Value, ...]:
        """Its own values, and those that mods have added."""
        if self.values is SPONGE_MODELS:
            return *SPONGE_MODELS, *REGISTRY.of_kind(SPONGE_MODEL)
        return self.values

    @property
    def allowed(self) -> str:
        """The values, for people to read."""
        if isinstance(self.values, range):
            return f"{self.values[0]} to {self.values[-1]}"
        return " or ".join(map(spell, self.choices))

    def checked(self, value: object) -> Value:
        """`value`, or the value that it spells, if this rule allows it."""
        text = spell(value).strip()
        if not isinstance(self.values, range):
            for choice in self.choices:
                if text == spell(choice):
                    return choice
        elif text.isdecimal() and len(text) < 10 and int(text) in self.values:
            return int(text)
        raise RefusalError(f"{self.name} takes {self.allowed}, not '{text:.40}'.", bad_word=text)

    def loaded(self, value: object) -> Value:
        """Like `checked`, for a saved world, which may name the model of a mod that is missing."""
        is_model = self.values is SPONGE_MODELS and isinstance(value, str) and is_name(value)
        return str(value) if is_model else self.checked(value)


def spell(value: object) -> str:
    """A value as the console writes it."""
    return str(value).lower()


_SWITCH = (True, False)
LONGEST_DELAY, FARTHEST_SIGHT = 1200, 7
_DELAY = range(1, LONGEST_DELAY + 1)
_STEPS = range(1, FARTHEST_SIGHT + 1)
SPONGE_MODELS = ("standard", "legacy", "java", "cube")
MOST_ABSORBED = 100_000

GAMERULES = {
    rule.name: rule
    for rule in [
        GameRule("water_source_conversion", True, _SWITCH, "Two water sources make a third."),
        GameRule("water_delay", 5, _DELAY, "Ticks that water takes to flow one block."),
        GameRule("water_reach", 7, _STEPS, "Blocks that water runs on the flat."),
        GameRule("water_sight", 5, _STEPS, "Steps from which water finds a hole."),
        GameRule("lava_source_conversion", False, _SWITCH, "Two lava sources make a third."),
        GameRule("lava_delay", 30, _DELAY, "Ticks that lava takes to flow one block."),
        GameRule("lava_reach", 3, _STEPS, "Blocks that lava runs on the flat."),
        GameRule("lava_sight", 3, _STEPS, "Steps from which lava finds a hole."),
        GameRule("sponge_model", "standard", SPONGE_MODELS, "How a sponge searches for water."),
        GameRule("sponge_reach", 6, range(1, 33), "Steps through water that a sponge reaches."),
        GameRule("sponge_capacity", 65, range(1, MOST_ABSORBED + 1), "Blocks a sponge takes."),
    ]
}
DEFAULTS = {name: rule.default for name, rule in GAMERULES.items()}


def gamerule(name: str) -> GameRule:
    """The rule called `name`, in snake_case or in Minecraft's camelCase."""
    letters = str(name).lower().removeprefix("minecraft:").replace("_", "")
    for rule in GAMERULES.values():
        if rule.name.replace("_", "") == letters:
            return rule
    raise RefusalError.unknown("game rule", str(name), GAMERULES)
