"""Changes a person's age, on which the ranges of their measurements depend."""

from contextlib import suppress
from dataclasses import replace

from bodyaware_studio.body.measurements import MEASUREMENTS, Person
from bodyaware_studio.errors import InputError


def with_age(person: Person, age: float | None) -> Person:
    """Return the person at another age, without the entered measurements that are not served at that age.

    If the stature is one of those, all the others go with it, since they describe a body of another size.
    """
    aged = replace(person, age=age, entered={})
    if "stature" in person.entered and not MEASUREMENTS["stature"].allows(person.entered["stature"], age):
        return aged
    for name in MEASUREMENTS:  # the stature comes first, so it is the weight that gives way to the limits on BMI
        if name in person.entered:
            with suppress(InputError):
                aged = replace(aged, entered={**aged.entered, name: person.entered[name]})
    return aged
