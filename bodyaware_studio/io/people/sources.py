"""Opens a people file of any format, and finds its tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bodyaware_studio.errors import InputError
from bodyaware_studio.io.people.column_overrides import HeaderResolver
from bodyaware_studio.io.people.json_tables import read_json_table
from bodyaware_studio.io.people.layout import find_tables, plain_table, score_header
from bodyaware_studio.io.people.schema import TableSchema, infer_schema
from bodyaware_studio.io.people.seamly import is_xml, read_seamly_export, read_seamly_table
from bodyaware_studio.io.people.tables import Sheet, read_delimited
from bodyaware_studio.io.people.workbooks import is_workbook, read_workbook
from bodyaware_studio.io.reading import decode, read_bytes

_MAX_MEGABYTES = 50
SheetTables = tuple[Sheet, list[TableSchema]]


class EncodingError(InputError):
    """A file is not text in the encoding that was tried. `finding` is the message without the command-line hint."""

    def __init__(self, finding: str) -> None:
        super().__init__(f"{finding} Give the right encoding with --encoding, such as cp1250, cp1251 or cp932.")
        self.finding = finding


@dataclass(frozen=True)
class PeopleFile:
    """An opened file's sheets, each with its tables. A text file is one sheet."""

    path: Path
    sheets: list[SheetTables]
    unmatched: list[str]  # the headers that the user named and the file lacks
    remarks: list[str]
    assumed_encoding: str | None  # None if the user or the file's bytes settle the encoding

    @property
    def schemas(self) -> list[TableSchema]:
        return [schema for _, schemas in self.sheets for schema in schemas]


def open_people_file(path: Path, columns: Mapping[str, str], encoding: str | None) -> PeopleFile:
    """Open a file and find its tables. `columns` and `encoding` are as for `read_people`."""
    resolver, remarks = HeaderResolver(columns), list[str]()
    if encoding is not None:
        _check_encoding(encoding)
    content = read_bytes(path, _MAX_MEGABYTES)
    if is_workbook(content):
        sheets, assumed = _with_tables(path, read_workbook(path, content, remarks.append), resolver), None
    else:
        text, assumed = _decode(path, content, encoding)
        try:
            sheets = _text_sheets(path, text, resolver, remarks.append)
        except InputError as error:
            if assumed:
                raise EncodingError(f"{error} It was read in the encoding {assumed}.") from None
            raise
    headers = ([*each.table.headers, *each.table.left_out] for _, schemas in sheets for each in schemas)
    return PeopleFile(path, sheets, resolver.unmatched(headers), remarks, assumed)


def _text_sheets(path: Path, text: str, resolver: HeaderResolver, remark: Callable[[str], None]) -> list[SheetTables]:
    if path.suffix.lower() == ".json":
        table = read_json_table(path, text, resolver, remark)
    elif is_xml(path, text):
        table = read_seamly_table(path, text)
    else:
        return _with_tables(path, [read_delimited(path, text, partial(score_header, resolver))], resolver)
    return [(Sheet([]), [infer_schema(table, resolver)])]


def _check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"'{encoding}' is not the name of a text encoding, such as utf-8, cp1250, cp1251, cp932 or mac_roman."
        ) from None


def _decode(path: Path, content: bytes, encoding: str | None) -> tuple[str, str | None]:
    """Return the text, and the encoding if that had to be assumed."""
    if encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff"), None
        except UnicodeError:
            raise EncodingError(f"{path}: this is not text in the encoding {encoding}.") from None
    if (match := decode(content)) is None:
        raise EncodingError(f"{path}: this is not a workbook, nor text in Unicode or Windows-1252.")
    return str(match), None if match.bom or match.encoding == "utf_8" else match.encoding.replace("_", "-")


def _with_tables(path: Path, sheets: list[Sheet], resolver: HeaderResolver) -> list[SheetTables]:
    sheets = [sheet for sheet in sheets if sheet.rows]
    tables = [[table] if (table := read_seamly_export(path, each)) else find_tables(each, resolver) for each in sheets]
    schemas = [[infer_schema(table, resolver) for table in each] for each in tables]
    if sheets and not any(column.is_measurement for each in schemas for schema in each for column in schema.columns):
        # The user can still say what the columns of the longest sheet are.
        longest = max(range(len(sheets)), key=lambda index: len(sheets[index].rows))
        schemas[longest] = schemas[longest] or [infer_schema(plain_table(sheets[longest]), resolver)]
    return list(zip(sheets, schemas, strict=True))
