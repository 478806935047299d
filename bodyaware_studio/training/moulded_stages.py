"""Trains the `implicit` generator, and the first phase of `points`, on the moulded corpus and a user's own meshes.

Each has a teacher of its own: a VAE over the corpus's proportions, which pairs standard normal codes with chairs. The
generator learns to give those chairs' fields or points from the codes alone.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch
import trimesh
from torch import Tensor, nn

from bodyaware_studio.generators.implicit import ImplicitGenerator
from bodyaware_studio.generators.moulded import LIMBS, MouldedGenerator
from bodyaware_studio.io.chairs.importer import read_chair_folder
from bodyaware_studio.training.moulds.limb_samples import LimbPattern, LimbSamples, limb_patterns, sample_limbs
from bodyaware_studio.training.moulds.teacher import Teacher, train_teacher
from bodyaware_studio.training.run import Run
from bodyaware_studio.training.vae import CORPUS

_BATCH, _POOL, _STEPS_PER_POOL = 32, 512, 40
_POINTS_PER_LIMB = 48
_CODE_SPREAD = 1.35  # wider than the prior, because warps move codes outside it
_Loss = Callable[[Tensor, LimbSamples], Tensor]


def make_teacher(run: Run, kind: type[Teacher], seed: int) -> tuple[Teacher, list[LimbPattern]]:
    """Train a teacher, and return it with its limbs' patterns. Teachers with one seed would share a latent space."""
    torch.manual_seed(seed)
    teacher = kind()
    train_teacher(replace(run, seed=seed), f"{run.stage}-teacher", teacher)
    torch.manual_seed(seed)
    return teacher, limb_patterns(teacher.moulds(teacher.random_codes(400)), seed)


def _own_points(run: Run) -> Tensor | None:
    """Return (meshes, n, 3) points on the left halves of the user's chairs, if there are any."""
    if run.meshes is None:
        return None
    clouds = []
    for chair in read_chair_folder(run.meshes):
        points = trimesh.Trimesh(chair.surface.vertices, chair.surface.faces, process=False).sample(1024)
        points -= chair.surface.bounds.mean(axis=0) * [1, 0, 1]
        clouds.append(np.column_stack([np.abs(points[:, 0]), points[:, 1:]]))
    return torch.tensor(np.array(clouds)).float()


class Regression:
    """Teaches a generator to give its teacher's chair for each code."""

    def __init__(
        self, run: Run, generator: MouldedGenerator, teacher: Teacher, patterns: list[LimbPattern], shape_loss: _Loss
    ) -> None:
        self._run, self.generator, self._teacher = run, generator, teacher
        self.patterns, self._shape_loss = patterns, shape_loss
        generator.style_decoder.load_state_dict(teacher.style_decoder.state_dict())
        generator.style_decoder.requires_grad_(False)
        generator.probe_places[:] = torch.cat([pattern.probe_places for pattern in patterns])
        self._own = _own_points(run)
        self.own_codes = nn.Embedding(1 if self._own is None else len(self._own), generator.geometry_size)
        self._own_styles = teacher.random_codes(self.own_codes.num_embeddings)[:, generator.geometry_size :]
        self._pools: list[tuple[Tensor, LimbSamples]] = []
        self._calls = 0

    def _examples(self, codes: Tensor) -> tuple[Tensor, LimbSamples]:
        return codes, sample_limbs(self._teacher.moulds(codes), self.patterns, _POINTS_PER_LIMB)

    def loss(self, done: float) -> Tensor:
        device = self._run.device
        if self._calls % _STEPS_PER_POOL == 0:
            spreads = torch.empty(_POOL, 1).uniform_(0.9, _CODE_SPREAD + 0.3)
            self._pools = [*self._pools[-11:], self._examples(self._teacher.random_codes(_POOL, spreads))]
        self._calls += 1
        (codes, samples), rows = self._pools[self._calls % len(self._pools)], torch.randint(_POOL, (_BATCH,))
        limb_codes, presence = self.generator.decode_limbs(codes[rows].to(device))
        batch = samples.rows(rows, device)
        errors, present = self._shape_loss(limb_codes, batch).mean(dim=2), batch.present
        # The seat and the back count most, because they carry the sitter.
        weights = present * errors.new_tensor([3.0 if name in ("seat_board", "back_shell") else 1.0 for name in LIMBS])
        total = 100 * (errors * weights).sum() / weights.sum()
        total = total + nn.functional.binary_cross_entropy_with_logits(presence, present.float())
        if self._own is not None and done > 0.3:  # each of the user's chairs finds its own code as the generator learns
            rows = torch.randint(len(self._own), (4,))
            own = self.own_codes(rows.to(device))
            codes = torch.cat([own, self._own_styles[rows].to(device)], dim=1)
            distances = self.generator.surface_distances(codes, self._own[rows, :256].to(device))
            total = total + 20 * distances.mean() + 0.01 * own.square().mean()
        return total

    def train(self, steps: int) -> None:
        networks = nn.ModuleList([self.generator, self.own_codes])
        self._run.optimise(self._run.stage, networks, self.loss, self._run.scaled(steps, 20), 3e-3)

    @torch.no_grad()
    def publish(self, name: str) -> None:
        """Publish the generator, with its error on new chairs."""
        codes, samples = self._examples(self._teacher.random_codes(64))
        error = float(self._shape_loss(self.generator.decode_limbs(codes)[0], samples)[samples.present].mean())
        self._run.publish(name, self.generator, CORPUS, {"loss_on_new_chairs_mm": round(1000 * error, 2)})


def train_implicit_generator(run: Run) -> None:
    teacher, patterns = make_teacher(run, Teacher, run.seed)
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
        misplacement = (local - true.places * true.half_sizes[:, :, None]).norm(dim=-1) * on_surface
        size_error = (fields.half_size - true.half_sizes).abs().sum(dim=-1, keepdim=True)
        return (fields.distance(local) - offsets).abs() + misplacement + 0.5 * size_error

    regression = Regression(run, generator, teacher, patterns, shape_loss)
    regression.train(10000)
    regression.publish("implicit-generator")
