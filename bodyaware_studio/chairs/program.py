"""Writes a chair's blueprint as editable text, called its program. `io/chairs/programs.py` reads it back."""

from collections import Counter, defaultdict
from itertools import groupby

import numpy as np

from bodyaware_studio.chairs.assembly import Assembly
from bodyaware_studio.chairs.blueprint import FULL_WIDTH, LUMBAR_SPANS
from bodyaware_studio.chairs.carving import ROWS, Carving
from bodyaware_studio.chairs.fabrics import FABRICS
from bodyaware_studio.chairs.materials import SEAT_GRAINS, WOODS
from bodyaware_studio.chairs.proportions import PROPORTIONS, SMALLEST_SCALE, Unit, text
from bodyaware_studio.chairs.style import STYLES

FORMAT, FORMAT_VERSION = "bodyaware-chair", 2
CHOICES = STYLES | {
    "wood": tuple(WOODS),
    "fabric": tuple(FABRICS),
    "seat_grain": SEAT_GRAINS,
    "lumbar_span": LUMBAR_SPANS,
}
CARVED_ROWS = tuple(f"carving_{row}" for row in range(ROWS))


def program_text(assembly: Assembly) -> str:
    blueprint, limits = assembly.blueprint, assembly.blueprint.ranges
    lines = [
        "# A Body-Aware Studio chair. Change any choice or number, then sit in this file or export from it.",
        f"format = {FORMAT}/{FORMAT_VERSION}",
        "",
        "# Style",
    ]
    choices = blueprint.style._asdict() | {"wood": blueprint.wood}
    if blueprint.style.padded:
        choices["fabric"] = blueprint.fabric
    if blueprint.style.plank and blueprint.style.contoured:
        choices["seat_grain"] = blueprint.seat_grain
    if blueprint.lumbar_span != FULL_WIDTH:
        choices["lumbar_span"] = blueprint.lumbar_span
    for slot, choice in choices.items():
        lines.append(f"{f'{slot} = {choice}':<32}# {', '.join(CHOICES[slot])}")
    if blueprint.scale != 1:
        meaning = f"Of a child's chair: {Unit.SHARE.text(SMALLEST_SCALE)} to {Unit.SHARE.text(1)}"
        setting = f"scale = {Unit.SHARE.text(blueprint.scale)}"
        lines.append(f"{setting:<32}# {meaning}. It sets the details, ranges and loads, not the sizes below")
    for group, names in groupby(blueprint.values, key=lambda name: PROPORTIONS[name].group):
        lines += ["", f"# {group}"]
        for name in names:
            (low, high), setting = limits[name], f"{name} = {text(name, blueprint[name])}"
            lines.append(f"{setting:<32}# {PROPORTIONS[name].meaning}: {text(name, low)} to {text(name, high)}")
    if blueprint.carving:
        lines += _carving_lines(blueprint.carving)
    return "\n".join([*lines, "", "# The parts and joints that follow from these:", *_outline(assembly)]) + "\n"


def _carving_lines(carving: Carving) -> list[str]:
    step = f"{1000 * carving.spacing:g} mm"
    heading = f"# Carving: depths in mm, {step} apart. Rows run forward from the back, and each from the middle outward"
    rows = {name: np.trim_zeros(np.array(row), "b") for name, row in zip(CARVED_ROWS, carving.depths, strict=True)}
    written = [f"{name} = {' '.join(f'{1000 * depth:.1f}' for depth in row)}" for name, row in rows.items() if len(row)]
    return ["", heading, *written]


def _outline(assembly: Assembly) -> list[str]:
    """Return a comment line for each kind of part, with its count, its material and its joints."""
    counts: Counter[tuple[str, str]] = Counter()
    for part in assembly.parts:
        counts[part.label, part.material.name] += part.quantity
    joints: dict[str, dict[str, None]] = defaultdict(dict)
    for joint in assembly.joints:
        joints[joint.part.label][f"{joint.kind.value} the {joint.host.label}"] = None
    lines = []
    for (name, material), count in counts.items():
        lines.append("#   " + ", ".join([f"{name} ×{count}" if count > 1 else name, material, *joints[name]]))
    return lines
