"""Plots flat pressure maps as a Matplotlib figure."""

import io
from collections.abc import Sequence

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.reporting.rendering.palette import COLOUR_MAP, pressure_colours, scale_ticks
from bodyaware_studio.reporting.rendering.shaping import font_properties, force_left_to_right, shorten_to_width
from bodyaware_studio.reporting.rendering.staging import shared_scale_top
from bodyaware_studio.reporting.units import Units

_TITLE_POINTS, _TITLE_WIDTH_POINTS = 12, 210


def figure_png(figure: Figure) -> bytes:
    stream = io.BytesIO()
    figure.savefig(stream, format="png", dpi=150)
    return stream.getvalue()


def pressure_figure(results: Sequence[Assessment], titles: Sequence[str], units: Units) -> Figure:
    """Plot each sit's back map above its seat map, as seen from in front, on one colour scale."""
    figure, top = Figure((3.1 * len(results) + 1.1, 6.0), layout="constrained"), shared_scale_top(results)
    unit, per_unit = ("inches", 25.4) if units.imperial else ("mm", 1.0)
    panels = figure.subplots(2, len(results), squeeze=False)
    for column, (result, title) in enumerate(zip(results, titles, strict=True)):
        title = shorten_to_width(title, _TITLE_WIDTH_POINTS, _TITLE_POINTS)
        font = font_properties(title, _TITLE_POINTS)
        panels[0, column].set_title(force_left_to_right(title), parse_math=False, fontproperties=font)
        for axes, mat, is_back in zip(panels[::-1, column], result.mats or (None, None), (False, True), strict=True):
            axes.set_facecolor("#f1f2f4")
            if mat is None:
                axes.set(xticks=[], yticks=[])
                axes.text(0.5, 0.5, "cannot sit", ha="center", transform=axes.transAxes)
                continue
            extent = (mat.across_mm[0] / per_unit, mat.across_mm[-1] / per_unit, 0, mat.along_mm[-1] / per_unit)
            axes.imshow(pressure_colours(mat.kpa, top), extent=extent, origin="lower", interpolation="bilinear")
            axes.set_ylabel(f"{unit} up the back" if is_back else f"{unit} towards the front")
            axes.yaxis.set_inverted(not is_back)
    scale = ScalarMappable(PowerNorm(0.5, 0, top * units.per_kpa), COLOUR_MAP)
    ticks = scale_ticks(top * units.per_kpa)
    figure.colorbar(scale, ax=np.ravel(panels).tolist(), ticks=ticks, label=units.pressure_name, shrink=0.7, aspect=30)
    return figure
