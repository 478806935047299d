"""Designs a padded chair's foam for its sitters, and sets its frame for the height at which they then sit.

A rule gives the first foam, from the sitter's weight and the breadth that it is spread over. The frame is set for that
foam, and `foam_search.py` then improves the seat's in the simulator.
"""

from collections.abc import Callable, Mapping, Sequence

from bodyaware_studio.body.builder import Body
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.foam import SHEETS_MM, is_sheet, nearest_grade
from bodyaware_studio.chairs.proportions import FOAM_PROPORTIONS, SHEETS
from bodyaware_studio.chairs.upholstery import padding_of
from bodyaware_studio.constants import GRAVITY
from bodyaware_studio.design.foam_search import best_seat_foam
from bodyaware_studio.design.specification import Design
from bodyaware_studio.scoring.fit_rules import seat_heights
from bodyaware_studio.scoring.loaded_seat import seat_load, sinkage
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.simulation.materials import ContactMaterial
from bodyaware_studio.simulation.scene import sink_in_weave
from bodyaware_studio.simulation.seat_foam import SeatFoam
from bodyaware_studio.simulation.sitter import Sitter

# The grades for the usual load. The seat's are tuned as the search's start, and the others are assumed.
_USUAL_GRADES = {"seat_ild": 40, "top_ild": 24, "insert_ild": 18, "back_ild": 24, "arm_ild": 34}
_TOP_LAYER_M, _THINNEST_WITH_TOP_M = 0.025, 0.075
_THICKEST_TO_RISE_M = 0.075  # a deeper seat is hard to get out of; assumed
_THICKER_FROM_KG = (100.0, 140.0)  # from each of these, a seat takes the next thicker sheet; assumed
_BEYOND_SIT_BONES_M, _INSERT_LENGTH_M, _INSERT_POSITION_M = 0.09, 0.15, 0.125  # an adult's
# What a chair gains for each metre by which the pelvis sinks: the seat is raised, and what the body meets is lowered.
_WITH_SINKING = {"seat_height": 1.0, "foot_rail_drop": 0.5, "arm_height": -0.6, "lumbar_height": -0.9}  # tuned
_CREST_FOLLOWS = 0.45  # the same share for a back that is only a crest
# A fitted hard seat is high, so that the thighs relieve the sit bones. A soft one is better this much lower; tuned.
_LESS_WHEN_SOFT = {"seat_height": 0.024}
# A seat to rise from stays higher. Its foam would then hold up the knees, so it is shorter, and the feet still bear.
_LESS_TO_RISE = {"seat_height": 0.018, "seat_depth": 0.02}
_ABOVE_LOWEST_M = 0.006  # the search may choose foam that lets the sitter down this much further
_OF_SAG = 0.4  # the share of the webbing's sag that is made up, since its front rail does not sink; tuned


def with_designed_foam(
    chair: Chair, sitters: Sequence[Sitter], support: Support, design: Design, size: Callable[[Chair], Chair]
) -> Chair:
    """Return a generated chair with the foam that suits these sitters best. A hard or an unfitted one is unchanged.

    `size` makes the frame strong enough. It comes before the search, since stouter parts change how one sits.
    """
    if not (design.strength and _is_padded(chair)):
        return chair
    chair = _set_for_first_foam(chair, [each.body for each in sitters], support, design)
    return _with_best_foam(size(chair), sitters, support, design.locks.values)


def with_foam_like(
    chair: Chair, like: Sequence[Chair], bodies: Sequence[Body], support: Support, design: Design
) -> Chair:
    """Return that chair quickly, with the grades of the last of the chairs in `like` in place of a search."""
    if not (design.strength and _is_padded(chair)):
        return chair
    names, locked = [name for name in FOAM_PROPORTIONS if name not in SHEETS or name == "top_foam"], design.locks.values
    kept = {name: each.parameters[name] for each in like for name in names if name in each.parameters}
    return _set_for_first_foam(chair, bodies, support, design).with_parameters({**kept, **locked}, locked)


def refilled(chair: Chair, sitters: Sequence[Sitter], support: Support, locked: Mapping[str, float]) -> Chair:
    """Return an existing chair with new foam for these sitters. Its frame, and its cushions' thickness, are kept."""
    if not _is_padded(chair):
        return chair
    locked = {name: chair.parameters[name] for name in chair.parameters.keys() & {"seat_foam"}} | dict(locked)
    chair = _with_first_foam(chair, [each.body for each in sitters], support, locked)
    return _with_best_foam(chair, sitters, support, locked)


