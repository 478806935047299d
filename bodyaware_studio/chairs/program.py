"""A chair's source as text. `io/chairs/programs.py` reads it back."""

from collections import Counter, defaultdict
from itertools import groupby

import numpy as np

from bodyaware_studio.chairs.assembly import Assembly
from bodyaware_studio.chairs.carving import ROWS, SPACING_M, Carving
from bodyaware_studio.chairs.materials import SEAT_GRAINS, WOODS
from bodyaware_studio.chairs.proportions import PROPORTIONS, ranges, text
from bodyaware_studio.chairs.style import STYLES

FORMAT, FORMAT_VERSION = "bodyaware-chair", 1
CHOICES = STYLES | {"wood": tuple(WOODS), "seat_grain": SEAT_GRAINS}
CARVED_ROWS = tuple(f"carving_{row}" for row in range(ROWS))


def program_text(tree: Assembly) -> str:
    plan, limits = tree.blueprint, ranges(tree.blueprint.style)
    lines = [
        "# A Body-Aware Studio chair. Change any choice or number, then sit in this file or export from it.",
        f"format = {FORMAT}/{FORMAT_VERSION}",
        "",
        "# Style",
    ]
    choices = plan.style._asdict() | {"wood": plan.wood}
    if plan.style.plank:
        choices["seat_grain"] = plan.seat_grain
    for slot, choice in choices.items():
        lines.append(f"{f'{slot} = {choice}':<32}# {', '.join(CHOICES[slot])}")
    for group, names in groupby(plan.values, key=lambda name: PROPORTIONS[name].group):
        lines += ["", f"# {group}"]
        for name in names:
            (low, high), setting = limits[name], f"{name} = {text(name, plan[name])}"
            lines.append(f"{setting:<32}# {PROPORTIONS[name].meaning}: {text(name, low)} to {text(name, high)}")
    lines += _carving_lines(plan.carving) if plan.carving else []
    return "\n".join([*lines, "", "# The parts and joints that follow from these:", *_outline(tree)]) + "\n"


def _carving_lines(carving: Carving) -> list[str]:
    step = f"{1000 * SPACING_M:g} mm"
    heading = f"# Carving: depths in mm, {step} apart. Rows run forward from the back, and each from the middle outward"
    rows = {name: np.trim_zeros(np.array(row), "b") for name, row in zip(CARVED_ROWS, carving.depths, strict=True)}
    written = [f"{name} = {' '.join(f'{1000 * depth:.1f}' for depth in row)}" for name, row in rows.items() if len(row)]
    return ["", heading, *written]


def _outline(tree: Assembly) -> list[str]:
    counts: Counter[tuple[str, str]] = Counter()
    for part in tree.parts:
        counts[part.label, part.material.name] += 1 + part.paired
    joints: dict[str, dict[str, None]] = defaultdict(dict)
    for joint in tree.joints:
        joints[joint.part.label][f"{joint.kind.value} the {joint.host.label}"] = None
    return [
        f"#   {', '.join([name + f' ×{count}' * (count > 1), material, *joints[name]])}"
        for (name, material), count in counts.items()
    ]
