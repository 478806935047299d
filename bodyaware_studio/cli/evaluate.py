"""The `evaluate` command."""

from argparse import Namespace
from collections.abc import Callable

from bodyaware_studio.errors import InputError
from bodyaware_studio.evaluation.ages import evaluate_ages
from bodyaware_studio.evaluation.body import evaluate_body
from bodyaware_studio.evaluation.building import evaluate_building
from bodyaware_studio.evaluation.commissions import evaluate_commissions
from bodyaware_studio.evaluation.fitting import evaluate_fitting
from bodyaware_studio.evaluation.generators import evaluate_generators
from bodyaware_studio.evaluation.meshes import evaluate_meshes
from bodyaware_studio.evaluation.mixing import evaluate_mixing
from bodyaware_studio.evaluation.paper_targets import evaluate_targets
from bodyaware_studio.evaluation.rating import evaluate_rating
from bodyaware_studio.evaluation.referee.verdicts import evaluate_referee
from bodyaware_studio.evaluation.rockers import evaluate_rockers
from bodyaware_studio.evaluation.searches import evaluate_searches
from bodyaware_studio.evaluation.shapes import evaluate_shapes
from bodyaware_studio.evaluation.shop import evaluate_shop
from bodyaware_studio.evaluation.sitting import evaluate_sitting
from bodyaware_studio.evaluation.traditions import evaluate_traditions
from bodyaware_studio.evaluation.upholstery import evaluate_upholstery
from bodyaware_studio.evaluation.uses import evaluate_uses
from bodyaware_studio.generators.registry import GENERATORS
from bodyaware_studio.io.atomic import make_folder
from bodyaware_studio.networks import use_one_thread
from bodyaware_studio.training.workers import Workers

_COUNTS = range(10, 501)  # a tenth of ANSUR II is held out
_SITS_PER_COUNT, _SEEDS_PER_COUNT, _TRIES_PER_COUNT = 50, 10, 100
_NEED_NO_DATA = ("building", "rating", "shop", "mixing", "shapes", "referee")


def run(arguments: Namespace) -> None:
    data, count, out = arguments.data, arguments.count, arguments.out
    generators, workers = arguments.generator or list(GENERATORS), Workers(arguments.processes, arguments.cluster)
    subjects: dict[str, Callable[[], None]] = {
        "body": lambda: evaluate_body(data, count or 400, workers),
        "sitting": lambda: evaluate_sitting(data, _SITS_PER_COUNT * (count or 400), workers, out),
        "shapes": lambda: evaluate_shapes(_TRIES_PER_COUNT * (count or 80), workers, out),
        "referee": lambda: evaluate_referee(workers, out),
        "upholstery": lambda: evaluate_upholstery(data, count or 200, workers, out),
        "rockers": lambda: evaluate_rockers(data, count or 200, workers, out),
        "generators": lambda: evaluate_generators(data, generators, count or 200, workers, out),
        "uses": lambda: evaluate_uses(data, generators, count or 200, workers),
        "targets": lambda: evaluate_targets(data, generators, count or 200, workers, out),
        "mixing": lambda: evaluate_mixing(_SEEDS_PER_COUNT * (count or 200), workers, out),
        "searches": lambda: evaluate_searches(data, generators, count or 100, workers),
        "building": lambda: evaluate_building(count or 200, workers, out),
        "rating": lambda: evaluate_rating(count or 200, workers),
        "shop": lambda: evaluate_shop(data, count or 51, workers, out),
        "commissions": lambda: evaluate_commissions(data, count or 60, workers),
        "ages": lambda: evaluate_ages(data, count or 200, workers, out),
        "fitting": lambda: evaluate_fitting(data, count or 100, workers, out),
        "traditions": lambda: evaluate_traditions(data, count or 200, workers, out),
        "meshes": lambda: evaluate_meshes(data, count or 200, workers),
    }
    if count and count not in _COUNTS:
        raise InputError(f"--count: {count} is outside {_COUNTS[0]} to {_COUNTS[-1]}.")
    if data is None and arguments.subject not in _NEED_NO_DATA:
        raise InputError(f"evaluate {arguments.subject} needs --data.")
    use_one_thread()
    if out:
        make_folder(out)
    subjects[arguments.subject]()
