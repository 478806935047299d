"""Says how to set a rocker's legs out on its runners, and how to check its balance before anything is glued."""

import numpy as np
from reportlab.platypus import Flowable, KeepTogether

from bodyaware_studio.fabrication.workshop.runner_layout import RunnerLayout
from bodyaware_studio.geometry.outlines import silhouette
from bodyaware_studio.reporting.exports import ink
from bodyaware_studio.reporting.exports.page import table
from bodyaware_studio.reporting.exports.pen import DrawingFlowable, DrawingView, Pen, scale_to_fit
from bodyaware_studio.reporting.exports.shop.job import ShopJob, heading, note

_SIDE_VIEW = np.array([[0.0, 0, 1], [0, 1, 0]])
_TALLEST_MM, _MARGIN_MM, _UNDER_FLOOR_MM = 112.0, 24.0, 26.0
_TRIAL_CUT_M = 0.003


def _rests(job: ShopJob) -> dict[str, float]:
    """Return the tilt of each rest that can be checked. A pack that several people share has only the empty one."""
    rocking = None if job.subject.shared else job.subject.result.rocking
    return {"Empty": 0.0} | ({"Sat in": rocking.tilt} if rocking else {})


def _side_view(job: ShopJob, layout: RunnerLayout) -> DrawingFlowable:
    """Draw the empty chair on the floor, with the marks on its runner."""
    runners, fmt = layout.runners, job.fmt
    outline = [np.vstack([loop, loop[0]]) / 1000 for loop in silhouette(job.subject.result.chair.solid, _SIDE_VIEW)]
    points = np.concatenate(outline)
    low, high = points.min(axis=0), points.max(axis=0)
    scale = scale_to_fit(high - low, (job.room[0] - 2 * _MARGIN_MM, _TALLEST_MM))
    view = DrawingView(np.array([job.room[0] / 2 - 500 * (low[0] + high[0]) / scale, _UNDER_FLOOR_MM]), scale)
    ends = runners.at(np.array(layout.ends)) @ _SIDE_VIEW.T
    holes = {job.items[joint.part].contacts[joint].letter: hole @ _SIDE_VIEW.T for joint, hole in layout.holes.items()}

    def paint(pen: Pen) -> None:
        pen.lines(map(view, outline))
        pen.lines([view([(low[0] - 0.05, 0), (high[0] + 0.05, 0)])], colour=ink.GREY)
        pen.chain(view, 0, _UNDER_FLOOR_MM - 12, -1, [*ends[:, 0], *(hole[0] for hole in holes.values())], fmt)
        for letter, hole in holes.items():
            pen.cross(view(hole), 1.2, ink.BLUE)
            pen.text(view(hole) + [6, 4], letter, bold=True, colour=ink.BLUE)
        for way, (name, tilt) in zip((1, -1), sorted(_rests(job).items(), key=lambda rest: rest[1]), strict=False):
            mark = view(runners.at(tilt) @ _SIDE_VIEW.T)
            foot = np.array([mark[0], _UNDER_FLOOR_MM - 5])
            pen.lines([(mark, foot)], colour=ink.BLUE)
            pen.text(foot + [way, 0], name, (1 - way) / 2, colour=ink.BLUE)
        for (z, y), side in zip(ends, (-1, 1), strict=True):
            pen.chain(view, 1, view([z, 0])[0] + 4 * side, side, (0.0, y), fmt)

    return DrawingFlowable((job.room[0], view(high)[1] + 3), paint)


def _steps(job: ShopJob, layout: RunnerLayout) -> list[str]:
    fmt, runners, (rear, front) = job.fmt, layout.runners, layout.holes.values()
    behind, ahead = (fmt.with_unit(layout.from_tail(runners.tilt_under(hole))) for hole in (rear, front))
    marks = layout.marks
    drop = fmt.with_unit(_TRIAL_CUT_M * layout.tilt_per_cut() * marks.apart)
    where = f"under the seat on its middle line, {fmt.with_unit(marks.inset)} behind its front edge and "
    where += f"{fmt.with_unit(marks.apart)} behind that"
    if job.assembly.weave:
        where = "on top of the front and rear seat rails, in the middle"
    return [
        f"Make both runners on one form, and fair their undersides together to a radius of "
        f"{fmt.with_unit(runners.radius)}. A flat or a bump there is felt at every swing. Take the tapers off the top.",
        f"Lay a tape along each underside from the tail. Mark the rear leg at {behind} and the front leg at {ahead}, "
        "and square both marks up to the top. Mark where it should touch the floor too, from the table.",
        f"Stand the runners with their marks in line across the chair, and their middles {fmt.with_unit(2 * rear[0])} "
        f"apart at the rear legs and {fmt.with_unit(2 * front[0])} at the front. Try the chair on them, and drill. "
        "A runner's two holes are parallel, so that it can go on: pare the legs' tenons to that line.",
        f"Make two marks {where}. Fit the runners dry. Put every other part in place too, with the foam of any "
        "cushions, and let the chair come to rest on a hard, level floor. Compare it with the table, and see that it "
        "does not creep round as it rocks.",
        f"If the seat rises too little, cut back the rear legs' shoulders and tenons: {fmt.with_unit(_TRIAL_CUT_M)} "
        f"adds about {drop} to the rise. If it rises too much, cut the front legs' instead. Moving the chair along the "
        "runners would not change its rest, but only the swing that is left at each end. Glue when it is right.",
    ]


def setting_out_runners(job: ShopJob) -> list[Flowable]:
    if (layout := RunnerLayout.of(job.assembly)) is None:
        return []
    rows = [(name, *map(job.fmt, layout.at_rest(tilt))) for name, tilt in _rests(job).items()]
    header = (
        "At rest",
        "Touches the floor, from the tail",
        "Tail's height",
        "Nose's height",
        "Seat's rise to the front mark",
    )
    intro = "The drawings show the chair as it rests empty. Its sitter sits back, with their feet on the floor."
    title = heading(f"Setting out the runners ({job.items[layout.part].number}), and checking the balance")
    checks = table([header, *rows], job.columns(22, 0, 28, 28, 52))
    return [
        KeepTogether(
            [title, note(intro), _side_view(job, layout), checks, note(""), job.step_table(_steps(job, layout))]
        )
    ]
