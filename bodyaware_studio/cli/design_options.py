"""Turns the command line's options into a setting, a design and a request."""

from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.proportions import PROPORTIONS
from bodyaware_studio.design.request import CONTROLS, Request, default_variants
from bodyaware_studio.design.specification import Design
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.poses.formats import read_pose
from bodyaware_studio.io.quantities import parse_proportion
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.materials import Surface


def _given(**options: object) -> dict[str, Any]:
    """Drop the options that the user left out, so that the defaults of the API apply."""
    return {name: value for name, value in options.items() if value is not None}


def _metres(millimetres: float | None) -> float | None:
    return None if millimetres is None else millimetres / 1000


def _foam(arguments: Namespace, option: str) -> Surface:
    try:
        return Surface.parse(getattr(arguments, option))
    except InputError as error:
        raise InputError(f"--{option}: {error}") from None


def pose_of(arguments: Namespace) -> tuple[float, ...] | None:
    return tuple(read_pose(arguments.pose, arguments.frame).tolist()) if arguments.pose else None


def support_of(arguments: Namespace) -> Support:
    """Return the setting. `design` leaves `--pose` out of it, because there the solver never sees the pose."""
    footrest = arguments.footrest_mm
    options = _given(
        surface=_foam(arguments, "surface"),
        footrest=footrest if footrest == "auto" else _metres(footrest),
        use=arguments.use,
        table=_metres(arguments.table_mm),
        under_table=_metres(arguments.under_table_mm),
        shoe=_metres(arguments.shoe_mm),
        cushion=_foam(arguments, "cushion"),
        pose=None if arguments.command == "design" else pose_of(arguments),
    )
    return Support(**options)


def locks_of(arguments: Namespace) -> Locks:
    return Locks(proportions_of("--lock", arguments.lock))


def _style(arguments: Namespace) -> dict[str, str]:
    style = {slot: choice.lower() for slot, choice in _pairs("--style", arguments.style).items()}
    if arguments.tradition and style.setdefault("tradition", arguments.tradition) != arguments.tradition:
        raise InputError(f"--tradition {arguments.tradition} contradicts --style tradition={style['tradition']}.")
    return style


def design_of(arguments: Namespace) -> Design:
    blend_with, blend = _blend(arguments.blend)
    options = _given(
        generator=arguments.generator,
        seed=arguments.seed,
        strength=arguments.strength,
        style=_style(arguments),
        locks=locks_of(arguments),
        pose=pose_of(arguments),
        wood=arguments.wood,
        fabric=arguments.fabric,
        blend_with=blend_with,
        blend=blend,
        aim=arguments.target,
        back_from=arguments.back_from,
    )
    return Design(**options)


def request_of(arguments: Namespace, people: Sequence[Person]) -> Request:
    """Return the `design` command's request for its first seed."""
    support, design = support_of(arguments), design_of(arguments)
    asked = {"average": arguments.average, "refined": arguments.refine, "carved": arguments.carve}
    variants = [*default_variants(design), *(name for name, wanted in asked.items() if wanted)]
    variants += CONTROLS if arguments.controls else ()
    if "seat" in arguments.export:
        design = design.with_seat_to_carve()
    return Request(people, design, support, variants=variants, **_given(grouping=arguments.grouping))


def proportions_of(option: str, settings: list[str]) -> dict[str, float]:
    return {name: _proportion(option, name, text) for name, text in _pairs(option, settings).items()}


def _pairs(option: str, settings: list[str]) -> dict[str, str]:
    pairs = {}
    for setting in settings:
        name, equals, text = setting.partition("=")
        if not equals:
            raise InputError(f"{option} {setting}: write it as NAME=VALUE.")
        pairs[name.strip().lower().replace("-", "_")] = text.strip()
    return pairs


def _proportion(option: str, name: str, text: str) -> float:
    if name not in PROPORTIONS:
        raise InputError(f"{option}: '{name}' is not one of {', '.join(PROPORTIONS)}.")
    try:
        return parse_proportion(name, text)
    except InputError as error:
        raise InputError(f"{option} {name}: {error}") from None


def _blend(text: str | None) -> tuple[int, float]:
    seed, _, share = (text or "0:0").partition(":")
    try:
        return int(seed), float(share or 0.5)
    except ValueError:
        raise InputError(f"--blend {text}: write a seed, or a seed and a share such as 7:0.3.") from None
