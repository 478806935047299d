"""Plots the score over seat height, depth and recline. It must have no jumps for a search to fall into."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.evaluation.orderings import TALL_MAN
from bodyaware_studio.evaluation.published import MAN, fitting_sizes
from bodyaware_studio.evaluation.tables import print_table
from bodyaware_studio.io.atomic import write_bytes
from bodyaware_studio.reporting.rendering.plots import figure_png
from bodyaware_studio.scoring.support import Support

_SWEPT = (Person("1.50 m woman", "female", {"stature": 1.5, "weight": 50.0}), MAN, TALL_MAN)
_LENGTHS = np.arange(0.26, 0.681, 0.005)


@dataclass(frozen=True, eq=False)
class _Sweep:
    size: str  # as `plain_chair` names it
    label: str
    values: Array
    scale: float  # from the values' unit to the one that is shown
    measurement: str | None  # of the body, to which the best value is compared


_SWEEPS = (
    _Sweep("height", "seat height, mm (dotted: popliteal height)", _LENGTHS, 1000, "popliteal_height"),
    _Sweep("depth", "seat depth, mm (dotted: buttock-popliteal)", _LENGTHS, 1000, "buttock_popliteal_length"),
    _Sweep("back_angle", "back angle, degrees", np.arange(90.0, 151.0), 1, None),
)


def print_sweeps(studio: Studio, out: Path | None) -> None:
    figure, rows = Figure((12, 3.6), layout="constrained"), []
    panels = figure.subplots(1, len(_SWEEPS))
    for person in _SWEPT:
        body, row = studio.body(person), [person.name]
        height, depth = fitting_sizes(body)
        usual = {"height": height, "depth": depth, "width": 0.56, "back_angle": 100.0}
        for axes, sweep in zip(panels, _SWEEPS, strict=True):
            chairs = [plain_chair(**usual | {sweep.size: value}) for value in sweep.values]
            scores = np.array([studio.sit(person, chair, Support(shoe=0.0)).discomfort for chair in chairs])
            (line,) = axes.plot(sweep.scale * sweep.values, scores, label=person.name)
            axes.set(xlabel=sweep.label)
            best, share = sweep.values[scores.argmin()], ""
            if sweep.measurement:
                axes.axvline(1000 * body.measured(sweep.measurement), color=line.get_color(), linestyle=":")
                share = f" ({best / body.measured(sweep.measurement):.2f})"
            steps = np.abs(np.diff(scores)) / np.minimum(scores[1:], scores[:-1])
            row += [f"{sweep.scale * best:.0f}{share}", f"{100 * steps.max():.1f}"]
        rows.append(row)
    step = "Largest step, %"
    height_label, depth_label = "Best height, mm (of popliteal)", "Best depth, mm (of buttock-popliteal)"
    header = ["", height_label, step, depth_label, step, "Best back, °", step]
    print_table("Sweeps, barefoot, in steps of 5 mm and 1°", header, rows)
    panels[0].set(ylabel="discomfort")
    panels[0].legend()
    if out:
        write_bytes(out / "sweeps.png", figure_png(figure))
