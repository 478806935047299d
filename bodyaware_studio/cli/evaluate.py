"""The `evaluate` command."""

from argparse import Namespace

from bodyaware_studio.errors import InputError
from bodyaware_studio.evaluation.body import evaluate_body
from bodyaware_studio.evaluation.building import evaluate_building
from bodyaware_studio.evaluation.commissions import evaluate_commissions
from bodyaware_studio.evaluation.generators import evaluate_generators
from bodyaware_studio.evaluation.meshes import evaluate_meshes
from bodyaware_studio.evaluation.mixing import evaluate_mixing
from bodyaware_studio.evaluation.paper_targets import evaluate_targets
from bodyaware_studio.evaluation.rating import evaluate_rating
from bodyaware_studio.evaluation.searches import evaluate_searches
from bodyaware_studio.evaluation.shop import evaluate_shop
from bodyaware_studio.evaluation.sitting import evaluate_sitting
from bodyaware_studio.generators.registry import GENERATORS
from bodyaware_studio.io.atomic import make_folder
from bodyaware_studio.networks import use_one_thread
from bodyaware_studio.training.workers import Workers

_COUNTS = range(10, 501)  # a tenth of ANSUR II is held out
_RANDOM_SITS_EACH, _SEEDS_EACH = 50, 10


def run(arguments: Namespace) -> None:
    if arguments.count and arguments.count not in _COUNTS:
        raise InputError(f"--count: {arguments.count} is outside {_COUNTS[0]} to {_COUNTS[-1]}.")
    if arguments.data is None and arguments.subject not in ("building", "rating", "shop", "mixing"):
        raise InputError(f"evaluate {arguments.subject} needs --data.")
    use_one_thread()
    workers = Workers(arguments.processes, arguments.cluster)
    if arguments.out:
        make_folder(arguments.out)
    if arguments.subject == "body":
        evaluate_body(arguments.data, arguments.count or 400, workers)
    elif arguments.subject == "sitting":
        evaluate_sitting(arguments.data, _RANDOM_SITS_EACH * (arguments.count or 400), workers, arguments.out)
    elif arguments.subject == "building":
        evaluate_building(arguments.count or 200, workers, arguments.out)
    elif arguments.subject == "meshes":
        evaluate_meshes(arguments.data, arguments.count or 200, workers)
    elif arguments.subject == "rating":
        evaluate_rating(arguments.count or 200, workers)
    elif arguments.subject == "shop":
        evaluate_shop(arguments.data, arguments.count or 51, workers, arguments.out)
    elif arguments.subject == "commissions":
        evaluate_commissions(arguments.data, arguments.count or 60, workers)
    elif arguments.subject == "targets":
        evaluate_targets(
            arguments.data, arguments.generator or list(GENERATORS), arguments.count or 200, workers, arguments.out
        )
    elif arguments.subject == "mixing":
        evaluate_mixing(_SEEDS_EACH * (arguments.count or 200), workers, arguments.out)
    elif arguments.subject == "searches":
        evaluate_searches(arguments.data, arguments.generator or list(GENERATORS), arguments.count or 100, workers)
    else:
        evaluate_generators(
            arguments.data, arguments.generator or list(GENERATORS), arguments.count or 200, workers, arguments.out
        )
