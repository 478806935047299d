"""Reads the CHAIR arguments of `sit` and `fit`: meshes, programs and typed board chairs."""

import re
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from bodyaware_studio.chairs.boards import board_chair
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.cli.design_options import proportions_of
from bodyaware_studio.cli.failures import Failure, attempt
from bodyaware_studio.cli.output import TableColumn, name_column
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.chairs.importer import read_chair
from bodyaware_studio.io.chairs.interpretations import FileFrame
from bodyaware_studio.io.text import file_stem
from bodyaware_studio.reporting.units import Units, board_name

_BOARD = "board:"
_Prepared = TypeVar("_Prepared")


@dataclass(frozen=True, eq=False)
class GivenChair:
    """A chair that the command line names."""

    argument: str
    caption: str
    stem: str  # of its files' names
    chair: Chair


def _board_sizes(argument: str) -> dict[str, float] | None:
    """Return the sizes in a `board:` argument, or None if the argument names a file."""
    if not argument.lower().startswith(_BOARD) or Path(argument).is_file():
        return None
    # Only a comma before a letter separates settings, since a number may have a decimal comma.
    settings = re.split(r",\s*(?=[A-Za-z])", argument[len(_BOARD) :])
    return proportions_of("board", [setting for setting in settings if setting.strip()])


def captions(arguments: Sequence[str]) -> list[str]:
    """Return each file's name, with as many of its folders as distinguish it from the others."""
    paths = [Path(argument).parts for argument in arguments]

    def shortest(parts: tuple[str, ...]) -> tuple[str, ...]:
        tails = (parts[-count:] for count in range(1, len(parts)))
        others = [other for other in paths if other != parts]
        return next((tail for tail in tails if all(other[-len(tail) :] != tail for other in others)), parts)

    boards = map(_board_sizes, arguments)
    return [
        str(Path(*shortest(parts))) if sizes is None else board_name(sizes, Units())
        for parts, sizes in zip(paths, boards, strict=True)
    ]


def read_chairs(arguments: Namespace) -> list[GivenChair]:
    height = arguments.height_mm and arguments.height_mm / 1000
    frame, chairs = FileFrame(arguments.units, arguments.up, arguments.front, height), []
    for number, (argument, caption) in enumerate(zip(arguments.chairs, captions(arguments.chairs), strict=True), 1):
        if (sizes := _board_sizes(argument)) is None:
            chair, stem = read_chair(Path(argument), frame), Path(argument).stem
        else:
            chair, stem = board_chair(**sizes), caption
        chairs.append(GivenChair(argument, caption, f"{number:02d}-{file_stem(stem)}", chair))
    return chairs


def chair_column(arguments: Namespace) -> TableColumn:
    shown = dict(zip(arguments.chairs, captions(arguments.chairs), strict=True))
    return replace(name_column("chair", list(shown.values())), read=lambda record: shown[record["chair"]])


def prepare_all(chairs: list[GivenChair], prepare: Callable[[Chair], _Prepared]) -> list[_Prepared]:
    """Prepare every chair before any work is done, and refuse one that cannot be prepared."""
    prepared = []
    for given in chairs:
        if isinstance(ready := attempt("it cannot be prepared for sitting", prepare, given.chair), Failure):
            raise InputError(f"{given.argument}: {ready.reason}.")
        prepared.append(ready)
    return prepared
