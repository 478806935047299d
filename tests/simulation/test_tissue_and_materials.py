from dataclasses import replace

import numpy as np
import pytest

from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.scoring.pressure import summarise_pressure
from bodyaware_studio.simulation.contact import find_contacts
from bodyaware_studio.simulation.equilibrium import relax
from bodyaware_studio.simulation.materials import ContactMaterial, Surface
from bodyaware_studio.simulation.sit import ARMS, BACK, SEAT, SUPPORTS
from bodyaware_studio.simulation.sitter import Sitter
from bodyaware_studio.simulation.solver import sit_down
from bodyaware_studio.simulation.tissue import Tissue

SOFT = Tissue(modulus_pa=900)


@pytest.fixture
def sit(studio, man):
    """A function that seats the man with other tissue or materials. No kernel may be compiled again for them."""
    scene = studio.sit(man, chair := plain_chair(0.44, 0.42, 0.55, 105, 0.23)).scene
    _, y, z = chair.surface.triangles.mean(axis=1).T
    face_materials = np.select([y < 0.45, z < -0.41], [SEAT, BACK], ARMS).astype(np.int8)

    def seated(tissue=None, right_tissue=None, **materials):
        sitter = Sitter.of(studio.body(man), tissue=tissue or Tissue(), right_tissue=right_tissue)
        colliders = scene.colliders._replace(
            face_materials=face_materials, materials=scene.materials._replace(**materials)
        )
        return sit_down(sitter, replace(scene, colliders=colliders)).rest

    signatures = find_contacts.signatures, relax.signatures
    yield seated
    assert (find_contacts.signatures, relax.signatures) == signatures


def test_softer_tissue_sinks_further_spreads_wider_and_bottoms_out_on_the_sit_bones(sit):
    firm, soft = sit(), sit(SOFT)
    assert soft.joints[BodyJoint.PELVIS, 1] < firm.joints[BodyJoint.PELVIS, 1] - 0.002
    assert soft.loads.areas @ (soft.loads.supports == SEAT) > 1.03 * firm.loads.areas @ (firm.loads.supports == SEAT)
    assert summarise_pressure(soft.loads, SEAT).peak_kpa > summarise_pressure(firm.loads, SEAT).peak_kpa


def test_a_sitter_sinks_towards_their_softer_side(sit):
    for rest, sign in ((sit(right_tissue=SOFT), 1), (sit(SOFT, Tissue()), -1)):
        assert sign * (rest.joints[BodyJoint.LEFT_HIP, 1] - rest.joints[BodyJoint.RIGHT_HIP, 1]) > 0.001


@pytest.mark.parametrize("name", ["seat", "back", "arms"])
def test_padding_one_support_widens_the_contact_there(sit, name):
    bare, padded = (rest.loads for rest in (sit(), sit(**{name: Surface(40, 25).material})))
    assert (
        summarise_pressure(padded, SUPPORTS.index(name)).area_cm2
        > 1.05 * summarise_pressure(bare, SUPPORTS.index(name)).area_cm2
    )


def test_a_slippery_seat_takes_less_shear(sit):
    usual, slippery = (rest.loads for rest in (sit(), sit(seat=ContactMaterial(friction=0.1))))
    assert abs(slippery.forces[slippery.supports == SEAT, 2].sum()) < abs(usual.forces[usual.supports == SEAT, 2].sum())
