"""Trains the `implicit` and `points` generators on the moulded corpus, and on a user's own meshes.

A VAE over the moulded blueprints pairs standard normal codes with chairs; the generators learn to
give those chairs' fields and points from the codes alone.
"""

from collections.abc import Callable

import numpy as np
import torch
import trimesh
from torch import Tensor, nn

from bodyaware_studio.chairs.generators.implicit import ImplicitGenerator
from bodyaware_studio.chairs.generators.moulded import LIMBS, MouldedGenerator
from bodyaware_studio.chairs.generators.points import PointGenerator
from bodyaware_studio.files.chair_import import read_chair_folder
from bodyaware_studio.training.moulds.limb_samples import LimbPattern, LimbSamples, limb_patterns, sample_limbs
from bodyaware_studio.training.moulds.teacher import Teacher, train_teacher
from bodyaware_studio.training.run import Run
from bodyaware_studio.training.vae import CORPUS

TEACHER_CHECKPOINT = "moulded-corpus"
_BATCH, _POOL, _STEPS_PER_POOL = 32, 512, 40
_POINTS_PER_LIMB = 48
_CODE_SPREAD = 1.35  # wider than the prior, as warps leave it
_Loss = Callable[[Tensor, LimbSamples], Tensor]


def _teacher(run: Run) -> tuple[Teacher, list[LimbPattern]]:
    teacher = train_teacher(run, TEACHER_CHECKPOINT)
    torch.manual_seed(run.seed)
    return teacher, limb_patterns(teacher.moulds(teacher.random_codes(400)), run.seed)


def _own_points(run: Run) -> Tensor | None:
    """(meshes, n, 3) points on the left halves of the user's chairs."""
    if run.meshes is None:
        return None
    clouds = []
    for chair in read_chair_folder(run.meshes):
        points = trimesh.Trimesh(chair.surface.vertices, chair.surface.faces, process=False).sample(1024)
        points -= chair.surface.bounds.mean(axis=0) * [1, 0, 1]
        clouds.append(np.column_stack([np.abs(points[:, 0]), points[:, 1:]]))
    return torch.tensor(np.array(clouds)).float()


def _train(
    run: Run,
    name: str,
    generator: MouldedGenerator,
    teacher: Teacher,
    patterns: list[LimbPattern],
    shape_loss: _Loss,
    steps: int,
) -> None:
    generator.style_decoder.load_state_dict(teacher.style_decoder.state_dict())
    generator.style_decoder.requires_grad_(False)
    generator.probe_places[:] = torch.cat([pattern.probe_places for pattern in patterns])
    own = _own_points(run)
    own_codes = nn.Embedding(1 if own is None else len(own), generator.form_size)
    own_styles = teacher.random_codes(own_codes.num_embeddings)[:, generator.form_size :]
    pools: list[tuple[Tensor, LimbSamples]] = []
    calls = 0

    def loss(done: float) -> Tensor:
        nonlocal calls
        if calls % _STEPS_PER_POOL == 0:
            codes = teacher.random_codes(_POOL, torch.empty(_POOL, 1).uniform_(0.9, _CODE_SPREAD + 0.3))
            pools[:] = [*pools[-11:], (codes, sample_limbs(teacher.moulds(codes), patterns, _POINTS_PER_LIMB))]
        calls += 1
        (codes, samples), rows = pools[calls % len(pools)], torch.randint(_POOL, (_BATCH,))
        limb_codes, presence = generator.limb_codes(codes[rows].to(run.device))
        batch = samples.rows(rows, run.device)
        errors, present = shape_loss(limb_codes, batch).mean(dim=2), batch.present
        # Sitters feel the seat and the back; and a rare limb must be learned all the same.
        weights = present * errors.new_tensor([3.0 if name in ("seat_board", "back_shell") else 1.0 for name in LIMBS])
        total = 100 * (errors * weights).sum() / weights.sum() + nn.functional.binary_cross_entropy_with_logits(
            presence, present.float()
        )
        if own is not None and done > 0.3:  # each of the user's chairs finds its own code as the generator learns it
            rows = torch.randint(len(own), (4,))
            found = own_codes(rows.to(run.device))
            codes = torch.cat([found, own_styles[rows].to(run.device)], dim=1)
            total = (
                total
                + 20 * generator.misses(codes, own[rows, :256].to(run.device)).mean()
                + 0.01 * found.square().mean()
            )
        return total

    run.optimise(name, nn.ModuleList([generator, own_codes]), loss, run.scaled(steps, 20), 3e-3)
    codes = teacher.random_codes(64)
    samples = sample_limbs(teacher.moulds(codes), patterns, _POINTS_PER_LIMB)
    with torch.no_grad():
        errors = shape_loss(generator.limb_codes(codes)[0], samples)
    run.publish(
        name, generator, CORPUS, {"loss_on_new_chairs_mm": round(1000 * float(errors[samples.present].mean()), 2)}
    )


def implicit_generator(run: Run) -> None:
    teacher, patterns = _teacher(run)
    generator = ImplicitGenerator(run.width)
    usual = sample_limbs(teacher.moulds(teacher.random_codes(600)), patterns, 200)
    for limb in range(len(LIMBS)):
        places, points = (each[usual.present[:, limb], limb].mean(dim=0) for each in (usual.places, usual.points))
        fitted = torch.linalg.lstsq(nn.functional.pad(places, (0, 1), value=1.0), points).solution
        left, _, right = torch.linalg.svd(fitted[:3])
        generator.usual_centres[limb], generator.usual_frames[limb] = fitted[3], (left @ right).T
        generator.usual_half_sizes[limb] = usual.half_sizes[usual.present[:, limb], limb].mean(dim=0)

    def shape_loss(limb_codes: Tensor, true: LimbSamples) -> Tensor:
        fields = generator.fields(limb_codes)
        on_surface = torch.arange(_POINTS_PER_LIMB, device=limb_codes.device) % 3 > 0
        offsets = 0.005 * torch.randn_like(true.points[..., 0]).abs() * ~on_surface
        local = fields.local(true.points + offsets[..., None] * true.normals)
        # Knowing each limb's size, and where each point belongs on it, keeps the fields from collapsing.
        astray = (local - true.places * true.half_sizes[:, :, None]).norm(dim=-1) * on_surface
        wrong_size = (fields.half_size - true.half_sizes).abs().sum(dim=-1, keepdim=True)
        return (fields.distance(local) - offsets).abs() + astray + 0.5 * wrong_size

    _train(run, "implicit-generator", generator, teacher, patterns, shape_loss, 10000)


def point_generator(run: Run) -> None:
    teacher, patterns = _teacher(run)
    generator = PointGenerator(run.width)
    generator.cloud_places[:] = torch.cat([pattern.places for pattern in patterns])
    firsts = torch.tensor([0] + [len(pattern.places) for pattern in patterns[:-1]]).cumsum(dim=0)

    def shape_loss(limb_codes: Tensor, true: LimbSamples) -> Tensor:
        points, normals, rows = true.points, true.normals, (true.chosen + firsts[:, None]).ravel()
        made, facing = (
            each.reshape(points.shape)
            for each in generator.deform(limb_codes, generator.cloud_limbs[rows], generator.cloud_places[rows])
        )
        return (
            0.5 * (made - points).norm(dim=-1)
            + ((made - points) * normals).sum(dim=-1).abs()
            + 0.012 * (facing - normals).norm(dim=-1)
        )

    _train(run, "points-generator", generator, teacher, patterns, shape_loss, 14000)
