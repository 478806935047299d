"""Imports a chair, and works out its units, its up axis and its front from where a person could sit."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.errors import InputError, UnclearFrameError
from bodyaware_studio.files.chair_oddness import back_of, seat_oddness, size_oddness, stance_oddness
from bodyaware_studio.files.chair_shape import Shape, find_floor
from bodyaware_studio.files.endings import PROGRAM_SUFFIX, READ_FORMATS
from bodyaware_studio.files.meshes import PRINTING_FORMATS, mesh_format, read_mesh
from bodyaware_studio.files.programs import read_program
from bodyaware_studio.files.quantities import LENGTH_UNITS
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.sitting.seat import PreparedChair, Seat

_log = logging.getLogger(__name__)
UNITS = ("m", "cm", "mm", "in")
UPS = ("x", "y", "z", "-x", "-y", "-z")
DIRECTIONS = ("+x", "-x", "+y", "-y", "+z", "-z")
# By the up axis, the usual one first.
_FRONTS = {"x": ("+z", "+y", "-z", "-y"), "y": ("+z", "+x", "-z", "-x"), "z": ("-y", "+x", "+y", "-x")}
_LARGEST_SIDE_M = (0.3, 4.0)
_TYPICAL_HEIGHT_M = 0.85
_NARROWEST_FLOOR_M = 0.7  # wider than the top of a stool

# How rare each way of saving a chair is, on the scale of `chair_oddness`.
_OTHER_UNITS, _OTHER_FRONT, _OTHER_OF_Y_AND_Z, _OTHER_UP, _NO_UNIT = 0.5, 0.5, 1.0, 2.0, 3.5
_CLEAR_LEAD = 1.0
# The most oddness that is believed: of any reading, of the format's own frame, and when the user gives the up axis.
_ODDEST, _ODDEST_AS_SAVED, _ODDEST_AS_TOLD = 5.5, 8.5, 100.0
_ODDEST_TURNED_CHAIR, _ODDEST_TURNED_STOOL = 2.0, 3.7  # to be stood another way up without asking


@dataclass(frozen=True)
class FileFrame:
    """What the user says about a file; None is worked out. `height` in metres replaces `units`."""

    units: str | None = None
    up: str | None = None
    front: str | None = None
    height: float | None = None

    def __post_init__(self) -> None:
        for option, choices in (("units", LENGTH_UNITS), ("up", UPS), ("front", DIRECTIONS)):
            if (given := getattr(self, option)) and given not in choices:
                raise InputError(f"--{option}: '{given}' is not one of {', '.join(choices)}.")
        if self.up and self.front and self.front not in (fronts := _FRONTS[self.up[-1]]):
            raise InputError(f"--front {self.front} lies along --up {self.up}; use one of {', '.join(fronts)}.")
        if self.height is not None and not 0.1 <= self.height <= 3:
            raise InputError(f"--height-mm: {self.height * 1000:g} is outside 100 to 3000.")


@dataclass(frozen=True, eq=False)
class _Reading:
    """One way to take a file. Looking for its seat is the costly step, and waits until it is asked for."""

    source: Mesh
    units: str | None  # None: the size that would suit a chair, which no unit gives
    up: str
    front: str
    scale: float
    axes: Array  # (3, 3) float: the chair's left, up and front, as columns
    extents: Array  # along those, in metres
    rarity: float  # of a file that is saved this way
    least_oddness: float  # what is known without the seat
    oddest: float  # the most that is believed of it

    def mesh(self) -> Mesh:
        vertices = self.source.vertices @ self.axes * self.scale
        vertices[:, 1] -= vertices[:, 1].min()
        return Mesh(vertices, self.source.faces)

    @cached_property
    def seat(self) -> Seat | None:
        seat = PreparedChair.of(self.mesh()).seat
        return seat if seat and seat.depth >= 0.1 else None

    @property
    def backed(self) -> bool:
        return bool(self.seat and back_of(self.seat))

    @property
    def oddness(self) -> float:
        if self.seat is None or not (self.units or self.backed):
            return np.inf
        return self.least_oddness + seat_oddness(self.seat, self.extents)

    @property
    def doubt(self) -> float:
        return self.rarity + self.oddness


def _direction(name: str) -> Array:
    return np.eye(3)["xyz".index(name[-1])] * (-1 if name[0] == "-" else 1)


@dataclass(frozen=True)
class _ChairFile:
    path: Path
    frame: FileFrame
    stated_unit: float | None  # in metres

    @property
    def _printing(self) -> bool:
        return mesh_format(self.path, READ_FORMATS) in PRINTING_FORMATS

    @property
    def _sized(self) -> bool:
        return bool(self.frame.units or self.frame.height)

    def ups(self) -> dict[str, float]:
        """The up axes that the options leave open, each with its rarity; the usual one first."""
        usual, other = "zy" if self._printing else "yz"
        rarities = {usual: 0.0, other: _OTHER_OF_Y_AND_Z} | {up: _OTHER_UP for up in UPS if up not in "yz"}
        allowed = [
            up for up in rarities if self.frame.up in (None, up) and self.frame.front in (None, *_FRONTS[up[-1]])
        ]
        return {up: rarities[up] - rarities[allowed[0]] for up in allowed}

    def _scales(self, extents: Array) -> Iterator[tuple[str | None, float, float]]:
        """Each unit's name, metres and rarity; the usual one first."""
        height, usual = max(extents[1], 1e-12), "mm" if self._printing else "m"
        if self.frame.height:
            yield "the given size", self.frame.height / height, 0.0
        elif self.frame.units:
            yield self.frame.units, LENGTH_UNITS[self.frame.units], 0.0
        else:
            if self.stated_unit:
                yield "the stated unit", self.stated_unit, 0.0
            else:
                yield usual, LENGTH_UNITS[usual], 0.0
                yield from ((units, LENGTH_UNITS[units], _OTHER_UNITS) for units in UNITS if units != usual)
            yield None, _TYPICAL_HEIGHT_M / height, _NO_UNIT

    def readings(self, mesh: Mesh, ups: dict[str, float]) -> list[_Reading]:
        """Every way to take the mesh that the options leave open; the usual one first."""
        shape, found = Shape.of(mesh), []
        squared = {name: shape.square_axes("xyz".index(name)) for name in {up[-1] for up in ups}}
        spans = {name: np.ptp(axes @ mesh.vertices.T, axis=1) for name, (axes, _) in squared.items()}
        best_symmetry = max(np.delete(squared[name][1], "xyz".index(name)).max() for name in squared)
        for up, up_rarity in ups.items():
            (own_axes, symmetries), upward = squared[up[-1]], _direction(up)
            steadiness, top = shape.steadiness(upward), shape.top(upward)
            for number, front in enumerate([self.frame.front] if self.frame.front else _FRONTS[up[-1]]):
                square = np.column_stack([np.cross(upward, _direction(front)), upward, _direction(front)])
                axes, extents = own_axes.T @ square, spans[up[-1]] @ np.abs(square)
                stance = stance_oddness(steadiness, best_symmetry - symmetries @ np.abs(square[:, 0]), top @ axes[:, 2])
                for units, scale, units_rarity in self._scales(extents):
                    fits = self._sized or _LARGEST_SIDE_M[0] <= scale * extents.max() <= _LARGEST_SIDE_M[1]
                    rarity = up_rarity + units_rarity + (_OTHER_FRONT if number else 0.0)
                    oddness = stance + size_oddness(scale * extents) if fits else np.inf
                    oddest = _ODDEST if rarity else _ODDEST_AS_SAVED
                    if self.frame.up and not units_rarity:
                        oddest = _ODDEST_AS_TOLD
                    found.append(
                        _Reading(mesh, units, up, front, scale, axes, scale * extents, rarity, oddness, oddest)
                    )
        return found

    def choose(self, readings: list[_Reading]) -> _Reading:
        """The one reading that stands out, or a question about what the best ones differ in."""
        usual, contenders = readings[0], _contenders(readings)
        if not contenders:
            return self._without_a_chair(readings)
        best, *rivals = contenders
        if best.units is None:
            if usual.backed and usual.oddness <= _ODDEST:  # it may be built that large or small on purpose
                return usual
            raise self._out_of_scale(best, "is no chair")
        # A stool has no front, and is the same stool if its seat comes out the same.
        rivals = [each for each in rivals if each.units and not _same_stool(best, each)]
        if others := [each.up for each in rivals if each.up != best.up]:
            raise self._unclear(f"its up axis could be {_either(best.up, *others)}.", "Say which with --up.")
        if others := [str(each.units) for each in rivals if each.units != best.units]:
            raise self._unclear(f"it could be in {_either(best.units, *others)}.", "Say which with --units.")
        if rivals:
            fronts = _either(*(each.front for each in (best, *rivals)))
            raise self._unclear(f"it could face {fronts}.", "Say which with --front.")
        if best.up != usual.up and not _worth_turning_over(best):
            finding = f"it is most like {'a chair' if best.backed else 'a stool'} with {best.up} up, but not clearly."
            raise self._unclear(finding, "Say which way is up with --up.")
        return best

    def _without_a_chair(self, readings: list[_Reading]) -> _Reading:
        usual, sizeable = readings[0], any(each.units and each.least_oddness < np.inf for each in readings)
        if usual.least_oddness == np.inf and (sizeable or self.stated_unit):
            raise self._out_of_scale(usual, "gives no seat at a sitter's height")
        if usual.seat:
            finding = f"with {usual.up} up it is not like a chair, and no other way up is clearly better."
            raise self._unclear(finding, "Say which way is up with --up, and check --units.")
        return usual

    def _out_of_scale(self, reading: _Reading, verdict: str) -> UnclearFrameError:
        size = " × ".join(f"{extent:.4g}" for extent in np.ptp(reading.source.vertices, axis=0))
        units = f"the unit that it states, {self.stated_unit * 1000:g} mm" if self.stated_unit else ", ".join(UNITS)
        finding = f"it measures {size}, which {verdict} in {units}."
        return self._unclear(finding, "Give --units, or its real height with --height-mm.")

    def _unclear(self, finding: str, option: str) -> UnclearFrameError:
        return UnclearFrameError(f"{self.path}: {finding}", option)


