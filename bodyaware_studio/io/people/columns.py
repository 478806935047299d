"""Works out what a column of a people table holds from its header alone."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from bodyaware_studio.body.measurements import ARM_GIRTHS, LEG_GIRTHS, MEASUREMENTS
from bodyaware_studio.io.people.ages import TIME_WORDS, time_unit
from bodyaware_studio.io.people.measurement_names import NAMES, NEEDS_COMPANION, SYNONYMS, UNMODELLED
from bodyaware_studio.io.people.tables import UnreadableCell
from bodyaware_studio.io.quantities import UNIT_WORDS


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


IGNORED = "ignore"
BILATERAL = (*LEG_GIRTHS, *ARM_GIRTHS, "arm_length", "inseam", "popliteal_height")
"""The measurements that may be given for the left side and for the right."""
SIDES = {"left": "left", "l": "left", "lt": "left", "right": "right", "r": "right", "rt": "right"}
UNRELATED_FIRST = word_set("note notes comment comments remark remarks shoe desk table monitor id")
"""A header that starts with one of these is not about a body's size."""
# These five units are recognised only so that they can be refused.
_UNITS = UNIT_WORDS | {unit: unit for unit in ("g", "grams", "oz", "dm", "yd")}
_PEOPLE = word_set("person client customer employee patient participant subject sitter user staff")
_FILLERS = _PEOPLE | word_set(
    "body measured measurement measurements measies anthropometry dimensions value what is your s the of to at and or "
    "barefoot"
)
_AGE_NAMES = word_set("age alter edad eta idade leeftijd old")
# With any other word, the header may be about another age, as in "Age at diagnosis".
_AGE_QUALIFIERS = _FILLERS | word_set(
    "how are you in en when current now today exact decimal completed whole approx last birthday exam examination "
    "measuring child pupil student resident group band range bracket category"
)
_MAX_HEADER_LENGTH = 120
_OTHER_FIELDS = {
    **dict.fromkeys(("name", "full name"), "name"),
    **dict.fromkeys(("first name", "given name", "forename", "last name", "family name", "surname"), "name part"),
    **dict.fromkeys(("sex", "biological sex", "sex at birth", "sex m f", "sex male female", "m f"), "sex"),
    **dict.fromkeys(("age", "ageyears", "ageyrs"), "age"),
    **dict.fromkeys(("dob", "born", "date of birth", "birth date", "birthday", "year of birth", "birth year"), "birth"),
    **dict.fromkeys(("unit", "units"), "unit"),
}


@dataclass(frozen=True)
class Column:
    """What one column of a people table holds.

    `field` is a measurement's name, a value of `_OTHER_FIELDS`, "label" (an identifier that can serve as a name),
    "unmodelled" (a measurement that no body is fitted to), `IGNORED`, or None if the header is unknown.
    """

    header: str
    field: str | None = None
    unit: str | None = None
    about: str | None = None  # the measurement that a "unit" column is for, or that an "unmodelled" one may stand for
    side: str | None = None
    unit_is_final: bool = False  # the user gave the unit, which overrides a column of units

    @property
    def is_measurement(self) -> bool:
        return self.field in MEASUREMENTS

    @property
    def is_used(self) -> bool:
        return self.field not in (None, "unmodelled", IGNORED)


def header_words(header: str) -> list[str]:
    """Split a header into lower-case words without accents."""
    plain = "".join(char for char in unicodedata.normalize("NFKD", header) if not unicodedata.combining(char))
    plain = re.sub(r"^\W*(\d+(\.\d+)+|Q?\d+[.):])\s+", "", plain)  # a clause's or a question's number
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", plain).casefold()
    spaced = re.sub(r"(?<![a-z])(without|no)[\W_]shoes", " ", re.sub(r'\(\s*"\s*\)', " in ", spaced))
    return re.findall(r"[^\W_]+", spaced)


