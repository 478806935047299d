"""Finds the columns of a people table that cannot be read until the user says what they are."""

import difflib
import re
from collections.abc import Sequence

from bodyaware_studio.body.measurements import MEASUREMENTS, is_child
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.people.ages import served_age
from bodyaware_studio.io.people.cells import SEX_WORDS, Ages, mostly_in_range, sample
from bodyaware_studio.io.people.columns import IGNORED, UNRELATED_FIRST, Column, header_words, split_units, word_set
from bodyaware_studio.io.people.measurement_names import NAMES, SELF_REPORTED, SYNONYMS
from bodyaware_studio.io.people.tables import UnreadableCell
from bodyaware_studio.io.quantities import SUBUNITS, is_quantity, stated_unit, units_for

# A header that ends with one of these is not about a body's size.
_UNRELATED_LAST = word_set(
    "id no nr number code index note notes comment comments remark remarks date time year by source method pain score "
    "percentile class category group room floor office building department dept team phone tel ext extension zip "
    "postcode price cost budget salary quantity qty count hours days row order rate badge service"
)
_BODY_WORDS = word_set(
    "height stature weight length breadth depth girth reach span clearance tall inseam chest waist hip thigh calf "
    "ankle wrist neck knee elbow shoulder arm forearm leg torso buttock popliteal biceps underbust belly abdomen "
    "sitting measurements occiput ischial "
    "sh ph bpl bkl hb erh wc hc "  # ergonomists' initials
    "grosse gewicht umfang breite taille poids hanches hauteur altura estatura peso cintura cadera altezza lengte"
)
_SEX_HEADERS = word_set("sex male female geschlecht sexe sexo sesso geslacht")


class UnclearColumnsError(InputError):
    """The user must say what some columns hold. `finding` is the message without the command-line hint."""

    def __init__(self, finding: str, example: Column) -> None:
        header, field = example.header, "FIELD"
        if example.is_measurement and not example.unit:
            field = "weight_kg" if example.field == "weight" else f"{example.field}_cm"
        super().__init__(
            f'{finding}\nSay what a column is with --column "{header}={field}", or leave it out with '
            f'--column "{header}={IGNORED}". A field is name, sex, age, or a measurement with its '
            "unit, such as stature_in."
        )
        self.finding = finding


def suspect_column(columns: Sequence[Column], values: Sequence[Sequence[str]]) -> Column | None:
    """Return a column that may be the cause of a table's bad rows: a duplicate, or one that is mostly unreadable."""
    seen = set()
    for column, cells in zip(columns, map(sample, values), strict=True):
        if not cells:
            continue
        if column.field in MEASUREMENTS:
            unreadable = not mostly_in_range(cells, column.field, column.unit, 0.49)
        elif column.field == "age":
            unreadable = not any(served_age(cell, column.unit) for cell in cells)
        elif column.field in ("name", "sex"):
            unreadable = column.field == "sex" and not any(cell.lower() in SEX_WORDS for cell in cells)
        else:
            continue
        if unreadable or (column.field != "age" and (column.field, column.side) in seen):
            return column
        seen.add((column.field, column.side))
    return _unnamed_age_column(columns, values)


def _unnamed_age_column(columns: Sequence[Column], values: Sequence[Sequence[str]]) -> Column | None:
    """Return an unknown column that could hold children's ages, in a table that has their sizes but no ages."""
    filled = [(column, cells) for column, cells in zip(columns, map(sample, values), strict=True) if cells]
    if any(column.field == "age" for column, _ in filled) or all(
        mostly_in_range(cells, column.field, column.unit, 0.5, [None])
        for column, cells in filled
        if column.field in MEASUREMENTS
    ):
        return None
    return next((each for each, cells in filled if each.header and not each.field and _has_child(each, cells)), None)


def _has_child(column: Column, cells: Sequence[str]) -> bool:
    return any((age := served_age(cell, column.unit)) and is_child(age.years) for cell in cells)


def why_refused(column: Column, cells: Sequence[str], fields: set[str | None], ages: Ages) -> str | None:
    """Return the reason that an unused column cannot be ignored, or None. `fields` are those that the table gives."""
    cells = sample(cells)
    if not cells or column.header.lower() in SELF_REPORTED:
        return None
    if column.field == "unmodelled":
        if column.about and column.about not in fields and column.header != "hipbreadth":
            return f"it is not used, and cannot stand for {column.about}. Give that, or leave the column out."
        if not fields & MEASUREMENTS.keys():
            return "no body is fitted to this measurement, and the table has no other, such as stature_cm."
        return None
    words = [SYNONYMS.get(word, word) for word in header_words(column.header)]
    if words and (words[0] in UNRELATED_FIRST or words[-1] in _UNRELATED_LAST):
        return None
    if "age" in words:
        is_needed = "age" not in fields and _has_child(column, cells)
        return "it seems to give a child's age, but may not be this person's when measured." if is_needed else None
    distinct = {cell.lower() for cell in cells}
    if "sex" not in fields and (
        _SEX_HEADERS & set(words) or (distinct <= SEX_WORDS.keys() and distinct != {"m"})
    ):  # M: a size
        return "it seems to give the sex, but its header does not say so."
    if not _looks_like_measurement(column, words, cells, fields, ages):
        return None
    spellings = {name.replace("_", " "): field for name, field in NAMES.items()}
    near = difflib.get_close_matches(" ".join(split_units(words)[0]), spellings, n=1, cutoff=0.75)
    why = "it looks like a measurement, but is not one that we know."
    return f"{why} If it is {spellings[near[0]]}, name it so." if near else why


def _looks_like_measurement(
    column: Column, words: list[str], cells: list[str], fields: set[str | None], ages: Ages
) -> bool:
    stem, units = split_units(words)
    if any(
        difflib.get_close_matches(word, _BODY_WORDS, n=1, cutoff=0.8 if len(word) > 4 else 1)
        or any(len(part) > 4 and part in word for part in _BODY_WORDS)
        for word in stem
    ):
        return any(isinstance(cell, UnreadableCell) or re.search(r"\d", cell) for cell in cells)
    if units:
        return any(isinstance(cell, UnreadableCell) or is_quantity(cell) for cell in cells)
    numbers = [cell for cell in cells if is_quantity(cell)]
    if 2 * len(numbers) < len(cells):
        return False
    # The header is foreign or blank, so the cells must decide.
    return (
        2 * sum(stated_unit(cell) is not None for cell in numbers) > len(numbers)
        or (bool(column.header) and not fields & MEASUREMENTS.keys())
        or any(
            mostly_in_range(numbers, field, unit, 0.9, ages)
            for field in ("stature", "weight")
            if field not in fields
            for unit in units_for(field)
            if unit not in SUBUNITS or unit == "m"
        )
    )
