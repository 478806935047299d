"""The `evaluate rockers` command: where rockers rest with their own sitters, and whether other methods agree."""

from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.balancing import LEAST_SWING_DEGREES, on_makers_runners, rests_as_a_lounge_chair
from bodyaware_studio.design.foam import with_foam_like
from bodyaware_studio.evaluation.rocker_checks import by_closed_form, by_mujoco
from bodyaware_studio.evaluation.samples import Pair, discomfort_or_nan, held_out_pairs, shared_studio
from bodyaware_studio.evaluation.tables import format_change, format_share, print_columns, stack_rows
from bodyaware_studio.generators.registry import DEFAULT_GENERATOR
from bodyaware_studio.reporting.rendering.chairs import chair_drawables
from bodyaware_studio.reporting.rendering.pictures import (
    Tile,
    chair_picture,
    contact_sheet,
    sit_drawables,
    sit_picture,
    write_picture,
)
from bodyaware_studio.reporting.rendering.rasteriser import Camera, render
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.training.workers import Workers

_DESIGNED, _MAKERS, _UNCONDITIONED = (
    "Balanced for the sitter",
    "Fitted, by the makers' rule",
    "Unconditioned, by that rule",
)
_CHECKS = {"Closed form": by_closed_form} | ({"MuJoCo": by_mujoco} if find_spec("mujoco") else {})
_WITHIN_DEGREES, _WITHIN_SHARE = 1.0, 0.05
_PICTURED, _TILE_PX = 12, (260, 300)
_Rows = dict[str, dict[str, float]]


def _setting(pair: Pair) -> tuple[Pair, Support]:
    """Return the pair with rockers. Seeds take the uses by turns."""
    support = Support(use=list(USES)[pair.design.seed % len(USES)])
    return replace(pair, design=replace(pair.design, style={"rockers": "pair"}).for_setting(support)), support


def _by_makers_rule(pair: Pair, support: Support, like: Chair) -> Chair:
    """Return the chair that is fitted to the person and made as strong and stable, but is not balanced for them."""
    studio, design = shared_studio(), pair.design
    bodies = [studio.body(pair.person)]
    chair = studio.draft_chair(design, studio.code(design, pair.person, support), scale=like.scale)
    chair = with_foam_like(studio.raised(design, chair, bodies, support), [like], bodies, support, design)
    return on_makers_runners(chair, {}).sized_for(
        studio.design_load([pair.person], support, chair.scale), {}, studio.prepared
    )


def _rest(result: Assessment) -> dict[str, float]:
    names = ("empty_deg", "seated_deg", "seated_back_deg", "period_s", "margin_deg", "imbalance")
    rocking, runners = result.rocking, result.chair.runners
    assert runners is not None
    figures = {name: getattr(rocking, name, None) for name in names}
    return {name: np.nan if value is None else value for name, value in figures.items()} | {
        "in range": bool(rocking and rests_as_a_lounge_chair(rocking)),
        "use": list(USES).index(result.support.use),
        "sound": result.is_sound,
        "radius": 1000 * runners.radius,
        "discomfort": discomfort_or_nan(result),
    }


def _measure(pair: Pair) -> _Rows:
    studio, (pair, support) = shared_studio(), _setting(pair)
    designed = studio.conditioned(pair.design, pair.person, support)
    result = studio.sit(pair.person, designed, support)
    others = {_MAKERS: _by_makers_rule(pair, support, designed)}
    others[_UNCONDITIONED] = studio.unconditioned(pair.design, pair.person, support)
    rows = {_DESIGNED: _rest(result)} | {
        name: _rest(studio.sit(pair.person, each, support)) for name, each in others.items()
    }
    for name, check in _CHECKS.items():
        rows[name] = dict.fromkeys(("empty", "seated", "period"), np.nan)
        if (rocking := result.rocking) and rocking.period_s:
            empty, seated, period = check(result)
            rows[name] = {
                "empty": empty,
                "seated": seated - np.degrees(rocking.tilt),
                "period": period / rocking.period_s - 1,
            }
    return rows


def _spread(values: Array, digits: int = 0) -> str:
    median, low, high = (f"{each:z.{digits}f}" for each in np.nanquantile(values, [0.5, 0.05, 0.95]))
    return f"{median} ({low} to {high})"


