"""Reads a shop pack back from its PDF, and rebuilds the chair from what is printed there."""

import csv
import re
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import product, takewhile
from pathlib import Path

import numpy as np
import pypdfium2
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import MIRROR, Role
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.materials import WOODS
from bodyaware_studio.chairs.rods import orthogonal
from bodyaware_studio.fabrication.workshop.items import ON_THE_RIGHT, Item, Process, items_of
from bodyaware_studio.fabrication.workshop.turning import Profile
from bodyaware_studio.geometry.mesh import unit

_MM_PER_POINT, _PRINTABLE_MM = 25.4 / 72, 10
_LENGTH = re.compile(r"[\d.]+|(\d+ )?\d+/\d+")
_NUMBER = r"(−?[\d.]+)"
_PART = re.compile(r"^(\d+) .+, at 1:[\d.]+$", re.MULTILINE)
_ROW = rf"^([A-W]+{ON_THE_RIGHT}?)\n([A-Z][a-z].*(?:\n.*){{0,3}}?)\n"
_IN_BOX = re.compile(rf"{_ROW}{_NUMBER}\n{_NUMBER}\n{_NUMBER}\n([+−])([XYZ])\n(.+)$", re.MULTILINE)
_ALONG = re.compile(rf"{_ROW}{_NUMBER}\n(?:–|(\d+)°.*)\n(.+)$", re.MULTILINE)
_START_ERROR_M, _START_ERROR_RADIANS = 0.02, 0.08  # how far out each part starts, as if placed by eye
_LEVER_ARM_M = 0.06  # a tenth of a degree then counts as a tenth of a millimetre
_TURNED_OVER = np.array([1.0, 1, -1])


@dataclass(frozen=True, eq=False)
class Page:
    """The texts and scale bars of a PDF's page, in millimetres. Each text's box is a left, bottom, right and top."""

    size: Array
    texts: list[str]
    boxes: Array
    path_widths: list[float]  # of the paths with four points, as a scale bar has

    @property
    def overlapping(self) -> list[tuple[str, str]]:
        low, high = self.boxes[:, :2], self.boxes[:, 2:]
        shared = np.minimum(high[:, None], high) - np.maximum(low[:, None], low)
        return [(self.texts[a], self.texts[b]) for a, b in np.argwhere(np.triu((shared > 0.05).all(axis=2), 1))]

    @property
    def clipped(self) -> list[str]:
        outside = (self.boxes[:, :2] < _PRINTABLE_MM) | (self.boxes[:, 2:] > self.size - _PRINTABLE_MM)
        return [self.texts[row] for row in np.flatnonzero(outside.any(axis=1))]


def _width_of(path: pypdfium2.PdfObject) -> float:
    """Return the path's width between its points, and so without the thickness of its line."""
    raw, xs = pypdfium2.raw, []
    for number in range(raw.FPDFPath_CountSegments(path)):
        raw.FPDFPathSegment_GetPoint(raw.FPDFPath_GetPathSegment(path, number), x := raw.c_float(), raw.c_float())
        xs.append(x.value)
    return float(np.ptp(xs) * path.get_matrix().a * _MM_PER_POINT)


def read_pages(path: Path) -> list[Page]:
    pages = []
    with pypdfium2.PdfDocument(path) as document:
        for page in document:
            objects = list(page.get_objects(textpage=page.get_textpage()))
            texts = [each for each in objects if isinstance(each, pypdfium2.PdfTextObj)]
            paths = [each for each in objects if each.type == pypdfium2.raw.FPDF_PAGEOBJ_PATH]
            bars = [_width_of(each) for each in paths if pypdfium2.raw.FPDFPath_CountSegments(each) == 4]
            boxes = _MM_PER_POINT * np.array([text.get_bounds() for text in texts])
            size = _MM_PER_POINT * np.array(page.get_size())
            pages.append(Page(size, [text.extract().strip() for text in texts], boxes, bars))
    return pages


def check_dimension_chains(page: Page) -> list[bool]:
    """Return, for each chain of dimensions on the page, whether its steps sum to its total."""

    def value(text: str) -> Fraction:
        return sum(map(Fraction, text.split()), Fraction())

    sums = []
    for row, text in enumerate(page.texts):
        if text.endswith(" overall"):
            steps = [value(each) for each in takewhile(_LENGTH.fullmatch, page.texts[row - 1 :: -1])]
            # A lone dimension may have been written just before the chain.
            sums.append(value(text.removesuffix(" overall")) in (sum(steps), sum(steps[:-1])))
    return sums


