"""`evaluate traditions`: whether fitting keeps the look, what it gains in each tradition, and pictures to judge."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.style import STYLES, TRADITIONS
from bodyaware_studio.design.specification import Design
from bodyaware_studio.evaluation.samples import Pair, discomfort_or_nan, held_out_pairs, person_for, shared_studio
from bodyaware_studio.evaluation.tables import batches, format_change, format_share, print_table, stack_rows
from bodyaware_studio.reporting.rendering.chairs import chair_drawables
from bodyaware_studio.reporting.rendering.photograph import photograph
from bodyaware_studio.reporting.rendering.pictures import contact_sheet, on_white, write_picture
from bodyaware_studio.reporting.rendering.rasteriser import PORTRAIT_VIEW
from bodyaware_studio.training.workers import Workers

_SAME_HEIGHT = 0.2  # the share by which a back's height may change, and still be the same back
_PER_TRADITION, _FIRST_SEED, _PER_SHEET, _IN_MANUAL = 10, 2000, 10, 5
_DEFAULT_SEEDS = range(180, 210)  # the drafting was improved while looking at those before
_CLIENT = Person("Client", "female", {"stature": 1.58, "weight": 61.0})


def _parts(chair: Chair) -> Counter[str]:
    """Count the chair's parts by name."""
    assert chair.tree is not None
    return Counter(part.name for part in chair.tree.parts for _ in range(part.quantity))


def _compare(pair: Pair) -> dict[str, object]:
    studio, design, person = shared_studio(), pair.design, pair.person
    own, fitted = studio.unconditioned(design, person), studio.conditioned(design, person)
    assert own.tree is not None
    return {
        "tradition": own.tree.blueprint.style.tradition,
        "height": studio.sizes(fitted)["back_height"] / studio.sizes(own)["back_height"] - 1,
        "same_parts": _parts(own) == _parts(fitted),
        "before": discomfort_or_nan(studio.sit(person, own)),
        "after": discomfort_or_nan(studio.sit(person, fitted)),
    }


def _compare_all(pairs: Sequence[Pair]) -> list[dict[str, object]]:
    return [_compare(pair) for pair in pairs]


def _row(title: str, columns: dict[str, Array], rows: Array) -> list[str]:
    change, same, before, after = (columns[name][rows] for name in ("height", "same_parts", "before", "after"))
    return [
        title,
        str(rows.sum()),
        format_share((np.abs(change) <= _SAME_HEIGHT) & same),
        f"{100 * np.abs(change).max():.0f} %",
        f"{np.nanmean(before):.1f} / {np.nanmean(after):.1f}",
        format_change(before, after),
    ]


def _picture(chair: Chair) -> Image.Image:
    return on_white(photograph(chair_drawables(chair).values(), PORTRAIT_VIEW, (380, 480)))


def _write_sheets(out: Path, name: str, designs: Sequence[Design], client: Person | None = None) -> None:
    """Write numbered pictures of the chairs, fitted to one client or else to a different adult each."""
    chairs = [shared_studio().conditioned(design, client or person_for(design.seed)) for design in designs]
    tiles = [(_picture(chair), str(number)) for number, chair in enumerate(chairs, start=1)]
    for number, sheet in enumerate(batches(tiles, _PER_SHEET), start=1):
        write_picture(out / f"{name}-{number}.png", contact_sheet(sheet, _PER_SHEET // 2))


def evaluate_traditions(data: Path, count: int, workers: Workers, out: Path | None) -> None:
    compared = workers.map(_compare_all, batches(held_out_pairs(data, "parts", count), 20), "Fitting")
    columns = stack_rows([row for batch in compared for row in batch])
    groups = {"All": np.ones(count, bool)} | {name: columns["tradition"] == name for name in STYLES["tradition"]}
    header = ["Tradition", "Pairs", "Same parts, and a back within 20 %", "Greatest change in its height"]
    rows = [_row(title, columns, rows) for title, rows in groups.items() if rows.any()]
    print_table("Fitting keeps the look", [*header, "Mean discomfort: unconditioned / fitted", "Change"], rows)
    if out:
        firsts = [Design(seed=seed, style={"tradition": name}) for name in TRADITIONS for seed in range(_IN_MANUAL)]
        tiles = [(_picture(shared_studio().unconditioned(design)), "") for design in firsts]
        write_picture(out / "traditions.jpg", contact_sheet(tiles, _IN_MANUAL))
        shuffled = np.random.default_rng(0).permutation(np.repeat(TRADITIONS, _PER_TRADITION)).tolist()
        designs = [Design(seed=_FIRST_SEED + row, style={"tradition": name}) for row, name in enumerate(shuffled)]
        _write_sheets(out, "unnamed", designs)
        for name, client in (("seeds", None), ("one-client", _CLIENT)):
            _write_sheets(out, name, [Design(seed=seed) for seed in _DEFAULT_SEEDS], client)
        key = [[str(number), name] for number, name in enumerate(shuffled, start=1)]
        print_table("The key to the pictures of the traditions", ["Picture", "Tradition"], key)
