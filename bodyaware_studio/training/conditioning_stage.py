"""Trains one generator's two proxies and two warps.

A warp will exploit its proxy, so this goes in rounds: the simulator labels the warps' own chairs,
and everything learns again from all the sits so far. The moulded generators, whose chairs are slow
to mesh, start from the proxies of `parts`.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.population import SHAPE_VECTOR_SIZE
from bodyaware_studio.chairs.catalogue import CONDITION_SIZES, load_generator
from bodyaware_studio.chairs.generators.base import CHARACTER, Generator
from bodyaware_studio.chairs.proxy import Prediction, Proxies
from bodyaware_studio.chairs.warp import Warp
from bodyaware_studio.comfort.pose_loss import COUNTED_JOINTS, joints_from_root
from bodyaware_studio.networks import load_weights
from bodyaware_studio.pipeline.conditioning import USUAL_POSE, condition_vector
from bodyaware_studio.training.people import training_people, varied_presets
from bodyaware_studio.training.run import Run
from bodyaware_studio.training.sit_records import SitJob, run_sits

_PEOPLE_PER_JOB = 20
_BATCH = 96
_FEET_SCALE, _ROOM_SCALE = 10.0, 6.0
# What a warp minimises, beside its loss in standard deviations.
_PEAK_WEIGHT = 0.7  # the peak is what a mat shows, so it is lowered on its own account too
_LEAST_FEET_SHARE, _FEET_WEIGHT = 0.165, 1.5  # dangling feet would lower the peak
# A narrow, cupped seat cradles well, so unless told a warp would make it narrower than the hips.
_LEAST_ROOM, _ROOM_WEIGHT = 1.03, 1.5
_POSE_WEIGHT, _COMFORT_WEIGHT_IN_POSE = 2.0, 0.25
_DRIFT_WEIGHT = 0.01  # on the squared distance that a code moves
# Leaning back relieves any seat, but a dining chair must not turn into a lounger, so the proportions
# that make a chair's character are held harder.
_HELD_HARDER = {"back_angle": 7.0, "seat_slope": 2.0, "back_height": 59.0}
# Left alone, a warp draws every seed towards the one best chair for the person.
_VARIETY_KEPT, _VARIETY_WEIGHT = 0.75, 2.0


@dataclass(frozen=True)
class _Round:
    jobs: int
    chairs: int  # in each job
    sitters: int  # in each chair
    warped_share: float
    proxy_steps: int
    warp_steps: int


_PARTS_ROUNDS = (
    _Round(28, 120, 2, 0.0, 3000, 300),
    _Round(16, 120, 2, 1.0, 2000, 300),
    _Round(16, 120, 2, 1.0, 4000, 800),
)
_MOULDED_ROUNDS = (
    _Round(8, 50, 4, 0.0, 1000, 300),
    _Round(14, 50, 3, 1.0, 2000, 300),
    _Round(14, 50, 3, 1.0, 2500, 600),
)


def new_proxies() -> Proxies:
    return Proxies(SHAPE_VECTOR_SIZE, len(COUNTED_JOINTS))


def joint_shifts(rest_joints: Array, poses: Array) -> Tensor:
    """How far each pose moves the joints that count from where the relaxed pose has them."""
    shifts = joints_from_root(rest_joints, poses) - joints_from_root(rest_joints, np.tile(USUAL_POSE, (len(poses), 1)))
    return torch.tensor(shifts[:, COUNTED_JOINTS]).float()


def predicted_pose_loss(prediction: Prediction, wanted_shifts: Tensor) -> Tensor:
    """In metres. The small constant stands for what no prediction can know, and keeps it smooth."""
    return ((prediction.joint_shifts - wanted_shifts).square().sum(dim=2) + 0.005**2).sqrt().sum(dim=1)


def _apart(points: Tensor) -> Tensor:
    """The Chamfer distance between each chair of a batch's first half and its partner in the second."""
    first, second = (points - points.mean(dim=1, keepdim=True) * points.new_tensor([0, 0, 1])).chunk(2)
    distances = torch.cdist(first, second)
    return distances.amin(dim=1).mean(dim=1) + distances.amin(dim=2).mean(dim=1)


