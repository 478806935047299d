"""Puts the shop pack's pages in order, and writes them."""

from pathlib import Path

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Flowable, Frame, KeepTogether, PageBreak, PageTemplate

from bodyaware_studio.io.atomic import atomic_write
from bodyaware_studio.reporting.exports import ink
from bodyaware_studio.reporting.exports.lettering import font_name
from bodyaware_studio.reporting.exports.pen import Pen, truncate_to_width
from bodyaware_studio.reporting.exports.shop import overview
from bodyaware_studio.reporting.exports.shop.assembly_steps import assembly_steps
from bodyaware_studio.reporting.exports.shop.bending import bending
from bodyaware_studio.reporting.exports.shop.hardware import hardware_and_tools
from bodyaware_studio.reporting.exports.shop.job import FOOTER_MM, MARGIN_MM, ShopJob
from bodyaware_studio.reporting.exports.shop.part_pages import key, part_drawing
from bodyaware_studio.reporting.exports.shop.reliefs import carving_pages, form_pages
from bodyaware_studio.reporting.exports.shop.runners import setting_out_runners
from bodyaware_studio.reporting.exports.shop.templates import templates
from bodyaware_studio.reporting.exports.shop.tiling import tiled_pages
from bodyaware_studio.reporting.exports.shop.upholstery import upholstery
from bodyaware_studio.reporting.exports.shop.weaving import weaving
from bodyaware_studio.reporting.exports.subject import Subject


def _story(job: ShopJob) -> list[Flowable]:
    story = [*overview.cover(job), PageBreak(), *overview.three_views(job), PageBreak(), *overview.cut_list(job)]
    story += [
        *hardware_and_tools(job),
        KeepTogether(overview.strength(job)),
        *bending(job),
        *assembly_steps(job),
        *setting_out_runners(job),
        *weaving(job),
        key(job),
    ]
    for item in job.blanks:
        story += [*part_drawing(job, item), *form_pages(job, item), *carving_pages(job, item)]
    return story + tiled_pages(job, templates(job)) + upholstery(job)


def write(path: Path, subject: Subject) -> None:
    job = ShopJob(subject)
    title = truncate_to_width(subject.title, job.room[0] - 80, 2.5)
    status = "Inches" if job.fmt.imperial else "Millimetres"
    if subject.warning:
        status = f"FAILS the calculated checks · {status}"

    def footer(canvas: Canvas, _: BaseDocTemplate) -> None:
        canvas.saveState()
        canvas.scale(mm, mm)
        pen, page = Pen(canvas), canvas.getPageNumber()
        pen.text((MARGIN_MM, MARGIN_MM + 1), title, 0, colour=ink.GREY)
        pen.text((job.page[0] - MARGIN_MM, MARGIN_MM + 1), f"{status} · page {page}", 1, colour=ink.GREY)
        canvas.restoreState()

    frame = Frame(MARGIN_MM * mm, (MARGIN_MM + FOOTER_MM) * mm, *(job.room * mm), 0, 0, 0, 0)
    with atomic_write(path) as stream:
        BaseDocTemplate(
            stream,
            pagesize=tuple(job.page * mm),
            pageTemplates=[PageTemplate(frames=[frame], onPage=footer)],
            invariant=True,
            title=subject.title,
            initialFontName=font_name(),
            printScaling="None",  # asks a viewer not to shrink the templates
        ).build(_story(job))
