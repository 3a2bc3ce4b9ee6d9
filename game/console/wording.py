"""Formats numbers for replies."""


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def decimal(number: float) -> str:
    """A number to three places at most, with no exponent, as the console would read it."""
    return f"{round(number, 3) + 0.0:.3f}".rstrip("0").rstrip(".")
