"""Names what can be seen to differ between two chairs of parts, apart from their measured dimensions."""

import re
from collections import Counter
from collections.abc import Iterator

from bodyaware_studio.chairs.assembly import Assembly
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.materials import STACKED_PLYWOOD
from bodyaware_studio.chairs.proportions import MEASURED, PROPORTIONS, UPHOLSTERY, Unit, label, scaled_value
from bodyaware_studio.reporting.wording.styles import describe_slot
from bodyaware_studio.reporting.wording.upholstery import foam_changes
from bodyaware_studio.text import join_and

# The least change that can be seen, in metres, degrees, shares and counts. These are assumed.
_VISIBLE = {Unit.LENGTH: 0.01, Unit.ANGLE: 2.0, Unit.SHARE: 0.05, Unit.COUNT: 1}
_VISIBLE_CURVE_M, _VISIBLE_SECTION_M = 0.004, 0.002
_CURVES = ("seat_cup", "seat_dish", "seat_roll", "back_lumbar")
_OPTIONAL_SLOTS = ("back", "arms", "headrest", "foot_rail")
# What the chair has when a proportion grows, and when it shrinks. Any other is called by its label.
_PHRASES = {
    "seat_flare": ("a more flared seat", "a squarer seat"),
    "seat_waist": ("a more waisted seat", "a more oval seat"),
    "seat_cup": ("a more cupped seat", "a less cupped seat"),
    "seat_dish": ("a deeper hollow", "a shallower hollow"),
    "dish_position": ("the hollow further forward", "the hollow further to the rear"),
    "seat_roll": ("a more rolled front edge", "a less rolled front edge"),
    "seat_corner": ("rounder seat corners", "sharper seat corners"),
    "back_flare": ("a more flared back", "a less flared back"),
    "back_cup": ("a more curved back", "a flatter back"),
    "back_lumbar": ("a fuller lumbar curve", "a slighter lumbar curve"),
    "lumbar_height": ("the lumbar curve higher", "the lumbar curve lower"),
    "back_corner": ("rounder back corners", "sharper back corners"),
    "back_opening": ("a larger gap under the back", "a smaller gap under the back"),
    "rail_height": ("broader back rails", "narrower back rails"),
    "rail_arch": ("more arched back rails", "straighter back rails"),
    "rail_overhang": ("a crest that overhangs more", "a crest that overhangs less"),
    "bow_shoulder": ("a squarer bow", "a rounder bow"),
    "post_rise": ("posts that stand higher over the top rail", "posts that end nearer the top rail"),
    "slat_share": ("broader slats", "narrower slats"),
    "headrest_height": ("a taller headrest", "a shorter headrest"),
    "headrest_reach": ("the headrest further forward", "the headrest further back"),
    "arm_reach": ("longer arms", "shorter arms"),
    "arm_width": ("broader arms", "narrower arms"),
    "leg_splay": ("more splay in the legs", "less splay in the legs"),
    "leg_rake": ("more rake in the rear legs", "less rake in the rear legs"),
    "leg_taper": ("less tapered legs", "more tapered legs"),
    "leg_roundness": ("rounder legs", "squarer legs"),
    "turning": ("another pattern of turning", "another pattern of turning"),
    "stretcher_height": ("higher stretchers", "lower stretchers"),
    "foot_rail_drop": ("the foot rail further under the seat", "the foot rail nearer the seat"),
    "edge_roundness": ("softer edges", "crisper edges"),
    "runner_radius": ("flatter runners", "more curved runners"),
    "runner_tail": ("runners that reach further behind", "runners that reach less far behind"),
    "runner_nose": ("runners that reach further ahead", "runners that reach less far ahead"),
}
_SECTIONS = {
    "leg_size": "legs",
    "post_size": "posts",
    "apron_height": "seat rails",
    "apron_thickness": "seat rails",
    "stretcher_size": "stretchers",
    "foot_rail_size": "foot rail",
    "seat_thickness": "seat",
    "shell_thickness": "panels",
    "back_thickness": "back rails",
    "slat_thickness": "slats",
    "arm_thickness": "arms",
    "arm_post_size": "arm posts",
    "runner_height": "runners",
    "runner_width": "runners",
}


def _least_visible(name: str) -> float:
    if PROPORTIONS[name].is_section:
        return _VISIBLE_SECTION_M
    return _VISIBLE_CURVE_M if name in _CURVES else _VISIBLE[PROPORTIONS[name].unit]