def _either(*names: str) -> str:
    return " or ".join(dict.fromkeys(names))


def _worth_turning_over(reading: _Reading) -> bool:
    """Anything with a flat side is a stool one way up, so only the two common up axes are believed of a stool."""
    if reading.backed:
        return reading.oddness <= _ODDEST_TURNED_CHAIR
    return reading.up in ("y", "z") and reading.oddness <= _ODDEST_TURNED_STOOL


def _same_stool(one: _Reading, other: _Reading) -> bool:
    if one.backed or other.backed or not (one.seat and other.seat):
        return False
    return one.units == other.units and (one.up == other.up or abs(one.seat.height - other.seat.height) < 0.002)


def _contenders(readings: list[_Reading]) -> list[_Reading]:
    """The least doubtful reading, then those that it does not clearly beat. Empty if none is believable."""
    usual, best = readings[0], None
    for each in sorted(readings, key=lambda each: each.rarity + each.least_oddness):
        if best and each.rarity + each.least_oddness >= best.doubt:
            break
        if (
            each.least_oddness <= each.oddest
            and each.oddness <= each.oddest
            and (best is None or each.doubt < best.doubt)
        ):
            best = each
    if best is None:
        return []

    def contends(rival: _Reading, oddness: float) -> bool:
        """The format's own frame wins a tie, but not against what is clearly more like a chair."""
        close = best is not usual and rival.rarity + oddness < best.doubt + _CLEAR_LEAD
        chair_for_stool = not best.backed and oddness <= _ODDEST and rival.backed
        return close or oddness < best.oddness - _CLEAR_LEAD or chair_for_stool

    others = (each for each in readings if each is not best and each.units and contends(each, each.least_oddness))
    return [best, *(each for each in others if contends(each, each.oddness))]