def _keys(words: Sequence[str]) -> tuple[frozenset[str], str]:
    """Return two keys for a header: its words in any order, and its words run together as in ANSUR II's files."""
    return frozenset(SYNONYMS.get(word, word) for word in words if word not in _FILLERS), "".join(words)


_KNOWN: dict[frozenset[str] | str, tuple[str, str | None]] = {
    **{key: ("unmodelled", None) for name in UNMODELLED for key in _keys(header_words(name))},
    **{_keys(header_words(name))[0]: ("unmodelled", about) for name, about in NEEDS_COMPANION.items()},
    **{key: (field, None) for name, field in (NAMES | _OTHER_FIELDS).items() for key in _keys(header_words(name))},
    "hipbreadth": ("unmodelled", "seated_hip_breadth"),
}


def _look_up(words: Sequence[str]) -> tuple[str | None, str | None]:
    return next((_KNOWN[key] for key in _keys(words) if key in _KNOWN), (None, None))


def split_units(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return the words before the units that end a header, and those units."""
    words = [word for word in words if word not in ("and", "or")]
    units: list[str] = []
    while words and words[-1] in _UNITS:
        units.insert(0, words.pop())
    if len(units) > 1 and units[0] == "in":  # "Height in cm"
        del units[0]
    return words, list(dict.fromkeys(_UNITS[unit] for unit in units))


def _one_unit(units: list[str]) -> str | None:
    """Return the column's unit: feet for "ft/in", but None for "kg or lb", where each cell must say."""
    is_pair = len(units) == 2 and (units[0], units[1]) in (("ft", "in"), ("st", "lb"))
    return units[0] if len(units) == 1 or is_pair else None


def is_unit(text: str) -> bool:
    words, units = split_units(header_words(text))
    return bool(units) and not words


def is_time_unit(text: str) -> bool:
    return bool(words := header_words(text)) and all(word in TIME_WORDS for word in words)


@lru_cache(maxsize=4096)
def parse_header(header: str) -> Column:
    """Return what a column holds, as far as its header says."""
    if len(header) > _MAX_HEADER_LENGTH or isinstance(header, UnreadableCell) or not (words := header_words(header)):
        return Column(header[:_MAX_HEADER_LENGTH])
    header = " ".join(header.split())
    if len(sides := [SIDES[word] for word in words if word in SIDES]) == 1 and len(words) > 1:
        limb = _parse_words(header, [word for word in words if word not in SIDES])
        if limb.field in BILATERAL:
            return replace(limb, side=sides[0])
    return _parse_words(header, words)


def _parse_words(header: str, words: list[str]) -> Column:
    if (found := _look_up(words))[0]:
        return Column(header, found[0], about=found[1])
    if len(rest := set(words) - _AGE_QUALIFIERS - TIME_WORDS.keys()) == 1 and rest <= _AGE_NAMES:
        return Column(header, "age", time_unit(words))
    if "".join(words) in _PEOPLE | {"subjectid"}:
        return Column(header, "label")
    if words[-1] in ("unit", "units") and (about := _look_up(words[:-1])[0]) in (*MEASUREMENTS, "age"):
        return Column(header, "unit", about=about)
    while len(words) > 1 and words[-1] in _FILLERS:
        words.pop()
    stem, units = split_units(words)
    # The unit may be run together with the name, as in "heightcm".
    glued = [([*words[:-1], words[-1].removesuffix(end)], [_UNITS[end]]) for end in _UNITS if words[-1].endswith(end)]
    for name, name_units in [(stem, units), *(each for each in glued if each[0][-1] + "s" != words[-1])]:
        field, about = _look_up(name)
        if field in MEASUREMENTS or field == "unmodelled":
            return Column(header, field, _one_unit(name_units), about)
    if words[0] == "bmi":
        return Column(header, "unmodelled", about="weight")
    return Column(header, unit=_one_unit(units) or time_unit([word for word in words if len(word) > 3]))
