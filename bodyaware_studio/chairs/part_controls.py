"""Maps each part to the style choices and the proportions that shape it, for the editor to show."""

from typing import NamedTuple

from bodyaware_studio.chairs.assembly import Part
from bodyaware_studio.chairs.proportions import PROPORTIONS, UPHOLSTERY


class Controls(NamedTuple):
    slots: tuple[str, ...]  # keys of `STYLES`
    proportions: tuple[str, ...]


def _group(title: str) -> tuple[str, ...]:
    return tuple(name for name, each in PROPORTIONS.items() if each.group == title)


def _foam(*places: str) -> tuple[str, ...]:
    return tuple(name for name in _group(UPHOLSTERY) if name.startswith(places))


REGIONS = ("seat", "back", "arm", "base")  # what can be picked on a chair that has no parts
_STANCE = ("seat_height", "leg_splay", "leg_rake", "leg_taper", "leg_roundness", "turning", "edge_roundness")
_CURVES = ("back_cup", "back_lumbar", "lumbar_height")
_RAILS = ("rail_height", "rail_arch")
_TOP_RAIL = ("back_height", *_RAILS, "back_cup")
# The first of these words that occurs in a part's name decides.
_BY_WORD = {
    "seat_cushion": Controls(("seat",), _group("Seat") + _foam("seat", "top", "insert")),
    "headrest_cushion": Controls(("headrest",), ("headrest_height", "back_height", *_foam("back"))),
    "back_cushion": Controls(("back",), _group("Back") + _foam("back")),
    "cushion": Controls(("arms",), _group("Arms") + _foam("arm")),
    "shell": Controls(("back",), _group("Seat") + _group("Back")),
    "seat": Controls(("seat",), _group("Seat")),
    "headrest": Controls(("headrest",), ("headrest_height", "back_height")),
    "foot_rail": Controls(("foot_rail",), ("foot_rail_drop",)),
    "runner": Controls(("rockers",), _group("Rockers")),
    "arm": Controls(("arms",), _group("Arms")),
    "side_panel": Controls(("arms",), _group("Arms")),
    "front_post": Controls(("base",), _STANCE),
    "post": Controls(
        ("back",), ("back_angle", "back_height", "back_flare", "leg_rake", "post_rise", "turning", *_CURVES[1:])
    ),
    "bow": Controls(("back",), ("back_angle", "back_height", "back_flare", "bow_shoulder", "back_cup")),
    "top_rail": Controls(("back",), _TOP_RAIL),
    **dict.fromkeys(("comb", "crest"), Controls(("back",), ("back_angle", *_TOP_RAIL, "rail_overhang"))),
    "low_rail": Controls(("back",), ("back_cup",)),
    "rung": Controls(("back",), ("slat_count", *_RAILS, *_CURVES)),
    "slat": Controls(("back",), ("slat_count", "slat_share", *_RAILS, *_CURVES)),
    "spindle": Controls(("back",), ("slat_count", *_CURVES)),
    "back": Controls(("back",), _group("Back")),
    "stretcher": Controls(("base",), ("stretcher_height",)),
    "rail": Controls(("base",), ("edge_roundness",)),
}


def controls_of(part: Part | str) -> Controls:
    """Return the controls of a part, or of one of the `REGIONS`."""
    name, sections = (part, ()) if isinstance(part, str) else (part.name, part.sized_by)
    slots, proportions = next((each for word, each in _BY_WORD.items() if word in name), (("base",), _STANCE))
    return Controls(slots, tuple(dict.fromkeys([*proportions, *sections])))