def _visible_changes(old: Blueprint, new: Blueprint) -> dict[str, bool]:
    """Return whether each proportion that is seen to change grew, beyond any change in the whole chair's scale."""
    told_apart = (*MEASURED, "slat_count")  # the parts themselves are counted, and the foam has its own words
    names = (name for name in new.values if name not in told_apart and PROPORTIONS[name].group != UPHOLSTERY)
    # Legs that could not splay stood upright. Any other new proportion belongs to a new part, which is named itself.
    before = {"leg_splay": 0.0, **old.values}
    moves = {
        name: new[name] - scaled_value(name, before[name], new.scale / old.scale) for name in names if name in before
    }
    return {name: move > 0 for name, move in moves.items() if abs(move) >= _least_visible(name) - 1e-9}


def _counts(assembly: Assembly) -> Counter[str]:
    counts = Counter[str]()
    for part in assembly.parts:
        counts[part.label] += part.quantity
    return counts


def _counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"


def _choices(before: Assembly, after: Assembly) -> Iterator[str]:
    """Yield the changes of style and material. An added part is left out, since it is named with its reason."""
    old, new = before.blueprint, after.blueprint
    for slot, was, choice in zip(new.style._fields, old.style, new.style, strict=True):
        if was != choice and not (slot in _OPTIONAL_SLOTS and was == "none"):
            yield describe_slot(new.style, slot) or f"no {label(slot).lower()}"
    if old.wood != new.wood:
        yield f"{new.wood} in place of {old.wood}".replace("-", " ")
    if old.style.padded and new.style.padded and old.fabric != new.fabric:
        yield f"{new.fabric} in place of {old.fabric}".replace("-", " ")
    yield from foam_changes(old, new)
    is_of_wood = new.style.plank and new.style.contoured
    if (is_plywood := new.seat_grain == STACKED_PLYWOOD) != (old.seat_grain == STACKED_PLYWOOD) and is_of_wood:
        yield "a seat of stacked plywood" if is_plywood else "a seat of solid wood"
    if old.carving and not new.carving:
        yield "no carving"


def _is_another_design(old: Blueprint, new: Blueprint) -> bool:
    first, second = old.style, new.style
    other_back = first.backed and second.backed and first.back != second.back
    return other_back or (first.tradition, first.tubular, first.stick) != (
        second.tradition,
        second.tubular,
        second.stick,
    )


def _merged(phrases: list[str]) -> list[str]:
    """Join "a deeper hollow" and "the hollow further forward" as "a deeper hollow set further forward"."""
    merged: list[str] = []
    for phrase in phrases:
        moved = re.fullmatch(r"the (.+) (further .+|higher|lower)", phrase)
        if moved and merged and merged[-1].endswith(moved[1]):
            merged[-1] += f" set {moved[2]}"
        else:
            merged.append(phrase)
    return merged


def describe_looks(before: Assembly, after: Assembly, follows: bool) -> list[str]:
    """Return up to three sentences. `follows` says that they come after one on the chair's sizes."""
    old, new, phrases = before.blueprint, after.blueprint, list(_choices(before, after))
    start = "It also has" if follows else "It has"
    if _is_another_design(old, new):
        return [f"{start} {join_and([*phrases, 'the details of another design'])}."]
    had, has = _counts(before), _counts(after)
    for part in dict.fromkeys([*had, *has]):
        # The parts that come and go with a choice of style are named by that choice.
        if had[part] != has[part] and (old.style == new.style or (had[part] and has[part])):
            phrases.append(f"{_counted(has[part], part)} in place of {had[part] or 'none'}")
    sections: dict[bool, dict[str, None]] = {True: {}, False: {}}
    for name, grew in _visible_changes(old, new).items():
        if PROPORTIONS[name].is_section:
            noun = (
                "spindles" if name == "slat_thickness" and has["spindle"] else _SECTIONS.get(name, label(name).lower())
            )
            sections[grew][noun] = None
        else:
            phrases.append(_PHRASES.get(name, [f"{word} {label(name).lower()}" for word in ("more", "less")])[not grew])
    sentences = [f"{start} {join_and(_merged(phrases))}."] if phrases else []
    if new.scale != old.scale:
        sentences.insert(0, f"The whole chair is made at {100 * new.scale / old.scale:.0f} % of the size.")
    clauses = [
        f"the {join_and(nouns)} {'are' if nouns[1:] or nouns[0].endswith('s') else 'is'} {word}"
        for nouns, word in zip(map(list, sections.values()), ("stouter", "slimmer"), strict=True)
        if nouns
    ]
    return sentences + ([f"T{'; '.join(clauses)[1:]}."] if clauses else [])
