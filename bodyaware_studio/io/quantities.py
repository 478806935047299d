"""Numbers with units, as people type them. Nothing here depends on the locale."""

import math
import re
import unicodedata
from collections.abc import Callable

from bodyaware_studio.chairs.proportions import PROPORTIONS, Unit
from bodyaware_studio.errors import InputError

LENGTH_UNITS = {"mm": 0.001, "cm": 0.01, "m": 1.0, "in": 0.0254, "ft": 0.3048}
MASS_UNITS = {"kg": 1.0, "lb": 0.45359237, "st": 14 * 0.45359237}
_SPELLINGS = {
    "mm": "millimetre millimeter",
    "cm": "centimetre centimeter",
    "m": "metre meter",
    "in": 'inch inches "',
    "ft": "foot feet '",
    "kg": "kilo kilogram kilogramme",
    "lb": "pound",
    "st": "stone",
}
UNIT_WORDS = {
    word + plural: unit for unit, words in _SPELLINGS.items() for word in (unit, *words.split()) for plural in ("", "s")
}
SUBUNITS = {"ft": ("in", 12), "st": ("lb", 14), "m": ("cm", 100)}
"""The units that are spoken with a smaller one, as in 5 ft 10, and how many of that they hold."""
_LONGEST_TEXT = 60
_NUMBER = r"[+-]?(?:\d[\d., ]*?|[.,]\d+)(?:e[+-]?\d+)?"
_AMOUNT = rf"{_NUMBER}|(?:\d+[ -]+)?\d+/\d+"
_UNIT = r"[a-z]+|[\"']"
_PLAIN = re.compile(r"[0-9]+(?:\.[0-9]{1,2})?")
_SIMPLE = re.compile(rf"(?P<amount>{_AMOUNT}) ?(?:(?P<unit>{_UNIT})\.?)?")
_COMPOUND = re.compile(
    rf"(?P<whole>\d+)(?: ?(?P<unit>{_UNIT})\.?(?:,| and)? ?-? ?|[ -])(?P<rest>{_AMOUNT}) ?(?:(?P<subunit>{_UNIT})\.?)?"
)
_SYMBOLS = {Unit.ANGLE: r"\s?([°º˚]|deg|degrees?)$", Unit.SHARE: r"\s?%$", Unit.COUNT: "$"}
_QUOTES = str.maketrans("’‘′´`”“″−⁄", "'''''\"\"\"-/")


def units_of(measurement: str) -> dict[str, float]:
    return MASS_UNITS if measurement == "weight" else LENGTH_UNITS


def _tidied(text: str) -> str:
    # Normalising turns ½ and a footnote's ¹ into plain digits, which must not join the number before them.
    spaced = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞¹²³⁰⁴-⁹])", " ", text.translate(_QUOTES))
    return " ".join(unicodedata.normalize("NFKC", spaced).translate(_QUOTES).replace("''", '"').lower().split())


def _readings(amount: str) -> list[float]:
    """What the digits can mean, likeliest first: 1,750 is 1.75 or 1750."""
    amount = amount.strip()
    if mixed := re.fullmatch(r"(?:(\d+)[ -]+)?(\d+)/(\d+)", amount):
        whole, above, below = (int(part or 0) for part in mixed.groups())
        return [whole + above / below] if above < below else []
    found = []
    for point, separator in ((".", ","), (",", ".")):
        grouped = rf"\d*|[1-9]\d{{0,2}}(?:[ {separator}]\d{{3}})+"
        if re.fullmatch(rf"[+-]?(?:{grouped})(?:\{point}\d*)?(?:e[+-]?\d+)?", amount):
            found.append(float(amount.replace(" ", "").replace(separator, "").replace(point, ".")))
    return sorted(filter(math.isfinite, found), key=abs)


