"""Load over allowable load, in every member and joint. A calculated pre-check, and never a claim of compliance."""

from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import MIRROR, Assembly, Joint, JointKind, Part
from bodyaware_studio.chairs.materials import STANDARD_SITTER_KG
from bodyaware_studio.chairs.strength_check import Finding, StrengthCheck
from bodyaware_studio.fabrication.strength.idealising import STATIONS, idealise
from bodyaware_studio.fabrication.strength.joint_strength import Capacity, tenon_capacity, weld_capacity
from bodyaware_studio.fabrication.strength.load_cases import Places, load_scale, standard_cases
from bodyaware_studio.fabrication.strength.loading import Case
from bodyaware_studio.fabrication.strength.sitter_loads import envelope_cases, sitter_case

_MORTISED_SHARE = 0.8  # of a member's strength that is left beside a mortise; ours


def combined_check(standard: list[Finding], own: list[Finding], sitter_kg: float) -> StrengthCheck:
    """Combine the findings under the standard sitter's loads, scaled to this sitter, with those under their own."""
    scale, worst = load_scale(sitter_kg), max(each.utilisation for each in standard)
    scaled = [replace(each, utilisation=scale * each.utilisation, moment=scale * each.moment) for each in standard]
    findings = sorted([*scaled, *own], key=lambda finding: -finding.utilisation)
    return StrengthCheck(tuple(findings), STANDARD_SITTER_KG / worst if worst <= 1 else 0.0)


class Analysis:
    def __init__(self, tree: Assembly) -> None:
        self.tree, self.model = tree, idealise(tree)
        beams, twins = self.model.beams, self.model.twins
        allowed = [
            np.multiply(beam.material.working_share, (beam.material.rupture, beam.material.shear)) for beam in beams
        ]
        self._allowed = np.array(allowed)[twins].T[..., None].repeat(len(STATIONS), axis=2)
        self._allowed[0][:, [0, -1]] *= np.where(self.model.mortised[self.model.frame.ends], _MORTISED_SHARE, 1)

    @cached_property
    def standard(self) -> list[Finding]:
        places = Places.of(self.tree)
        return self.findings(standard_cases(places, self.model) + envelope_cases(places, self.model))

    @cached_property
    def _capacities(self) -> dict[int, Capacity]:
        """By the number of the joint's beam. Screws only hold things in place, and are not checked."""
        found = {}
        for number, beam in enumerate(self.model.beams):
            if beam.joint in self.model.tenons:
                found[number] = tenon_capacity(beam.joint, self.model.tenons[beam.joint])
            elif beam.joint and beam.joint.kind is JointKind.WELD:
                found[number] = weld_capacity(beam.joint, self.model.frame.axes[number])
        return found

    def findings(self, cases: list[Case]) -> list[Finding]:
        model, frame = self.model, self.model.frame
        forces = frame.end_forces(
            frame.movements(np.array([case.loads for case in cases]), [case.supports for case in cases])
        )
        along = forces[:, :, 1:] * STATIONS[:, None] - forces[:, :, :1] * (1 - STATIONS[:, None])
        direct, shear = model.sections.stresses(along)
        used = np.hypot(direct / self._allowed[0], shear / self._allowed[1])
        # What each joint's part exerts on its host, as if it were on the left.
        exerted = forces[:, :, 0].reshape(len(cases), -1, 2, 3) @ frame.axes
        exerted[:, model.reflected] *= np.array([MIRROR, -MIRROR])

        worst: dict[Part | Joint, Finding] = {}
        for row, (number, highest) in enumerate(zip(model.twins.tolist(), used.max(axis=(0, 2)).tolist(), strict=True)):
            beam = model.beams[number]
            if beam.part and (beam.part not in worst or highest > worst[beam.part].utilisation):
                case, station = divmod(int(used[:, row].argmax()), len(STATIONS))
                point = [1 - STATIONS[station], STATIONS[station]] @ frame.nodes[frame.ends[row]]
                moment = float(np.linalg.norm(along[case, row, station, 4:]))
                worst[beam.part] = Finding(beam.part, highest, cases[case].name, point, moment)
        for number, capacity in self._capacities.items():
            rows, joint = np.flatnonzero(model.twins == number), model.beams[number].joint
            assert joint is not None
            of_joint = capacity.used(exerted[:, rows, 0], exerted[:, rows, 1])
            case, side = divmod(int(of_joint.argmax()), len(rows))
            point, moment = frame.nodes[frame.ends[rows[side], 0]], float(np.linalg.norm(exerted[case, rows[side], 1]))
            worst[joint] = Finding(joint, float(of_joint.max()), cases[case].name, point, moment)
        return list(worst.values())


_analysis_of = lru_cache(maxsize=12)(Analysis)


def check_strength(tree: Assembly, sitter_kg: float, contacts: tuple[Array, Array] | None = None) -> StrengthCheck:
    """`contacts` are the (n, 3) points and forces with which a simulated sitter presses on the chair."""
    analysis = _analysis_of(tree)
    own = analysis.findings([sitter_case(analysis.model, *contacts)]) if contacts and len(contacts[0]) else []
    return combined_check(analysis.standard, own, sitter_kg)
