"""Words a person's age, and what changing it did."""

from bodyaware_studio.body.measurements import MEASUREMENTS, Person
from bodyaware_studio.text import join_and


def describe_age(age: float) -> str:
    return f"{round(age, 1):g} years"


def name_with_age(name: str, age: float | None) -> str:
    return name if age is None else f"{name}, {describe_age(age)}"


def describe_released(before: Person, after: Person) -> str:
    """Say which entered measurements a change of age released, or return "" if it released none."""
    released = [MEASUREMENTS[name].label.lower() for name in before.entered if name not in after.entered]
    if not released:
        return ""
    whom = "an adult" if after.age is None else f"an age of {describe_age(after.age)}"
    now, them = ("is", "it") if len(released) == 1 else ("are", "them")
    return f"The pinned {join_and(released)} did not suit {whom}, and {now} now estimated. Undo brings {them} back."
