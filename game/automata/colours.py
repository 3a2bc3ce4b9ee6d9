"""The colour schemes in which any automaton can be shown."""

from functools import lru_cache

from game.automata.rule import BLACK, WHITE, Colour, Rule, gradient, parse_choice, parse_colour

OWN = "own"
SCHEMES = (OWN, "black_on_white", "green_on_black", "colour_blind")

# Masataka Okabe and Kei Ito's colours, which stay apart in every common kind of colour blindness.
_DISTINCT = "#ffffff #0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #f0e442 #000000"
_STRONG_TO_FAINT = {
    "black_on_white": (WHITE, BLACK, (205, 205, 205)),
    "green_on_black": (BLACK, (48, 255, 96), (8, 64, 24)),
    "colour_blind": (WHITE, (0, 40, 90), (240, 228, 66)),
}


def checked_scheme(text: str) -> str:
    """A scheme's name, or colours for the states from 0 such as `#000000,#ffcc00`."""
    if text.startswith("#"):
        for colour in text.split(","):
            parse_colour(colour)
        return text.lower()
    return parse_choice("colour scheme", text.lower().replace("color", "colour"), SCHEMES)


@lru_cache(maxsize=256)
def palette(rule: Rule, scheme: str = OWN) -> tuple[Colour, ...]:
    """The colour of each of a rule's states."""
    own = [state.colour for state in rule.states]
    if scheme == OWN:
        return tuple(own)
    if scheme == "colour_blind" and len(own) <= len(_DISTINCT.split()):
        scheme = _DISTINCT.replace(" ", ",")
    if scheme.startswith("#"):
        listed = list(map(parse_colour, scheme.split(",")))[: len(own)]
        return *listed, *own[len(listed) :]
    ground, strong, faint = _STRONG_TO_FAINT[scheme]
    shades = gradient(len(own) - 1, strong, faint)
    return ground, *(shades[::-1] if rule.states_are_amounts else shades)