def _compound_readings(match: re.Match[str], unit: str | None) -> tuple[list[float], str | None]:
    """5 ft 10, 12 st 4 and 1 m 78, in the larger unit. 5-10 will do where that unit is known."""
    unit = UNIT_WORDS.get(match["unit"]) if match["unit"] else unit
    if unit not in SUBUNITS:
        return [], unit
    subunit, count = SUBUNITS[unit]
    if match["subunit"] and UNIT_WORDS.get(match["subunit"]) != subunit:
        return [], unit
    if unit == "m" and not match["subunit"] and not re.match(r"\d\d", match["rest"]):  # 1 m 8 is 1.8 m or 1.08 m
        return [], unit
    return [int(match["whole"]) + rest / count for rest in _readings(match["rest"]) if 0 <= rest < count], unit


def _refuse_false_decimal(text: str, amount: str, unit: str) -> None:
    """People write 5.10 for 5 ft 10 in, and a spreadsheet shortens that to 5.1. Below 2 ft no one does."""
    if match := re.fullmatch(r"\+?(\d+)[.,](10|\d\d??)0*", amount.strip()):
        (subunit, count), whole, rest = SUBUNITS[unit], int(match[1]), int(match[2])
        if whole >= 2 and 0 < rest < count:
            spoken = f"{whole} {unit} {rest} {subunit}"
            raise InputError(f"'{text}' could be a decimal or {spoken}: write it with both units, like '{spoken}'.")


def _parsed(text: str, unit: str | None) -> tuple[list[float], str | None]:
    """The numbers that the text can mean, none if it is no quantity, and their unit."""
    if len(text) > _LONGEST_TEXT:
        return [], unit
    if _PLAIN.fullmatch(text):  # nearly every cell of a large table
        return [float(text)], unit
    clean = _tidied(text)
    if (match := _SIMPLE.fullmatch(clean)) and (numbers := _readings(match["amount"])):
        return numbers, UNIT_WORDS.get(match["unit"], match["unit"]) or unit
    if match := _COMPOUND.fullmatch(clean):
        return _compound_readings(match, unit)
    return [], unit


def is_quantity(text: str) -> bool:
    """Whether it is a number, with or without a word after it."""
    return bool(_parsed(text, "ft")[0])


def own_unit(text: str) -> str | None:
    """The unit of length or mass that is written with a number."""
    numbers, unit = _parsed(text, None)
    return unit if numbers and unit in UNIT_WORDS else None


def parse_quantity(
    text: str, units: dict[str, float], unit: str | None, plausible: Callable[[float], bool] = math.isfinite
) -> float:
    """The value in metres or kilograms. A unit in the text overrides `unit`.

    No measurement's range spans a factor of 1,000, so `plausible` settles what a separator means.
    """
    text = text.strip()
    numbers, unit = _parsed(text, unit)
    if not numbers:
        raise InputError(f"'{text[:40]}' is not a number.")
    if unit is None:
        raise InputError(f"'{text}' has no unit: put one of {', '.join(units)} in the column's name.")
    if unit not in units:
        raise InputError(f"'{text}' has a unit that is not one of {', '.join(units)}.")
    if unit in ("ft", "st") and (simple := _SIMPLE.fullmatch(_tidied(text))):
        _refuse_false_decimal(text, simple["amount"], unit)
    values = [number * units[unit] for number in numbers]
    return next(filter(plausible, values), values[0])


def parse_proportion(name: str, text: str) -> float:
    """A chair's proportion, in metres, degrees, a share or a count. A bare number is in the unit that is shown."""
    unit, text = PROPORTIONS[name].unit, text.strip()
    if unit is Unit.LENGTH:
        return parse_quantity(text, LENGTH_UNITS, "mm")
    number = re.sub(_SYMBOLS[unit], "", text, flags=re.IGNORECASE)
    numbers = _parsed(number, None)[0] if not re.search(r"[^\W\d_e]|['\"]", number) else []
    if not numbers:
        raise InputError(f"'{text[:40]}' is not a number{f' of {unit.symbol}' * bool(unit.symbol)}.")
    # No share is as small as 2 %, so 0.9 can only mean 90 %.
    return numbers[0] if unit is Unit.SHARE and number == text and numbers[0] <= 2 else numbers[0] / unit.scale
