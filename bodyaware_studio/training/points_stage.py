"""Trains the `points` generator: by regression on its own teacher, and then against a discriminator."""

import torch
from torch import Tensor, nn

from bodyaware_studio.generators.latent import STYLE_LATENT_SIZE
from bodyaware_studio.generators.moulded import GEOMETRY_SIZE
from bodyaware_studio.generators.points import PointGenerator
from bodyaware_studio.training.moulded_stages import Regression, make_teacher
from bodyaware_studio.training.moulds.corpus import sample_moulds
from bodyaware_studio.training.moulds.discriminator import Discriminator, feature_matching
from bodyaware_studio.training.moulds.limb_samples import LimbPattern, LimbSamples, sample_limbs
from bodyaware_studio.training.moulds.teacher import LocalTeacher
from bodyaware_studio.training.run import Run

_REGRESSION_STEPS, _ADVERSARIAL_STEPS = 11000, 3600
_CORPUS_CHAIRS, _POOL, _BATCH, _POINTS_PER_LIMB = 40_000, 2000, 128, 8
_WARM_UP = 0.12  # of the steps, in which only the discriminator learns
_MAPPING_RATE, _STYLE_RATE = 0.05, 0.001  # as shares of the discriminator's learning rate
_ADVERSARIAL_WEIGHT = 0.03  # small, as this loss alone draws every chair towards the commonest family
_NOISE_M = 0.005  # added to all points, so that the generator's own small errors do not give it away


def _generated_points(generator: PointGenerator, limb_codes: Tensor, like: LimbSamples) -> tuple[Tensor, Tensor]:
    """Return the generator's points and normals at the places of these samples."""
    firsts = torch.searchsorted(generator.cloud_limbs, torch.arange(len(like.chosen), device=limb_codes.device))
    rows = (like.chosen.to(firsts) + firsts[:, None]).ravel()
    shape, places = (len(limb_codes), *like.points.shape[1:]), generator.cloud_places[rows]
    points, normals = generator.deform(limb_codes, generator.cloud_limbs[rows], places)
    return points.reshape(shape), normals.reshape(shape)


class _Gan:
    """The GAN's losses, on which the generator and the discriminator step at once.

    Of the generator, only the mapping and the styles learn. They decide which chairs there are; the surfaces, which a
    few points cannot judge, stay as regression left them.
    """

    def __init__(self, run: Run, generator: PointGenerator, patterns: list[LimbPattern]) -> None:
        self._run, self._generator, self.discriminator = run, generator, Discriminator(_POINTS_PER_LIMB)
        moulds = sample_moulds(run.scaled(_CORPUS_CHAIRS, 2 * _BATCH), run.seed + 2)
        batches = []
        for first in range(0, len(moulds), _POOL):
            torch.manual_seed(run.seed)  # the same places on every chair
            batches.append(sample_limbs(moulds.rows(slice(first, first + _POOL)), patterns, _POINTS_PER_LIMB))
        self._places = batches[0]
        self._points = torch.cat([each.points for each in batches])
        self._present = torch.cat([each.present for each in batches])

    def loss(self, done: float) -> Tensor:
        generator, critic, device = self._generator, self.discriminator, self._run.device
        normal = torch.randn(_BATCH, STYLE_LATENT_SIZE + GEOMETRY_SIZE, device=device)
        logits = generator.style_decoder(normal[:, :STYLE_LATENT_SIZE])
        styles, rows = logits.argmax(dim=1), torch.randint(len(self._points), (_BATCH,))
        codes = torch.cat([normal[:, STYLE_LATENT_SIZE:], generator.style_features(styles)], dim=1)
        limb_codes, presence = generator.limb_codes(codes)
        fake, real = (
            points + _NOISE_M * torch.randn_like(points)
            for points in (_generated_points(generator, limb_codes, self._places)[0], self._points[rows].to(device))
        )
        of_fake, of_real = critic(fake.detach(), presence > 0), critic(real, self._present[rows].to(device))
        critic_loss = of_real.loss(1) + of_fake.loss(0)
        if done < _WARM_UP:
            return critic_loss
        frozen = {name: weights.detach() for name, weights in critic.named_parameters()}
        scores = torch.func.functional_call(critic, frozen, (fake, presence > 0))
        fake_loss = _ADVERSARIAL_WEIGHT * scores.loss(1) + feature_matching(scores.features, of_real.features.detach())
        # A style is a choice, which has no gradient: those that fool the discriminator best are made likelier.
        advantage = (of_fake.shapes - of_fake.shapes.mean()).detach()
        style_loss = (advantage * nn.functional.cross_entropy(logits, styles, reduction="none")).mean()
        return critic_loss + fake_loss + style_loss


def _train_adversarially(run: Run, generator: PointGenerator, patterns: list[LimbPattern]) -> None:
    gan = _Gan(run, generator.requires_grad_(False), patterns)
    rate_shares: dict[nn.Module, float] = {
        generator.mapping.requires_grad_(True): _MAPPING_RATE,
        generator.style_decoder.requires_grad_(True): _STYLE_RATE,
    }
    networks, steps = nn.ModuleList([generator, gan.discriminator]), run.scaled(_ADVERSARIAL_STEPS, 10)
    run.optimise(f"{run.stage}-adversarial", networks, gan.loss, steps, 1.5e-3, rate_shares=rate_shares)


def train_point_generator(run: Run) -> None:
    teacher, patterns = make_teacher(run, LocalTeacher, run.seed + 1)
    generator = PointGenerator(run.width)
    generator.cloud_places[:] = torch.cat([pattern.places for pattern in patterns])

    def shape_loss(limb_codes: Tensor, true: LimbSamples) -> Tensor:
        points, normals = _generated_points(generator, limb_codes, true)
        distance = (points - true.points).norm(dim=-1)
        off_surface = ((points - true.points) * true.normals).sum(dim=-1).abs()
        return 0.5 * distance + off_surface + 0.012 * (normals - true.normals).norm(dim=-1)

    regression = Regression(run, generator, teacher, patterns, shape_loss)
    regression.train(_REGRESSION_STEPS)
    regression.publish("points-by-regression")  # the control for `evaluate mixing`
    _train_adversarially(run, generator, patterns)
    regression.publish("points-generator")
