"""Reads one person's measurements as Seamly and Valentina save them (.smis, .vit) or export them (CSV)."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from lxml import etree

from bodyaware_studio.errors import InputError
from bodyaware_studio.io.people.columns import Column, parse_header
from bodyaware_studio.io.people.layout import Table
from bodyaware_studio.io.people.seamly_formulas import evaluate_formulas
from bodyaware_studio.io.people.tables import MAX_COLUMNS, Row, Sheet, cell_text, check_limit
from bodyaware_studio.io.quantities import LENGTH_UNITS, UNIT_WORDS, is_quantity

# Not neck_circ, which is taken at the neck's base, nor leg_ankle_circ, which is taken at the foot.
_FIELDS = {
    "@age": "age",  # Seamly has only a date of birth, so this is a custom measurement
    "height": "stature",
    "neck_mid_circ": "neck",
    "highbust_circ": "upper_chest",
    "bust_circ": "chest",
    "lowbust_circ": "underbust",
    "waist_circ": "waist",
    "hip_circ": "hip",
    "leg_crotch_to_floor": "inseam",
    "leg_thigh_upper_circ": "thigh",
    "leg_thigh_mid_circ": "mid_thigh",
    "leg_knee_circ": "knee",
    "leg_calf_circ": "calf",
    "leg_ankle_high_circ": "ankle",
    "arm_upper_circ": "top_of_arm",
    "arm_above_elbow_circ": "biceps",
    "arm_elbow_circ": "elbow",
    "arm_lower_circ": "forearm",
    "arm_wrist_circ": "wrist",
    "arm_shoulder_tip_to_wrist": "arm_length",
}
_INDIVIDUAL, _MULTISIZE = ("smis", "vit"), ("smms", "vst")
_MULTISIZE_CAUSE = "these are multisize measurements, which describe a range of sizes. Use one person's own file."
_MAX_CHARACTERS = 5_000_000
_MAX_EXPORTED_COLUMNS = 12
_UNIT_RATIOS = {one / other for one in LENGTH_UNITS.values() for other in LENGTH_UNITS.values()}


def is_xml(path: Path, text: str) -> bool:
    starts_as_xml = re.match(r"\s*<([?!]|(smis|vit|smms|vst|html|table)\b)", text, re.IGNORECASE)
    return bool(starts_as_xml) or path.suffix.lower()[1:] in (*_INDIVIDUAL, *_MULTISIZE, "xml")


def read_seamly_table(path: Path, text: str) -> Table:
    root = _parse_xml(path, text)
    if root.tag in _MULTISIZE:
        raise InputError(f"{path}: {_MULTISIZE_CAUSE}")
    if root.tag not in _INDIVIDUAL:
        raise InputError(
            f"{path}: this is a <{root.tag[:60]}> document. Of XML files, only Seamly's and Valentina's individual "
            "measurements (.smis, .vit) are read."
        )
    stated = cell_text(root.findtext("unit", ""))
    if (unit := UNIT_WORDS.get(stated.lower())) not in LENGTH_UNITS:
        raise InputError(f"{path}: its <unit> is '{stated[:40]}', and must be mm, cm or inch.")
    entries = [(each.get("name", ""), each.get("value", "")) for each in root.iterfind("body-measurements/m")]
    check_limit(path, len(entries), MAX_COLUMNS, "measurements")

    def personal(*tags: str) -> str:
        return " ".join(filter(None, (cell_text(root.findtext(f"personal/{tag}", "")) for tag in tags)))

    details = {
        "name": personal("customer") or personal("given-name", "family-name"),
        "gender": personal("gender") or personal("sex"),
        "birth-date": personal("birth-date"),
    }
    return _table(details, evaluate_formulas(_by_name(path, entries)), unit)


def read_seamly_export(path: Path, sheet: Sheet) -> Table | None:
    """Return the table of a CSV export, whose header is optional and may be translated. Return None for any other."""
    filled = [row for row in sheet.rows[: MAX_COLUMNS + 1] if any(row.cells[1:])]
    start = next((index for index, row in enumerate(filled) if _is_header(row) or any(row.cells[2:])), None)
    if start is None or len(sheet.rows) > MAX_COLUMNS or len(filled[start].cells) > _MAX_EXPORTED_COLUMNS:
        return None
    first, *rest = filled[start:]
    header, rows = (Row("", []), filled[start:]) if any(map(is_quantity, first.cells)) else (first, rest)
    columns = [[row.cell(index) for row in rows] for index in range(len(first.cells))]
    numeric = [index for index, cells in enumerate(columns) if 2 * sum(map(is_quantity, cells)) > len(cells)]
    if not numeric or not (_is_header(header) or _is_laid_out_as_export(columns, numeric[0])):
        return None
    if len(numeric) > 2:  # a base value and its steps, in place of a formula
        raise InputError(f"{path}: {_MULTISIZE_CAUSE}")
    values = _by_name(path, list(zip(columns[0], columns[numeric[0]], strict=True)))
    return replace(_table({}, values, parse_header(header.cell(numeric[0])).unit), above=filled[:start])


def _is_header(row: Row) -> bool:
    """Return whether the row is an export's header in English, which names no measurement."""
    has_values = any(cell.lower().startswith("calculated value") for cell in row.cells)
    return has_values and not any(parse_header(cell).is_measurement for cell in row.cells[:MAX_COLUMNS])


def _is_laid_out_as_export(columns: list[list[str]], value_index: int) -> bool:
    """Return whether the columns are Seamly's names, full names, values, and formulas in a possibly different unit."""
    has_seamly_names = any("_" in name for name in _FIELDS.keys() & columns[0])
    if value_index < 2 or value_index + 1 == len(columns) or not has_seamly_names:
        return False
    if any(is_quantity(text) for cells in columns[:value_index] for text in cells):
        return False
    pairs = [
        [float(text.replace(",", ".")) for text in pair]
        for pair in zip(columns[value_index], columns[value_index + 1], strict=True)
        if all(re.fullmatch(r"[1-9][0-9]+([.,][0-9]+)?", text) for text in pair)
    ]
    return all(any(abs(value / formula / ratio - 1) < 1e-3 for ratio in _UNIT_RATIOS) for value, formula in pairs)


def _parse_xml(path: Path, text: str) -> etree._Element:
    if len(text) > _MAX_CHARACTERS:
        raise InputError(f"{path}: an XML file may have at most {_MAX_CHARACTERS:,} characters.")
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True, remove_comments=True)
    try:
        root = etree.fromstring(text.lstrip().encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path}: this is not XML that can be read: {error.msg}.") from None
    if root.tag in _INDIVIDUAL and root.getroottree().docinfo.doctype:
        raise InputError(f"{path}: it has a DOCTYPE, which Seamly and Valentina never write.")
    return root


def _by_name(path: Path, entries: list[tuple[str, str]]) -> dict[str, str]:
    values: dict[str, str] = {}
    for name, value in entries:
        if values.setdefault(name, value) != value:
            raise InputError(f"{path}: it gives '{name[:60]}' twice.")
    return values


def _table(details: Mapping[str, str], values: Mapping[str, str], unit: str | None) -> Table:
    """Return a table of one person, without the measurements that were not taken, which are saved as 0."""
    taken = {name: value for name, value in values.items() if name and not re.fullmatch(r"-?[0.,]*", value)}
    columns = [*map(parse_header, details), *(Column(name, _FIELDS.get(name, "unmodelled"), unit) for name in taken)]
    row = Row("measurements", [*details.values(), *taken.values()])
    return Table([*details, *taken], [row], may_have_notes=False, columns=columns)
