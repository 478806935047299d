"""A VAE over the moulded corpus, which pairs standard normal codes with chairs."""

import torch
from torch import Tensor, nn

from bodyaware_studio.chairs.style import MOULDED_STYLES
from bodyaware_studio.generators.latent import ProportionDecoder
from bodyaware_studio.generators.moulded import GEOMETRY_SIZE, SLOTS
from bodyaware_studio.generators.points import REGION_OF_AXIS, mask_by_region
from bodyaware_studio.training.moulds.blueprint import PROPORTION_RANGES, Moulds
from bodyaware_studio.training.moulds.corpus import sample_moulds
from bodyaware_studio.training.run import Run
from bodyaware_studio.training.vae import CORPUS_SIZE, Corpus, Encoder, train_vae

_NOISE = 0.12


class Teacher(ProportionDecoder):
    def __init__(self) -> None:
        super().__init__(SLOTS, MOULDED_STYLES, GEOMETRY_SIZE, GEOMETRY_SIZE)

    def moulds(self, codes: Tensor) -> Moulds:
        return Moulds(self.choices(codes), self.decode_within(codes, *PROPORTION_RANGES))


class LocalTeacher(Teacher):
    """A teacher that decodes each proportion from the local codes that its own region of the chair reads."""

    def standardised(self, codes: Tensor) -> Tensor:
        by_region = super().standardised(mask_by_region(codes))
        return by_region.gather(0, torch.tensor(REGION_OF_AXIS, device=codes.device).expand(1, len(codes), -1))[0]


def train_teacher(run: Run, name: str, teacher: Teacher) -> None:
    moulds = sample_moulds(CORPUS_SIZE, run.seed)
    encoder, (_, backs, arms) = Encoder(teacher), map(len, SLOTS.values())
    # Starting from the identity keeps each number of the code about one proportion, which refining relies on.
    for linear in (teacher.linear, encoder.linear):
        nn.init.eye_(linear.weight)
    indices = moulds.styles @ torch.tensor([backs * arms, arms, 1])
    corpus = Corpus(indices, moulds.values, torch.ones(CORPUS_SIZE, dtype=torch.bool))
    train_vae(run, name, teacher, encoder, corpus, torch.tensor(_NOISE), 6000)
