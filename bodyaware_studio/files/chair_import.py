"""Imports a chair, and works out its units, its up axis and its front from where a person could sit."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.comfort.tipping import check_tipping
from bodyaware_studio.errors import InputError, UnclearFrameError
from bodyaware_studio.files.meshes import FORMATS, PRINTING_FORMATS, mesh_format, read_mesh
from bodyaware_studio.files.quantities import LENGTH_UNITS, UNIT_WORDS
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.sitting.seat import PreparedChair

UNITS = ("m", "cm", "mm", "in")
FRONTS = {"y": ("+z", "+x", "-z", "-x"), "z": ("-y", "+x", "+y", "-x")}  # the usual one first
_LARGEST_SIDE_M = (0.3, 4.0)
_TIE_M = 0.05
_LONG_SEAT_M = 0.85


@dataclass(frozen=True)
class FileFrame:
    """What the user says about a file; None is worked out. `height` in metres replaces `units`."""

    units: str | None = None
    up: str | None = None
    front: str | None = None
    height: float | None = None

    def __post_init__(self) -> None:
        if self.up and self.front and self.front not in FRONTS[self.up]:
            raise InputError(
                f"--front {self.front} lies along --up {self.up}; use one of {', '.join(FRONTS[self.up])}."
            )
        if self.height is not None and not 0.1 <= self.height <= 3:
            raise InputError(f"--height-mm: {self.height * 1000:g} is outside 100 to 3000.")


@dataclass(frozen=True, eq=False)
class _Reading:
    units: str
    up: str
    front: str
    mesh: Mesh
    backed: bool = False
    merit: float = -1.0  # negative if nobody could sit there


def _direction(name: str) -> np.ndarray:
    return np.eye(3)["xyz".index(name[-1])] * (-1 if name[0] == "-" else 1)


def _turned(mesh: Mesh, scale: float, up: str, front: str) -> Mesh:
    vertices = (
        mesh.vertices
        @ np.column_stack([np.cross(_direction(up), _direction(front)), _direction(up), _direction(front)])
        * scale
    )
    vertices[:, 1] -= vertices[:, 1].min()
    return Mesh(vertices, mesh.faces)


def _try(mesh: Mesh, units: str, scale: float, up: str, front: str, usual_units: bool) -> _Reading:
    """A taller back is the better front: an armrest can pass for a low one."""
    turned = _turned(mesh, scale, up, front)
    seat = PreparedChair.of(turned).seat
    if seat is None:
        return _Reading(units, up, front, turned)
    lounger = seat.depth > _LONG_SEAT_M and seat.back is not None
    # Children's and floor chairs are believed only at the size that the file itself claims.
    human = usual_units or (
        (0.3 <= seat.height <= 0.86 or (lounger and seat.height < 0.6)) and min(seat.depth, seat.width) > 0.25
    )
    if not human or min((tipping := check_tipping(turned, seat)).forward, tipping.sideways) < -0.25:
        return _Reading(units, up, front, turned)
    merit = max(seat.back.height - 0.25 * lounger, 2 * _TIE_M) if seat.back else 0.0
    return _Reading(units, up, front, turned, seat.back is not None, merit)


def _best_front(path: Path, readings: list[_Reading]) -> _Reading:
    best = [each for each in readings if each.merit >= max(other.merit for other in readings) - _TIE_M]
    if best[0].backed and len(best) > 1 and best[0] is not readings[0]:
        raise UnclearFrameError(
            f"{path}: it could face {' or '.join(each.front for each in best)}.", "Say which with --front."
        )
    return best[0]


def read_chair(path: Path, frame: FileFrame | None = None) -> Chair:
    """A chair with no seat is returned in the format's usual frame, for the solver to refuse."""
    frame, (mesh, stated) = frame or FileFrame(), read_mesh(path)
    printing = mesh_format(path) in PRINTING_FORMATS
    usual_units = frame.units or UNIT_WORDS.get(stated or "") or ("mm" if printing else "m")
    ups = [up for up in ("zy" if printing else "yz") if frame.up in (None, up) and frame.front in (None, *FRONTS[up])]
    extents = np.ptp(mesh.vertices, axis=0)

    def readings_with(up: str) -> list[_Reading]:
        if frame.height:
            scales = {usual_units: frame.height / max(extents["xyz".index(up)], 1e-12)}
        else:
            scales = {
                units: LENGTH_UNITS[units]
                for units in ([frame.units] if frame.units else dict.fromkeys([usual_units, *UNITS]))
            }
        fronts = [frame.front] if frame.front else FRONTS[up]
        return [
            _best_front(path, [_try(mesh, units, scale, up, front, units == usual_units) for front in fronts])
            for units, scale in scales.items()
            if frame.units or frame.height or _LARGEST_SIDE_M[0] <= scale * extents.max() <= _LARGEST_SIDE_M[1]
        ]

    readings: list[_Reading] = []
    for up in ups:
        readings += readings_with(up)
        if any(each.backed for each in readings):
            break
    if seats := [each for each in readings if each.backed] or [each for each in readings if each.merit >= 0]:
        seats = [each for each in seats if each.up == seats[0].up]
        if len(seats) > 1 and seats[0].units != usual_units:
            raise UnclearFrameError(
                f"{path}: it could be in {' or '.join(each.units for each in seats)}.", "Say which with --units."
            )
        return Chair(seats[0].mesh)
    if not (frame.units or frame.height):
        for up, front in [(axis, front) for axis in ups for front in FRONTS[axis]]:
            if _try(mesh, "", 0.9 / max(extents["xyz".index(up)], 1e-12), up, front, False).backed:
                size = " × ".join(f"{extent:.4g}" for extent in extents)
                raise UnclearFrameError(
                    f"{path}: it measures {size}, which is no chair in {', '.join(UNITS)}.",
                    "Give --units, or its real height with --height-mm.",
                )
    return Chair(readings[0].mesh if readings else _turned(mesh, LENGTH_UNITS[usual_units], ups[0], FRONTS[ups[0]][0]))


def read_chair_folder(folder: Path) -> list[Chair]:
    paths = sorted(path for path, suffix in product(folder.glob("*"), FORMATS) if path.suffix.lower() == f".{suffix}")
    if not paths:
        raise InputError(f"{folder}: there are no mesh files in it.")
    return [read_chair(path) for path in paths]
