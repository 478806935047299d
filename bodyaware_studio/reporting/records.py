"""Builds the JSON records that the command line prints, and writes the contact file."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.foam import PADDED_PLACES
from bodyaware_studio.chairs.proportions import ANGLES, PROPORTIONS
from bodyaware_studio.chairs.upholstery import insert_of, layers_of
from bodyaware_studio.design.adapt import Adaptation
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.few_sizes import SeatSize, SizeRange
from bodyaware_studio.design.groups import RankedChair
from bodyaware_studio.design.measuring import Sensitivity
from bodyaware_studio.design.rib_version import RibVersion
from bodyaware_studio.fabrication.quoting.quote import Quote
from bodyaware_studio.io.atomic import atomic_write
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.adapting import summarise_adaptation
from bodyaware_studio.reporting.wording.measuring import describe_next_measurement
from bodyaware_studio.reporting.wording.prices import left_out, why_no_price
from bodyaware_studio.reporting.wording.rocking import rocking_record
from bodyaware_studio.reporting.wording.structure import structural_advice
from bodyaware_studio.reporting.wording.upholstery import bottoms_out, seat_compression
from bodyaware_studio.scoring.advice import Advice
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.sit import SUPPORTS, BodyAtRest

Record = dict[str, Any]


def _with_units(values: dict[str, float]) -> Record:
    return {
        f"{name}_kg" if name == "weight" else f"{name}_mm": round(value if name == "weight" else 1000 * value, 2)
        for name, value in values.items()
    }


def _rounded(values: dict[str, float], digits: int) -> Record:
    return {name: round(float(value), digits) + 0.0 for name, value in values.items()}  # + 0.0 turns -0.0 into 0.0


def check_finite(record: Record) -> None:
    """Raise ValueError if the record contains NaN or infinity, which JSON cannot represent."""
    json.dumps(record, allow_nan=False)


def _age(person: Person) -> Record:
    return {} if person.age is None else {"age": person.age}


def body_record(body: Body, seconds: float) -> Record:
    return {
        "person": body.person.name,
        **_age(body.person),
        "entered": _with_units(dict(body.person.entered)),
        "achieved": _with_units(body.achieved),
        "unmet": body.unmet,
        "seconds": round(seconds, 4),
    }


def failed_body_record(person: Person, reason: str) -> Record:
    """Return the record of a person whose body could not be built."""
    entered = _with_units(dict(person.entered))
    return {"person": person.name, **_age(person), "entered": entered, "unmet": [], "reason": reason, "seconds": 0.0}


def failed_sit_record(person: Person, chair: str, reason: str, unmet: Sequence[str] = ()) -> Record:
    """Return the record of a simulation that broke down. Unlike `cannot_sit`, it says nothing about the chair."""
    return {
        "person": person.name,
        "chair": chair,
        "status": "not_converged",
        "seconds": 0.0,
        "unmet": list(unmet),
        "reason": reason,
    }


def _millimetres(metres: float) -> float:
    rounded = round(1000 * float(metres), 3)
    return int(rounded) if rounded.is_integer() else rounded


def _setting(support: Support) -> Record:
    return {
        "use": support.use,
        "table_mm": support.table_height and _millimetres(support.table_height),
        "under_table_mm": support.table_underside and _millimetres(support.table_underside),
        "shoe_mm": _millimetres(support.shoe),
        "footrest_mm": _millimetres(float(support.footrest)),
    }


def _advice(advice: Advice) -> Record:
    return {
        "footrest_mm": _millimetres(advice.footrest),
        "table_mm": _millimetres(advice.table),
        "under_table_mm": _millimetres(advice.under_table),
        "legs_fit": advice.legs_fit,
        "over_arms_mm": advice.over_arms and _millimetres(advice.over_arms),
        "arms_fit": advice.arms_fit,
    }


def _pose_error(result: Assessment) -> Record:
    if result.support.pose is None or (error := result.pose_error_cm(np.array(result.support.pose))) is None:
        return {}
    return {"pose_error_cm": round(error, 2)} | ({"pose_note": result.pose_note} if result.pose_note else {})


def _structure(result: Assessment) -> Record:
    if (strength := result.strength) is None or (construction := result.chair.construction) is None:
        return {}
    return {
        "holds": strength.holds,
        "utilisation": math.ceil(1000 * strength.utilisation) / 1000,  # up, so that a failure never reads as 1
        "case": strength.weakest.case,
        "where": strength.weakest.where,
        "mass_kg": round(construction.mass, 2),
        "rated_kg": math.floor(strength.rated_kg),
        "mend": structural_advice(result, Units()),
    }


def in_display_units(name: str, value: float) -> float:
    """Return a proportion's value in millimetres, degrees or per cent, or as a count."""
    return round(value * PROPORTIONS[name].unit.scale, 3)