class _Lessons:
    """All the sits so far, as losses for the proxies and the warps."""

    def __init__(
        self, run: Run, generator: Generator, rounds: list[dict[str, Array]], random: np.random.Generator
    ) -> None:
        sits = {name: np.concatenate([each[name] for each in rounds]) for name in rounds[0]}
        self.count, self._run, self._generator, self._random = len(sits["codes"]), run, generator, random
        self._shapes, self._rest_joints = sits["shapes"], sits["rest_joints"]
        self._chairs = torch.cat([generator.surface_points(codes) for codes in torch.tensor(sits["codes"]).split(512)])
        self._shifts = joint_shifts(self._rest_joints, sits["poses"])
        # The first round sets the whitening, so that a proxy's scale stays put from round to round.
        logs, first = np.log(sits["labels"][:, :2]), np.log(rounds[0]["labels"][:, :2])
        whitened = (logs - np.nanmean(first, axis=0)) / np.nanstd(first, axis=0)
        feet, room = _FEET_SCALE * sits["labels"][:, 2], _ROOM_SCALE * (sits["labels"][:, 3:] - _LEAST_ROOM)
        self._comfort = torch.tensor(np.column_stack([whitened, feet, room])).float()
        natural = rounds[0]["poses"][np.isfinite(rounds[0]["poses"][:, 0])]
        self.poses = np.concatenate([natural, varied_presets(len(natural) // 2, random)])

    def proxy_loss(self, proxies: Proxies, _: float) -> Tensor:
        rows, device = self._random.integers(self.count, size=_BATCH), self._run.device
        predicted = proxies(self._chairs[rows].to(device), condition_vector(self._shapes[rows]).to(device))
        comfort, shifts = self._comfort[rows].to(device), self._shifts[rows].to(device)
        # Someone who cannot sit has a loss, but no peak and no pose.
        wrong = (
            (predicted.comfort - comfort.nan_to_num()).abs()
            * comfort.isfinite()
            * comfort.new_tensor([1.0, 0.5, 0.4, 0.2, 0.3])
        )
        astray = predicted_pose_loss(predicted, shifts.nan_to_num()) * shifts[:, 0, 0].isfinite()
        return wrong.sum(dim=1).mean() + 0.8 * astray.mean()

    def warp_loss(self, proxies: Proxies, warps: nn.ModuleDict, _: float) -> Tensor:
        """Both warps at once, since most of a step's time is the generator's. Each person gets two codes."""
        rows, device = np.tile(self._random.integers(self.count, size=_BATCH // 3), 2), self._run.device
        generator, shapes = self._generator.to(device), condition_vector(self._shapes[rows]).to(device)
        poses = self.poses[self._random.integers(len(self.poses), size=len(rows))]
        codes = generator.random_codes(len(rows), chosen_share=0.2)
        warped = torch.cat(
            [
                warps["shape"](codes, shapes),
                warps["pose"](codes, condition_vector(self._shapes[rows], poses).to(device)),
            ]
        )
        points = generator.surface_points(warped)
        comfort, shifts = proxies.to(device)(points, shapes.repeat(2, 1))
        loss, peak, feet = comfort[: len(rows), :3].T
        for_shape = loss + _PEAK_WEIGHT * peak + _FEET_WEIGHT * torch.relu(_FEET_SCALE * _LEAST_FEET_SHARE - feet)
        posed = Prediction(comfort[len(rows) :], shifts[len(rows) :])
        missed = predicted_pose_loss(posed, joint_shifts(self._rest_joints[rows], poses).to(device))
        for_pose = _POSE_WEIGHT * torch.log(missed + 0.4) + _COMFORT_WEIGHT_IN_POSE * posed.comfort[:, 0]
        shape_drift, pose_drift = (warped - codes.repeat(2, 1)).square().sum(dim=1).chunk(2)
        changed = (generator.character(warped[: len(rows)]) - generator.character(codes)).square()
        drift = shape_drift + pose_drift + changed @ codes.new_tensor([_HELD_HARDER[name] for name in CHARACTER])
        cramped = torch.relu(-comfort[:, 3:]).sum(dim=1)
        before = _apart(generator.surface_points(codes))
        alike = torch.relu(_VARIETY_KEPT * before - _apart(points[: len(rows)])).mean() / before.mean()
        penalties = 2 * _ROOM_WEIGHT * cramped.mean() + _VARIETY_WEIGHT * alike
        return (for_shape + for_pose + _DRIFT_WEIGHT * drift).mean() + penalties


def conditioning(run: Run, generator_name: str) -> None:
    generator, proxies = load_generator(generator_name), new_proxies()
    warps = {condition: Warp(generator, size) for condition, size in CONDITION_SIZES.items()}
    if generator_name != "parts":
        load_weights(proxies, "parts-proxies")
    both = nn.ModuleDict({str(condition): warp for condition, warp in warps.items()})
    rounds: list[dict[str, Array]] = []
    poses = varied_presets(300, np.random.default_rng(run.seed))
    for number, plan in enumerate(_PARTS_ROUNDS if generator_name == "parts" else _MOULDED_ROUNDS):
        name, random = (
            f"{generator_name}-conditioning-{number}",
            np.random.default_rng([run.seed, number, *generator_name.encode()]),
        )
        count, chairs = run.scaled(plan.jobs, 1), min(plan.chairs, run.scaled(plan.chairs * plan.jobs, 4))
        people = training_people(run.data, count * min(_PEOPLE_PER_JOB, chairs), random)
        jobs = [
            SitJob(
                generator_name,
                people[job::count],
                chairs,
                plan.sitters,
                int(seed),
                run.target,
                plan.warped_share,
                warps,
                poses,
            )
            for job, seed in enumerate(random.integers(1 << 62, size=count))
        ]
        rounds.append(run.kept(f"{name}-sits", partial(_sit_all, run, jobs)))
        lessons = _Lessons(run, generator, rounds, random)
        poses = lessons.poses[random.integers(len(lessons.poses), size=len(poses))]
        run.optimise(
            f"{name}-proxies",
            proxies.requires_grad_(True),
            partial(lessons.proxy_loss, proxies),
            run.scaled(plan.proxy_steps),
            3e-3,
            0.05,
        )
        run.optimise(
            f"{name}-warps",
            both,
            partial(lessons.warp_loss, proxies.requires_grad_(False), both),
            run.scaled(plan.warp_steps),
            3e-3,
        )
        generator.cpu()
        proxies.cpu()

    data = (
        f"{lessons.count} simulated sits of ANSUR II and NHANES training subjects in the {generator_name} "
        "generator's chairs"
    )
    run.device = torch.device("cpu")  # ten batches are not worth a GPU's failing at the last step
    scores = {
        "proxies_training_loss": round(float(np.mean([lessons.proxy_loss(proxies, 1).item() for _ in range(10)])), 3)
    }
    run.publish(f"{generator_name}-proxies", proxies, data, scores)
    for condition, warp in warps.items():
        run.publish(f"{generator_name}-{condition}-warp", warp, data, scores)


def _sit_all(run: Run, jobs: list[SitJob]) -> dict[str, Array]:
    results = run.workers.map(run_sits, jobs, "Sitting")
    return {name: np.concatenate([each[name] for each in results]) for name in results[0]}
