"""Makes edits and searches start from the chair on the right, also when that is a kept chair.

A document has one current design, from which its variants are generated. A kept chair may come from another design,
or from none, so the document must adopt that chair's design before the chair can be changed.
"""

from collections.abc import Mapping
from dataclasses import replace

from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.errors import InputError
from bodyaware_studio.project.brief import DesignBrief
from bodyaware_studio.project.document import Document


def _brief_on_right(document: Document) -> DesignBrief | None:
    """Return the brief whose design made the kept chair on the right, if there is one."""
    name = document.sides[1]
    brief = document.briefs.get(name)
    # A design of parts cannot make a bare mesh. Such a brief says only whom the mesh was carved for.
    if brief and brief.design.generator_spec.has_construction and not document.kept_chairs[name].has_parts:
        return None
    return brief


def has_design(document: Document) -> bool:
    """Return whether the right chair's design is known. An imported chair or a board chair has none."""
    return document.sides[1] not in document.kept_chairs or _brief_on_right(document) is not None


def why_not_editable(document: Document) -> str:
    """Return the reason that the right chair's sizes and style cannot be changed, or "" if they can."""
    name = document.sides[1]
    if name not in document.kept_chairs or document.kept_chairs[name].tree:
        return ""
    remedy = "Press Keep the fit to go on from its design" if has_design(document) else "Put another chair on the right"
    return f"“{name}” is a mesh, which cannot be resized or restyled. {remedy}."


def with_own_design(document: Document) -> Document:
    """Adopt the right chair's design, or raise `InputError` if it has none. The sitter and the setting stay."""
    if not has_design(document):
        remedy = "Press Lock all, and unlock the sizes that may move"
        raise InputError(why_not_editable(document) or f"“{document.sides[1]}” has no seed to start from. {remedy}.")
    return with_own_design_if_any(document)


def with_own_design_if_any(document: Document) -> Document:
    brief = _brief_on_right(document)
    return document.with_design(brief.design) if brief else document


def editable(document: Document, sizes: Mapping[str, float]) -> Document:
    """Replace a kept chair on the right with a generated copy, whose sizes are locked so that it is the same chair.

    `sizes` are the chair's measured sizes, if they are known. A carving is not copied.
    """
    if (chair := document.kept_chairs.get(document.sides[1])) is None:
        return document
    if chair.tree is None:
        raise InputError(why_not_editable(document))
    copy = with_own_design_if_any(document).with_blueprint_locked(chair.tree.blueprint, sizes)
    if not has_design(document):
        return copy
    # The seed gives the sections again, and they stay free to grow if the change calls for it.
    locks = copy.choices.locks.without_structure().values | locks_on_right(document).values
    return copy.with_choices(locks=Locks(locks))


def locks_on_right(document: Document) -> Locks:
    """Return the right chair's locks. A kept chair has its own, whatever has been locked since for other chairs."""
    return with_own_design(document).choices.locks if has_design(document) else Locks()


def can_lock(document: Document) -> bool:
    """Return whether single sizes of the right chair can be locked. The chairs of a set share their locks."""
    return has_design(document) and not document.set_of(document.sides[1])


def with_locks_on_right(document: Document, locks: Locks) -> Document:
    """Set the right chair's locks. A kept chair stays as it is, and holds them when it is refined or carved."""
    if (brief := _brief_on_right(document)) is None:
        return document.with_choices(locks=locks)
    if brief.design == document.design:
        document = document.with_choices(locks=locks)
    relocked = replace(brief, design=replace(brief.design, locks=locks))
    return replace(document, briefs=document.briefs | {document.sides[1]: relocked})


def derived_brief(document: Document, for_group: bool) -> DesignBrief:
    """Return the brief for a chair that is about to be made from the one on the right.

    If its design is not the current one, it counts as named, since it would otherwise be stale from the start.
    """
    brief = with_own_design(document).brief(for_group)
    return replace(brief, named=brief.design != document.design)