def _width_direction(words: str, face: str, direction: Array) -> Array:
    """Return the direction of a flat tenon's width, or zero for any other joint."""
    if not (match := re.search(r" along ([XYZ]),| at (\d+)°,", words)):
        return np.zeros(3)
    axis = "XYZ".index(face)
    turn = np.radians(float(match[2] or 90 * "XYZ".replace(face, "").index(match[1])))
    in_face = np.array([np.cos(turn), np.sin(turn)])
    return np.insert(in_face, axis, -in_face @ np.delete(direction, axis) / direction[axis])


def _leans(angle: str) -> Array:
    """Return the tangents of the leans along X, Y and Z that a cell such as "6° to −X" gives."""
    leans = np.zeros(3)
    for degrees, sign, axis in re.findall(rf"{_NUMBER}° to ([+−])([XYZ])", angle):
        leans["XYZ".index(axis)] = np.tan(np.radians(float(degrees))) * (1 if sign == "+" else -1)
    return leans


def _outward_tangent(item: Item, along: float) -> Array:
    return item.axes @ item.centre_line.direction_at(along) * np.sign(along - item.straight_length / 2)


def _joint_in_box(item: Item, words: str, place: list[str], sign: str, face: str, angle: str) -> Array:
    point, axis = np.array([float(each.replace("−", "-")) / 1000 for each in place]), "XYZ".index(face)
    direction = _leans(angle)
    if sighted := re.fullmatch(rf"{_NUMBER}° on sightline (\d+)°", angle):
        lean, turn = np.radians([float(each) for each in sighted.groups()])
        direction = np.insert(np.tan(lean) * np.array([np.cos(turn), np.sin(turn)]), axis, 0.0)
    direction[axis] = 1 if sign == "+" else -1
    if words.startswith("Finger joint"):  # it lines the two curves up, and is faired afterwards
        return np.array([point, np.zeros(3), np.zeros(3)])
    if angle.startswith("in line"):
        direction = _outward_tangent(item, float(item.centre_line.along(item.in_chair(point)[None])[0]))
    return np.array([point, unit(direction), _width_direction(words, face, direction)])


def _joint_along(item: Item, words: str, along: float, turn: str, angle: str) -> Array:
    middle, tangent = item.local(item.centre_line.at(along)), item.axes @ item.centre_line.direction_at(along)
    facing, around = orthogonal(tangent, (0.0, 0.0, 1.0)), np.radians(float(turn or 0))
    radial = np.cos(around) * facing + np.sin(around) * np.cross(facing, tangent)
    if angle == "in line" or angle.endswith("off its axis"):
        skew = np.tan(np.radians(float(angle.partition("°")[0]))) if turn else 0.0
        return np.array([middle, unit(_outward_tangent(item, along) + skew * radial), np.zeros(3)])
    point = middle + Profile.of(item).diameter_at(along) / 2 * radial
    direction = unit(radial + _leans(angle)[0] * tangent)
    return np.array([point, direction, orthogonal(direction, tangent) if "lengthwise" in words else np.zeros(3)])


def _printed_joints(item: Item, section: str) -> dict[str, Array]:
    """Return each joint's point, direction and direction of width, by its letter.

    What the pack gives as a curve, and not as figures, comes from the part: its bend, its profile and its hollow.
    """
    joints = {}
    if item.is_measured_along:
        for letter, words, along, turn, angle in _ALONG.findall(section):
            joints[letter] = _joint_along(item, words, float(along) / 1000, turn, angle)
    else:
        for letter, words, *place, sign, face, angle in _IN_BOX.findall(section):
            joints[letter] = _joint_in_box(item, " ".join(words.split()), place, sign, face, angle)
    for mark in item.marks:
        if mark.letter in joints:
            joints[mark.letter][0] -= mark.overburden * joints[mark.letter][1]
        else:
            joints[mark.letter] = joints[mark.letter.removesuffix(ON_THE_RIGHT)] * MIRROR
            joints[mark.letter][0, 0] += item.size[0]
    return joints