def _upholstery(blueprint: Blueprint) -> list[Record]:
    """Return each layer of foam, from the face inward. The seat's lowest layer holds any insert."""
    layers: list[Record] = []
    for where in PADDED_PLACES:
        layers += [
            {"where": where, "thickness_mm": _millimetres(thickness), "ild": round(ild)}
            for thickness, ild in layers_of(blueprint, where)
        ]
        if where == "seat" and (insert := insert_of(blueprint)):
            sizes = {
                f"{name}_mm": _millimetres(blueprint[f"insert_{name}"]) for name in ("width", "length", "position")
            }
            layers[-1]["insert"] = {"ild": round(insert.ild), **sizes}
    return layers


def _blueprint(result: Assessment) -> Record:
    if (assembly := result.chair.tree) is None:
        return {}
    blueprint = assembly.blueprint
    proportions = {name: in_display_units(name, value) for name, value in blueprint.values.items()}
    grain = {"seat_grain": blueprint.seat_grain} if blueprint.style.plank and blueprint.style.contoured else {}
    scale = {} if blueprint.scale == 1 else {"scale": blueprint.scale}
    cushions = {"fabric": blueprint.fabric, "upholstery": _upholstery(blueprint)} if blueprint.style.padded else {}
    materials = {"wood": blueprint.wood, **cushions, **grain}
    return {"style": blueprint.style._asdict(), **materials, **scale, "proportions": proportions}


def sit_record(result: Assessment, chair: str) -> Record:
    record: Record = {
        "person": result.body.person.name,
        "chair": chair,
        "status": result.sit.status,
        "seconds": round(result.seconds, 4),
        "unmet": result.body.unmet,
        "setting": _setting(result.support),
        **_blueprint(result),
    }
    if result.seat:
        sizes = result.seat.dimensions
        lengths_mm = {name: 1000 * value for name, value in sizes.items() if name not in ANGLES}
        record["dimensions_mm"] = _rounded(lengths_mm, 1)
        record["angles_deg"] = _rounded({name: value for name, value in sizes.items() if name in ANGLES}, 1)
    if result.loaded_seat_height is not None:
        record["loaded_seat_height_mm"] = round(1000 * result.loaded_seat_height, 1)
    if (compression := seat_compression(result)) is not None:
        record["seat_foam"] = {"compression": round(compression, 3), "bottoms_out": bottoms_out(result)}
    if structure := _structure(result):
        record["structure"] = structure
    if result.rocking:
        record["rocking"] = rocking_record(result.rocking)
    if result.gaps is not None:
        record["gaps"] = [
            {"traps": gap.traps, "where": gap.where, "size_mm": round(1000 * gap.size, 1), "count": gap.count}
            for gap in result.gaps
        ]
    rest, scores, tipping = result.sit.rest, result.scores, result.tipping
    if rest is None or scores is None or tipping is None:
        return record | {"reason": result.sit.reason}
    return record | {
        "weight_n": round(rest.weight, 2),
        "load_share": _rounded(scores.load_shares, 6),
        "seat": _rounded(vars(scores.seat), 2),
        "back": _rounded(vars(scores.back), 2),
        "discomfort": round(scores.discomfort, 4),
        "discomfort_terms": _rounded(scores.terms, 4),
        "discomfort_components": _rounded(scores.components, 4),
        "posture": rest.posture.value,
        "advice": _advice(scores.advice),
        "rising": _rounded({"knee_nm": scores.rising.knee_nm, "hip_nm": scores.rising.hip_nm}, 1),
        "fit": {rule.dimension: rule.verdict for rule in result.fit},
        "tipping_precheck": "passes" if tipping.passes else "fails",
        "tipping_margins_mm": _rounded({case: 1000 * margin for case, margin in tipping.margins.items()}, 0),
        "pose": np.round(rest.pose, 6).tolist(),
        **_pose_error(result),
    }


