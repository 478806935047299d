"""Calculates the utilisation of every part and joint of an assembly. It is a pre-check, not a compliance test."""

from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import MIRROR, Assembly, Joint, JointKind, Part
from bodyaware_studio.chairs.chair import Contacts
from bodyaware_studio.chairs.materials import standard_sitter_kg
from bodyaware_studio.chairs.strength_check import Finding, StrengthCheck
from bodyaware_studio.fabrication.strength.beam_model import STATIONS, build_beam_model
from bodyaware_studio.fabrication.strength.beams import SpaceFrame
from bodyaware_studio.fabrication.strength.joint_strength import JointCapacity, tenon_capacity, weld_capacity
from bodyaware_studio.fabrication.strength.load_cases import LoadCase, LoadSites, load_scale, standard_cases
from bodyaware_studio.fabrication.strength.net_section import MortisedEnds
from bodyaware_studio.fabrication.strength.rocker_loads import on_rolling_contact, rocking_cases
from bodyaware_studio.fabrication.strength.sitter_loads import envelope_cases, sitter_case

_HOLLOWED = 1.5  # the factor by which mortises raise the stress in a part that they hollow out


def solve_cases(frame: SpaceFrame, cases: list[LoadCase]) -> Array:
    """Return the (cases, beams, 2, 6) forces and moments on the beams' ends."""
    loads, supports = np.array([case.loads for case in cases]), [case.supports for case in cases]
    return frame.end_forces(frame.displacements(loads, supports))


def combined_check(standard: list[Finding], own: list[Finding], sitter_kg: float, chair_scale: float) -> StrengthCheck:
    """Combine the findings under the standard sitter's loads, scaled to this sitter, with those under their own."""
    scale, worst = load_scale(sitter_kg, chair_scale), max(each.utilisation for each in standard)
    scaled = [replace(each, utilisation=scale * each.utilisation, moment=scale * each.moment) for each in standard]
    findings = sorted([*scaled, *own], key=lambda finding: -finding.utilisation)
    return StrengthCheck(tuple(findings), standard_sitter_kg(chair_scale) / worst if worst <= 1 else 0.0)


class AssemblyAnalysis:
    """An assembly's beam model, with its findings under the standard sitter cached."""

    def __init__(self, assembly: Assembly) -> None:
        self.assembly, self.model = assembly, build_beam_model(assembly)
        materials = [beam.material for beam in self.model.beams]
        allowed = [np.multiply(each.working_share, (each.rupture, each.shear_strength)) for each in materials]
        # The allowable direct and shear stresses, as (2, beams, 1).
        self._allowed = np.array(allowed)[self.model.originals].T[..., None]
        parts = [self.model.beams[each].part for each in self.model.originals]
        self._mortised = MortisedEnds(self.model.frame.ends, parts, self.model.net_shares)

    @cached_property
    def standard(self) -> list[Finding]:
        sites = LoadSites.of(self.assembly, self.model.weave)
        rocking = rocking_cases(sites, self.model, self.assembly.runners) if self.assembly.runners else []
        return self.findings(standard_cases(sites, self.model) + envelope_cases(sites, self.model) + rocking)

    @cached_property
    def _capacities(self) -> dict[int, JointCapacity]:
        """Each joint's capacity, by the index of its beam. Screws only locate parts, and are not checked."""
        capacities = {}
        for number, beam in enumerate(self.model.beams):
            if beam.joint in self.model.tenons:
                capacities[number] = tenon_capacity(
                    beam.joint, self.model.tenons[beam.joint], self.assembly.blueprint.scale
                )
            elif beam.joint and beam.joint.kind is JointKind.WELD:
                capacities[number] = weld_capacity(beam.joint, self.model.frame.axes[number])
        return capacities

    def findings(self, cases: list[LoadCase]) -> list[Finding]:
        model, frame = self.model, self.model.frame
        if model.weave:
            cases = [case._replace(loads=model.weave.with_pull(case.loads)) for case in cases]
        if runners := self.assembly.runners:
            cases = [on_rolling_contact(case, model, runners) for case in cases]
        forces = solve_cases(frame, cases)
        along = forces[:, :, 1:] * STATIONS[:, None] - forces[:, :, :1] * (1 - STATIONS[:, None])
        on_whole = self._mortised.on_whole_sections(along)
        direct, shear = model.sections.stresses(on_whole)
        utilisation = np.hypot(direct / self._allowed[0], shear / self._allowed[1])
        # What each joint's part exerts on its host, as if it were on the left.
        exerted = forces[:, :, 0].reshape(len(cases), -1, 2, 3) @ frame.axes
        exerted[:, model.reflected] *= np.array([MIRROR, -MIRROR])

        worst: dict[Part | Joint, Finding] = {}
        for row, highest in enumerate(utilisation.max(axis=(0, 2)).tolist()):
            beam = model.beams[model.originals[row]]
            if beam.part and (beam.part not in worst or highest > worst[beam.part].utilisation):
                case, station = divmod(int(utilisation[:, row].argmax()), len(STATIONS))
                point = [1 - STATIONS[station], STATIONS[station]] @ frame.nodes[frame.ends[row]]
                moment = float(np.linalg.norm(along[case, row, station, 4:]))
                is_hollowed = bool(np.linalg.norm(on_whole[case, row, station, 4:]) > _HOLLOWED * moment)
                worst[beam.part] = Finding(beam.part, highest, cases[case].name, point, moment, (), is_hollowed)
        for number, capacity in self._capacities.items():
            rows, joint = np.flatnonzero(model.originals == number), model.beams[number].joint
            assert joint is not None
            of_joint = capacity.utilisation(exerted[:, rows, 0], exerted[:, rows, 1])
            case, side = divmod(int(of_joint.argmax()), len(rows))
            point, moment = frame.nodes[frame.ends[rows[side], 0]], float(np.linalg.norm(exerted[case, rows[side], 1]))
            own = joint.part.sized_by if capacity.breaks_off(exerted[case, rows[side], 1]) else ()
            worst[joint] = Finding(
                joint, float(of_joint.max()), cases[case].name, point, moment, joint.limited_by or own
            )
        return list(worst.values())


_analysis_of = lru_cache(maxsize=12)(AssemblyAnalysis)


def check_strength(assembly: Assembly, sitter_kg: float, contacts: Contacts | None = None) -> StrengthCheck:
    """Check the assembly under the fixed load cases and, if they are given, a simulated sitter's contacts."""
    analysis = _analysis_of(assembly)
    model = analysis.model
    own = analysis.findings([sitter_case(model, *contacts, model.weave)]) if contacts and len(contacts[0]) else []
    return combined_check(analysis.standard, own, sitter_kg, assembly.blueprint.scale)
