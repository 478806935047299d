"""Converts projects of formats 1 (release 0.1.0) and 4 (0.2.0) to format 5. Formats 2 and 3 were never released."""

from dataclasses import replace
from typing import Any

from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.design.request import DEFAULT_VARIANTS, VARIANTS
from bodyaware_studio.design.specification import Design
from bodyaware_studio.errors import InputError
from bodyaware_studio.project.brief import DesignBrief
from bodyaware_studio.project.digests import seed_digest
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.schema import FORMAT, FORMAT_VERSION, SavedEdits, SavedSupport
from bodyaware_studio.scoring.support import Support

SEEDS_HAVE_CHANGED = (
    "This project is from an earlier release, and its chairs are shown as they were saved. Its seed now gives a chair "
    "of other proportions, so keep the one on the right (Ctrl+P) before you change the body or the design."
)


def migrate(fields: dict[str, Any]) -> dict[str, Any]:
    """Return the fields of `project.json` in the current format, or refuse a version that cannot be read."""
    version = fields["version"]
    if fields["format"] == FORMAT and version > FORMAT_VERSION:
        raise InputError("it was saved by a newer Body-Aware Studio. Update to open it.")
    if version in (2, 3):
        raise InputError(f"it is in format {version}, of a development version. Save it again with release 0.2.0.")
    if version == 1:
        fields = _from_version_1(fields)
    return _from_version_4(fields) if fields["version"] == 4 else fields


def _from_version_1(fields: dict[str, Any]) -> dict[str, Any]:
    """Fill in what version 1 lacked. Its sitters were barefoot, and in the everyday use."""
    support = {name: fields[name] for name in ("foam_mm", "foam_ild", "footrest_m")}
    return {name: value for name, value in fields.items() if name not in support} | {
        "version": 4,
        "support": SavedSupport.of(Support(use="everyday", shoe=0.0)).model_dump() | support,
        "sit_in_pose": False,
        "body_model": None,
        "edits": SavedEdits.of(Design()).model_dump(),
        "keyed_by_origin": False,
        "chairs": [chair | {"made_for": None, "carving": None} for chair in fields["chairs"]],
    }


def _from_version_4(fields: dict[str, Any]) -> dict[str, Any]:
    """Fill in what version 4 lacked, in the project's setting and in each chair's. Its tables had no apron."""

    def without_apron(owner: dict[str, Any]) -> dict[str, Any]:
        return owner | {"support": owner["support"] | {"under_table_m": None}}

    chairs = [
        chair | {"made_for": chair["made_for"] and without_apron(chair["made_for"])} for chair in fields["chairs"]
    ]
    return without_apron(fields) | {"version": 5, "chairs": chairs}


def free_variant_names(document: Document) -> Document:
    """Rename each kept chair whose name has become a variant's since it was saved. A side that showed it still does."""
    for name in VARIANTS.keys() & document.kept_chairs:
        document = document.with_renamed(name, document.unused_name(name))
    return document


def _style_of(chair: Chair | None) -> dict[str, str]:
    """Return a saved chair's choices of style, without the parts that it lacks, which a use may still add."""
    style = chair.tree.blueprint.style._asdict() if chair and chair.tree else {}
    return {slot: choice for slot, choice in style.items() if choice != "none" or slot == "tradition"}


def keep_styles(document: Document) -> Document:
    """Choose, for each design of format 4, the style that its seed gave then. The seed now gives another chair."""
    # Its unconditioned chair was the same for every use, and so was its digest.
    before, in_any_use = document, replace(document, support=Support())
    style = _style_of(in_any_use.existing_chair("unconditioned"))

    def is_current(design: Design) -> bool:
        return replace(design, pose=None, locks=before.design.locks, aim=before.design.aim) == replace(
            before.design, pose=None
        )

    def restyled(name: str, brief: DesignBrief) -> DesignBrief:
        own = style if is_current(brief.design) else _style_of(before.kept_chairs.get(name))
        is_of_parts = brief.design.generator_spec.has_construction
        return replace(brief, design=replace(brief.design, style=own | brief.design.style)) if is_of_parts else brief

    document = document.with_choices(style=style | document.choices.style)
    keys = {before.chair_digest(variant): document.chair_digest(variant) for variant in VARIANTS}
    keys[in_any_use.chair_digest("unconditioned")] = document.chair_digest("unconditioned")
    briefs = {name: restyled(name, brief) for name, brief in document.briefs.items()}
    return _rekeyed(replace(document, briefs=briefs), keys)


def _rekeyed(document: Document, keys: dict[str, str]) -> Document:
    return replace(document, stored_chairs={keys.get(key, key): chair for key, chair in document.stored_chairs.items()})


def rekey_chairs(document: Document) -> Document:
    """Key the generated chairs by `chair_digest`. Version 1 keyed them by the seed and the body alone."""
    inputs = document.design, document.person, document.model_sha256
    keys = {seed_digest(variant, *inputs): document.chair_digest(variant) for variant in DEFAULT_VARIANTS}
    return _rekeyed(document, keys)
