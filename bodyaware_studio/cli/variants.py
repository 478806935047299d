"""Seats a person in the variants of a chair, and says how they differ, for `design` and `fit`."""

import logging

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.locks import Locks, describe_unmet
from bodyaware_studio.cli.failures import Failure, attempt
from bodyaware_studio.cli.sit_output import SIT_FAILED, Seating
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.reporting.records import Record
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.fitting import table_conflict, what_was_fitted
from bodyaware_studio.scoring.support import Support

_log = logging.getLogger(__name__)


def sit_if_made(studio: Studio, person: Person, made: Chair | Failure, support: Support) -> Assessment | Failure:
    return made if isinstance(made, Failure) else attempt(SIT_FAILED, studio.sit, person, made, support)


def variant_fields(variant: str, result: Assessment | Failure, locks: Locks, warn_as: str = "") -> Record:
    """Return the fields that a variant adds to a sit's record. With `warn_as`, also warn of each unmet lock."""
    fields: Record = {"variant": variant}
    if isinstance(result, Failure):
        return fields
    if variant == "carved":
        fields["carved_mm"] = round(1000 * result.chair.carving.deepest, 1) if result.chair.carving else 0.0
    if locks.values:
        fields["unmet_locks"] = list(unmet := locks.unmet(result.chair.sizes(result.seat)))
        for complaint in describe_unmet(unmet) if warn_as else ():
            _log.warning("%s: %s", warn_as, complaint)
    return fields


def explain(before: Seating, after: Seating, units: Units, if_alike: str = "") -> None:
    """Say in the second sit's record how its chair differs from the first's."""
    if isinstance(before.result, Assessment) and isinstance(after.result, Assessment):
        words = [what_was_fitted(before.result, after.result, units) or if_alike, table_conflict(after.result, units)]
        after.extra["fitted"] = " ".join(filter(None, words))
