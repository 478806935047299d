"""What the user has asked to export, and how. Knows no Qt."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from bodyaware_studio.fabrication.ribs.plywood import Plywood
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.ui.revision import Revision

if TYPE_CHECKING:
    from bodyaware_studio.design.few_sizes import SizeRange
    from bodyaware_studio.design.groups import RankedChair


@dataclass(frozen=True, eq=False)
class Order:
    """Of the chair that was on the right in that revision. Another may take its place while dialogs are open."""

    revision: Revision
    standings: Sequence["RankedChair"]
    units: Units
    model_scale: float = 10.0
    page: str = "a4"
    mesh_format: str = "glb"
    plywood: Plywood = field(default_factory=Plywood)
    sizes: Sequence["SizeRange"] = ()
    personal: bool = False
    whole_set: bool = False  # a pack for each chair that matches it
