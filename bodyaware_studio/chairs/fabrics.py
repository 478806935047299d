"""The fabrics and leathers that a chair's cushions can be covered in. The choice changes only how the chair looks."""

from typing import Literal, NamedTuple

Cloth = Literal["linen", "wool", "velvet", "leather"]


class Fabric(NamedTuple):
    cloth: Cloth
    colour: str

    @property
    def is_leather(self) -> bool:
        """Whether it is bought by the hide, and not from a roll."""
        return self.cloth == "leather"


FABRICS = {
    "sage-wool": Fabric("wool", "#8a9f82"),
    "grey-wool": Fabric("wool", "#8e9092"),
    "mustard-wool": Fabric("wool", "#cfa13f"),
    "oatmeal-linen": Fabric("linen", "#ddd2bc"),
    "rust-linen": Fabric("linen", "#bb6747"),
    "navy-velvet": Fabric("velvet", "#3a4f80"),
    "plum-velvet": Fabric("velvet", "#7c4161"),
    "tan-leather": Fabric("leather", "#b0703c"),
    "black-leather": Fabric("leather", "#3d3a39"),
}
DEFAULT_FABRIC = "rust-linen"  # the pressure map's colours stand out on it
