"""What a sitter means to do in a chair, and what they try when that does not work."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class PostureIntent:
    """A posture as an intention, in degrees. The chair decides what becomes of it."""

    name: str
    forward_lean: float | None = None  # of the trunk, ahead of its balance; None leans on the back
    head_down: float = 0.0  # to see the plate or the screen
    rests_head: bool = False
    # With the forearms on the table: how far under its top the elbows may hang, as a share of stature.
    elbow_slack: float | None = None
    pose: tuple[float, ...] | None = None  # a posture asked for joint by joint, in place of all the above


SITTING_BACK = PostureIntent("sitting back", rests_head=True)


class Shift(NamedTuple):
    forward: float = 0.0  # of stature, short of as far back as they could sit
    leans: bool = True
    arms_in_lap: bool = False
    extra_recline: float = 0.0  # degrees
    uses_rails: bool = False


SHIFTS = (
    Shift(uses_rails=True),
    Shift(forward=0.012, arms_in_lap=True),
    Shift(leans=False, arms_in_lap=True, extra_recline=7.0),
    Shift(forward=0.035, leans=False),
    Shift(forward=0.08, leans=False, arms_in_lap=True),
)
UNSUPPORTED = (Shift(leans=False, uses_rails=True),)
