"""Tells what each column of a people table holds, from its header and, where that is unknown, its cells."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from bodyaware_studio.body.measurements import MEASUREMENTS
from bodyaware_studio.files.measurement_names import NAMES, ONLY_BESIDE, SYNONYMS, UNMODELLED
from bodyaware_studio.files.people_cells import SEX_WORDS, TENTHS_OF_KG, fits, is_missing
from bodyaware_studio.files.quantities import SUBUNITS, UNIT_WORDS, is_quantity, own_unit, units_of
from bodyaware_studio.files.tables import Unreadable


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_UNITS = UNIT_WORDS | {unit: unit for unit in ("g", "grams", "oz", "dm", "yd")}  # the last, to be refused
_PEOPLE = _set("person client customer employee patient participant subject sitter user staff")
_FILLERS = _PEOPLE | _set(
    "body measured measurement measurements anthropometry dimensions value what is your s the of to at and or barefoot"
)
_LONGEST_HEADER, _SAMPLE_CELLS = 120, 200
# Whichever of these a table has first gives the names.
_NAME_SOURCES = ("name", "name part", "label")
_LABELS = {
    **dict.fromkeys(("name", "full name"), "name"),
    **dict.fromkeys(("first name", "given name", "forename", "last name", "family name", "surname"), "name part"),
    **dict.fromkeys(("sex", "biological sex", "sex at birth", "sex m f", "sex male female", "m f"), "sex"),
    **dict.fromkeys(("age", "alter", "edad", "eta", "idade", "leeftijd", "years old"), "age"),
    **dict.fromkeys(("dob", "born", "date of birth", "birth date", "birthday", "year of birth", "birth year"), "birth"),
    **dict.fromkeys(("unit", "units"), "unit"),
}
# A header that starts with one of the first, or ends with one of the second, is not about a body's size.
_ASIDE_FIRST = _set("note notes comment comments remark remarks shoe desk table monitor id")
_ASIDE_LAST = _set(
    "id no nr number code index note notes comment comments remark remarks date time year by source method pain score "
    "percentile class category group room floor office building department dept team phone tel ext extension zip "
    "postcode price cost budget salary quantity qty count hours days row order rate badge service"
)
_BODY_WORDS = _set(
    "height stature weight length breadth depth girth reach span clearance tall inseam chest waist hip thigh calf "
    "ankle wrist neck knee elbow shoulder arm forearm leg torso buttock popliteal biceps underbust belly abdomen "
    "sitting measurements "
    "sh ph bpl bkl hb erh wc hc "  # ergonomists' initials
    "grosse gewicht umfang breite taille poids hanches hauteur altura estatura peso cintura cadera altezza lengte"
)
_SEX_HEADERS = _set("sex male female geschlecht sexe sexo sesso geslacht")
_SELF_REPORTED = ("heightin", "weightlbs")  # ANSUR II has these beside what was measured


@dataclass(frozen=True)
class Column:
    """`field` is a measurement, a value of `_LABELS`, "label", "unmodelled", or None if it is unknown.

    `about` is the measurement that a "unit" column gives the unit of, or that an "unmodelled" one may stand for.
    """

    header: str
    field: str | None = None
    unit: str | None = None
    about: str | None = None

    @property
    def is_measurement(self) -> bool:
        return self.field in MEASUREMENTS

    @property
    def is_used(self) -> bool:
        return self.field not in (None, "unmodelled")


def _words(header: str) -> list[str]:
    plain = "".join(char for char in unicodedata.normalize("NFKD", header) if not unicodedata.combining(char))
    plain = re.sub(r"^\W*(\d+(\.\d+)+|Q?\d+[.):])\s+", "", plain)  # a clause's or a question's number
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", plain).casefold()
    spaced = re.sub(r"(?<![a-z])(without|no)[\W_]shoes", " ", re.sub(r'\(\s*"\s*\)', " in ", spaced))
    return re.findall(r"[^\W_]+", spaced)


def _keys(words: Sequence[str]) -> tuple[frozenset[str], str]:
    """The words in any order, and run together as in ANSUR II's files."""
    return frozenset(SYNONYMS.get(word, word) for word in words if word not in _FILLERS), "".join(words)


