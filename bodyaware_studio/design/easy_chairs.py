"""The upholstery that a seed draws when its chair is for lounging, or for someone who needs help to rise."""

from functools import lru_cache

import numpy as np

from bodyaware_studio.chairs.style import BARE_SLOTS, EVERY_STYLE, styles_with

# The share of seeds that draw each kind, and its choices. A tuple offers several, all equally likely.
_EASY = {"seat": ("upholstered", "webbed"), "back": ("upholstered",)}
_KINDS: tuple[tuple[float, dict[str, tuple[str, ...]]], ...] = (
    (0.34, {"arms": ("upholstered",)} | _EASY | {"base": ("apron",)}),  # an armchair with closed sides
    (0.32, _EASY | {"arms": ("padded", "padded", "open"), "base": ("apron", "braced")}),  # one with a wooden frame
    (0.07, _EASY | {"arms": ("none",), "base": ("apron",)}),  # a slipper chair
    (0.15, {"seat": ("upholstered",), "arms": ("open",)}),  # a slip seat in the seed's own frame
    (0.12, {}),  # the seed's own hard chair
)
_Choices = frozenset[tuple[str, str]]


@lru_cache(64)
def padded_style(seed: int, chosen: _Choices, eases_rising: bool) -> tuple[tuple[str, str], ...]:
    """Return the chosen style with as many of the seed's own choices as go with it. Doing so twice changes nothing."""
    style = dict(sorted(chosen))
    if style.get("seat") in BARE_SLOTS["seat"] and style.get("back") != "upholstered":  # a hard chair was asked for
        return tuple(style.items())
    random = np.random.default_rng([seed, len(_KINDS)])
    kind = _KINDS[random.choice(len(_KINDS), p=[share for share, _ in _KINDS])][1]
    drawn = {slot: choices[random.integers(len(choices))] for slot, choices in kind.items()}
    if eases_rising and drawn:  # it takes arms to push on, and a firm base, since webbing lets the hips down
        drawn |= {"seat": "upholstered", "arms": "padded" if drawn["arms"] == "none" else drawn["arms"]}
    possible = styles_with(EVERY_STYLE, style)
    if not any(each.cushioned_seat for each in possible):  # such as a Windsor, which keeps all of its own parts
        return tuple(style.items())
    for slot, choice in drawn.items():
        if slot not in style and (narrower := styles_with(possible, {slot: choice})):
            style[slot], possible = choice, narrower
    return tuple(sorted(style.items()))
