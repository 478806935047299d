"""A chair that already exists, from which a document's chairs are fitted in place of a generator's seed."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from bodyaware_studio.project.digests import original_digest

if TYPE_CHECKING:
    from bodyaware_studio.chairs.chair import Chair


@dataclass(frozen=True)
class Original:
    """It holds the chair itself, so a chair that was fitted from it can be fitted again after it has been removed."""

    name: str = field(compare=False)
    chair: "Chair"

    @cached_property
    def digest(self) -> str:
        return original_digest(self.name, self.chair)

    @property
    def variants(self) -> dict[str, str]:
        """The titles of its two variants. It has no controls."""
        return {"unconditioned": f"{self.name}, original", "conditioned": f"{self.name}, fitted"}
