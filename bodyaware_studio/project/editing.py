"""Makes edits and searches start from the chair on the right, also when that is a kept chair.

A document has one design in hand, from which its generated chairs follow. A kept chair may come from another design,
or from none, so its own must be taken up before it can be changed.
"""

from collections.abc import Mapping
from dataclasses import replace

from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.errors import InputError
from bodyaware_studio.project.brief import Brief
from bodyaware_studio.project.document import Document


def _source(document: Document) -> Brief | None:
    """Returns the brief whose design made the kept chair on the right, if there is one."""
    name = document.sides[1]
    brief = document.briefs.get(name)
    # Release 0.2.0 saved a carved import with whatever design was in hand.
    if brief and brief.design.generator_spec.has_construction and not document.shelf[name].has_parts:
        return None
    return brief


def has_design(document: Document) -> bool:
    """Whether the design that made the chair on the right is known. That of an imported or board chair is not."""
    return document.sides[1] not in document.shelf or _source(document) is not None


def why_not_editable(document: Document) -> str:
    """Says why the sizes and the style of the chair on the right cannot be changed, or nothing if they can."""
    name = document.sides[1]
    if name not in document.shelf or document.shelf[name].tree:
        return ""
    remedy = "Press Keep the fit to go on from its design" if has_design(document) else "Put another chair on the right"
    return f"“{name}” is a mesh, which cannot be resized or restyled. {remedy}."


def with_own_design(document: Document) -> Document:
    """Takes up the design of the chair on the right, or says why it has none. The sitter and the setting stay."""
    if not has_design(document):
        remedy = "Press Lock all, and unlock the sizes that may move"
        raise InputError(why_not_editable(document) or f"“{document.sides[1]}” has no seed to start from. {remedy}.")
    return with_own_design_if_any(document)


def with_own_design_if_any(document: Document) -> Document:
    brief = _source(document)
    return document.with_design(brief.design) if brief else document


def editable(document: Document, sizes: Mapping[str, float]) -> Document:
    """Replaces a kept chair on the right with a generated copy, whose sizes are locked so that it is the same chair.

    `sizes` are the chair's measured ones, if they are known. A carving is not copied.
    """
    if (chair := document.shelf.get(document.sides[1])) is None:
        return document
    if chair.tree is None:
        raise InputError(why_not_editable(document))
    copy = with_own_design_if_any(document).editing(chair.tree.blueprint, sizes)
    if not has_design(document):
        return copy
    # The seed gives the sections again, and they stay free to grow if the change calls for it.
    return replace(copy, locks=Locks(copy.locks.without_structure().values | locks_on_right(document).values))


def locks_on_right(document: Document) -> Locks:
    """A kept chair has the locks that it was made with, whatever has been locked since for other chairs."""
    return with_own_design(document).locks if has_design(document) else Locks()


def can_lock(document: Document) -> bool:
    """Whether single sizes of the chair on the right can be locked. The chairs of a set share their locks."""
    return has_design(document) and not document.set_of(document.sides[1])


def with_locks_on_right(document: Document, locks: Locks) -> Document:
    """A kept chair stays as it is, and holds these locks when it is refined or carved."""
    if (brief := _source(document)) is None:
        return replace(document, locks=locks)
    relocked = replace(brief, design=replace(brief.design, locks=locks))
    is_in_hand = brief.design == document.design
    return replace(
        document, briefs=document.briefs | {document.sides[1]: relocked}, locks=locks if is_in_hand else document.locks
    )


def derived_brief(document: Document, for_group: bool) -> Brief:
    """Returns what a chair that is now made from the one on the right is made for.

    If it is not of the design in hand, it counts as named, since it would otherwise be stale from the start.
    """
    brief = with_own_design(document).brief(for_group)
    return replace(brief, named=brief.design != document.design)
