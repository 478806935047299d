"""The carved hollows whose gain over a flat seat the referee judges."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.carving import MAX_DEPTH_M
from bodyaware_studio.chairs.foam import Layer
from bodyaware_studio.errors import StudioError
from bodyaware_studio.evaluation.referee.calculix import solve
from bodyaware_studio.evaluation.referee.cases import ACROSS, Case
from bodyaware_studio.evaluation.referee.deck import write_deck
from bodyaware_studio.evaluation.referee.presses import press_with_springs

FLAT_SEATS = [Case(part, "flat", bmi, 1.0) for part in ("sit bone", "thigh") for bmi in (19.0, 25.0, 33.0)]
_IMPRINT_FOAM = Layer(0.05, 50)
_TOO_NARROW, _TOO_SHALLOW = 0.6, 0.5  # shares of the right size
_BOWL_WIDTHS_M = np.arange(0.04, 0.161, 0.01)
_SANDING = 6.0  # the sigma that rounds a hollow's rim, in steps of `ACROSS`


def _cut(flat: Case, name: str, heights: Array) -> Case:
    heights = np.minimum(heights - heights.min(), MAX_DEPTH_M)
    return replace(flat, support=name, hollow=tuple(gaussian_filter1d(heights, _SANDING, mode="mirror")))


def carved_seats(flat: Case) -> list[Case]:
    """Return hollows of the shape that the loaded skin takes in foam, and the bowl that the springs like best."""
    in_foam = replace(flat, layers=(_IMPRINT_FOAM,))
    if (imprint := solve(write_deck(in_foam))) is None:
        raise StudioError(f"CalculiX did not converge on the case that shapes a hollow: {in_foam}.")
    x, y = imprint.skin[imprint.underside].T
    matched = _cut(flat, "matched to the loaded shape", np.interp(ACROSS, x, y))
    # A search finds whatever the springs get wrong, so this one is the hardest test of them.
    bowls = [_cut(flat, "best by the springs", -MAX_DEPTH_M * np.exp(-((ACROSS / w) ** 2))) for w in _BOWL_WIDTHS_M]
    return [
        matched,
        _cut(flat, "too narrow", np.interp(ACROSS / _TOO_NARROW, x, y)),
        replace(matched, support="too shallow", hollow=tuple(_TOO_SHALLOW * np.array(matched.hollow))),
        min(bowls, key=lambda bowl: press_with_springs(bowl).peak),
    ]
