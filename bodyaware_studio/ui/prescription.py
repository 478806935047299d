"""What the worker hands to the dialog that adapts a chair."""

from dataclasses import dataclass

from PIL.Image import Image

from bodyaware_studio.design.adapt import Adaptation
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.scoring.mat import PressureMat


@dataclass(frozen=True, eq=False)
class Prescription:
    """An adaptation, with all that the dialog shows of it. The pictures and the maps are before it, and after."""

    original: Assessment
    adaptation: Adaptation
    changes: str
    gain: str
    checks: list[str]
    pictures: list[Image]
    mats: list[tuple[PressureMat, PressureMat] | None]
    top_kpa: float