def read_chair(path: Path, frame: FileFrame | None = None, remark: Callable[[str], object] = _log.warning) -> Chair:
    """A mesh, or a program. A mesh with no seat is returned in the format's usual frame, for the solver to refuse."""
    if path.suffix.lower() == f".{PROGRAM_SUFFIX}":
        return Chair.of(draft(read_program(path, remark)))
    if path.suffix.lower().lstrip(".") not in READ_FORMATS:
        endings = ", ".join(f".{each}" for each in READ_FORMATS)
        raise InputError(f"{path}: a mesh file must end in {endings}, and a chair's program in .{PROGRAM_SUFFIX}.")
    mesh, stated_unit = read_mesh(path)
    file = _ChairFile(path, frame or FileFrame(), stated_unit)
    if floor := find_floor(mesh):
        for up in (up for up in file.ups() if _direction(up) @ floor.up > 0):
            readings = file.readings(floor.carried, {up: 0.0})
            # The top of a stool is as flat as a floor, and has the rest on one side of it too.
            for best in _contenders(readings)[:1]:
                if best.backed or (up in ("y", "z", file.frame.up) and floor.width * best.scale >= _NARROWEST_FLOOR_M):
                    return Chair(file.choose(readings).mesh())
    return Chair(file.choose(file.readings(mesh, file.ups())).mesh())


def read_chair_folder(folder: Path) -> list[Chair]:
    paths = sorted(path for path in folder.glob("*") if path.suffix[1:].lower() in READ_FORMATS)
    if not paths:
        raise InputError(f"{folder}: there are no mesh files in it.")
    return [read_chair(path) for path in paths]
