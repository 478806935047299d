"""How each registered generator's proxies and warps are trained."""

from dataclasses import dataclass
from typing import NamedTuple

from bodyaware_studio.generators.registry import GENERATORS


class Round(NamedTuple):
    """The size of one round, in which chairs are sat in, then the proxy is trained, and then the warp."""

    chairs: int
    sitters: int  # in each chair; more if the chairs are slow to mesh
    proxy_steps: int
    warp_steps: int


@dataclass(frozen=True)
class ConditioningPlan:
    """The settings of one generator's three conditioning stages. A generator gets the defaults until it is tuned."""

    use_rounds: tuple[Round, ...] = (Round(750, 4, 1500, 1000), Round(1800, 4, 2500, 1500), Round(2700, 3, 5000, 5000))
    pose_rounds: tuple[Round, ...] = (Round(300, 5, 700, 600), Round(750, 3, 1500, 1400))
    paper_rounds: tuple[Round, ...] = (Round(450, 5, 500, 400), Round(450, 4, 600, 500), Round(450, 4, 700, 1000))
    use_starts_from: str | None = "parts"  # the generator whose comfort proxy and shape warp give the first weights
    pose_starts_from: str | None = "parts"  # the generator whose pose proxy does
    appearance_weight: float = 0.04  # of the penalty on changing how a seed's chair looks
    versions: tuple[str, ...] = ()  # the keys of `VERSIONS` that cover the generator's own code


TUNED_PLANS = {
    "parts": ConditioningPlan(
        use_rounds=(
            Round(1500, 4, 2000, 1000),
            Round(4500, 2, 3000, 1500),
            Round(7500, 2, 4000, 2000),
            Round(7500, 2, 9000, 2000),
            Round(4500, 2, 6000, 7000),
        ),
        pose_rounds=(Round(1200, 3, 1800, 500), Round(1200, 2, 1300, 600), Round(1200, 2, 1500, 1300)),
        paper_rounds=(Round(900, 3, 600, 400), Round(1200, 2, 700, 500), Round(1200, 2, 900, 1200)),
        use_starts_from=None,
        pose_starts_from=None,
        appearance_weight=0.0015,
        versions=("parts",),
    ),
    "implicit": ConditioningPlan(versions=("moulds",)),
    "points": ConditioningPlan(
        use_rounds=(Round(450, 4, 600, 600), Round(1500, 3, 2000, 1500), Round(1800, 3, 4000, 5000)),
        use_starts_from="implicit",
        versions=("moulds",),
    ),
}
# The tuned generators come first, because the others start from their networks.
PLANS = TUNED_PLANS | {name: ConditioningPlan() for name in GENERATORS if name not in TUNED_PLANS}