def _rests_column(rows: dict[str, Array], makers: dict[str, Array]) -> dict[str, str]:
    has_swing, imbalances = rows["margin_deg"] >= LEAST_SWING_DEGREES, 1000 * np.abs(rows["imbalance"])
    return {
        "Rest within the lounge's angles": format_share(rows["in range"]),
        f"Keep {LEAST_SWING_DEGREES:g}° of swing behind": format_share(has_swing),
        "Both": format_share(rows["in range"] & has_swing),
        "Pass the strength and tipping checks": format_share(rows["sound"]),
        "Seat's slope, empty, °: median (5 to 95 %)": _spread(rows["empty_deg"]),
        "Seat's slope, sat in, °": _spread(rows["seated_deg"]),
        "Back's angle, sat in, °": _spread(rows["seated_back_deg"]),
        "Swing left behind, °": _spread(rows["margin_deg"]),
        "Period, s": _spread(rows["period_s"], 2),
        "Radius, mm": _spread(rows["radius"]),
        "Load's distance from the contact, mm": _spread(imbalances, 1),
        "The same, at worst": f"{np.nanmax(imbalances):.1f}",
    } | ({} if rows is makers else _discomforts(rows, makers))


def _discomforts(rows: dict[str, Array], makers: dict[str, Array]) -> dict[str, str]:
    chosen = {use: rows["use"] == number for number, use in enumerate(USES)}
    return {
        f"Discomfort against the second column: {use}": format_change(
            makers["discomfort"][own], rows["discomfort"][own]
        )
        for use, own in chosen.items()
    }


def _agreement_column(errors: dict[str, Array]) -> dict[str, str]:
    empty, seated, period = (np.abs(errors[name]) for name in ("empty", "seated", "period"))

    def sizes(values: Array) -> str:
        return f"{np.nanmedian(values):.2f}, {np.nanmax(values):.2f}"

    agree = (np.maximum(empty, seated) <= _WITHIN_DEGREES) & (period <= _WITHIN_SHARE)
    return {
        f"Within {_WITHIN_DEGREES:g}° and {100 * _WITHIN_SHARE:g} %": format_share(agree),
        "Rest, empty, °: median and worst difference": sizes(empty),
        "Rest, sat in, °": sizes(seated),
        "Period, %": sizes(100 * period),
    }


def rocker_tiles(result: Assessment) -> list[Tile]:
    """Return pictures of a rocker from the side and at three quarters, empty and sat in."""
    side, rocking = Camera((0.0, 0.62, 0.02), (1.0, 0.0, 0.0), 1.6, _TILE_PX), result.rocking
    return [
        (render(chair_drawables(result.chair).values(), side), result.support.use),
        (
            render(sit_drawables(result), side),
            f"{rocking.empty_deg:z.0f}° to {rocking.seated_deg:z.0f}°" if rocking else "",
        ),
        (chair_picture(result.chair, _TILE_PX), ""),
        (sit_picture(result, _TILE_PX), ""),
    ]


def _pictures(pair: Pair) -> list[Tile]:
    studio, (pair, support) = shared_studio(), _setting(pair)
    return rocker_tiles(studio.sit(pair.person, studio.conditioned(pair.design, pair.person, support), support))


def evaluate_rockers(data: Path, count: int, workers: Workers, out: Path | None) -> None:
    pairs = held_out_pairs(data, DEFAULT_GENERATOR, count)
    measured = workers.map(_measure, pairs, "Rockers")
    columns = {name: stack_rows([each[name] for each in measured]) for name in measured[0]}
    rests = {name: _rests_column(columns[name], columns[_MAKERS]) for name in (_DESIGNED, _MAKERS, _UNCONDITIONED)}
    print_columns(f"Where {len(pairs)} rockers rest with their own sitters", rests)
    print_columns("Agreement with other methods", {name: _agreement_column(columns[name]) for name in _CHECKS})
    if "MuJoCo" not in _CHECKS:
        print("MuJoCo is not installed, so its column is missing. It comes with the `dev` extra.")
    if out:
        tiles = [tile for each in workers.map(_pictures, pairs[:_PICTURED], "Pictures") for tile in each]
        write_picture(out / "rockers.png", contact_sheet(tiles, 8))
