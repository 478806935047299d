"""The loads of a child who climbs on a chair. They are all assumed, and come from no standard."""

from bodyaware_studio.body.builder import Body

_CLIMBS_UNTIL_YEARS = 12


def climber_kg(body: Body) -> float:
    """Return the mass with which this person may climb on a chair: a young child's own, and otherwise 0."""
    age = body.person.age
    return body.mass if age is not None and age < _CLIMBS_UNTIL_YEARS else 0.0
