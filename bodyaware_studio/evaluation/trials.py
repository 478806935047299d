"""Pairs of plain chairs whose order any sound score must get right."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.evaluation.published import MAN, fitting_sizes
from bodyaware_studio.geometry.mesh import Mesh, box, join
from bodyaware_studio.geometry.rotations import rotation_matrix
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.sit import Posture

TALL_MAN = Person("1.95 m man", "male", {"stature": 1.95, "weight": 95.0})
_SAME = 0.04  # two scores this close are alike
_BACK_ANGLE = 105.0
_BAR_STOOL_M = 0.6


@dataclass(frozen=True)
class OrderingTrial:
    claim: str
    found: str
    holds: bool


def _with(chair: Chair, *parts: Mesh) -> Chair:
    return MeshChair(join([chair.surface, *parts]))


def _swell(height: float, depth: float, back_angle: float, along_back: float, proud: float) -> Mesh:
    """An arc 240 mm high on a plain chair's back, as thin slices."""
    edges = np.linspace(-0.12, 0.12, 41)
    slices = join(
        [
            box((-0.24, along_back + low, -0.01), (0.24, along_back + high, proud * (1 - ((low + high) / 0.24) ** 2)))
            for low, high in zip(edges, edges[1:], strict=False)
        ]
    )
    turned = slices.vertices @ rotation_matrix(np.radians([back_angle - 90, 0, 0]))
    return Mesh(turned + [0, height, -depth], slices.faces)


def board_trials(studio: Studio) -> list[OrderingTrial]:
    def score(chair: Chair, footrest: float = 0.0, use: str = "everyday") -> float:
        return studio.sit(MAN, chair, Support(footrest=footrest, use=use)).discomfort

    def loses(claim: str, worse: float, better: float) -> OrderingTrial:
        return OrderingTrial(claim, f"{worse:.2f} against {better:.2f}", worse > better)

    def alike(claim: str, first: float, second: float) -> OrderingTrial:
        return OrderingTrial(claim, f"{first:.2f} and {second:.2f}", abs(first / second - 1) <= _SAME)

    body = studio.body(MAN)
    height, depth = fitting_sizes(body)
    height, elbow = height + Support().shoe, body.measured("elbow_rest_height")

    def fitted(back_angle: float = _BACK_ANGLE, arm_height: float | None = None, back_height: float = 0.55) -> Chair:
        return plain_chair(height, depth, 0.48, back_angle, arm_height, back_height=back_height)

    handbook, high = score(fitted()), plain_chair(height + 0.15, depth, back_angle=_BACK_ANGLE)
    swell = min(score(_with(fitted(), _swell(height, depth, _BACK_ANGLE, above, 0.025))) for above in (0.16, 0.2, 0.24))
    sofa = studio.sit(MAN, plain_chair(height, depth + 0.16, 0.9, _BACK_ANGLE)).sit.rest
    on_back = sofa.load_shares["back"] if sofa else 0.0
    return [
        loses(
            "A ledge 510 mm high, 260 deep and sloped 21° loses to a handbook chair",
            min(score(plain_chair(0.51, 0.26, back_angle=angle, slope=21)) for angle in range(90, 135, 5)),
            handbook,
        ),
        loses(
            "Armrests 220 mm above the elbows lose to armrests at them",
            score(fitted(arm_height=elbow + 0.22)),
            score(fitted(arm_height=elbow)),
        ),
        loses("A 135° back with no headrest loses to a handbook chair", score(fitted(135)), handbook),
        loses(
            "In a lounge, it loses to the same back with a headrest",
            score(fitted(135), use="lounge"),
            score(_with(fitted(135, back_height=0.95), _swell(height, depth, 135, 0.82, 0.09)), use="lounge"),
        ),
        loses("A flat back loses to one with a lumbar swell", handbook, swell),
        alike("Backs at 140° and 141° score alike", score(fitted(140)), score(fitted(141))),
        alike(
            "A footboard in the mesh and a footrest score alike",
            score(_with(high, box((-0.24, 0.12, -0.03), (0.24, 0.15, 0.42)))),
            score(high, footrest=0.15),
        ),
        OrderingTrial(
            "In a seat 160 mm too deep, the sitter slouches on to the back",
            f"{on_back:.0%} of the weight on it".replace("%", " %"),
            sofa is not None and sofa.carriage is Posture.SLOUCHED and on_back > 0.03,
        ),
    ]


def real_chair_trials(studio: Studio, chairs: list[tuple[str, str, Chair]]) -> list[OrderingTrial]:
    results = [(name, kind, studio.sit(TALL_MAN, chair)) for name, kind, chair in chairs]
    name, kind, best = min(results, key=lambda each: each[2].discomfort)
    height = best.seat.height if best.seat else np.inf
    sofas = [studio.sit(MAN, chair).sit.rest for _, each, chair in chairs if each == "sofa"]
    leaning = sum(rest is not None and rest.carriage is not Posture.UNSUPPORTED for rest in sofas)
    return [
        OrderingTrial(
            "A tall man's best real chair is no bar stool",
            f"{name}: {kind}, {1000 * height:.0f} mm",
            height < _BAR_STOOL_M,
        ),
        OrderingTrial(
            "In most real sofas the sitter leans back", f"{leaning} of {len(sofas)}", 2 * leaning > len(sofas)
        ),
    ]
