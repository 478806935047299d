"""Parses one cell of a people table: a measurement, a sex or an age."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date

from bodyaware_studio.body.measurements import MEASUREMENTS, Sex
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.quantities import parse_quantity, units_for

TENTHS_OF_KG = "0.1 kg"
SEX_WORDS: dict[str, Sex] = {
    **dict.fromkeys(
        ("f", "female", "woman", "w", "weiblich", "femme", "mujer", "femenino", "feminino", "女"), "female"
    ),
    **dict.fromkeys(("m", "male", "man", "männlich", "homme", "hombre", "masculino", "男"), "male"),
}
SEX_HEADINGS: dict[str, Sex] = {
    **dict.fromkeys(("women", "female", "females", "ladies"), "female"),
    **dict.fromkeys(("men", "male", "males"), "male"),
}
_ADULT_YEARS = 18
_SAMPLE_CELLS = 200
_MISSING = {"", "-", "--", "–", "—", "na", "n/a", "n.a.", "null", "none", "\\n", "unknown", "not measured"}
_DITTO = re.compile(r"[\"“”„″〃]|''|,,|-\"-|ditto|do\.|same( as above)?|idem", re.IGNORECASE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?:\d\d.*|\d\d?-[A-Z][a-z]{2}(-\d+)?|[A-Z][a-z]{2}-\d+|\d+([./])\d+\2\d+")


def is_missing(text: str) -> bool:
    return text.lower() in _MISSING


def refuse_ditto(text: str) -> None:
    if _DITTO.fullmatch(text):
        raise InputError(f"'{text}' is a ditto mark: write out what it stands for.")


def parse_measurement(text: str, field: str, unit: str | None) -> float:
    """Return the cell's value in metres or kilograms."""
    units = units_for(field) | {TENTHS_OF_KG: 0.1} if unit == TENTHS_OF_KG else units_for(field)
    try:
        # A leading apostrophe is how a spreadsheet is told to keep what was typed.
        return parse_quantity(text.removeprefix("'"), units, unit, MEASUREMENTS[field].allows)
    except InputError:
        if _DATE.fullmatch(text):
            raise InputError(
                f"'{text[:40]}' is a date or a time, which a spreadsheet makes of 5-10 or 37.5: type it with its unit."
            ) from None
        raise


def is_in_range(text: str, field: str, unit: str | None) -> bool:
    """Return whether the cell holds a value within the measurement's range."""
    try:
        return MEASUREMENTS[field].allows(parse_measurement(text, field, unit))
    except InputError:
        return False


def sample(cells: Sequence[str]) -> list[str]:
    """Return up to 200 of a column's values, spread evenly over the column."""
    values = [cell for cell in cells if not is_missing(cell)]
    return values[:: len(values) // _SAMPLE_CELLS + 1]


def mostly_in_range(cells: Sequence[str], field: str, unit: str | None, share: float) -> bool:
    """Return whether more than this share of a column's values are within the measurement's range."""
    values = sample(cells)
    return sum(is_in_range(text, field, unit) for text in values) > share * len(values)


def parse_sex(text: str) -> Sex:
    if (sex := SEX_WORDS.get(unicodedata.normalize("NFKC", text).lower().rstrip("."))) is None:
        raise InputError(f"'{text[:40]}' is neither female nor male; leave it empty if unknown.")
    return sex


def refuse_child(age: str, header: str) -> None:
    """Refuse an age under 18. An age may be a number, a band such as 25-34 or 65+, or 'adult'."""
    number = re.search(r"\d+(?:[.,]\d+)?", age)
    if number is None or _DATE.fullmatch(age):
        if not re.fullmatch(r"adults?|senior|retired|prefer not to say|\?", age, re.IGNORECASE):
            raise InputError(f"'{age[:40]}' is not an adult's age in years; leave it empty if unknown.")
        return
    years, after = float(number[0].replace(",", ".")), age[number.end() :].strip().lower()
    unit = after if re.match(r"y|mo|w|d", after) else " ".join(re.findall(r"month|week|day", header.lower()))
    years /= {"m": 12, "w": 52, "d": 365}.get(unit[:1], 1)
    is_upper_bound = re.match(r"<|under|below|less", age, re.IGNORECASE)
    if years < _ADULT_YEARS or (is_upper_bound and years == _ADULT_YEARS):
        raise InputError(f"'{age[:40]}' is under {_ADULT_YEARS}. Only adults are modelled: a child is not a small one.")


def refuse_recent_birth(born: str) -> None:
    """Refuse a child's date of birth, judging by the year alone, since the order of day and month is unknown."""
    if (year := re.search(r"(?<!\d)20\d\d(?!\d)", born)) and date.today().year - int(year[0]) < _ADULT_YEARS:
        raise InputError(f"someone born in {year[0]} is under {_ADULT_YEARS}. Only adults are modelled.")
