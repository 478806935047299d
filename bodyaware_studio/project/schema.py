"""The fields of `project.json` in format version 5, and their conversion to and from the classes in memory."""

from typing import Annotated, Any, Final, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from bodyaware_studio.body.pose import POSE_SIZE
from bodyaware_studio.chairs.carving import COLUMNS, MAX_DEPTH_M, ROWS, Carving
from bodyaware_studio.chairs.fabrics import DEFAULT_FABRIC
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.proportions import SMALLEST_SCALE
from bodyaware_studio.design.specification import Design, DesignChoices
from bodyaware_studio.project.brief import DesignBrief, ModelFile
from bodyaware_studio.project.original import Original
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.materials import Surface

FORMAT: Final = "bodyaware-project"
FORMAT_VERSION: Final = 5

_Pose = Annotated[list[float], Field(min_length=POSE_SIZE, max_length=POSE_SIZE)]
_CarvedRow = Annotated[
    list[Annotated[float, Field(ge=0, le=MAX_DEPTH_M)]], Field(min_length=COLUMNS, max_length=COLUMNS)
]


class _Strict(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, extra="forbid")


class SavedPerson(_Strict):
    name: str
    sex: Literal["female", "male"] | None
    entered: dict[str, float]  # metres and kilograms
    age: float | None = None  # years


class SavedSupport(_Strict):
    foam_mm: float
    foam_ild: float
    footrest_m: float | Literal["auto"]
    use: str
    table_m: float | None
    under_table_m: float | None
    shoe_m: float
    cushion_mm: float
    cushion_ild: float
    pose: _Pose | None

    @classmethod
    def of(cls, support: Support) -> Self:
        return cls(
            foam_mm=support.surface.foam_mm,
            foam_ild=support.surface.ild,
            footrest_m=support.footrest,
            use=support.use,
            table_m=support.table,
            under_table_m=support.under_table,
            shoe_m=support.shoe,
            cushion_mm=support.cushion.foam_mm,
            cushion_ild=support.cushion.ild,
            pose=None if support.pose is None else list(support.pose),
        )

    def restored(self) -> Support:
        return Support(
            surface=Surface(self.foam_mm, self.foam_ild),
            footrest=self.footrest_m,
            use=self.use,
            table=self.table_m,
            under_table=self.under_table_m,
            shoe=self.shoe_m,
            cushion=Surface(self.cushion_mm, self.cushion_ild),
            pose=None if self.pose is None else tuple(self.pose),
        )


class SavedModelFile(_Strict):
    name: str
    sha256: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]

    @classmethod
    def of(cls, model: ModelFile | None) -> Self | None:
        return cls(name=model.name, sha256=model.sha256) if model else None

    def restored(self) -> ModelFile:
        return ModelFile(self.name, self.sha256)


class SavedEdits(_Strict):
    """The fields of a design that are not saved beside `generator`."""

    style: dict[str, str]
    wood: str
    blend_with: int
    blend: float
    aim: str
    back_from: int | None
    fabric: str = DEFAULT_FABRIC

    @classmethod
    def of(cls, choices: DesignChoices) -> Self:
        return cls(**{name: getattr(choices, name) for name in cls.model_fields})


class SavedOriginal(_Strict):
    name: str
    chair: Annotated[int, Field(ge=0)]  # its index among the project's chairs


class SavedBrief(_Strict):
    for_group: bool
    bodies: str
    body_model: SavedModelFile | None
    generator: str
    seed: int
    strength: float
    pose: _Pose | None
    support: SavedSupport
    locks: dict[str, float]
    edits: SavedEdits
    whom: str
    named: bool
    set_name: str
    original: SavedOriginal | None = None

    @classmethod
    def of(cls, brief: DesignBrief, original: SavedOriginal | None) -> Self:
        return cls(
            for_group=brief.for_group,
            bodies=brief.bodies,
            body_model=SavedModelFile.of(brief.body_model),
            pose=None if brief.design.pose is None else list(brief.design.pose),
            support=SavedSupport.of(brief.support),
            whom=brief.whom,
            named=brief.named,
            set_name=brief.set_name,
            original=original,
            **design_to_fields(brief.design),
        )

    def restored(self, original: Original | None) -> DesignBrief:
        model = self.body_model.restored() if self.body_model else None
        design = Design(pose=None if self.pose is None else tuple(self.pose), **design_arguments(self))
        support, names = self.support.restored(), (self.whom, self.named, self.set_name)
        return DesignBrief(self.for_group, self.bodies, model, design, support, *names, original)


class SavedCarving(_Strict):
    depths_m: Annotated[list[_CarvedRow], Field(min_length=ROWS, max_length=ROWS)]
    rear_z_m: float
    middle_x_m: float = 0.0
    scale: Annotated[float, Field(ge=SMALLEST_SCALE, le=1)] = 1.0

    @classmethod
    def of(cls, carving: Carving | None) -> Self | None:
        if carving is None:
            return None
        depths = list(map(list, carving.depths))
        return cls(depths_m=depths, rear_z_m=carving.rear_z, middle_x_m=carving.middle_x, scale=carving.scale)

    def restored(self) -> Carving:
        return Carving(tuple(map(tuple, self.depths_m)), self.rear_z_m, self.scale, self.middle_x_m)


class SavedChair(_Strict):
    """A saved chair. One whose joinery is known is stored as its `program` alone.

    The meshes of any other are the arrays `CHAIR.PART.vertices` and `.faces`. Without `parts` there is one mesh.
    """

    name: str  # or, of a generated chair, its digest; an original that is no longer kept has none
    on_shelf: bool  # whether it is a kept chair
    parts: Annotated[list[str], Field(fail_fast=True)]
    program: str
    made_for: SavedBrief | None
    carving: SavedCarving | None  # of a chair that has no program; its mesh is cut already
    scale: Annotated[float, Field(ge=SMALLEST_SCALE, le=1)] | None = None  # of a mesh; None if its seat tells it
    appearance: int | None = None  # N of the array `appearance.N`, which several chairs may share


class SavedProject(_Strict):
    format: Literal["bodyaware-project"]
    version: Literal[5]
    people: Annotated[list[SavedPerson], Field(min_length=1, fail_fast=True)]
    current: int
    generator: str
    seed: int
    strength: float
    fit_to_pose: bool
    sit_in_pose: bool
    pose: _Pose
    support: SavedSupport
    body_model: SavedModelFile | None
    locks: dict[str, float]
    edits: SavedEdits
    keyed_by_origin: bool  # false if the generated chairs have the digests of version 1
    sides: tuple[str, str]
    chairs: Annotated[list[SavedChair], Field(fail_fast=True)]
    original: SavedOriginal | None = None
    original_locks: dict[str, float] = {}


def design_to_fields(choices: DesignChoices) -> dict[str, Any]:
    """Return the fields in which a `SavedProject` or a `SavedBrief` stores a design, apart from its pose."""
    fields = {name: getattr(choices, name) for name in ("generator", "seed", "strength")}
    return fields | {"locks": choices.locks.values, "edits": SavedEdits.of(choices)}


def design_arguments(saved: SavedProject | SavedBrief) -> dict[str, Any]:
    """Return the keyword arguments that rebuild a saved design, apart from its pose."""
    fields = saved.model_dump(include={"generator", "seed", "strength"})
    return fields | {"locks": Locks(saved.locks)} | saved.edits.model_dump()
