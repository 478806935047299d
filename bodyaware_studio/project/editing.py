"""Makes edits and searches start from the chair on the right, also when that is a kept chair.

A document has one current design, from which its variants are generated. A kept chair may come from another design,
or from none, so the document must adopt that chair's design before the chair can be changed. A design is a generator's
seed or an `Original`, and a chair that has none becomes the original itself.
"""

from collections.abc import Mapping
from dataclasses import replace

from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.errors import InputError
from bodyaware_studio.project.brief import DesignBrief
from bodyaware_studio.project.document import Document, as_locks
from bodyaware_studio.project.original import Original


def _brief_on_right(document: Document) -> DesignBrief | None:
    """Return the brief whose design made the kept chair on the right, if there is one."""
    name = document.sides[1]
    brief = document.briefs.get(name)
    # A design of parts cannot make a bare mesh. Such a brief says only whom the mesh was carved for.
    from_parts = brief and not brief.original and brief.design.generator_spec.has_construction
    return None if from_parts and not document.kept_chairs[name].has_parts else brief


def has_design(document: Document) -> bool:
    """Return whether the right chair's design is known. An imported chair or a board chair has none."""
    return document.sides[1] not in document.kept_chairs or _brief_on_right(document) is not None


def has_seed(document: Document) -> bool:
    """Return whether the right chair was generated from a known seed."""
    return has_design(document) and not with_own_design(document).original


def can_restyle(document: Document) -> bool:
    """Return whether the right chair's style can be changed. A kept mesh's cannot, nor that of a fitted copy."""
    if (kept := document.kept_chairs.get(document.sides[1])) is None:
        return has_seed(document)
    return kept.tree is not None and (has_seed(document) or not has_design(document))


def fitting(document: Document, name: str) -> Document:
    """Start to fit a kept chair. One that was itself fitted is fitted afresh from its original, within its locks."""
    if (brief := document.briefs.get(name)) and brief.original:
        return document.with_original(brief.original, brief.design.locks)
    original = Original(name, document.kept_chairs[name])
    return document.with_original(original, document.original_locks if original == document.original else Locks())


def unfitted_on_show(document: Document) -> str | None:
    """Return the name of a chair on show that was made for no one, such as an import. The right one comes first."""
    return next((name for name in document.sides[::-1] if name in document.kept_chairs.keys() - document.briefs), None)


def real_chair_on_show(document: Document) -> Original | None:
    """Return the chair that could be adapted at home: one on show that was made for no one, or else the original."""
    name = unfitted_on_show(document)
    return Original(name, document.kept_chairs[name]) if name else document.original


def with_own_design(document: Document) -> Document:
    """Adopt the right chair's design or, if it has none, start to fit it. The sitter and the setting stay."""
    return with_own_design_if_any(document) if has_design(document) else fitting(document, document.sides[1])


def with_own_seed(document: Document) -> Document:
    """Adopt the right chair's design, or raise `InputError` if that is not a generator's."""
    if not has_seed(document):
        raise InputError(f"“{document.label(document.sides[1])}” was not generated, so it has no seed to start from.")
    return with_own_design(document)


def with_own_design_if_any(document: Document) -> Document:
    brief = _brief_on_right(document)
    return document.with_design_of(brief) if brief else document


def with_all_locked(document: Document, sizes: Mapping[str, float]) -> Document:
    """Put on the right a reshaped copy of the right chair's original, or of that chair, locked at these sizes."""
    own = with_own_design(document)
    own = own if own.original else fitting(document, document.sides[1])
    assert own.original is not None
    # The sections stay free to grow if a change calls for it.
    return own.with_original(own.original, Locks(as_locks(sizes).without_structure().values | own.locks.values))


def editable(document: Document, sizes: Mapping[str, float]) -> Document:
    """Replace a kept chair on the right with a copy, whose sizes are locked so that it is the same chair.

    The copy is generated if the chair can be restyled, and is otherwise reshaped. `sizes` are the chair's measured
    sizes, if they are known. A carving is not copied.
    """
    if not is_fixed(document):
        return document
    chair = document.kept_chairs.get(document.sides[1])
    if not (chair and chair.tree and can_restyle(document)):
        return with_all_locked(document, sizes)
    copy = with_own_design_if_any(document).with_blueprint_locked(chair.tree.blueprint, sizes)
    if not has_design(document):
        return copy
    # The seed gives the sections again, and they stay free to grow if the change calls for it.
    return copy.with_locks(Locks(copy.locks.without_structure().values | locks_on_right(document).values))


def with_fabric(document: Document, fabric: str) -> Document:
    """Cover the right chair, and any set that it is in, in this fabric. Nothing else about them changes."""
    name = document.sides[1]
    if name in document.kept_chairs:
        names = document.set_of(name) or [name]
        briefs = {each: document.briefs[each] for each in names if each in document.briefs}
        document = replace(
            document,
            kept_chairs=document.kept_chairs | {each: document.kept_chairs[each].in_fabric(fabric) for each in names},
            briefs=document.briefs
            | {each: replace(brief, design=replace(brief.design, fabric=fabric)) for each, brief in briefs.items()},
        )
        if not (name in briefs and _is_current(briefs[name], document)):
            return document
    covered, stored = document.with_choices(fabric=fabric), document.stored_chairs
    saved = {
        covered.chair_digest(variant): chair.in_fabric(fabric)
        for variant in document.variants
        if (chair := stored.get(document.chair_digest(variant)))
    }
    return replace(covered, stored_chairs=saved | stored)


def is_fixed(document: Document) -> bool:
    """Return whether the right chair stays as it is whatever the locks are, as a kept chair and an original do."""
    return document.sides[1] in document.kept_chairs or bool(document.original and document.sides[1] == "unconditioned")


def locks_on_right(document: Document) -> Locks:
    """Return the right chair's locks. A kept chair has its own, whatever has been locked since for other chairs."""
    return with_own_design(document).locks if has_design(document) else Locks()


def can_lock(document: Document) -> bool:
    """Return whether single sizes of the right chair can be locked. The chairs of a set share their locks."""
    return not document.set_of(document.sides[1])


def with_locks_on_right(document: Document, locks: Locks) -> Document:
    """Set the right chair's locks. A kept chair stays as it is, and holds them when it is refined or carved.

    A chair that has no design is fitted within them.
    """
    if (brief := _brief_on_right(document)) is None:
        return with_own_design(document).with_locks(locks)
    if _is_current(brief, document):
        document = document.with_locks(locks)
    relocked = replace(brief, design=replace(brief.design, locks=locks))
    return replace(document, briefs=document.briefs | {document.sides[1]: relocked})


def derived_brief(document: Document, for_group: bool) -> DesignBrief:
    """Return the brief for a chair that is about to be made from the one on the right.

    If its design is not the current one, it counts as named, since it would otherwise be stale from the start.
    """
    brief = with_own_design(document).brief(for_group)
    return replace(brief, named=not _is_current(brief, document))


def _is_current(brief: DesignBrief, document: Document) -> bool:
    return (brief.design, brief.original) == (document.design, document.original)
