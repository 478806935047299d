"""The ways to look at a chair in 3D."""

from enum import Enum


class View(Enum):
    ON_CHAIR = "Pressure on the chair"
    ON_BODY = "Pressure on the body"
    SITTER = "Chair and sitter"
    CHAIR = "The chair alone"
    EXPLODED = "Exploded"
    STRESSES = "Stresses"
    SET = "The set round its table"
    HOUSEHOLD = "The set and its sitters"
    STANDING = "Standing body and its slices"

    @property
    def shows_set(self) -> bool:
        return self in (View.SET, View.HOUSEHOLD)

    @property
    def shows_sitter(self) -> bool:
        return self in (View.ON_CHAIR, View.ON_BODY, View.SITTER)
