"""The panels of one world. There can be none yet."""

from typing import Any


class Panels:
    nbytes = 0

    def copy(self) -> "Panels":
        return self

    def __bool__(self) -> bool:
        return False

    def tick(self, state: Any) -> None:
        pass

    def dump(self) -> tuple[Any, dict[str, Any]]:
        return {}, {}
