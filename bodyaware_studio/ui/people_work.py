"""Reads people files for the window. Only the worker imports this, since the readers would slow the start."""

from collections.abc import Mapping
from pathlib import Path
from typing import cast

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.people.preview import PeoplePreview, build_preview
from bodyaware_studio.io.people.reader import extract_people
from bodyaware_studio.io.people.sources import EncodingError, open_people_file
from bodyaware_studio.io.people.unclear_columns import UnclearColumnsError


def load_people(
    studio: Studio, progress: Progress, path: Path, columns: Mapping[str, str], encoding: str | None, ask: bool
) -> tuple[list[Person], list[str]] | PeoplePreview:
    """Return a file's people with the remarks on them, or a preview to `ask` the user about, as when it is unclear."""
    try:
        file = open_people_file(path, columns, encoding)
    except EncodingError as error:
        return PeoplePreview(_without_path(error.finding, path), encoding=encoding or "")
    try:
        imported = extract_people(file)
    except UnclearColumnsError as error:
        return build_preview(file, _without_path(error.finding, path), encoding)
    except InputError as error:
        if not (ask or columns or file.assumed_encoding):
            raise
        return build_preview(file, _without_path(str(error), path), encoding)
    if ask or file.assumed_encoding:
        return build_preview(file, "", encoding)
    unused = [f"{path}: these columns are not used: {', '.join(imported.unused)}."] if imported.unused else []
    return imported.people, [*imported.remarks, *unused]


def preview_people(studio: Studio, progress: Progress, path: Path, encoding: str) -> PeoplePreview:
    """Return the file's columns as they read in this encoding."""
    try:
        return cast(PeoplePreview, load_people(studio, progress, path, {}, encoding, ask=True))
    except InputError as error:
        return PeoplePreview(_without_path(str(error), path), encoding=encoding)


def _without_path(message: str, path: Path) -> str:
    lines = (line.removeprefix(str(path)).lstrip(":, ") for line in message.splitlines())
    return "\n".join(line[:1].upper() + line[1:] for line in lines)
