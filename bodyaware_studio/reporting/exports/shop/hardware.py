"""Lists a chair's screws, wedges and blocks, the tools that its joints need, and the room left for wood to move."""

from collections import Counter

from reportlab.platypus import Flowable

from bodyaware_studio.chairs.assembly import JointKind
from bodyaware_studio.fabrication.joinery.hardware import Hardware, HardwareKind, drill_sizes
from bodyaware_studio.fabrication.joinery.movement import rail_of, seat_movement
from bodyaware_studio.fabrication.joinery.tenons import fit_tenons
from bodyaware_studio.reporting.exports.page import paragraph, table
from bodyaware_studio.reporting.exports.shop.job import ShopJob, heading
from bodyaware_studio.reporting.exports.supplies import hardware_size
from bodyaware_studio.text import join_and


def _fitting(job: ShopJob, hardware: Hardware) -> str:
    """Say where a piece goes, and what must be cut for it."""
    fmt, text = job.fmt, hardware.where[0].upper() + hardware.where[1:]
    if hardware.slot:
        length, width, depth, below = hardware.slot
        text += (
            f", evenly spaced. Cut each slot {fmt(length, width)} and {fmt(depth)} deep, in the rail's inner face, "
            f"{fmt(below)} below its top. Rebate a tongue on the button to fit it, and leave it {fmt(hardware.travel)} "
            "to slide each way"
        )
    if hardware.kind is HardwareKind.CORNER_BLOCK:
        text += ". Triangular, with the grain along its long side; fit its ends to the rails"
    if abs(hardware.sunk) >= 0.001:
        sunk = fmt(abs(hardware.sunk))
        text += f"; sink its head by {sunk}" if hardware.sunk > 0 else f"; put {sunk} of washers under its head"
    return text


def _tools(job: ShopJob) -> str:
    tenons = fit_tenons(job.assembly)
    flat = [
        each.thickness for joint, each in tenons.items() if not each.is_round and joint.kind is not JointKind.SPLICE
    ]
    sizes = {
        "Drills for the joints": drill_sizes(job.assembly),
        "Drills for the screws": [drill for each in job.hardware for drill in each.drills],
        "Widths of the mortises": flat,
    }
    listed = {name: list(dict.fromkeys(map(job.fmt, sorted(each)))) for name, each in sizes.items() if each}
    sentences = [f"{name}: {join_and(each)} {job.fmt.unit}." for name, each in listed.items()]
    if taper := max((tenon.taper for tenon in tenons.values()), default=0.0):
        sentences.append(f"The tapered holes need a reamer of {taper:g}° included, or {taper / 2:g}° a side.")
    return " ".join(sentences)


def _movement(job: ShopJob) -> str:
    if (movement := seat_movement(job.assembly)) is None:
        return ""
    return (
        f"The seat swells and shrinks by about {job.fmt.with_unit(movement.total)} a year across its grain. Fix it to "
        f"the {rail_of(movement.fixed).label} alone, let the buttons hold the rest, and glue it nowhere. Any notch on "
        "its template includes room to move."
    )


def hardware_and_tools(job: ShopJob) -> list[Flowable]:
    counts: Counter[tuple[str, str, str]] = Counter()
    for each in job.hardware:
        counts[each.kind.value.capitalize(), hardware_size(each, job.fmt), _fitting(job, each)] += each.count
    rows = [("Qty", "What", "Size", "Where"), *((str(count), *cells) for cells, count in counts.items())]
    texts = [_tools(job), _movement(job)]
    if any(each.kind not in (HardwareKind.SCREW, HardwareKind.BOLT) for each in job.hardware):
        texts.append("Make what is not a screw or a bolt from offcuts of hardwood, with the grain along its length.")
    listed = [table(rows, job.columns(11, 25, 42 if job.fmt.imperial else 27, 0))] if counts else []
    notes = [paragraph(text, 8.3, before=3) for text in texts if text]
    return [heading("Hardware and tools" if counts else "Tools"), *listed, *notes]
