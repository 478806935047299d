"""Compares designed foam with a solid seat and with an upholsterer's usual foam, on held-out people."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.foam import BOTTOMED_OUT, GRADES, usual_foam
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.upholstery import cushions_of
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.specification import Design
from bodyaware_studio.evaluation.referee.calculix import find_calculix
from bodyaware_studio.evaluation.referee.cases import Case
from bodyaware_studio.evaluation.referee.cushions import calculix_peak, cushion_case
from bodyaware_studio.evaluation.referee.indentation import indentation_load
from bodyaware_studio.evaluation.samples import (
    Pair,
    discomfort_or_nan,
    held_out_pairs,
    peak_or_nan,
    person_for,
    shared_studio,
)
from bodyaware_studio.evaluation.seams import check_covers
from bodyaware_studio.evaluation.tables import (
    batches,
    format_change,
    format_count,
    format_share,
    print_columns,
    print_table,
    stack_rows,
)
from bodyaware_studio.reporting.rendering.pictures import chair_picture, contact_sheet, write_picture
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.training.workers import Workers

_SLIP_SEATS = "Slip seats, everyday"
# Each column's use, and the style that is asked for. A lounge or an easy-rise seed draws its own upholstery.
_KINDS: dict[str, tuple[str, dict[str, str]]] = {
    _SLIP_SEATS: ("everyday", {"seat": "upholstered"}),
    "Lounge seeds": ("lounge", {}),
    "Easy-rise seeds": ("easy-rise", {}),
}
_BASELINES = {
    "solid": "a solid seat",
    "usual": "the usual foam in the same frame",
    "reset": "the usual foam in a frame that is set for it",
    "rule": "the rule's foam, before the search",
}
_SHEET_SEEDS, _PER_SHEET = range(7000, 7100), 48
_Row = dict[str, object]


def _sits(pair: Pair, support: Support) -> dict[str, Assessment]:
    """Seat the person in their designed chair and in each baseline. Return only the first if its seat is hard."""
    studio, design, person = shared_studio(), pair.design.for_setting(support), pair.person
    chairs = {"designed": (chair := studio.conditioned(design, person, support))}
    if chair.tree and (style := chair.tree.blueprint.style).cushioned_seat:
        usual = usual_foam(chair.parameters["seat_foam"])
        hard = style._replace(seat="solid", arms="padded" if style.closed_arms else style.arms)
        chairs |= {
            "solid": studio.conditioned(replace(design, style=hard._asdict()), person, support),
            "usual": chair.with_parameters(usual, {}),
            "reset": studio.conditioned(replace(design, locks=Locks(usual)), person, support),
            "rule": studio.draft_variant("conditioned", design, studio.body(person), support, []),
        }
    return {name: studio.sit(person, each, support) for name, each in chairs.items()}


def _measure(pair: Pair, support: Support) -> _Row | None:
    sits = _sits(pair, support)
    designed, usual = sits["designed"], sits.get("usual")
    if not (usual and usual.chair.tree and designed.chair.tree and designed.scene):
        return None
    row: _Row = {f"{name} peak": peak_or_nan(each) for name, each in sits.items()}
    row |= {f"{name} discomfort": discomfort_or_nan(each) for name, each in sits.items()}
    foam, bmi = designed.chair.tree.blueprint, designed.body.bmi
    seat, covers = cushions_of(designed.chair.tree)[0], check_covers(designed.chair)
    return row | {
        "compression": designed.scores.foam_compression if designed.scores else np.nan,
        "is sound": designed.is_sound,
        "height fits": designed.fit[0].verdict == "fits",
        "solid height fits": sits["solid"].fit[0].verdict == "fits",
        "is armchair": foam.style.closed_arms,
        "has insert": foam["insert_width"] > 0,
        "at bound": any(each.ild in (GRADES[0], GRADES[-1]) for each in (*seat.layers, seat.insert) if each),
        "kg": designed.body.mass,
        "thickness": foam["seat_foam"],
        "firmness": designed.scene.pelvis_material.half_travel_pa,
        "seam": covers.seam_mm,
        "girth": covers.girth_share,
        "cases": (cushion_case(foam, bmi), cushion_case(usual.chair.tree.blueprint, bmi)),
    }


def _measure_all(kind: str, pairs: Sequence[Pair]) -> list[_Row | None]:
    use, style = _KINDS[kind]
    return [_measure(replace(pair, design=replace(pair.design, style=style)), Support(use=use)) for pair in pairs]


def _column(rows: dict[str, Array], count: int) -> dict[str, str]:
    peak, discomfort = rows["designed peak"], rows["designed discomfort"]
    cells = {
        "Padded seats; of which armchairs with closed sides": f"{len(peak)} of {count}; {rows['is armchair'].sum()}",
        "Seated; and the chair holds and stands": f"{format_count(np.isfinite(peak))}; {rows['is sound'].sum()}",
        "Mean peak, kPa; mean discomfort": f"{np.nanmean(peak):.1f}; {np.nanmean(discomfort):.2f}",
    }
    for name, words in _BASELINES.items():
        cells[f"Peak, against {words}"] = format_change(rows[f"{name} peak"], peak)
        cells[f"Discomfort, against {words}"] = format_change(rows[f"{name} discomfort"], discomfort)
    compression, fits = rows["compression"], (rows["height fits"], rows["solid height fits"])
    return cells | {
        "Bottomed out; the most that a layer is compressed": (
            f"{format_count(compression > BOTTOMED_OUT)}; {100 * np.nanmax(compression):.0f} %"
        ),
        "The height sat at is within the use's rule; on the solid seat": "; ".join(map(format_count, fits)),
        "Has an insert": format_count(rows["has insert"]),
        "Has the softest or the firmest grade that is sold": format_count(rows["at bound"]),
        "Greatest difference between the two sides of a seam, mm": f"{rows['seam'].max():.2f}",
        "Greatest error in a cover's girth, against its cushion, %": f"{100 * rows['girth'].max():.1f}",
    }


def _print_by_weight(rows: dict[str, Array]) -> None:
    kg, thickness, firmness = rows["kg"], 1000 * rows["thickness"], rows["firmness"] / 1000
    quarters = [
        [
            f"{kg[each].min():.0f} to {kg[each].max():.0f}",
            f"{thickness[each].mean():.0f}",
            f"{firmness[each].mean():.1f}",
        ]
        for each in np.array_split(np.argsort(kg), 4)
    ]
    header = ["Weight, kg", "Mean thickness, mm", "Mean pressure at half travel under the pelvis, kPa"]
    print_table("Slip seats by the sitter's weight", header, quarters)
    print(f"Weight against thickness × firmness: Spearman's {spearmanr(kg, thickness * firmness).statistic:.2f}.\n")


def _print_referee(rows: dict[str, Array], workers: Workers) -> None:
    cases: list[Case] = rows["cases"].ravel().tolist()
    designed, usual = np.reshape(workers.map(calculix_peak, cases, "CalculiX"), (-1, 2)).T
    ours = rows["designed peak"] - rows["usual peak"]
    solved = np.isfinite(designed + usual + ours)
    agrees = ((designed < usual) == (ours < 0))[solved]
    header = ["Pairs solved", "Agrees on which presses less", "Its peak on the designed foam, against the usual"]
    print_table(
        "CalculiX on the slip seats",
        header,
        [[format_count(solved), format_share(agrees), format_change(usual, designed)]],
    )


def _write_sheet(out: Path) -> None:
    """Draw the first padded chairs that a run of seeds gives to people of every size, by turns for each use."""
    tiles = []
    for seed in _SHEET_SEEDS:
        use = ("lounge", "easy-rise")[seed % 2]
        chair = shared_studio().conditioned(Design(seed=seed), person_for(seed), Support(use=use))
        if chair.tree and chair.tree.blueprint.style.padded:
            tiles.append((chair_picture(chair, (250, 290)), f"{use} {seed}"))
        if len(tiles) == _PER_SHEET:
            break
    write_picture(out / "padded-chairs.png", contact_sheet(tiles, 8))


def evaluate_upholstery(data: Path, count: int, workers: Workers, out: Path | None) -> None:
    find_calculix()
    pairs, measured = batches(held_out_pairs(data, "parts", count), 10), {}
    for kind in _KINDS:
        found = workers.map(partial(_measure_all, kind), pairs, kind)
        measured[kind] = stack_rows([row for batch in found for row in batch if row])
    print_columns("Designed foam", {kind: _column(rows, count) for kind, rows in measured.items()})
    _print_by_weight(measured[_SLIP_SEATS])
    errors = [100 * (indentation_load(grade) / grade - 1) for grade in GRADES]
    print(f"The simulated indentation test gives each grade within {max(map(abs, errors)):.2f} %.\n", flush=True)
    if out:
        _write_sheet(out)
    _print_referee(measured[_SLIP_SEATS], workers)
