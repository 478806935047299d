"""Lists what each training stage makes and all that it depends on, and finds the stages that are stale."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bodyaware_studio.body.measurements import SEXES
from bodyaware_studio.errors import InputError, ResourceError
from bodyaware_studio.shipped import card_path, read_resource
from bodyaware_studio.training.conditioning_plans import PLANS, TUNED_PLANS
from bodyaware_studio.versions import VERSIONS

Inputs = dict[str, str | int | float]
_DIGITS = 16  # of a digest, as a card records it
_BY_SEX = tuple(f"{sex}.csv" for sex in SEXES)
# The files that training reads in each survey's folder.
_SURVEY_FILES = {"ansur2": _BY_SEX, "nhanes": (*_BY_SEX, "all-ages.csv"), "children": ("snyder1977.csv",)}
_SURVEYS = tuple(_SURVEY_FILES)
_BODY = ("body-model", "population", "rig-slopes", "slice-networks")
_SITTING = ("body", "solver", "score")
_MOULDED = ("seed", "effort", "width", "meshes")


@dataclass(frozen=True)
class Recipe:
    """The outputs and the inputs of one stage."""

    makes: tuple[str, ...]  # resources
    reads: tuple[str, ...] = ()  # other resources
    versions: tuple[str, ...] = ()  # keys of `VERSIONS`
    data: tuple[str, ...] = ()  # folders of `--data`
    settings: tuple[str, ...] = ("seed", "effort")
    optional: bool = False  # the stage runs only by name until its files exist


# The stages that train a generator's own network, by generator. One with no entry brings its own weights, or has none.
_NETWORK_RECIPES = {
    "parts": Recipe(("parts-generator",), versions=("parts",)),
    "implicit": Recipe(("implicit-generator",), versions=("moulds",), settings=_MOULDED),
    "points": Recipe(("points-generator", "points-by-regression"), versions=("moulds",), settings=_MOULDED),
}


def _generator_recipes(name: str) -> dict[str, Recipe]:
    plan, comfort_proxy = PLANS[name], f"{name}-comfort-proxy"

    def recipe(proxy: str, warp: str, reads: list[str], versions: tuple[str, ...] = ()) -> Recipe:
        makes, versions = (f"{name}-{proxy}-proxy", f"{name}-{warp}-warp"), (*_SITTING, *plan.versions, *versions)
        optional = name not in TUNED_PLANS
        return Recipe(makes, (*_BODY, f"{name}-generator", *reads), versions, _SURVEYS, optional=optional)

    network = {f"{name}-generator": _NETWORK_RECIPES[name]} if name in _NETWORK_RECIPES else {}
    use, pose = plan.use_starts_from, plan.pose_starts_from
    first_weights = [f"{use}-comfort-proxy", f"{use}-shape-warp"] if use else []
    return network | {
        f"{name}-conditioning": recipe("comfort", "shape", first_weights),
        f"{name}-pose": recipe("pose", "pose", [comfort_proxy, f"{pose}-pose-proxy"] if pose else [comfort_proxy]),
        f"{name}-paper": recipe("paper", "paper", [comfort_proxy, "body-tetrahedra"], ("paper's loss",)),
    }


# Each stage comes after those that make what it reads.
RECIPES = {
    "body-model": Recipe(("body-model",), settings=("seed",)),
    "tetrahedra": Recipe(("body-tetrahedra",), ("body-model",), settings=()),
    "population": Recipe(("population",), ("body-model",), ("body",), _SURVEYS),
    "slopes": Recipe(("rig-slopes",), ("body-model", "population"), ("body",), settings=()),
    "slices": Recipe(("slice-networks",), ("body-model",), ("body",), _SURVEYS),
    **{stage: recipe for name in PLANS for stage, recipe in _generator_recipes(name).items()},
}
# What a plain `train` keeps up to date, and the resources that `doctor` requires.
DEFAULT_STAGES = [stage for stage, each in RECIPES.items() if not each.optional or card_path(each.makes[0]).exists()]
SHIPPED = [resource for stage in DEFAULT_STAGES for resource in RECIPES[stage].makes]


def read_card(resource: str) -> dict[str, object]:
    """Return a resource's card, which is empty if the card or its file is missing or damaged."""
    try:
        return read_resource(resource)[0]
    except ResourceError:
        return {}


def folder_digest(folder: Path, names: Sequence[str] = ()) -> str:
    """Return a digest of the content of these files of a folder, or else of all, in the order of their names."""
    try:
        names = names or [path.name for path in folder.iterdir() if path.is_file() and not path.name.startswith(".")]
        each = b"".join(hashlib.sha256(path.read_bytes()).digest() for path in sorted(folder / name for name in names))
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}.") from error
    return hashlib.sha256(each).hexdigest()[:_DIGITS]


def product_inputs(stage: str) -> Inputs:
    """Return the stage's inputs that come with the product: other resources, and versions of the code."""
    recipe = RECIPES[stage]
    digests: Inputs = {name: str(read_card(name).get("sha256", ""))[:_DIGITS] for name in recipe.reads}
    return digests | {name: VERSIONS[name] for name in recipe.versions}


def inputs_of(stage: str, data: Path, settings: Inputs) -> Inputs:
    """Return all of the stage's inputs, as its cards record them."""
    recipe = RECIPES[stage]
    surveys: Inputs = {name: folder_digest(data / name, _SURVEY_FILES[name]) for name in recipe.data}
    return product_inputs(stage) | surveys | {name: settings[name] for name in recipe.settings}


def why_stale(stage: str, inputs: Inputs) -> str:
    """Return why the stage's own cards do not match these inputs, or an empty string if they do."""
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


def stale_stages(data: Path, settings: Inputs) -> dict[str, str]:
    """Return the reason for each stale stage: its own, or else that it reads what a stale stage makes."""
    stale: dict[str, str] = {}
    for stage in DEFAULT_STAGES:
        earlier = [other for other in stale if set(RECIPES[other].makes) & set(RECIPES[stage].reads)]
        if reason := why_stale(stage, inputs_of(stage, data, settings)):
            stale[stage] = reason
        elif earlier:
            stale[stage] = f"it follows {earlier[0]}"
    return stale
