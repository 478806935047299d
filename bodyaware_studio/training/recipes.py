"""What each stage of training makes, and all that it depends on. From these, which stages are stale."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from bodyaware_studio.errors import InputError, ResourceError
from bodyaware_studio.shipped import read_resource
from bodyaware_studio.versions import VERSIONS

Inputs = dict[str, str | int | float]
_DIGITS = 16
_SURVEYS = ("ansur2", "nhanes")
_BODY = ("body-model", "population", "rig-slopes", "slice-networks")
_SITTING = ("body", "solver", "score")
# Whose networks each generator's start from.
COMFORT_STARTS_FROM = {"implicit": "parts", "points": "implicit"}
POSE_STARTS_FROM = {"implicit": "parts", "points": "parts"}


@dataclass(frozen=True)
class Recipe:
    makes: tuple[str, ...]  # resources
    reads: tuple[str, ...] = ()  # other resources
    code: tuple[str, ...] = ()  # in `VERSIONS`
    data: tuple[str, ...] = ()  # folders of `--data`
    settings: tuple[str, ...] = ("seed", "effort")


def _conditioning(name: str) -> dict[str, Recipe]:
    def recipe(proxy: str, warp: str, *others: str, code: tuple[str, ...] = ()) -> Recipe:
        makes = f"{name}-{proxy}-proxy", f"{name}-{warp}-warp"
        versions = (*_SITTING, "parts" if name == "parts" else "moulds", *code)
        return Recipe(makes, (*_BODY, f"{name}-generator", *others), versions, _SURVEYS)

    comfort, pose = COMFORT_STARTS_FROM.get(name), POSE_STARTS_FROM.get(name)
    own = f"{name}-comfort-proxy"
    return {
        f"{name}-conditioning": recipe(
            "comfort", "shape", *[f"{comfort}-comfort-proxy", f"{comfort}-shape-warp"] * bool(comfort)
        ),
        f"{name}-pose": recipe("pose", "pose", own, *[f"{pose}-pose-proxy"] * bool(pose)),
        f"{name}-paper": recipe("paper", "paper", own, "body-tetrahedra", code=("paper's loss",)),
    }


_MOULDED = ("seed", "effort", "width", "meshes")
# In an order in which each comes after all that it reads.
RECIPES = {
    "body-model": Recipe(("body-model",), settings=("seed",)),
    "tetrahedra": Recipe(("body-tetrahedra",), ("body-model",), settings=()),
    "population": Recipe(("population",), ("body-model",), ("body",), _SURVEYS),
    "slopes": Recipe(("rig-slopes",), ("body-model", "population"), ("body",), settings=()),
    "slices": Recipe(("slice-networks",), ("body-model",), ("body",), _SURVEYS),
    "parts-generator": Recipe(("parts-generator",), code=("parts",)),
    **_conditioning("parts"),
    "implicit-generator": Recipe(("implicit-generator",), code=("moulds",), settings=_MOULDED),
    **_conditioning("implicit"),
    "points-generator": Recipe(("points-generator", "points-by-regression"), code=("moulds",), settings=_MOULDED),
    **_conditioning("points"),
}


def read_card(resource: str) -> dict[str, object]:
    """Empty if it or its file is missing or damaged."""
    try:
        return read_resource(resource)[0]
    except ResourceError:
        return {}


def folder_digest(folder: Path) -> str:
    """Of the content of its files, in the order of their names."""
    try:
        files = sorted(path for path in folder.iterdir() if path.is_file() and not path.name.startswith("."))
        each = b"".join(hashlib.sha256(path.read_bytes()).digest() for path in files)
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}.") from error
    return hashlib.sha256(each).hexdigest()[:_DIGITS]


def product_inputs(stage: str) -> Inputs:
    """Those that come with the product: other resources, and versions of the code."""
    recipe = RECIPES[stage]
    found: Inputs = {name: str(read_card(name).get("sha256", ""))[:_DIGITS] for name in recipe.reads}
    return found | {name: VERSIONS[name] for name in recipe.code}


def inputs_of(stage: str, data: Path, settings: Mapping[str, str | int | float]) -> Inputs:
    recipe = RECIPES[stage]
    surveys: Inputs = {name: folder_digest(data / name) for name in recipe.data}
    return product_inputs(stage) | surveys | {name: settings[name] for name in recipe.settings}


def why_stale(stage: str, inputs: Inputs) -> str:
    """By its own cards alone; empty if it is up to date."""
    for resource in RECIPES[stage].makes:
        if not (card := read_card(resource)):
            return f"{resource} is missing or damaged"
        recorded = card.get("inputs")
        recorded = recorded if isinstance(recorded, dict) else {}
        if changed := [name for name, value in inputs.items() if recorded.get(name, value) != value]:
            return f"{', '.join(changed)} changed"
        if unnamed := [name for name in inputs if name not in recorded]:
            return f"its card does not name {', '.join(unnamed)}"
    return ""


def stale_stages(data: Path, settings: Mapping[str, str | int | float], redone: Iterable[str] = ()) -> dict[str, str]:
    """With the reason for each: its own, or else that it reads what a stale or `redone` stage makes."""
    stale = dict.fromkeys(redone, "it is to be redone")
    for stage, recipe in RECIPES.items():
        before = (other for other in stale if set(RECIPES[other].makes) & set(recipe.reads))
        if why := why_stale(stage, inputs_of(stage, data, settings)) or next(
            (f"it follows {each}" for each in before), ""
        ):
            stale.setdefault(stage, why)
    return {stage: stale[stage] for stage in RECIPES if stage in stale}
