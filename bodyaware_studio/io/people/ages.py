"""Parses the ages of a people table, as people write them."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from bodyaware_studio.body.measurements import ADULT_AGE, Person, is_child
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.people.cells import DATE
from bodyaware_studio.io.quantities import normalise, parse_quantity

YEARS_AND_MONTHS = "years and months"
_YEARS_IN = {"years": 1.0, "months": 1 / 12, "weeks": 7 / 365.25, "days": 1 / 365.25}
_SPELLINGS = {
    "years": "y yr yrs year yo ans años anos anni jaar jahre j 歳 才 岁 세",
    "months": "m mo mos mth mths month mois meses mesi maanden monate",
    "weeks": "w wk wks week",
    "days": "d day",
}
TIME_WORDS = {word: unit for unit, words in _SPELLINGS.items() for word in (unit, *words.split())}
_NUMBER = r"\d[\d.,]*(?: \d/\d|e[+-]?\d\d?)?"
_WORD = r"[^\W\d_]+"
_EXACT = re.compile(rf"(?P<number>{_NUMBER})[ -]?(?P<word>{_WORD})?\.?")
_WITH_MONTHS = re.compile(
    rf"(?P<years>\d+) ?(?:;|(?P<word>{_WORD})\.?(?:,| and)?) ?(?P<months>\d\d?) ?(?P<subword>{_WORD})?\.?"
)
_YEARS = r"(?: ?(?:y|yrs?|years))?"
_BAND = re.compile(rf"(?P<first>\d+) ?(?:[-–—]|to) ?(?P<last>\d+){_YEARS}|(?P<decade>[1-9]0)'?s")
_AT_LEAST = re.compile(rf"(?:>=?|≥|over|above) ?(\d+){_YEARS}|(\d+){_YEARS} ?(?:\+|(?:and|or) (?:over|older)){_YEARS}")
_AT_MOST = re.compile(rf"(?:<=?|≤|under|below|less than|up to) ?(\d+){_YEARS}")
_ANY_ADULT = re.compile(r"adults?|senior|retired|prefer not to say|\?")
_PADDING = re.compile(r"^(?:'|~|≈|about|approx\.?|ca?\.|aged?) ?|[ -](?:old|of age)$")


class Age(NamedTuple):
    years: float | None  # None for an adult of no stated age
    is_exact: bool = True  # and not a band such as 25-34


def time_unit(words: Sequence[str]) -> str | None:
    """Return the unit of time that a header's words state, if any."""
    units = {TIME_WORDS[word] for word in words if word in TIME_WORDS}
    return YEARS_AND_MONTHS if units == {"years", "months"} else min(units, default=None)


def parse_years(text: str, unit: str | None = None) -> Age:
    """Return the age that the text gives, whether or not it is served. A unit in the text overrides `unit`."""
    clean = _PADDING.sub("", normalise(text[:60])).replace("y.o.", "yo").replace("y/o", "yo")
    if DATE.fullmatch(text) or re.search(r"(?<![\d.,])(19|20)\d\d(?![\d.,])", clean) and unit != "days":
        raise InputError(f"'{text[:40]}' is a date, and a date of birth is not an age: give the age in years.")
    if (match := _EXACT.fullmatch(clean)) and match["word"] in (None, *TIME_WORDS):
        own_unit = TIME_WORDS.get(match["word"], unit)
        number = parse_quantity(match["number"], _YEARS_IN, own_unit if own_unit in _YEARS_IN else "years")
        if own_unit == YEARS_AND_MONTHS and number % 1:
            raise InputError(f"'{text}' could be a decimal, or years and months: write it like '7y 6m'.")
        return Age(round(number, 3))
    if match := _WITH_MONTHS.fullmatch(clean):
        units = TIME_WORDS.get(match["word"] or "y"), TIME_WORDS.get(match["subword"] or "m")
        if units == ("years", "months") and int(match["months"]) < 12:
            return Age(round(int(match["years"]) + int(match["months"]) / 12, 3))
    if unit in ("months", "weeks", "days") or (band := _band(clean)) is None:
        raise InputError(f"'{text[:40]}' is not an age: write it like 7, 7.5 or '7y 6m', or leave it empty.")
    if is_child(band[0]):
        raise InputError(f"'{text[:40]}' is not exact enough for someone who may be a child: give the age in years.")
    return Age(band[1], is_exact=False)


def _band(clean: str) -> tuple[float, float | None] | None:
    """Return the age by which a band is judged to be a child's, and the age that stands for the band."""
    if match := _BAND.fullmatch(clean):
        first = int(match["first"] or match["decade"])
        last = int(match["last"] or first + 9)
        return min(first, last), (first + last) / 2
    if match := _AT_LEAST.fullmatch(clean):
        return (least := float(match[1] or match[2])), least
    if match := _AT_MOST.fullmatch(clean):  # a form's lowest band for adults, such as "under 30"
        return int(match[1]) - 1, None
    return (ADULT_AGE, None) if _ANY_ADULT.fullmatch(clean) else None


def served_age(text: str, unit: str | None) -> Age | None:
    """Return the cell's age, or None if it is unreadable or not served."""
    try:
        Person(age=(age := parse_years(text, unit)).years)
    except InputError:
        return None
    return age


def refuse_recent_birth(born: str) -> None:
    """Refuse a child's date of birth, judging by the year alone, since the order of day and month is unknown."""
    if (year := re.search(r"(?<!\d)20\d\d(?!\d)", born)) and is_child(date.today().year - int(year[0])):
        raise InputError(
            f"someone born in {year[0]} is a child, and a date of birth is not an age, since the day of measuring "
            "is unknown. Add a field named age, in years."
        )
