"""Reads a chair's program: lines of `name = value`. It is data, and nothing in it is ever run."""

import difflib
import logging
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.carving import COLUMNS, DEEPEST_M, SPACING_M, Carving, nodes, stock_under
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.program import CARVED_ROWS, CHOICES, FORMAT, FORMAT_VERSION
from bodyaware_studio.chairs.proportions import MEASURED, PROPORTIONS, Unit, drafted_ranges, ranges, text
from bodyaware_studio.chairs.style import STYLES, Style
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.io.quantities import parse_proportion
from bodyaware_studio.io.reading import read_text

_log = logging.getLogger(__name__)
_MOST_MEGABYTES, _MOST_LINES = 1, 2000
_NAMES = ("format", *CHOICES, *PROPORTIONS, *CARVED_ROWS)
_SCRATCH_M, _THINNEST_M = 0.002, 0.003
_REQUIRED = ("base", "back", "arms", "wood")
_RECORD_OF_FIRST_RELEASE = re.compile(r"^seat = sheet\(", re.MULTILINE)


class _Setting(NamedTuple):
    line: int
    text: str

    def mistake(self, cause: str) -> InputError:
        return InputError(f"line {self.line}: {cause}")


def read_program(path: Path, remark: Callable[[str], object] = _log.warning) -> Blueprint:
    content = read_text(path, _MOST_MEGABYTES)
    try:
        return parse_program(content, lambda words: remark(f"{path}: {words}"))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse_program(content: str, remark: Callable[[str], object] = _log.warning) -> Blueprint:
    if _RECORD_OF_FIRST_RELEASE.search(content):
        raise InputError("release 0.1.0 wrote this as a record, which cannot be read back. Use the chair's mesh.")
    settings = _settings(content)
    choices = {slot: _choice(slot, settings[slot]) for slot in CHOICES if slot in settings}
    _require(_REQUIRED, settings)
    style = Style(**{slot: choices[slot] for slot in STYLES if slot in choices})
    limits, numbers = ranges(style), [name for name in settings if name in PROPORTIONS]
    values = {name: _number(name, settings[name], style) for name in numbers if name in limits}
    _require(MEASURED[:4], settings)
    for rule in Blueprint(style, values).broken_rules():
        others = " and ".join(f"{name} (line {settings[name].line})" for name in rule.smaller)
        cause = f"{rule.larger} must be at least {text(rule.larger, rule.margin)} more than {others}, or {rule.reason}."
        raise settings[rule.larger].mistake(cause)
    plan = Blueprint.of(style, values, choices["wood"], held=values)
    for name, value in values.items():
        if abs(plan[name] - value) * PROPORTIONS[name].unit.scale > 0.01:
            raise settings[name].mistake(
                f"{name} leaves no room for the numbers that are missing; {text(name, plan[name])} would."
            )
    unused = [name for name in numbers if name not in limits]
    if "seat_grain" in choices and style.plank:
        plan = replace(plan, seat_grain=choices["seat_grain"])
    elif "seat_grain" in choices:
        unused.append("seat_grain")
    if unused:
        remark(f"this style has no {', '.join(unused)}.")
    if missing := [f"{name} = {text(name, value)}" for name, value in plan.values.items() if name not in values]:
        remark(f"these were missing, and are taken to be {', '.join(missing)}.")
    return _carved(plan, settings)


def _carved(plan: Blueprint, settings: dict[str, _Setting]) -> Blueprint:
    depths = np.array([_depths(name, settings[name]) if name in settings else [0.0] * COLUMNS for name in CARVED_ROWS])
    if not depths.any():
        return plan
    plain = draft(plan)
    x, z = nodes(rear_z := plain.guides.seat.z(0.0), 4)
    carving, stock = Carving.of(depths, rear_z), stock_under(TriangleTree.of(plain.surface), x, z, plan["seat_height"])
    cut = carving.depth_at(x, z)
    if (through := (cut > _SCRATCH_M) & (cut > stock - _THINNEST_M)).any():
        row = (z[through].mean() - rear_z) / SPACING_M
        name = min(settings.keys() & set(CARVED_ROWS), key=lambda name: abs(CARVED_ROWS.index(name) - row))
        raise settings[name].mistake("the carving would come through the seat, or reach a joint. Thicken the seat.")
    return replace(plan, carving=carving)