def _is_padded(chair: Chair) -> bool:
    return any(name in chair.parameters for name in SHEETS)


def _with_best_foam(chair: Chair, sitters: Sequence[Sitter], support: Support, locked: Mapping[str, float]) -> Chair:
    if "seat_foam" not in chair.parameters:
        return chair
    return chair.with_parameters(best_seat_foam(chair, sitters, support, locked), locked)


def _with_first_foam(chair: Chair, bodies: Sequence[Body], support: Support, locked: Mapping[str, float]) -> Chair:
    load = max(map(seat_load, bodies))
    foam: dict[str, float] = {name: nearest_grade(load * usual) for name, usual in _USUAL_GRADES.items()}
    if own := chair.parameters.get("seat_foam"):
        foam |= _seat_sizes(min(own, _THICKEST_TO_RISE_M) if USES[support.use].eases_rising else own, bodies, locked)
    return chair.with_parameters({**foam, **locked}, locked)


def _set_for_first_foam(chair: Chair, bodies: Sequence[Body], support: Support, design: Design) -> Chair:
    """Fill a chair that was generated as a hard one, and move its seat, arms and lumbar curve for the sinking."""
    chair, locked = _with_first_foam(chair, bodies, support, design.locks.values), design.locks.values
    if "seat_foam" not in chair.parameters:
        return chair
    sunk = min(_pelvis_drop(chair, body) for body in bodies)
    changes = {name: share * sunk for name, share in _WITH_SINKING.items() if name in chair.parameters}
    if chair.tree and chair.tree.blueprint.style.crest_only:  # it supports the small of the back by itself
        changes["back_height"] = -_CREST_FOLLOWS * sunk
    if not support.table_height:  # or else the elbows decide the height
        less = _less_to_rise(chair, bodies, support) if USES[support.use].eases_rising else _LESS_WHEN_SOFT
        changes |= {name: changes.get(name, 0.0) - min(chair.scale * metres, sunk) for name, metres in less.items()}
    moved = {name: round(chair.parameters[name] + design.strength * change, 3) for name, change in changes.items()}
    return chair.with_parameters({**moved, **locked}, locked)


def _less_to_rise(chair: Chair, bodies: Sequence[Body], support: Support) -> dict[str, float]:
    """Return `_LESS_TO_RISE`, as far as that leaves the seat high enough to count as easy to rise from."""
    rules = USES[support.use].size_rules
    lowest = min(seat_heights(body, rules, support.shoe, 0.0, None)[0] for body in bodies)
    spare = (chair.parameters["seat_height"] - lowest) / chair.scale - _ABOVE_LOWEST_M
    return _LESS_TO_RISE | {"seat_height": min(max(spare, 0.0), _LESS_TO_RISE["seat_height"])}


def _seat_sizes(usual_thickness: float, bodies: Sequence[Body], locked: Mapping[str, float]) -> dict[str, float]:
    """Return the sizes of the seat's layers and of its insert."""
    size, heaviest = max(body.size for body in bodies), max(body.mass for body in bodies)
    steps = sum(heaviest >= kg for kg in _THICKER_FROM_KG)
    thicker = [each / 1000 for each in SHEETS_MM if each / 1000 > usual_thickness + 1e-6]
    thickness = locked.get("seat_foam", [usual_thickness, *thicker][: 1 + steps][-1])
    width = max(body.measured("sit_bone_width") for body in bodies) + size * _BEYOND_SIT_BONES_M
    return {
        "seat_foam": thickness,
        "top_foam": _TOP_LAYER_M if is_sheet(thickness - _TOP_LAYER_M) and thickness >= _THINNEST_WITH_TOP_M else 0.0,
        "insert_width": round(width, 2),
        "insert_length": round(size * _INSERT_LENGTH_M, 2),
        "insert_position": round(size * _INSERT_POSITION_M, 3),
    }


def _pelvis_drop(chair: Chair, body: Body) -> float:
    """Return how much of the pelvis's sinking, into the foam and any webbing, the frame has to make up."""
    assert chair.tree and (padding := padding_of(chair.tree))
    foam, weave = SeatFoam.of(padding).under_pelvis(ContactMaterial.of(padding.seat)), chair.tree.weave
    return sinkage(body, foam) + _OF_SAG * sink_in_weave(weave.membrane if weave else None, body.mass * GRAVITY)
