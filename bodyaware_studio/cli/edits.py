"""The options with which `design` overrules the generator."""

from argparse import Namespace

from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.proportions import PROPORTIONS
from bodyaware_studio.cli.setting import pose_of
from bodyaware_studio.design.specification import Design
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.quantities import parse_proportion


def design_of(arguments: Namespace) -> Design:
    style = {slot: choice.lower() for slot, choice in _pairs("--style", arguments.style).items()}
    locks = Locks(proportions_of("--lock", arguments.lock))
    chosen = (arguments.generator, arguments.seed, arguments.strength, pose_of(arguments))
    return Design(
        *chosen, style, locks, arguments.wood, *_blend(arguments.blend), arguments.target, arguments.back_from
    )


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
