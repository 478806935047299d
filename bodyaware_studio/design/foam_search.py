"""Searches for a seat's foam with the simulator, one step at a time among the grades that are sold.

The best foam has the lowest peak pressure and discomfort, among those that do not bottom out.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.foam import BOTTOMED_OUT, GRADES, nearest_grade
from bodyaware_studio.chairs.upholstery import insert_of, layers_of, with_foam_of
from bodyaware_studio.design.assessment import Assessment, assess
from bodyaware_studio.scoring.objective import group_cost
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.sitter import Sitter

_Foam = dict[str, float]  # values of proportions
_MOST_TRIALS = 24  # counted in designs, not seconds, so that the same input always gives the same foam
_MOST_COMPRESSION = BOTTOMED_OUT - 0.03  # this leaves a sixth more pressure in reserve, for foam softens with use
_DISCOMFORT_POWER = 3.5  # 1 % of discomfort is worth this many per cent of peak pressure; tuned
_SIT_BONES_AHEAD = 0.009  # of stature: where the sit bones press, ahead of the hip joints; calibrated on the simulator
_INSERT_STEP_M = 0.04
_SOFTER = {"insert_width": "insert_ild", "top_foam": "top_ild"}


class _Rank(NamedTuple):
    """Lower is better, and each field counts only where those before it are equal."""

    overcompressed: float
    cost: float


def best_seat_foam(chair: Chair, sitters: Sequence[Sitter], support: Support, locked: Mapping[str, float]) -> _Foam:
    """Return the values that improve the chair's foam. Its thickness stays, so the chair need not be drafted again."""
    assert chair.tree
    blueprint, prepared = chair.tree.blueprint, chair.prepare()
    # A rocker is held, as it will be balanced to rest at these angles. The first sits also find any automatic footrest.
    first = [assess(sitter, chair, prepared, support, is_held=True) for sitter in sitters]

    def sits_on(foam: Blueprint) -> list[Assessment]:
        assert prepared.padding
        filled = replace(prepared, padding=with_foam_of(prepared.padding, foam))
        return [
            assess(sitter, chair, filled, own.support, is_held=True) for sitter, own in zip(sitters, first, strict=True)
        ]

    if not all(each.scores for each in first):
        return {}
    best = blueprint.with_values({"insert_position": _sit_bones_ahead(first, blueprint), **locked}, locked)
    ranks = {_key(best): _rank(sits_on(best))}
    improved = True
    while improved:
        improved = False
        for step in _steps(chair.scale):
            while len(ranks) < _MOST_TRIALS:
                trial = best.with_values({**_stepped(best, step), **locked}, locked)
                if _key(trial) in ranks:
                    break
                ranks[_key(trial)] = _rank(sits_on(trial))
                if ranks[_key(trial)] >= ranks[_key(best)]:
                    break
                best, improved = trial, True
    return {name: value for name, value in best.values.items() if value != blueprint[name]}


def _key(foam: Blueprint) -> tuple[object, ...]:
    return layers_of(foam, "seat"), insert_of(foam)


def _sit_bones_ahead(sits: Sequence[Assessment], blueprint: Blueprint) -> float:
    """Return how far ahead of the back's line the sitters' sit bones press, on average."""
    z = [
        each.sit.rest.joints[BodyJoint.LEFT_HIP, 2] + _SIT_BONES_AHEAD * each.body.measured("stature")
        for each in sits
        if each.sit.rest
    ]
    return round(float(np.mean(z)) + blueprint["seat_depth"] / 2, 3)


def _steps(scale: float) -> Iterator[_Foam]:
    """Yield the steps to try, in grades and in metres."""
    for names in (("insert_ild",), ("seat_ild",), ("top_ild",), ("insert_ild", "seat_ild", "top_ild")):
        yield from (dict.fromkeys(names, way) for way in (1.0, -1.0))
    for name in ("insert_width", "insert_length"):
        yield from ({name: way * round(scale * _INSERT_STEP_M, 2)} for way in (1, -1))
    yield from ({name: -1.0} for name in _SOFTER)  # a metre less is none at all


def _stepped(foam: Blueprint, step: _Foam) -> _Foam:
    def moved(name: str, by: float) -> float:
        if not name.endswith("_ild"):
            return foam[name] + by
        return GRADES[min(max(GRADES.index(nearest_grade(foam[name])) + int(by), 0), len(GRADES) - 1)]

    values = {name: moved(name, by) for name, by in step.items()}
    new = {**foam.values, **values}
    # An insert or a top layer is only worth cutting if it is softer than the rest.
    return values | {size: 0.0 for size, ild in _SOFTER.items() if new[ild] >= new["seat_ild"]}


def _rank(sits: Sequence[Assessment]) -> _Rank:
    scores = [each.scores for each in sits if each.scores]
    if len(scores) < len(sits):
        return _Rank(math.inf, math.inf)
    discomfort = group_cost([each.discomfort for each in sits])
    peak, compression = (
        group_cost([each.seat.peak_kpa for each in scores]),
        max(each.foam_compression or 0.0 for each in scores),
    )
    return _Rank(max(compression - _MOST_COMPRESSION, 0), peak * discomfort**_DISCOMFORT_POWER)
