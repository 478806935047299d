"""Parses one cell of a people table: a measurement or a sex."""

import re
import unicodedata
from collections.abc import Sequence

from bodyaware_studio.body.measurements import AGE_RANGE, MEASUREMENTS, Sex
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
Ages = Sequence[float | None]  # a value is in range if it is served at any of them
ANY_AGE: Ages = AGE_RANGE
_SAMPLE_CELLS = 200
_MISSING = {"", "-", "--", "–", "—", "na", "n/a", "n.a.", "null", "none", "\\n", "unknown", "not measured"}
_DITTO = re.compile(r"[\"“”„″〃]|''|,,|-\"-|ditto|do\.|same( as above)?|idem", re.IGNORECASE)
DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?:\d\d.*|\d\d?-[A-Z][a-z]{2}(-\d+)?|[A-Z][a-z]{2}-\d+|\d+([./])\d+\2\d+")


def is_missing(text: str) -> bool:
    return text.lower() in _MISSING


def refuse_ditto(text: str) -> None:
    if _DITTO.fullmatch(text):
        raise InputError(f"'{text}' is a ditto mark: write out what it stands for.")


def _fits(value: float, field: str, ages: Ages) -> bool:
    return any(MEASUREMENTS[field].allows(value, age) for age in ages)


def parse_measurement(text: str, field: str, unit: str | None) -> float:
    """Return the cell's value in metres or kilograms."""
    units = units_for(field) | {TENTHS_OF_KG: 0.1} if unit == TENTHS_OF_KG else units_for(field)
    try:
        # A leading apostrophe is how a spreadsheet is told to keep what was typed.
        return parse_quantity(text.removeprefix("'"), units, unit, lambda value: _fits(value, field, ANY_AGE))
    except InputError:
        if DATE.fullmatch(text):
            raise InputError(
                f"'{text[:40]}' is a date or a time, which a spreadsheet makes of 5-10 or 37.5: type it with its unit."
            ) from None
        raise


def is_in_range(text: str, field: str, unit: str | None, ages: Ages) -> bool:
    """Return whether the cell holds a value within the measurement's range."""
    try:
        return _fits(parse_measurement(text, field, unit), field, ages)
    except InputError:
        return False


def sample(cells: Sequence[str]) -> list[str]:
    """Return up to 200 of a column's values, spread evenly over the column."""
    values = [cell for cell in cells if not is_missing(cell)]
    return values[:: len(values) // _SAMPLE_CELLS + 1]


def mostly_in_range(cells: Sequence[str], field: str, unit: str | None, share: float, ages: Ages = ANY_AGE) -> bool:
    """Return whether more than this share of a column's values are within the measurement's range."""
    values = sample(cells)
    return sum(is_in_range(text, field, unit, ages) for text in values) > share * len(values)


def parse_sex(text: str) -> Sex:
    if (sex := SEX_WORDS.get(unicodedata.normalize("NFKC", text).lower().rstrip("."))) is None:
        raise InputError(f"'{text[:40]}' is neither female nor male; leave it empty if unknown.")
    return sex
