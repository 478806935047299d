"""Numbers with units, as people type them. Nothing here depends on the locale."""

import math
import re
import unicodedata
from collections.abc import Callable

from bodyaware_studio.errors import InputError

LENGTH_UNITS = {"mm": 0.001, "cm": 0.01, "m": 1.0, "in": 0.0254, "ft": 0.3048}
MASS_UNITS = {"kg": 1.0, "lb": 0.45359237}
_SPELLINGS = {
    "mm": "millimetre millimeter",
    "cm": "centimetre centimeter",
    "m": "metre meter",
    "in": 'inch inches "',
    "ft": "foot feet '",
    "kg": "kilo kilogram",
    "lb": "pound",
}
UNIT_WORDS = {
    word + plural: unit for unit, words in _SPELLINGS.items() for word in (unit, *words.split()) for plural in ("", "s")
}
_NUMBER = r"[+-]?(?:\d[\d., ]*?|[.,]\d+)(?:e[+-]?\d+)?"
_FEET_AND_INCHES = re.compile(rf"(\d)\s*(?:'|ft\.?|feet|foot)\s*-?\s*({_NUMBER})\s*(?:\"|in\.?|inch|inches)?")
_WITH_UNIT = re.compile(rf"({_NUMBER})(?: (\d+)/([1-9]\d*))?\s*([a-z\"']*)\.?")
_QUOTES = str.maketrans("’‘′”“″−⁄", "'''\"\"\"-/")


def units_of(measurement: str) -> dict[str, float]:
    return MASS_UNITS if measurement == "weight" else LENGTH_UNITS


def _readings(digits: str) -> list[float]:
    """What the digits can mean, likeliest first: 1,750 is 1.75 or 1750."""
    digits = digits.strip()
    found = []
    for point, separator in ((".", ","), (",", ".")):
        whole = rf"\d*|[1-9]\d{{0,2}}(?:[ {separator}]\d{{3}})+"
        if re.fullmatch(rf"[+-]?(?:{whole})(?:\{point}\d*)?(?:e[+-]?\d+)?", digits):
            found.append(float(digits.replace(" ", "").replace(separator, "").replace(point, ".")))
    return sorted(found, key=abs)


def parse_quantity(
    text: str, units: dict[str, float], unit: str | None, plausible: Callable[[float], bool] = math.isfinite
) -> float:
    """The value in metres or kilograms. A unit in the text overrides `unit`.

    No measurement's range spans a factor of 1,000, so `plausible` settles what a separator means.
    """
    spaced = re.sub(r"(?<=\d)(?=[¼½¾⅛⅜⅝⅞])", " ", text.translate(_QUOTES))
    clean = unicodedata.normalize("NFKC", spaced).translate(_QUOTES).replace("''", '"').strip().lower()
    values = []
    if (match := _FEET_AND_INCHES.fullmatch(clean)) and "in" in units:
        values = [(12 * int(match[1]) + inches) * units["in"] for inches in _readings(match[2]) if 0 <= inches < 12]
    elif match := _WITH_UNIT.fullmatch(clean):
        unit = UNIT_WORDS.get(match[4], match[4]) or unit
        if unit not in units:
            problem = (
                f"has a unit that is not one of {', '.join(units)}"
                if unit
                else f"has no unit: put one of {', '.join(units)} in the column's name"
            )
            raise InputError(f"'{text}' {problem}.")
        fraction = int(match[2]) / int(match[3]) if match[2] else 0.0
        values = [(number + fraction) * units[unit] for number in _readings(match[1])]
    if not values or not math.isfinite(values[0]):
        raise InputError(f"'{text[:40]}' is not a number.")
    return next(filter(plausible, values), values[0])