def _landmarks(item: Item, size: Array) -> Array:
    """Return the corners of the part's box, or the ends of its axis if it is round and so has no corners to match."""
    if item.is_curved and item.is_round and not any(mark.is_host for mark in item.marks):  # it is faced by eye
        return item.local(np.array([item.centre_line.at(each) for each in (0, item.straight_length)]))
    is_round = item.process in (Process.TURNED, Process.TUBE) and not item.is_curved
    return size * np.array([[0, 0.5, 0.5], [1, 0.5, 0.5]] if is_round else list(product((0, 1), repeat=3)))


def rebuild_errors(chair: Chair, pages: list[Page], cut_list: Path) -> dict[str, float]:
    """Join boxes of the listed sizes at the printed joints, and return how far each lies from the chair's own part.

    The rebuilt chair is laid over the true one as a whole. A part that the pack does not locate stays as far out as it
    began, so an ornament on one screw, which is set by eye, is left out.
    """
    rows = {int(row["number"]): row for row in csv.DictReader(cut_list.read_text("utf-8-sig").splitlines())}
    split, sides = _PART.split("\n".join(text for page in pages for text in page.texts)), defaultdict(list)
    sections = dict(zip(map(int, split[1::2]), split[2::2], strict=True))
    bodies: list[tuple[Item, Array, Array, Array, Array]] = []  # true rotation, shift; listed, true landmarks
    for item in (each for each in items_of(chair) if each.has_blank):
        row = rows[item.number]
        listed = np.array([float(row[f"{side}_mm"]) for side in ("length", "width", "thickness")]) / 1000
        if item.grain_runs_along_y:
            listed = listed[[1, 0, 2]]
        size = listed if row["material"] in WOODS and not (item.is_bent or item.is_disc) else item.size
        for is_right in range(int(row["quantity"])):
            flip, mirror = (_TURNED_OVER, MIRROR) if is_right else (1.0, 1.0)
            for letter, joint in _printed_joints(item, sections[item.number]).items():
                sides[letter + ON_THE_RIGHT if is_right else letter].append((len(bodies), joint * flip))
            pose = (item.axes * mirror).T * flip, item.in_chair(np.zeros(3)) * mirror
            landmarks = _landmarks(item, size) * flip, item.in_chair(_landmarks(item, item.size)) * mirror
            bodies.append((item, *pose, *landmarks))
    owners = np.array([[body for body, _ in pair] for pair in sides.values()])
    joints = np.array([[joint for _, joint in pair] for pair in sides.values()])
    random, count = np.random.default_rng(0), len(bodies)
    start = random.uniform(-1, 1, (count - 1, 6)) * np.repeat([_START_ERROR_RADIANS, _START_ERROR_M], 3)

    def poses(moves: Array) -> tuple[Array, Array]:
        every = np.vstack([np.zeros(6), moves.reshape(-1, 6)])
        turns = Rotation.from_rotvec(every[:, :3]).as_matrix() @ np.array([body[1] for body in bodies])
        return turns, every[:, 3:] + [body[2] for body in bodies]

    def residuals(moves: Array) -> Array:
        turns, shifts = poses(moves)
        points, directions, wides = np.einsum("jsab,jskb->kjsa", turns[owners], joints)
        apart = np.diff(points + shifts[owners], axis=1)
        askew = np.cross(wides[:, 0], wides[:, 1])
        return 1000 * np.concatenate([apart, _LEVER_ARM_M * directions.sum(1), _LEVER_ARM_M / 2 * askew], axis=None)

    solved = poses(least_squares(residuals, start.ravel(), x_scale=1.0, max_nfev=40).x)
    placed = [
        (item, own @ turn.T + shift, true)
        for (item, _, _, own, true), turn, shift in zip(bodies, *solved, strict=True)
        if item.part.role is not Role.INFILL or len(item.marks) > 1
    ]
    built, truth = (np.concatenate([each[side] for each in placed]) for side in (1, 2))
    best = Rotation.align_vectors(truth - truth.mean(axis=0), built - built.mean(axis=0))[0]
    errors: dict[str, float] = defaultdict(float)
    for item, own, true in placed:
        misses = np.linalg.norm(best.apply(own - built.mean(axis=0)) + truth.mean(axis=0) - true, axis=1)
        errors[item.title] = max(errors[item.title], float(misses.max()))
    return errors
