"""Reads a chair's program, which is lines of `name = value`. A program is data, and is never run."""

import difflib
import logging
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bodyaware_studio.chairs.blueprint import MIDDLE_ONLY, Blueprint
from bodyaware_studio.chairs.carving import COLUMNS, MAX_DEPTH_M, Carving, control_grid, stock_depth
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.program import CARVED_ROWS, CHOICES, FORMAT, FORMAT_VERSION
from bodyaware_studio.chairs.proportions import (
    DEFAULTS,
    MEASURED,
    PROPORTIONS,
    SMALLEST_SCALE,
    Unit,
    drafted_ranges,
    ranges,
    text,
)
from bodyaware_studio.chairs.style import STYLES, Style
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.io.quantities import parse_proportion
from bodyaware_studio.io.reading import read_text

_log = logging.getLogger(__name__)
_MAX_MEGABYTES, _MAX_LINES = 1, 2000
_NAMES = ("format", "scale", *CHOICES, *PROPORTIONS, *CARVED_ROWS)
_NEGLIGIBLE_CUT_M, _MIN_REMAINING_M = 0.002, 0.003  # a deeper cut must leave this much wood under it; assumed
_DISH_POSITION_IN_VERSION_1 = "135 mm"
_REQUIRED = ("base", "back", "arms", "wood")
_RECORD_OF_FIRST_RELEASE = re.compile(r"^seat = sheet\(", re.MULTILINE)


class _Setting(NamedTuple):
    line: int
    text: str

    def error(self, cause: str) -> InputError:
        return InputError(f"line {self.line}: {cause}")


def read_program(path: Path, remark: Callable[[str], object] = _log.warning) -> Blueprint:
    content = read_text(path, _MAX_MEGABYTES)
    try:
        return parse_program(content, lambda words: remark(f"{path}: {words}"))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse_program(content: str, remark: Callable[[str], object] = _log.warning) -> Blueprint:
    """Return the program's blueprint. `remark` is called about settings that are unused or missing."""
    if _RECORD_OF_FIRST_RELEASE.search(content):
        raise InputError("release 0.1.0 wrote this as a record, which cannot be read back. Use the chair's mesh.")
    settings = _parse_settings(content)
    choices = {slot: _parse_choice(slot, settings[slot]) for slot in CHOICES if slot in settings}
    _require(_REQUIRED, settings)
    style = Style(**{slot: choices[slot] for slot in STYLES if slot in choices})
    if conflict := style.conflict():
        raise settings.get("tradition", settings["back"]).error(conflict)
    if _version(settings["format"]) == 1:
        settings, choices = _from_version_1(settings, choices, style)
    scale = _parse_scale(settings["scale"]) if "scale" in settings else 1.0
    limits, numbers = ranges(style, scale), [name for name in settings if name in PROPORTIONS]
    values = {name: _parse_number(name, settings[name], style, scale) for name in numbers if name in limits}
    _require(MEASURED[:4], settings)
    for rule in Blueprint(style, values, scale=scale).violated_constraints():
        others = " and ".join(f"{name} (line {settings[name].line})" for name in rule.smaller)
        margin = text(rule.larger, rule.least_excess(values, scale))
        cause = f"{rule.larger} must be at least {margin} more than {others}, or {rule.reason}."
        raise settings[rule.larger].error(cause)
    blueprint = Blueprint.of(style, values, choices["wood"], locked=values, scale=scale)
    for name, value in values.items():
        if abs(blueprint[name] - value) * PROPORTIONS[name].unit.scale > 0.01:
            raise settings[name].error(
                f"{name} leaves no room for the numbers that are missing; {text(name, blueprint[name])} would."
            )
    unused = [name for name in numbers if name not in limits]
    optional = {"seat_grain": style.plank, "lumbar_span": style.backed, "fabric": style.padded}
    unused += [slot for slot, has in optional.items() if slot in choices and not has]
    if "fabric" in choices and style.padded:
        blueprint = replace(blueprint, fabric=choices["fabric"])
    if "seat_grain" in choices and style.plank:
        blueprint = replace(blueprint, seat_grain=choices["seat_grain"])
    if "lumbar_span" in choices and style.backed:
        blueprint = replace(blueprint, lumbar_span=choices["lumbar_span"])
    if unused:
        remark(f"this style has no {', '.join(unused)}.")
    if missing := [f"{name} = {text(name, value)}" for name, value in blueprint.values.items() if name not in values]:
        remark(f"these were missing, and are taken to be {', '.join(missing)}.")
    return _with_carving(blueprint, settings)


def _from_version_1(
    settings: dict[str, _Setting], choices: dict[str, str], style: Style
) -> tuple[dict[str, _Setting], dict[str, str]]:
    """Return the settings and choices that give the same chair today. Format 1's posts and spindles were straight."""
    if "scale" in settings:
        raise settings["scale"].error(f"a scale needs `format = {FORMAT}/{FORMAT_VERSION}`.")
    line = settings["format"].line
    settings = {"dish_position": _Setting(line, _DISH_POSITION_IN_VERSION_1)} | settings
    if style.stick and style.slatted:
        height = text("lumbar_height", DEFAULTS["lumbar_height"])
        settings = settings | {"back_lumbar": _Setting(line, "0"), "lumbar_height": _Setting(line, height)}
    return settings, {"lumbar_span": MIDDLE_ONLY} | choices if style.backed else choices


