"""The fields of `project.json`, and how those of older versions become today's."""

from itertools import count
from typing import Annotated, Any, Final, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.body.pose import POSE_SIZE
from bodyaware_studio.chairs.carving import COLUMNS, DEEPEST_M, ROWS, Carving
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.design.specification import Design
from bodyaware_studio.errors import InputError
from bodyaware_studio.project.brief import Brief, ModelFile, body_of, digest
from bodyaware_studio.project.document import Document
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.materials import Surface

FORMAT: Final = "bodyaware-project"
FORMAT_VERSION: Final = 4

_Fields = dict[str, Any]
_Pose = Annotated[list[float], Field(min_length=POSE_SIZE, max_length=POSE_SIZE)]
_CarvedRow = Annotated[list[Annotated[float, Field(ge=0, le=DEEPEST_M)]], Field(min_length=COLUMNS, max_length=COLUMNS)]


class _Strict(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, extra="forbid")


class SavedPerson(_Strict):
    name: str
    sex: Literal["female", "male"] | None
    entered: dict[str, float]  # metres and kilograms


class SavedSupport(_Strict):
    foam_mm: float
    foam_ild: float
    footrest_m: float | Literal["auto"]
    use: str
    table_m: float | None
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
    """What the user has overruled the generator with, beside the locks."""

    style: dict[str, str]
    wood: str
    blend_with: int
    blend: float
    aim: str
    back_from: int | None

    @classmethod
    def of(cls, source: Design | Document) -> Self:
        return cls(**{name: getattr(source, name) for name in cls.model_fields})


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

    @classmethod
    def of(cls, brief: Brief) -> Self:
        return cls(
            for_group=brief.for_group,
            bodies=brief.bodies,
            body_model=SavedModelFile.of(brief.body_model),
            generator=brief.design.generator,
            seed=brief.design.seed,
            strength=brief.design.strength,
            pose=None if brief.design.pose is None else list(brief.design.pose),
            support=SavedSupport.of(brief.support),
            locks=brief.design.locks.values,
            edits=SavedEdits.of(brief.design),
            whom=brief.whom,
            named=brief.named,
            set_name=brief.set_name,
        )

    def restored(self) -> Brief:
        pose = None if self.pose is None else tuple(self.pose)
        return Brief(
            self.for_group,
            self.bodies,
            self.body_model.restored() if self.body_model else None,
            Design(self.generator, self.seed, self.strength, pose, locks=Locks(self.locks), **self.edits.model_dump()),
            self.support.restored(),
            self.whom,
            self.named,
            self.set_name,
        )


class SavedCarving(_Strict):
    depths_m: Annotated[list[_CarvedRow], Field(min_length=ROWS, max_length=ROWS)]
    rear_z_m: float

    @classmethod
    def of(cls, carving: Carving | None) -> Self | None:
        return cls(depths_m=list(map(list, carving.depths)), rear_z_m=carving.rear_z) if carving else None

    def restored(self) -> Carving:
        return Carving(tuple(map(tuple, self.depths_m)), self.rear_z_m)


class SavedChair(_Strict):
    """A chair with a tree is its `program` alone.

    Any other's meshes are the arrays `CHAIR.PART.vertices` and `.faces`; with no `parts` there is one.
    """

    name: str
    on_shelf: bool
    parts: Annotated[list[str], Field(fail_fast=True)]
    program: str
    made_for: SavedBrief | None
    carving: SavedCarving | None  # of a chair that has no program; its mesh is cut already


class SavedProject(_Strict):
    format: Literal["bodyaware-project"]
    version: int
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
    keyed_by_origin: bool  # false if its generated chairs were made when neither locks nor the setting shaped them
    sides: tuple[str, str]
    chairs: Annotated[list[SavedChair], Field(fail_fast=True)]


def _from_version_1(fields: _Fields) -> _Fields:
    """Its sitters were barefoot, in the everyday use. It recorded no body model, nor what a chair was made for."""
    support = {name: fields[name] for name in ("foam_mm", "foam_ild", "footrest_m")}
    return {name: value for name, value in fields.items() if name not in support} | {
        "version": 2,
        "support": SavedSupport.of(Support(use="everyday", shoe=0.0)).model_dump() | support,
        "sit_in_pose": False,
        "body_model": None,
        "chairs": [chair | {"made_for": None} for chair in fields["chairs"]],
    }


def _without_shelf_name(fields: _Fields, taken: str) -> _Fields:
    """A kept chair gives up a name that now means a generated one."""
    names = {chair["name"] for chair in fields["chairs"]}
    free = next(name for number in count(2) if (name := f"{taken} {number}") not in names)
    chairs = [chair | {"name": free} if chair["name"] == taken else chair for chair in fields["chairs"]]
    return fields | {"chairs": chairs, "sides": [free if side == taken else side for side in fields["sides"]]}


def _from_version_2(fields: _Fields) -> _Fields:
    """It had no edits. Its chairs of parts have no tree, and stay the solids that they were."""
    edits = SavedEdits.of(Design()).model_dump()
    fields = _without_shelf_name(fields, "average")
    chairs = [
        chair | {"made_for": chair["made_for"] and chair["made_for"] | {"edits": edits}, "carving": None}
        for chair in fields["chairs"]
    ]
    return fields | {"version": 3, "edits": edits, "keyed_by_origin": False, "chairs": chairs}


def _from_version_3(fields: _Fields) -> _Fields:
    """It knew a chair's sitter only by their measurements, and had no sets, no other aim and no mixing."""
    names = {digest(body_of(Person(**person))): person["name"] for person in reversed(fields["people"])}

    added = {"aim": "use", "back_from": None}

    def completed(brief: _Fields) -> _Fields:
        whose = {"whom": names.get(brief["bodies"], ""), "named": False, "set_name": ""}
        return brief | whose | {"edits": brief["edits"] | added}

    chairs = [chair | {"made_for": chair["made_for"] and completed(chair["made_for"])} for chair in fields["chairs"]]
    return fields | {"version": 4, "chairs": chairs, "edits": fields["edits"] | added}


_UPGRADES = {1: _from_version_1, 2: _from_version_2, 3: _from_version_3}


def upgraded(fields: _Fields) -> _Fields:
    """The fields of any version so far, as this one has them."""
    if fields["format"] == FORMAT and fields["version"] > FORMAT_VERSION:
        raise InputError("it was saved by a newer Body-Aware Studio. Update to open it.")
    for version in range(fields["version"], FORMAT_VERSION):
        fields = _UPGRADES[version](fields)
    return fields