def strength_precheck(result: Assessment) -> str:
    return "unchecked" if result.strength is None else "passes" if result.strength.holds else "fails"


def adaptation_record(original: Assessment, adaptation: Adaptation, units: Units) -> Record:
    """Return the fields that an adapted chair adds to the record of its sit."""
    changes = {name: _millimetres(length / 1000) for name, length in adaptation.changes._asdict().items()}
    words = summarise_adaptation(original, adaptation, units)
    return {"changes": changes, "pad_ild": adaptation.pad_ilds, "base": adaptation.base.kind.value, "fitted": words}


def ribs_record(ribs: RibVersion) -> Record:
    """Return the main results of sitting in the plywood rib version, and what it takes to build."""
    sit = sit_record(ribs.result, "")
    kept = ["status", "reason", "dimensions_mm", "seat", "discomfort"]
    kept += ["structure", "tipping_precheck", "tipping_margins_mm", "gaps"]
    kit = {"pieces": len(ribs.kit.pieces), "sheets": ribs.sheets, "assembly": list(ribs.kit.steps)}
    return {name: sit[name] for name in kept if name in sit} | kit


def price_record(quote: Quote | None, result: Assessment, place: int = 0) -> Record:
    """Return the price of the chair at this place in an order. Its `total` is None, with a reason, if it is unknown."""
    if quote is None:
        return {"total": None, "reason": why_no_price(quote)}
    chair = quote.chairs[place]
    lines = [
        {
            "item": line.item,
            "quantity": line.quantity and round(line.quantity, 6),
            "unit": line.price.unit,
            "price": line.price.money,
            "cost": line.cost and round(line.cost, 2),
        }
        for line in (*chair.materials, *chair.operations)
    ]
    return {
        "total": chair.total,
        **(_rounded(chair.sums._asdict(), 2) if chair.sums else {"reason": why_no_price(quote)}),
        "currency": quote.prices.currency,
        "hours": chair.hours and round(chair.hours, 2),
        "missing": list(chair.missing),
        "left_out": left_out([result]),
        "order": {"chairs": quote.count, "total": quote.total},
        "lines": lines,
    }


def write_contact(path: Path, rest: BodyAtRest) -> None:
    loads = rest.loads
    with atomic_write(path) as stream:
        np.savez(
            stream,
            position_m=loads.positions,
            force_n=loads.forces,
            area_m2=loads.areas,
            pressure_kpa=loads.pressures / 1000,
            support=np.array(SUPPORTS)[loads.supports],
            centre_of_mass_m=rest.centre_of_mass,
        )


def group_record(ranking: Sequence[RankedChair], ranges: Sequence[SizeRange]) -> Record:
    def seat(size: SeatSize) -> Record:
        lengths = {"seat_height_mm": size.height, "seat_depth_mm": size.depth, "seat_width_mm": size.width}
        return {name: round(1000 * length) for name, length in lengths.items()} | {"people": size.people}

    chairs = [
        {
            "chair": each.chair,
            "seated": len(each.discomforts),
            "mean_discomfort": round(each.mean_discomfort, 3) if each.discomforts else None,
            "share_fitted": round(each.fit_share, 3),
            "fails_under": each.failures,
        }
        for each in ranking
    ]
    sizes = [{"share_fitted": round(each.share, 3), "seats": list(map(seat, each.sizes))} for each in ranges]
    return {"group": {"chairs": chairs, "sizes": sizes}}


def measuring_record(sensitivities: Sequence[Sensitivity], units: Units) -> Record:
    return {
        "measurement": sensitivities[0].measurement if sensitivities else None,
        "moves_mm": {each.measurement: round(1000 * each.metres, 1) for each in sensitivities},
        "summary": describe_next_measurement(sensitivities, units),
    }