def _with_carving(blueprint: Blueprint, settings: dict[str, _Setting]) -> Blueprint:
    """Return the blueprint with the program's carving, if the program has one."""
    scale = blueprint.scale
    rows = [_parse_depths(name, settings[name], scale) if name in settings else [0.0] * COLUMNS for name in CARVED_ROWS]
    if not (depths := np.array(rows)).any():
        return blueprint
    uncarved = draft(blueprint)
    x, z = control_grid(rear_z := uncarved.guides.seat.z(0.0), 4, scale)
    carving = Carving.of(depths, rear_z, scale)
    cut = carving.depth_at(x, z)
    stock = stock_depth(TriangleTree.of(uncarved.surface), x, z, blueprint["seat_height"], scale)
    if (through := (cut > _NEGLIGIBLE_CUT_M) & (cut > stock - _MIN_REMAINING_M)).any():
        row = (z[through].mean() - rear_z) / carving.spacing
        name = min(settings.keys() & set(CARVED_ROWS), key=lambda name: abs(CARVED_ROWS.index(name) - row))
        raise settings[name].error("the carving would come through the seat, or reach a joint. Thicken the seat.")
    return replace(blueprint, carving=carving)


def _parse_scale(setting: _Setting) -> float:
    match = re.fullmatch(r"([0-9]{1,3}(?:[.,][0-9]{1,6})?)\s*%?", setting.text)
    if not match or not SMALLEST_SCALE <= (scale := round(float(match[1].replace(",", ".")) / 100, 8)) <= 1:
        raise setting.error(f"scale must be from {Unit.SHARE.text(SMALLEST_SCALE)} to {Unit.SHARE.text(1)}.")
    return scale


def _parse_depths(name: str, setting: _Setting, scale: float) -> list[float]:
    words = setting.text.split()
    if not 0 < len(words) <= COLUMNS or not all(re.fullmatch(r"[0-9]{1,2}([.,][0-9]{1,6})?", word) for word in words):
        raise setting.error(f"{name} takes 1 to {COLUMNS} depths in millimetres, with spaces between them.")
    depths = [float(word.replace(",", ".")) / 1000 for word in words]
    if max(depths) > scale * MAX_DEPTH_M + 1e-9:
        raise setting.error(f"{name} goes deeper than {1000 * scale * MAX_DEPTH_M:g} mm.")
    return depths + [0.0] * (COLUMNS - len(depths))


def _parse_settings(content: str) -> dict[str, _Setting]:
    lines, settings = re.split(r"\r\n?|\n", content), dict[str, _Setting]()
    if len(lines) > _MAX_LINES:
        raise InputError(f"it has more than the {_MAX_LINES} lines that a program may have.")
    for number, line in enumerate(lines, start=1):
        if not (statement := line.partition("#")[0].strip()):
            continue
        written, equals, value = statement.partition("=")
        name, setting = _normalise(written, "_"), _Setting(number, value.strip())
        if not settings:
            _check_format(name, setting)
        if not equals:
            raise setting.error(f"{statement[:40]!r} is not of the form `name = value`.")
        if name not in _NAMES:
            guesses = difflib.get_close_matches(name[:40], _NAMES, 1)
            raise setting.error(f"there is no {name[:40]!r}." + "".join(f" Did you mean {each}?" for each in guesses))
        if name in settings:
            raise setting.error(f"{name} is set on line {settings[name].line} already.")
        settings[name] = setting
    return settings


def _normalise(written: str, joiner: str) -> str:
    return re.sub(r"[\s_-]+", joiner, written.strip().strip("\"'").lower())


def _version(setting: _Setting) -> int:
    """Return the version that a `format` line names, or 0 if it names none."""
    match = re.fullmatch(rf"{FORMAT}/([0-9]{{1,6}})", setting.text.lower())
    return int(match[1]) if match else 0


def _check_format(name: str, setting: _Setting) -> None:
    if name != "format" or _version(setting) < 1:
        raise setting.error(f"a chair's program begins with `format = {FORMAT}/{FORMAT_VERSION}`.")
    if _version(setting) > FORMAT_VERSION:
        raise setting.error("it was written by a newer Body-Aware Studio. Update to read it.")


def _require(names: tuple[str, ...], settings: dict[str, _Setting]) -> None:
    if missing := [name for name in names if name not in settings]:
        last = max((setting.line for setting in settings.values()), default=1)
        raise InputError(f"line {last}: the program ends without setting {', '.join(missing)}.")


def _parse_choice(slot: str, setting: _Setting) -> str:
    if (choice := _normalise(setting.text, "-")) not in CHOICES[slot]:
        raise setting.error(f"{slot} is {setting.text[:40]!r}, which is not one of {', '.join(CHOICES[slot])}.")
    return choice


def _parse_number(name: str, setting: _Setting, style: Style, scale: float) -> float:
    low, high = ranges(style, scale)[name]
    try:
        value = parse_proportion(name, setting.text)
    except InputError as error:
        raise setting.error(f"{name}: {error}") from None
    minimum, maximum = drafted_ranges(style, scale)[name]
    if not minimum - 1e-9 <= value <= maximum + 1e-9:
        raise setting.error(
            f"{name} of {text(name, value)} is outside this style's {text(name, low)} to {text(name, high)}."
        )
    if PROPORTIONS[name].unit is Unit.COUNT and value % 1:
        raise setting.error(f"{name} must be a whole number.")
    return value
