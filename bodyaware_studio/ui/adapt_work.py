"""The work of adapting a real chair, which runs on the worker."""

from pathlib import Path

from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.design.adapt import adapt
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.reporting.rendering.pictures import sit_picture
from bodyaware_studio.reporting.rendering.staging import shared_scale_top
from bodyaware_studio.reporting.wording.adapting import describe_changes, describe_checks, describe_gain
from bodyaware_studio.ui.export_tasks import ExportRequest
from bodyaware_studio.ui.prescription import Prescription


def prescribe(
    studio: Studio,
    progress: Progress,
    chair: Chair,
    request: ExportRequest,
    allowed: dict[str, bool],
    size: tuple[int, int],
) -> Prescription:
    document, units = request.revision.document, request.units
    adaptation = adapt(studio, chair, document.person, document.setting, progress, **allowed)
    sits = (original := studio.sit(document.person, chair, document.setting)), adaptation.result
    return Prescription(
        original,
        adaptation,
        describe_changes(original, adaptation, units),
        describe_gain(original, adaptation),
        describe_checks(original, adaptation, units),
        [sit_picture(sit, size) for sit in sits],
        [sit.mats for sit in sits],
        shared_scale_top(sits),
    )


def write_page(
    studio: Studio, progress: Progress, path: Path, made: Prescription, title: str, request: ExportRequest
) -> tuple[Path, str]:
    from bodyaware_studio.reporting.exports.adaptation_page import write_adaptation_page

    progress.step("Exporting", 0.2)
    write_adaptation_page(path, made.original, made.adaptation, title, request.units, request.page)
    return path, ""