_KNOWN: dict[frozenset[str] | str, tuple[str, str | None]] = {
    **{key: ("unmodelled", None) for name in UNMODELLED for key in _keys(_words(name))},
    **{_keys(_words(name))[0]: ("unmodelled", about) for name, about in ONLY_BESIDE.items()},
    **{key: (field, None) for name, field in (NAMES | _LABELS).items() for key in _keys(_words(name))},
    "hipbreadth": ("unmodelled", "seated_hip_breadth"),
}
_RUN_TOGETHER = {"".join(words) for name in (*NAMES, *UNMODELLED) if len(words := _words(name)) > 1} | {"weightkg"}


def _look_up(words: Sequence[str]) -> tuple[str | None, str | None]:
    return next((_KNOWN[key] for key in _keys(words) if key in _KNOWN), (None, None))


def _split_units(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """The words before the units that end a header, and those units."""
    words = [word for word in words if word not in ("and", "or")]
    units: list[str] = []
    while words and words[-1] in _UNITS:
        units.insert(0, words.pop())
    if len(units) > 1 and units[0] == "in":  # "Height in cm"
        del units[0]
    return words, list(dict.fromkeys(_UNITS[unit] for unit in units))


def _one_unit(units: list[str]) -> str | None:
    """Feet for "ft/in"; but "kg or lb" leaves it to each cell."""
    is_pair = len(units) == 2 and (units[0], units[1]) in (("ft", "in"), ("st", "lb"))
    return units[0] if len(units) == 1 or is_pair else None


def is_unit(text: str) -> bool:
    words, units = _split_units(_words(text))
    return bool(units) and not words


@lru_cache(maxsize=4096)
def column_of(header: str) -> Column:
    """What the header alone says."""
    if len(header) > _LONGEST_HEADER or isinstance(header, Unreadable) or not (words := _words(header)):
        return Column(header[:_LONGEST_HEADER])
    header = " ".join(header.split())
    if (found := _look_up(words))[0]:
        return Column(header, found[0], about=found[1])
    if ("age" in words or words[:2] == ["how", "old"]) and words[0] not in _ASIDE_FIRST:
        return Column(header, "age")
    if "".join(words) in _PEOPLE | {"subjectid"}:
        return Column(header, "label")
    if words[-1] in ("unit", "units") and (about := _look_up(words[:-1])[0]) in MEASUREMENTS:
        return Column(header, "unit", about=about)
    while len(words) > 1 and words[-1] in _FILLERS:
        words.pop()
    stem, units = _split_units(words)
    glued = [([*words[:-1], words[-1].removesuffix(end)], [_UNITS[end]]) for end in _UNITS if words[-1].endswith(end)]
    for name, its_units in [(stem, units), *(each for each in glued if each[0][-1] + "s" != words[-1])]:
        field, about = _look_up(name)
        if field in MEASUREMENTS or field == "unmodelled":
            return Column(header, field, _one_unit(its_units), about)
    return Column(header, "unmodelled", about="weight") if words[0] == "bmi" else Column(header, unit=_one_unit(units))


def known_count(cells: Iterable[str]) -> int:
    """How many different things a row would name if it were a header."""
    fields = {column_of(cell).field for cell in cells if cell and not cell[-1].isdigit()}
    return len(fields - {None, "unit"})


def columns_of(headers: Sequence[str], values: Sequence[Sequence[str]]) -> list[Column]:
    """What the headers say together. `values` has the cells of each column that hold anything."""
    columns = [column_of(header) for header in headers]
    for index, (before, column) in enumerate(zip(columns, columns[1:], strict=False), start=1):
        # "Height (ft)" and then "(in)", or nothing, as under a merged header
        follows = column.field is None and before.is_measurement and (not column.header or is_unit(column.header))
        if follows and before.unit in ("ft", "st") and column.unit in (None, subunit := SUBUNITS[before.unit][0]):
            columns[index] = Column(column.header or before.header, before.field, subunit)
    if any(column.header.lower() in _RUN_TOGETHER or column.field == "unmodelled" for column in columns):
        columns = _in_survey_units(columns, values)
    fields = {column.field for column, cells in zip(columns, values, strict=True) if cells}
    source = next((field for field in _NAME_SOURCES if field in fields), None)
    first_label = next((column for column in columns if column.field == "label"), None)

    def is_idle(column: Column, cells: Sequence[str]) -> bool:
        if column.field == "unit" and not column.about:  # it may be a unit of the firm
            return not any(cell.lower() in UNIT_WORDS for cell in cells)
        return column.field in _NAME_SOURCES[1:] and (
            column.field != source or (source == "label" and column != first_label)
        )

    return [Column(each.header) if is_idle(each, cells) else each for each, cells in zip(columns, values, strict=True)]


def _sample(cells: Sequence[str]) -> list[str]:
    given = [cell for cell in cells if not is_missing(cell)]
    return given[:: len(given) // _SAMPLE_CELLS + 1]


def _mostly_fit(cells: Sequence[str], field: str, unit: str, share: float) -> bool:
    sample = _sample(cells)
    return sum(fits(text, field, unit) for text in sample) > share * len(sample)


def _survey_unit(column: Column) -> str | None:
    if column.header.lower() == "weightkg":
        return TENTHS_OF_KG
    if column.unit or column.field != "weight":
        return None if column.unit else "mm"
    return "kg" if _words(column.header) == ["body", "mass", "weight"] else None  # ISO 7250's very words


def _in_survey_units(columns: list[Column], values: Sequence[Sequence[str]]) -> list[Column]:
    """The standards give lengths in unstated millimetres, and ANSUR II `weightkg` in tenths of a kilogram.

    No range spans a factor of ten, so lengths that fit in millimetres fit in no other unit.
    """
    settled = []
    for column, cells in zip(columns, values, strict=True):
        if column.field in MEASUREMENTS:
            unit = _survey_unit(column)
            if unit and _mostly_fit(cells, column.field, unit, 0.5):
                column = replace(column, unit=unit)
        settled.append(column)
    taken = {
        column.field
        for column, cells in zip(settled, values, strict=True)
        if cells and column.header.lower() in ("stature", "weightkg")
    }
    return [
        Column(each.header) if each.header.lower() in _SELF_REPORTED and each.field in taken else each
        for each in settled
    ]


def why_refused(column: Column, cells: Sequence[str], fields: set[str | None]) -> str | None:
    """Why an unused column cannot be ignored, in a table whose other columns give `fields`."""
    cells = _sample(cells)
    if not cells or column.header.lower() in _SELF_REPORTED:
        return None
    if column.field == "unmodelled":
        if column.about and column.about not in fields and column.header != "hipbreadth":
            return f"it is not used, and cannot stand for {column.about}. Give that, or delete the column."
        if not fields & MEASUREMENTS.keys():
            return "no body is fitted to this measurement, and the table has no other, such as stature_cm."
        return None
    words = [SYNONYMS.get(word, word) for word in _words(column.header)]
    if words and (words[0] in _ASIDE_FIRST or words[-1] in _ASIDE_LAST):
        return None
    said = {cell.lower() for cell in cells}
    if "sex" not in fields and (_SEX_HEADERS & set(words) or (said <= SEX_WORDS.keys() and said != {"m"})):  # M: a size
        return "it seems to give the sex. Name it 'sex', or start its name with 'note' to have it ignored."
    if not _looks_measured(column, words, cells, fields):
        return None
    spellings = {name.replace("_", " "): field for name, field in NAMES.items()}
    near = difflib.get_close_matches(" ".join(_split_units(words)[0]), spellings, n=1, cutoff=0.75)
    return (
        "it looks like a measurement, but is not one that we know. "
        + (f"If it is {spellings[near[0]]}, name it so" if near else "Give it a known name, such as stature_cm")
        + "; to have it ignored, start its name with 'note'."
    )


def _looks_measured(column: Column, words: list[str], cells: list[str], fields: set[str | None]) -> bool:
    stem, units = _split_units(words)
    if any(
        difflib.get_close_matches(word, _BODY_WORDS, n=1, cutoff=0.8 if len(word) > 4 else 1)
        or any(len(part) > 4 and part in word for part in _BODY_WORDS)
        for word in stem
    ):
        return any(isinstance(cell, Unreadable) or re.search(r"\d", cell) for cell in cells)
    if units:
        return any(isinstance(cell, Unreadable) or is_quantity(cell) for cell in cells)
    numbers = [cell for cell in cells if is_quantity(cell)]
    if 2 * len(numbers) < len(cells):
        return False
    # A name in another language, or none: its cells must say.
    return (
        2 * sum(own_unit(cell) is not None for cell in numbers) > len(numbers)
        or (bool(column.header) and not fields & MEASUREMENTS.keys())
        or any(
            _mostly_fit(numbers, field, unit, 0.9)
            for field in ("stature", "weight")
            if field not in fields
            for unit in units_of(field)
            if unit not in SUBUNITS or unit == "m"
        )
    )
