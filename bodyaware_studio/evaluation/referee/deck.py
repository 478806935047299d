"""Writes a case as an input deck for CalculiX, in millimetres, newtons and megapascals."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.evaluation.referee.cases import HALF_WIDTH_M, Case
from bodyaware_studio.simulation.materials import FRICTION, PA_PER_ILD

# The shear modulus in MPa and the exponent of Ogden's law, for the muscle and the fat of a seated buttock
# (Al-Dirini 2016, doi:10.1007/s10439-016-1560-3). The flesh is an even mixture of the two.
_MUSCLE, _FAT = (1907e-6, 4.6), (1167e-6, 16.2)
_BULK_MPA = 0.5  # assumed: 100 kPa takes a fifth of the volume, and Poisson's ratio starts at 0.498
_FOAM_EXPONENT = 6.0  # at which foam needs 2.6 times the pressure at 65 % as at 25 %, as makers' sheets give
_RIGID_PENALTY, _FOAM_PENALTY = 0.2, 0.01  # MPa for each mm by which the skin enters the support
_STICKING = 0.003  # MPa of shear for each mm that the skin creeps before it slides
# The flesh starts this far from the midline. A node on the axis has no stiffness, and falls off the support's edge.
_BORE_M = 0.001
_WEDGES = 180  # CalculiX reports the forces on 2° of a solid of revolution
_TRAVEL_MM = 120.0  # of the bone, which is further than any load takes it
_COLUMNS, _LAYERS = 40, 8  # of elements in the flesh
_FOAM_COLUMNS, _FOAM_LAYERS, _RIGID_COLUMNS = 24, 5, 60


@dataclass(frozen=True, eq=False)
class Deck:
    text: str
    skin: Array  # (n, 2) float: the nodes 1 to n, in metres
    last_node: int  # CalculiX numbers the nodes that it adds from here
    force: float  # on the modelled slice, when the whole section carries the case's load


@dataclass(frozen=True, eq=False)
class _Block:
    """A grid of quadrilaterals between two curves. Each element has the number of its first node."""

    numbers: Array  # (layers + 1, columns + 1) int, from the lower curve up
    points: Array

    @classmethod
    def of(cls, points: Array, first: int) -> "_Block":
        return cls(first + np.arange(points.size // 2).reshape(points.shape[:2]), points)

    def cards(self, name: str, element: str, material_of: Callable[[int, int], tuple[str, ...]]) -> list[str]:
        """Return the nodes, and the elements by their material, which is asked for by layer and column."""
        grid, points = self.numbers, 1000 * self.points.reshape(-1, 2)
        corners = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=-1)
        by_material = defaultdict(list)
        for layer, column in np.ndindex(corners.shape[:2]):
            by_material[material_of(layer, column)].append(corners[layer, column])
        cards = ["*NODE", *(f"{number},{x:.6f},{y:.6f}" for number, (x, y) in zip(grid.ravel(), points, strict=True))]
        for number, (material, elements) in enumerate(by_material.items()):
            own = f"{name}{number}"
            cards += [f"*ELEMENT,TYPE={element},ELSET={own}", *(f"{a},{a},{b},{c},{d}" for a, b, c, d in elements)]
            cards += [f"*MATERIAL,NAME={own}", *material, f"*SOLID SECTION,ELSET={own},MATERIAL={own}", "1."]
        return cards


def _flesh_material() -> tuple[str, ...]:
    terms = [f"{modulus / 2:.6g},{exponent}" for modulus, exponent in (_MUSCLE, _FAT)]
    return "*HYPERELASTIC,OGDEN,N=2", ",".join([*terms, *[f"{2 / _BULK_MPA:.6g}"] * 2])


def _foam_material(ild: float) -> tuple[str, ...]:
    """Return a foam that does not spread sideways, and passes through the ILD test's point at 25 % strain."""
    modulus = PA_PER_ILD * ild / 1e6 * _FOAM_EXPONENT / 2 / (1 / 0.75 - 0.75 ** (_FOAM_EXPONENT - 1))
    half = f"{modulus / 2:.6g},{_FOAM_EXPONENT}"  # CalculiX 2.20 cannot solve a foam of one term
    return "*HYPERFOAM,N=2", f"{half},{half},0.,0."


def _support_rows(case: Case, fineness: float) -> list[tuple[int, float]]:
    """Return, for each row of the support's elements from the bottom up, its layer of foam and its height."""
    if not case.layers:
        return [(0, 0.005)]
    whole, rows = sum(layer.thickness for layer in case.layers), list[tuple[int, float]]()
    for number, (thickness, _) in enumerate(case.layers):
        count = max(round(_FOAM_LAYERS * fineness * thickness / whole), 2)
        rows = [(number, thickness / count)] * count + rows
    return rows


