"""Says which choices of style can go with those that a user has already made."""

from collections.abc import Mapping

from bodyaware_studio.chairs.style import EVERY_STYLE, STYLES, Style, styles_with

LEADING_SLOT = "tradition"  # the choice that the others yield to


def _leading_first(chosen: Mapping[str, str]) -> dict[str, str]:
    return dict(sorted(chosen.items(), key=lambda choice: choice[0] != LEADING_SLOT))


def possible_choices(styles: tuple[Style, ...], chosen: Mapping[str, str], slot: str) -> list[str]:
    """Return the choices for one slot that these styles combine with the choices in the other slots."""
    others = {other: choice for other, choice in chosen.items() if other != slot}
    possible = {
        getattr(style, slot) for style in styles_with(styles, others) if style.backed or style.headrest == "none"
    }
    return [choice for choice in STYLES[slot] if choice in possible]


def without_conflicts(styles: tuple[Style, ...], chosen: Mapping[str, str]) -> dict[str, str]:
    """Return the choices without each one that cannot go with the tradition, or with those before it."""
    kept: dict[str, str] = {}
    for slot, choice in _leading_first(chosen).items():
        if choice in possible_choices(styles, kept, slot):
            kept[slot] = choice
    return kept


def why_impossible(chosen: Mapping[str, str]) -> str:
    """Name a choice that no chair combines with the others, and those that could take its place; or return ""."""
    kept = without_conflicts(EVERY_STYLE, chosen)
    if (slot := next((slot for slot in chosen if slot not in kept), None)) is None:
        return ""
    for other in list(kept)[::-1]:  # leave only the choices that cause the conflict
        fewer = {name: choice for name, choice in kept.items() if name != other}
        kept = kept if chosen[slot] in possible_choices(EVERY_STYLE, fewer, slot) else fewer
    given = " and ".join(f"{name}={choice}" for name, choice in kept.items())
    able = " or ".join(possible_choices(EVERY_STYLE, kept, slot))
    return f"{slot}={chosen[slot]} cannot go with {given}, which allows {slot}={able}."
