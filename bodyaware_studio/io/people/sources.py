"""Opens a people file of any format, and finds its tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bodyaware_studio.errors import InputError
from bodyaware_studio.io.people.column_overrides import Vocabulary
from bodyaware_studio.io.people.json_tables import read_json_table
from bodyaware_studio.io.people.layout import header_merit, plain_table, tables_of
from bodyaware_studio.io.people.schema import Schema, schema_of
from bodyaware_studio.io.people.seamly import exported_table, is_xml, read_seamly_table
from bodyaware_studio.io.people.tables import Sheet, read_delimited
from bodyaware_studio.io.people.workbooks import is_workbook, read_workbook
from bodyaware_studio.io.reading import Decoded, decode, read_bytes

_MOST_MEGABYTES = 50
SheetTables = tuple[Sheet, list[Schema]]


class EncodingError(InputError):
    """A file is not text in the encoding that was tried. The window asks; the command line names the option."""

    def __init__(self, finding: str) -> None:
        super().__init__(f"{finding} Give the right encoding with --encoding, such as cp1250, cp1251 or cp932.")
        self.finding = finding


@dataclass(frozen=True)
class PeopleFile:
    """Each sheet with its tables. A text file is one sheet. `unmatched` are the user's headers that it lacks."""

    path: Path
    sheets: list[SheetTables]
    unmatched: list[str]
    remarks: list[str]
    assumed_encoding: str | None

    @property
    def schemas(self) -> list[Schema]:
        return [schema for _, schemas in self.sheets for schema in schemas]


def open_people_file(path: Path, columns: Mapping[str, str], encoding: str | None) -> PeopleFile:
    """The arguments are those of `read_people`."""
    vocabulary, remarks = Vocabulary(columns), list[str]()
    if encoding is not None:
        _check_encoding(encoding)
    content = read_bytes(path, _MOST_MEGABYTES)
    if is_workbook(content):
        sheets, assumed = _laid_out(path, read_workbook(path, content, remarks.append), vocabulary), None
    else:
        decoded = _decoded(path, content, encoding)
        try:
            sheets, assumed = _text_sheets(path, decoded.text, vocabulary, remarks.append), decoded.assumed
        except InputError as error:
            if decoded.assumed:
                raise EncodingError(f"{error} It was read in the encoding {decoded.assumed}.") from None
            raise
    headers = ([*each.table.headers, *each.table.left_out] for _, schemas in sheets for each in schemas)
    return PeopleFile(path, sheets, vocabulary.unmatched(headers), remarks, assumed)


def _text_sheets(path: Path, text: str, vocabulary: Vocabulary, remark: Callable[[str], None]) -> list[SheetTables]:
    if path.suffix.lower() == ".json":
        table = read_json_table(path, text, vocabulary, remark)
    elif is_xml(path, text):
        table = read_seamly_table(path, text)
    else:
        return _laid_out(path, [read_delimited(path, text, partial(header_merit, vocabulary))], vocabulary)
    return [(Sheet([]), [schema_of(table, vocabulary)])]


def _check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"'{encoding}' is not the name of a text encoding, such as utf-8, cp1250, cp1251, cp932 or mac_roman."
        ) from None


def _decoded(path: Path, content: bytes, encoding: str | None) -> Decoded:
    if encoding:
        try:
            return Decoded(content.decode(encoding).removeprefix("\ufeff"))
        except UnicodeError:
            raise EncodingError(f"{path}: this is not text in the encoding {encoding}.") from None
    if (decoded := decode(content)) is None:
        raise EncodingError(f"{path}: this is not a workbook, nor text in Unicode or Windows-1252.")
    return decoded


def _laid_out(path: Path, sheets: list[Sheet], vocabulary: Vocabulary) -> list[SheetTables]:
    filled = [sheet for sheet in sheets if sheet.rows]
    tables = [[export] if (export := exported_table(path, sheet)) else tables_of(sheet, vocabulary) for sheet in filled]
    schemas = [[schema_of(table, vocabulary) for table in each] for each in tables]
    if filled and not any(column.is_measurement for each in schemas for schema in each for column in schema.columns):
        # The user can still say what the columns of the longest sheet are.
        longest = max(range(len(filled)), key=lambda index: len(filled[index].rows))
        schemas[longest] = schemas[longest] or [schema_of(plain_table(filled[longest]), vocabulary)]
    return list(zip(filled, schemas, strict=True))