def _depths(name: str, setting: _Setting) -> list[float]:
    words = setting.text.split()
    if not 0 < len(words) <= COLUMNS or not all(re.fullmatch(r"[0-9]{1,2}([.,][0-9]{1,6})?", word) for word in words):
        raise setting.mistake(f"{name} takes 1 to {COLUMNS} depths in millimetres, with spaces between them.")
    depths = [float(word.replace(",", ".")) / 1000 for word in words]
    if max(depths) > DEEPEST_M:
        raise setting.mistake(f"{name} goes deeper than {1000 * DEEPEST_M:g} mm.")
    return depths + [0.0] * (COLUMNS - len(depths))


def _settings(content: str) -> dict[str, _Setting]:
    lines, settings = re.split(r"\r\n?|\n", content), dict[str, _Setting]()
    if len(lines) > _MOST_LINES:
        raise InputError(f"it has more than the {_MOST_LINES} lines that a program may have.")
    for number, line in enumerate(lines, start=1):
        if not (statement := line.partition("#")[0].strip()):
            continue
        written, equals, value = statement.partition("=")
        name, setting = _word(written, "_"), _Setting(number, value.strip())
        if not settings:
            _check_format(name, setting)
        if not equals:
            raise setting.mistake(f"{statement[:40]!r} is not of the form `name = value`.")
        if name not in _NAMES:
            guesses = difflib.get_close_matches(name[:40], _NAMES, 1)
            raise setting.mistake(f"there is no {name[:40]!r}." + "".join(f" Did you mean {each}?" for each in guesses))
        if name in settings:
            raise setting.mistake(f"{name} is set on line {settings[name].line} already.")
        settings[name] = setting
    return settings


def _word(written: str, joiner: str) -> str:
    return re.sub(r"[\s_-]+", joiner, written.strip().strip("\"'").lower())


def _check_format(name: str, setting: _Setting) -> None:
    match = re.fullmatch(rf"{FORMAT}/([0-9]{{1,6}})", setting.text.lower()) if name == "format" else None
    if not match or int(match[1]) < 1:
        raise setting.mistake(f"a chair's program begins with `format = {FORMAT}/{FORMAT_VERSION}`.")
    if int(match[1]) > FORMAT_VERSION:
        raise setting.mistake("it was written by a newer Body-Aware Studio. Update to read it.")


def _require(names: tuple[str, ...], settings: dict[str, _Setting]) -> None:
    if missing := [name for name in names if name not in settings]:
        last = max((setting.line for setting in settings.values()), default=1)
        raise InputError(f"line {last}: the program ends without setting {', '.join(missing)}.")


def _choice(slot: str, setting: _Setting) -> str:
    if (choice := _word(setting.text, "-")) not in CHOICES[slot]:
        raise setting.mistake(f"{slot} is {setting.text[:40]!r}, which is not one of {', '.join(CHOICES[slot])}.")
    return choice


def _number(name: str, setting: _Setting, style: Style) -> float:
    low, high = ranges(style)[name]
    try:
        value = parse_proportion(name, setting.text)
    except InputError as error:
        raise setting.mistake(f"{name}: {error}") from None
    least, most = drafted_ranges(style)[name]
    if not least - 1e-9 <= value <= most + 1e-9:
        raise setting.mistake(
            f"{name} of {text(name, value)} is outside this style's {text(name, low)} to {text(name, high)}."
        )
    if PROPORTIONS[name].unit is Unit.COUNT and value % 1:
        raise setting.mistake(f"{name} must be a whole number.")
    return value
