"""Parses numbers with units as people type them, whatever the locale."""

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
"""For each unit that is written with a smaller one, as in 5 ft 10: the smaller unit, and how many make the larger."""
_MAX_TEXT_LENGTH = 60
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


def units_for(measurement: str) -> dict[str, float]:
    return MASS_UNITS if measurement == "weight" else LENGTH_UNITS


def normalise(text: str) -> str:
    """Return the text in lower case, with plain digits, quotes and spaces."""
    # Normalising turns ½ and a footnote's ¹ into plain digits, which must not join the number before them.
    spaced = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞¹²³⁰⁴-⁹])", " ", text.translate(_QUOTES))
    return " ".join(unicodedata.normalize("NFKC", spaced).translate(_QUOTES).replace("''", '"').lower().split())


def possible_values(amount: str) -> list[float]:
    """Return the values that the digits can mean, likeliest first: 1,750 is 1.75 or 1750."""
    amount = amount.strip()
    if mixed := re.fullmatch(r"(?:(\d+)[ -]+)?(\d+)/(\d+)", amount):
        whole, numerator, denominator = (int(part or 0) for part in mixed.groups())
        return [whole + numerator / denominator] if numerator < denominator else []
    values = []
    for point, separator in ((".", ","), (",", ".")):
        grouped = rf"\d*|[1-9]\d{{0,2}}(?:[ {separator}]\d{{3}})+"
        if re.fullmatch(rf"[+-]?(?:{grouped})(?:\{point}\d*)?(?:e[+-]?\d+)?", amount):
            values.append(float(amount.replace(" ", "").replace(separator, "").replace(point, ".")))
    return sorted(filter(math.isfinite, values), key=abs)


def _parse_compound(match: re.Match[str], unit: str | None) -> tuple[list[float], str | None]:
    """Parse 5 ft 10, 12 st 4 or 1 m 78 into the larger unit. 5-10 is accepted if `unit` gives that unit."""
    unit = UNIT_WORDS.get(match["unit"]) if match["unit"] else unit
    if unit not in SUBUNITS:
        return [], unit
    subunit, count = SUBUNITS[unit]
    if match["subunit"] and UNIT_WORDS.get(match["subunit"]) != subunit:
        return [], unit
    if unit == "m" and not match["subunit"] and not re.match(r"\d\d", match["rest"]):  # 1 m 8 is 1.8 m or 1.08 m
        return [], unit
    return [int(match["whole"]) + rest / count for rest in possible_values(match["rest"]) if 0 <= rest < count], unit


def _refuse_ambiguous_decimal(text: str, amount: str, unit: str) -> None:
    """Refuse 5.10 ft and 5.1 ft, which people and spreadsheets write for 5 ft 10 in. Below 2 ft, no one does."""
    if match := re.fullmatch(r"\+?(\d+)[.,](10|\d\d??)0*", amount.strip()):
        (subunit, count), whole, rest = SUBUNITS[unit], int(match[1]), int(match[2])
        if whole >= 2 and 0 < rest < count:
            compound = f"{whole} {unit} {rest} {subunit}"
            raise InputError(f"'{text}' could be a decimal or {compound}: write it with both units, like '{compound}'.")


def _parse(text: str, unit: str | None) -> tuple[list[float], str | None]:
    """Return the numbers that the text can mean, if any, and their unit."""
    if len(text) > _MAX_TEXT_LENGTH:
        return [], unit
    if _PLAIN.fullmatch(text):  # nearly every cell of a large table
        return [float(text)], unit
    clean = normalise(text)
    if (match := _SIMPLE.fullmatch(clean)) and (numbers := possible_values(match["amount"])):
        return numbers, UNIT_WORDS.get(match["unit"], match["unit"]) or unit
    if match := _COMPOUND.fullmatch(clean):
        return _parse_compound(match, unit)
    return [], unit


def is_quantity(text: str) -> bool:
    """Return whether the text is a number, with or without a word after it."""
    return bool(_parse(text, "ft")[0])


def stated_unit(text: str) -> str | None:
    """Return the unit of length or mass that the text states after its number, if any."""
    numbers, unit = _parse(text, None)
    return unit if numbers and unit in UNIT_WORDS else None


def parse_quantity(
    text: str, units: dict[str, float], unit: str | None, plausible: Callable[[float], bool] = math.isfinite
) -> float:
    """Return the value in metres or kilograms. A unit in the text overrides `unit`.

    No measurement's range spans a factor of 1,000, so `plausible` settles what a separator means.
    """
    text = text.strip()
    numbers, unit = _parse(text, unit)
    if not numbers:
        raise InputError(f"'{text[:40]}' is not a number.")
    if unit is None:
        raise InputError(f"'{text}' has no unit: put one of {', '.join(units)} in the column's name.")
    if unit not in units:
        raise InputError(f"'{text}' has a unit that is not one of {', '.join(units)}.")
    if unit in ("ft", "st") and (simple := _SIMPLE.fullmatch(normalise(text))):
        _refuse_ambiguous_decimal(text, simple["amount"], unit)
    values = [number * units[unit] for number in numbers]
    return next(filter(plausible, values), values[0])


def parse_proportion(name: str, text: str) -> float:
    """Return a chair's proportion in metres, degrees, a share or a count. A bare number is in the displayed unit."""
    unit, text = PROPORTIONS[name].unit, text.strip()
    if unit is Unit.LENGTH:
        return parse_quantity(text, LENGTH_UNITS, "mm")
    number = re.sub(_SYMBOLS[unit], "", text, flags=re.IGNORECASE)
    numbers = _parse(number, None)[0] if not re.search(r"[^\W\d_e]|['\"]", number) else []
    if not numbers:
        expected = f"a number of {unit.symbol}" if unit.symbol else "a number"
        raise InputError(f"'{text[:40]}' is not {expected}.")
    # No share is as small as 2 %, so 0.9 can only mean 90 %.
    return numbers[0] if unit is Unit.SHARE and number == text and numbers[0] <= 2 else numbers[0] / unit.scale
