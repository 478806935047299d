"""The ways to look at a sit in 3D."""

from enum import Enum


class View(Enum):
    ON_CHAIR = "Pressure on the chair"
    ON_BODY = "Pressure on the body"
    SITTER = "Chair and sitter"
    CHAIR = "The chair alone"
    STANDING = "Standing body and its slices"
