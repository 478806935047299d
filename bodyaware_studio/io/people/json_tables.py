"""Converts the people of a JSON file into a table."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from bodyaware_studio.errors import InputError
from bodyaware_studio.io.people.cells import SEX_HEADINGS
from bodyaware_studio.io.people.column_overrides import HeaderResolver
from bodyaware_studio.io.people.layout import Table
from bodyaware_studio.io.people.tables import MAX_COLUMNS, MAX_ROWS, Row, cell_text, check_limit

_Object = tuple[tuple[str, Any], ...]  # pairs, so that a key given twice is seen


def read_json_table(path: Path, text: str, resolver: HeaderResolver, remark: Callable[[str], None]) -> Table:
    try:
        content = json.loads(text, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=tuple)
        return _table(path, _find_people(path, content, resolver, remark))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: this is not valid JSON: {error}.") from None


def _fields(value: Any, header: str = "") -> Iterator[tuple[str, str]]:
    """Yield each scalar with the path of keys that leads to it, such as measurements.stature_cm."""
    if isinstance(value, tuple | list):
        for key, inner in value if isinstance(value, tuple) else enumerate(value, start=1):
            yield from _fields(inner, f"{header}.{key}" if header else str(key))
    else:
        yield header, "" if value is None else cell_text(str(value))


def _is_person(resolver: HeaderResolver, value: Any) -> bool:
    columns = (resolver.resolve(key) for key, _ in _fields(value))
    return isinstance(value, tuple) and any(column.is_measurement or column.field == "sex" for column in columns)


def _is_named(resolver: HeaderResolver, value: Any) -> bool:
    return isinstance(value, tuple) and any(resolver.resolve(key).field == "name" for key, _ in value)


def _is_object(value: Any) -> bool:
    return isinstance(value, tuple)


def _is_flat_object(value: Any) -> bool:
    return _is_object(value) and not any(_is_object(inner) for _, inner in value)


def _lists(content: _Object, is_member: Callable[[Any], bool]) -> Iterator[tuple[str, list[Any]]]:
    """Yield the lists of people inside a wrapper object, each with its key."""
    for key, value in content:
        if isinstance(value, list) and any(map(is_member, value)):
            yield key, value
        elif isinstance(value, tuple):
            yield from _lists(value, is_member)


def _find_people(path: Path, content: Any, resolver: HeaderResolver, remark: Callable[[str], None]) -> list[Any]:
    """Find the people: a list, a single person, objects keyed by name, or lists in a wrapper: {"people": [...]}."""
    is_person, is_named = partial(_is_person, resolver), partial(_is_named, resolver)
    if not isinstance(content, tuple) or is_person(content):
        return content if isinstance(content, list) else [content]
    values = [value for _, value in content]
    is_member = next((test for test in (is_person, is_named) if any(_lists(content, test))), _is_object)
    lists = list(_lists(content, is_member))
    # Objects of unknown fields are people too, so that the user can be asked about those fields.
    are_unknown = not lists and all(map(_is_flat_object, values))
    if values and (all(map(is_person, values)) or are_unknown):
        return [each if is_named(each) else (("name", name), *each) for name, each in content]
    if len(content) == 1 and isinstance(inner := content[0][1], tuple) and any(is_person(each) for _, each in inner):
        return _find_people(path, inner, resolver, remark)
    if not lists:
        return [content]
    if others := [pair[0] for pair in content if not any(_lists((pair,), is_member))]:
        remark(f"{path}: these fields beside the list of people are not used: {', '.join(others)[:200]}.")
    return [
        (*person, ("sex", SEX_HEADINGS[key.lower()]))
        if key.lower() in SEX_HEADINGS and isinstance(person, tuple)
        else person
        for key, people in lists
        for person in people
    ]


def _table(path: Path, people: list[_Object]) -> Table:
    check_limit(path, len(people), MAX_ROWS, "rows")
    indices: dict[tuple[str, int], int] = {}
    rows = []
    for number, person in enumerate(people, start=1):
        if not isinstance(person, tuple):
            raise InputError(f'{path}, person {number}: expected an object such as {{"stature_cm": 170}}.')
        seen, cells = Counter[str](), {}
        for key, text in _fields(person):
            seen[key] += 1
            cells[indices.setdefault((key, seen[key]), len(indices))] = text
        check_limit(f"{path}, person {number}", len(indices), MAX_COLUMNS, "fields")
        rows.append(Row(f"person {number}", [cells.get(index, "") for index in range(len(indices))]))
    return Table([key for key, _ in indices], rows, may_have_notes=False)
