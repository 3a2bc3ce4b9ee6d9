"""Trigonometry in degrees that gives the same bits on every machine.

Each system's `sin`, `atan2` and `hypot` round their last digit in their own way. These use only
`+ - * /` and the square root, whose results IEEE 754 fixes exactly.
"""

import math
from collections.abc import Sequence

_RADIANS_A_DEGREE = math.pi / 180
# Taylor series, each with enough terms that the first one left out is lost in rounding.
_SINE = [(-1) ** n / math.factorial(2 * n + 1) for n in range(10)]
_COSINE = [(-1) ** n / math.factorial(2 * n) for n in range(10)]
_ARCTANGENT = [(-1) ** n / (2 * n + 1) for n in range(22)]
_TANGENT_OF_22_5 = math.sqrt(2) - 1


def sin_cos(degrees: float) -> tuple[float, float]:
    """The sine and the cosine of an angle. They are exact at right angles."""
    degrees = math.fmod(degrees, 360)
    quarters = round(degrees / 90)
    rest = (degrees - 90 * quarters) * _RADIANS_A_DEGREE
    sin, cos = rest * _series(_SINE, rest), _series(_COSINE, rest)
    return ((sin, cos), (cos, -sin), (-sin, -cos), (-cos, sin))[quarters % 4]


def atan2(y: float, x: float) -> float:
    """The angle from the x axis to a point, from -180 to 180 degrees; 0 for the origin."""
    if y < 0:
        return -atan2(-y, x)
    if x < 0:
        return 180 - atan2(y, -x)
    if y > x:
        return 90 - atan2(x, y)
    # The series is quick only near zero, so steeper angles are measured from the diagonal.
    if y > x * _TANGENT_OF_22_5:
        return 45 + _arctangent((y - x) / (y + x))
    return _arctangent(y / x) if x else 0.0


def hypot(x: float, y: float) -> float:
    """The distance from the origin to a point."""
    return math.sqrt(x * x + y * y)


def _arctangent(slope: float) -> float:
    return slope * _series(_ARCTANGENT, slope) / _RADIANS_A_DEGREE


def _series(coefficients: Sequence[float], x: float) -> float:
    """The sum of the coefficients times 1, x², x⁴ and so on."""
    total = 0.0
    for coefficient in reversed(coefficients):
        total = total * (x * x) + coefficient
    return total
