"""Digests that identify bodies and generated chairs. Released project files hold them, so they must never change."""

import hashlib
from typing import TYPE_CHECKING

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.fabrics import DEFAULT_FABRIC
from bodyaware_studio.chairs.materials import DEFAULT_WOOD, STANDARD_SITTER_KG
from bodyaware_studio.design.specification import Design
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.scene import TABLE_THICKNESS_M

if TYPE_CHECKING:
    from bodyaware_studio.chairs.chair import Chair


def body_digest(person: Person) -> str:
    return _digest(_body_values(person))


def group_digest(people: tuple[Person, ...]) -> str:
    return _digest([_body_values(person) for person in people])


def original_digest(name: str, chair: "Chair") -> str:
    """Return a digest of a chair that is being fitted. The name tells apart two that differ only in appearance."""
    return _digest([name, chair.program or hashlib.sha256(chair.surface.vertices.tobytes()).hexdigest()])


def seed_digest(variant: str, design: Design, person: Person, model_sha256: str | None) -> str:
    """Return a digest of the generator's seed, and of the body and the pose on which the variant is conditioned."""
    values: list[object] = [design.generator, design.seed]
    if variant != "unconditioned":
        values += [[float(number) for number in (design.strength, *(design.pose or ()))], *_body_values(person)]
        if model_sha256:
            values.append(model_sha256)
    return _digest(values)


def chair_digest(variant: str, design: Design, person: Person, model_sha256: str | None, support: Support) -> str:
    """Return a digest of everything that a generated chair depends on."""
    weight = float(person.entered.get("weight", 0))
    values: list[object] = [
        seed_digest(variant, design, person, model_sha256),
        sorted(design.style.items()),
        sorted((name, float(value)) for name, value in design.locks.values.items()),
        design.wood if design.wood != DEFAULT_WOOD else False,
        (design.blend_with, float(design.blend)) if design.blend else design.blend,
        weight if weight > STANDARD_SITTER_KG else False,
    ]
    if design.back_from is not None:
        values.append(("back from", design.back_from))
    if design.fabric != DEFAULT_FABRIC:
        values.append(("fabric", design.fabric))
    if variant == "unconditioned" and (styled := design.for_setting(support).style) != design.style:
        values.append(("for its use", sorted(styled.items())))
    if variant != "unconditioned":
        lengths = (support.footrest, support.table_height, support.shoe)
        floats = (length if length in ("auto", None) else float(length) for length in lengths)
        values += [variant, [support.use, str(support.surface), str(support.cushion), *floats]]
        if support.apron != TABLE_THICKNESS_M:
            values.append(("apron", float(support.apron)))
        if design.aim != "use":
            values.append(design.aim)
    return _digest(values)


def _body_values(person: Person) -> list[object]:
    values: list[object] = [person.sex, sorted((name, float(value)) for name, value in person.entered.items())]
    return values if person.age is None else [*values, ("age", float(person.age))]


def _digest(values: list[object]) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:20]
