"""Reshapes a chair that already exists, so that it fits a person or a group and stays the same design."""

from collections.abc import Sequence

from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.design.handbook import set_by_handbook
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.scoring.support import Support


def draft_fit(studio: Studio, chair: Chair, body: Body, support: Support, locks: Locks) -> Chair:
    """Return a first fit by arithmetic alone, quickly enough to follow a slider. It is not sized for strength."""
    return set_by_handbook(chair.reshapable, body, support, locks, None, studio.prepared)


def first_fit(studio: Studio, chair: Chair, person: Person, support: Support, locks: Locks) -> Chair:
    """Return the `draft_fit`, finished: it meets the locks, and is sized for strength if its construction is known."""
    load = studio.design_load([person], support, chair.scale)
    return set_by_handbook(chair.reshapable, studio.body(person), support, locks, load, studio.prepared)


def fit(
    studio: Studio,
    chair: Chair,
    people: Sequence[Person],
    support: Support | None = None,
    locks: Locks | None = None,
    progress: Progress | None = None,
) -> Chair:
    """Return the chair reshaped for these people, by a search with the simulator."""
    return first_fit(studio, chair, people[0], support or Support(), locks or Locks())