def _blocks(case: Case, fineness: float) -> tuple[_Block, _Block]:
    """Return the flesh, and the support just touching it."""
    section, foam = case.section, case.layers
    along = np.linspace(0, 1, round(_COLUMNS * fineness) + 1)
    rows = np.linspace(0, 1, len(section.skin))
    skin, bone = (
        np.column_stack([np.interp(along, rows, x) + _BORE_M, np.interp(along, rows, y)])
        for x, y in (section.skin.T, section.bone.T)
    )
    flesh = _Block.of(np.linspace(skin, bone, round(_LAYERS * fineness) + 1), 1)
    along = np.linspace(0, 1, round((_FOAM_COLUMNS if foam else _RIGID_COLUMNS) * fineness) + 1)
    x = 0.2 * _BORE_M + HALF_WIDTH_M * along * (0.3 + 0.7 * along)
    top = np.column_stack([x, case.height(x) + (skin[:, 1] - case.height(skin[:, 0])).min()])
    levels = np.cumsum([0, *(height for _, height in _support_rows(case, fineness))])
    return flesh, _Block.of(top + (levels - levels[-1])[:, None, None] * [0, 1], flesh.numbers.size + 1)


def write_deck(case: Case, fineness: float = 1.0) -> Deck:
    """Return a deck that drives the bone down. `fineness` divides the elements' size."""
    section, is_foam = case.section, bool(case.layers)
    flesh, support = _blocks(case, fineness)
    element = "CAX4" if section.axisymmetric else "CPE4"
    bone, held = flesh.numbers[-1], support.numbers[0] if is_foam else support.numbers.ravel()
    on_midline = flesh.numbers[flesh.points[..., 0] < flesh.points[0, 0, 0] + 1e-6]
    facing_down = flesh.numbers[0, :-1][np.diff(flesh.points[0, :, 0]) > 0]
    force = case.load / (_WEDGES if section.axisymmetric else 2 * 1000)  # a plane section is half of 1 mm
    nodal_force = 0.02 * force / fineness
    rows = _support_rows(case, fineness)

    def support_material(row: int, column: int) -> tuple[str, ...]:
        layers = case.layers_at(support.points[0, column : column + 2, 0].mean())
        return _foam_material(layers[rows[row][0]].ild) if is_foam else ("*ELASTIC", "1.,0.")

    lines = [
        # CalculiX has no hybrid elements. Reduced integration keeps nearly incompressible flesh from locking.
        *flesh.cards("FLESH", element + "R", lambda *_: _flesh_material()),
        *support.cards("SUPPORT", element, support_material),
        "*NSET,NSET=SKIN",
        *map(str, flesh.numbers[0]),
        "*NSET,NSET=HELD",
        *map(str, held),
        "*SURFACE,NAME=UNDERSIDE",
        *(f"{number},S1" for number in facing_down),
        "*SURFACE,NAME=TOP",
        *(f"{number},S3" for number in support.numbers[-2, :-1]),
        "*SURFACE INTERACTION,NAME=TOUCH",
        "*SURFACE BEHAVIOR,PRESSURE-OVERCLOSURE=LINEAR",
        f"{_FOAM_PENALTY if is_foam else _RIGID_PENALTY},1e-5",
        "*FRICTION",
        f"{FRICTION},{_STICKING}",
        "*CONTACT PAIR,INTERACTION=TOUCH,TYPE=NODE TO SURFACE",
        "UNDERSIDE,TOP",
        "*STEP,NLGEOM,INC=300",
        # Errors are judged against the final forces. The first ones are smaller than the foam law's rounding.
        "*CONTROLS,PARAMETERS=FIELD",
        f"0.01,0.05,{nodal_force:.5g},{nodal_force:.5g},0.02,1e-5,1e-3,1e-8",
        # A node can chatter between two faces of the foam, so CalculiX gets more iterations and cutbacks than usual.
        "*CONTROLS,PARAMETERS=TIME INCREMENTATION",
        "14,20,9,30,14,4,,8,,",
        "0.25,0.5,0.75,0.85,,,1.5,",
        "*STATIC",
        "0.004,1.,1e-5,0.0125",
        "*BOUNDARY",
        "HELD,1,2",
        *(f"{number},1,1" for number in sorted({*bone, *on_midline, *support.numbers[:, 0]})),
        *(f"{number},2,2,{-_TRAVEL_MM}" for number in bone),
        "*NODE PRINT,NSET=SKIN",
        "U",
        "*NODE PRINT,NSET=HELD,TOTALS=ONLY",
        "RF",
        "*CONTACT PRINT",
        "CSTR",
        "*END STEP",
    ]
    return Deck("\n".join(lines) + "\n", flesh.points[0], int(support.numbers.max()), force)
