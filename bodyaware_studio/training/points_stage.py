"""Trains the `points` generator: by regression on its own teacher, and then against a discriminator."""

import torch
from torch import Tensor, nn

from bodyaware_studio.generators.latent import STYLE_LATENT_SIZE
from bodyaware_studio.generators.moulded import FORM_SIZE
from bodyaware_studio.generators.points import PointGenerator
from bodyaware_studio.training.moulded_stages import Regression, publish_generator, taught_by
from bodyaware_studio.training.moulds.corpus import sample_moulds
from bodyaware_studio.training.moulds.discriminator import Discriminator, missed, unlike
from bodyaware_studio.training.moulds.limb_samples import LimbPattern, LimbSamples, sample_limbs
from bodyaware_studio.training.moulds.teacher import LocalTeacher
from bodyaware_studio.training.run import Run

_REGRESSION_STEPS, _ADVERSARIAL_STEPS = 11000, 3600
_CORPUS_CHAIRS, _POOL, _BATCH, _POINTS_PER_LIMB = 40_000, 2000, 128, 8
_WATCHING = 0.12  # of the steps, in which only the discriminator learns
_MAPPING_RATE, _STYLE_RATE = 0.05, 0.001  # of the discriminator's
_FOOLING_WEIGHT = 0.03  # fooling alone draws every chair towards the commonest family
_BLUR_M = 0.005  # hides the generator's own small errors, by which the discriminator would know it


def _made(generator: PointGenerator, limb_codes: Tensor, like: LimbSamples) -> tuple[Tensor, Tensor]:
    """The generator's points and normals at the places of these samples."""
    firsts = torch.searchsorted(generator.cloud_limbs, torch.arange(len(like.chosen), device=limb_codes.device))
    rows = (like.chosen.to(firsts) + firsts[:, None]).ravel()
    shape, places = (len(limb_codes), *like.points.shape[1:]), generator.cloud_places[rows]
    points, normals = generator.deform(limb_codes, generator.cloud_limbs[rows], places)
    return points.reshape(shape), normals.reshape(shape)


class _Contest:
    """Both sides take a step at once. Only the mapping and the styles learn: they decide which chairs there are, and
    the surfaces, which a few points cannot judge, stay as regression left them."""

    def __init__(self, run: Run, generator: PointGenerator, patterns: list[LimbPattern]) -> None:
        self._run, self._generator, self.discriminator = run, generator, Discriminator(_POINTS_PER_LIMB)
        moulds = sample_moulds(run.scaled(_CORPUS_CHAIRS, 2 * _BATCH), run.seed + 2)
        batches = []
        for first in range(0, len(moulds), _POOL):
            torch.manual_seed(run.seed)  # the same places on every chair
            batches.append(sample_limbs(moulds.rows(slice(first, first + _POOL)), patterns, _POINTS_PER_LIMB))
        self._places = batches[0]
        self._points, self._present = (
            torch.cat([getattr(each, name) for each in batches]) for name in ("points", "present")
        )

    def loss(self, done: float) -> Tensor:
        generator, judge, device = self._generator, self.discriminator, self._run.device
        normal = torch.randn(_BATCH, STYLE_LATENT_SIZE + FORM_SIZE, device=device)
        logits = generator.style_decoder(normal[:, :STYLE_LATENT_SIZE])
        styles, rows = logits.argmax(dim=1), torch.randint(len(self._points), (_BATCH,))
        codes = torch.cat([normal[:, STYLE_LATENT_SIZE:], generator.style_features(styles)], dim=1)
        limb_codes, presence = generator.limb_codes(codes)
        made, real = (
            points + _BLUR_M * torch.randn_like(points)
            for points in (_made(generator, limb_codes, self._places)[0], self._points[rows].to(device))
        )
        of_made, of_real = judge(made.detach(), presence > 0), judge(real, self._present[rows].to(device))
        judging = missed(of_real, 1) + missed(of_made, 0)
        if done < _WATCHING:
            return judging
        fixed = {name: weights.detach() for name, weights in judge.named_parameters()}
        judged = torch.func.functional_call(judge, fixed, (made, presence > 0))
        fooling = _FOOLING_WEIGHT * missed(judged, 1) + unlike(judged.features, of_real.features.detach())
        # A style is a choice, which has no gradient: those that fool the discriminator best are made likelier.
        advantage = (of_made.shapes - of_made.shapes.mean()).detach()
        return judging + fooling + (advantage * nn.functional.cross_entropy(logits, styles, reduction="none")).mean()


def _adversarial(run: Run, generator: PointGenerator, patterns: list[LimbPattern]) -> None:
    contest = _Contest(run, generator.requires_grad_(False), patterns)
    shares: dict[nn.Module, float] = {
        generator.mapping.requires_grad_(True): _MAPPING_RATE,
        generator.style_decoder.requires_grad_(True): _STYLE_RATE,
    }
    networks, steps = nn.ModuleList([generator, contest.discriminator]), run.scaled(_ADVERSARIAL_STEPS, 10)
    run.optimise(f"{run.stage}-adversarial", networks, contest.loss, steps, 1.5e-3, shares=shares)


def point_generator(run: Run) -> None:
    teacher, patterns = taught_by(run, LocalTeacher, run.seed + 1)
    generator = PointGenerator(run.width)
    generator.cloud_places[:] = torch.cat([pattern.places for pattern in patterns])

    def shape_loss(limb_codes: Tensor, true: LimbSamples) -> Tensor:
        made, facing = _made(generator, limb_codes, true)
        return (
            0.5 * (made - true.points).norm(dim=-1)
            + ((made - true.points) * true.normals).sum(dim=-1).abs()
            + 0.012 * (facing - true.normals).norm(dim=-1)
        )

    regression = Regression(run, generator, teacher, patterns, shape_loss)
    regression.train(_REGRESSION_STEPS)
    publish_generator(run, "points-by-regression", regression)  # the control for `evaluate mixing`
    _adversarial(run, generator, patterns)
    publish_generator(run, "points-generator", regression)
