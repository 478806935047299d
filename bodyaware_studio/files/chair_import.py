"""Imports a chair, and works out its units, its up axis and its front from where a person could sit."""

from dataclasses import dataclass
from enum import IntEnum
from itertools import product
from pathlib import Path

import numpy as np

from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.comfort.tipping import check_tipping
from bodyaware_studio.errors import InputError, UnclearFrameError
from bodyaware_studio.files.meshes import FORMATS, PRINTING_FORMATS, mesh_format, read_mesh
from bodyaware_studio.files.quantities import LENGTH_UNITS, UNIT_WORDS
from bodyaware_studio.geometry.mesh import Mesh, face_area_vectors
from bodyaware_studio.sitting.seat import PreparedChair

UNITS = ("m", "cm", "mm", "in")
FRONTS = {"y": ("+z", "+x", "-z", "-x"), "z": ("-y", "+x", "+y", "-x")}  # the usual one first
_LARGEST_SIDE_M = (0.3, 4.0)
_TIE_M = 0.05
_MOST_OVERHANG = -0.2  # radians; what leans further over a seat is no back
_LONG_SEAT_M = 0.85
_TALLEST_M = 1.7
_TOPPLES_M = -0.12  # a tipping margin that only furniture lying on its side has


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


class _Kind(IntEnum):
    """What a reading makes of the mesh, least believable first. A chair on its back looks like a floor chair."""

    NO_SEAT = 0
    STOOL = 1
    SMALL_CHAIR = 2
    CHAIR = 3


@dataclass(frozen=True, eq=False)
class _Reading:
    units: str
    up: str
    front: str
    mesh: Mesh
    kind: _Kind = _Kind.NO_SEAT
    merit: float = 0.0

    @property
    def backed(self) -> bool:
        return self.kind > _Kind.STOOL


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


def _try(mesh: Mesh, units: str, scale: float, up: str, front: str, usual_units: bool, usual_up: bool) -> _Reading:
    turned = _turned(mesh, scale, up, front)
    seat, kind = PreparedChair.of(turned).seat, _Kind.NO_SEAT
    if seat is None or seat.depth < 0.1:
        return _Reading(units, up, front, turned)
    backed = seat.back is not None and seat.back.recline > _MOST_OVERHANG
    lounger = backed and seat.depth > _LONG_SEAT_M
    roomy = min(seat.depth, seat.width) > 0.25
    adult = (0.3 <= seat.height <= 0.86 or lounger) and roomy and turned.bounds[1, 1] <= _TALLEST_M
    if not (usual_units and usual_up) and not lounger:
        tipping = check_tipping(turned, seat)
        if min(tipping.forward, tipping.sideways) < _TOPPLES_M:
            return _Reading(units, up, front, turned)
    # Children's and floor chairs are believed only at the size that the file itself claims.
    if adult or usual_units:
        kind = (_Kind.CHAIR if adult else _Kind.SMALL_CHAIR) if backed else _Kind.STOOL
    # An armrest can pass for a back. But what rises above a seat stands behind it, and evenly on both sides.
    centres = turned.triangles.mean(axis=1) - turned.bounds.mean(axis=0) * [1, 0, 1]
    areas = np.linalg.norm(face_area_vectors(turned.vertices, turned.faces), axis=1)
    x, _, z = np.average(centres, axis=0, weights=areas * np.maximum(centres[:, 1] - seat.height - 0.1, 1e-9))
    return _Reading(units, up, front, turned, kind, float(-z - abs(x)) if backed else 0.0)


def _best_front(path: Path, readings: list[_Reading]) -> _Reading:
    """The readings come with the usual front first, which wins a tie."""
    rivals = [each for each in readings if each.backed] or [each for each in readings if each.kind] or readings
    best = [each for each in rivals if each.merit >= max(other.merit for other in rivals) - _TIE_M]
    if best[0].backed and len(best) > 1 and best[0] is not readings[0]:
        fronts = " or ".join(each.front for each in best)
        raise UnclearFrameError(f"{path}: it could face {fronts}.", "Say which with --front.")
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
            _best_front(
                path, [_try(mesh, units, scale, up, front, units == usual_units, up == ups[0]) for front in fronts]
            )
            for units, scale in scales.items()
            if frame.units or frame.height or _LARGEST_SIDE_M[0] <= scale * extents.max() <= _LARGEST_SIDE_M[1]
        ]

    def refuse_if_out_of_scale(up: str) -> None:
        """A chair's shape at no size that a unit explains."""
        if frame.units or frame.height:
            return
        scale = 0.9 / max(extents["xyz".index(up)], 1e-12)
        if any(_try(mesh, "", scale, up, front, False, False).backed for front in FRONTS[up]):
            size = " × ".join(f"{extent:.4g}" for extent in extents)
            raise UnclearFrameError(
                f"{path}: it measures {size}, which is no chair in {', '.join(UNITS)}.",
                "Give --units, or its real height with --height-mm.",
            )

    readings: list[_Reading] = []
    for up in ups:
        readings += readings_with(up)
        if any(each.kind is _Kind.CHAIR for each in readings):
            break
        # Before the other axis is tried, where a giant chair on its back would pass for a lounger.
        if not any(each.kind for each in readings):
            refuse_if_out_of_scale(up)
    if seats := [each for each in readings if each.kind == max(other.kind for other in readings) != _Kind.NO_SEAT]:
        seats = [each for each in seats if each.up == seats[0].up]
        if len(seats) > 1 and seats[0].units != usual_units:
            raise UnclearFrameError(
                f"{path}: it could be in {' or '.join(each.units for each in seats)}.", "Say which with --units."
            )
        return Chair(seats[0].mesh)
    return Chair(readings[0].mesh if readings else _turned(mesh, LENGTH_UNITS[usual_units], ups[0], FRONTS[ups[0]][0]))


def read_chair_folder(folder: Path) -> list[Chair]:
    paths = sorted(path for path, suffix in product(folder.glob("*"), FORMATS) if path.suffix.lower() == f".{suffix}")
    if not paths:
        raise InputError(f"{folder}: there are no mesh files in it.")
    return [read_chair(path) for path in paths]
