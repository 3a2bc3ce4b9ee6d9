"""The actions that put signs up and take them down."""

from dataclasses import dataclass

from game.errors import RefusalError
from game.sim.actions.action import Action
from game.sim.signs import Sign
from game.sim.state import State

MOST_SIGNS = 1024


@dataclass(frozen=True)
class AddSign(Action):
    sign: Sign

    def apply(self, state: State) -> None:
        sign = Sign.of(self.sign._asdict())
        if sign.name in state.signs:
            raise RefusalError(f"There is already a sign called '{sign.name}'.", bad_word=sign.name)
        if len(state.signs) >= MOST_SIGNS:
            raise RefusalError(f"A world holds at most {MOST_SIGNS:,} signs.")
        state.signs[sign.name] = sign

    def line(self) -> str:
        name, (x, y, z), facing, title, text, command = self.sign
        return f'sign add {name} {x} {y} {z} {facing} "{title}" "{text}" {command}'.rstrip()


@dataclass(frozen=True)
class RemoveSign(Action):
    name: str

    def apply(self, state: State) -> None:
        if state.signs.pop(self.name, None) is None:
            raise RefusalError.unknown("sign", self.name, state.signs)

    def line(self) -> str:
        return f"sign remove {self.name}"
