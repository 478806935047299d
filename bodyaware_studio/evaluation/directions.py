"""Published findings that give a direction but no figure to match: body mass, and getting up."""

from bodyaware_studio.body.measurements import SEXES, Person
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.evaluation.published import MAN, fitting_sizes, seated
from bodyaware_studio.evaluation.trials import OrderingTrial
from bodyaware_studio.geometry.mesh import box, join
from bodyaware_studio.scoring.rising import Rising

_STATURES = dict(zip(SEXES, (1.63, 1.76), strict=True))
_SLIM, _OBESE = 19, 38
_MOST_PEAK_RISE = 1.15
_FEET_SHARES = (0.195, 0.304)


def body_mass_trials(studio: Studio) -> list[OrderingTrial]:
    trials = []
    for sex, stature in _STATURES.items():
        people = [Person(sex, sex, {"stature": stature, "weight": bmi * stature**2}) for bmi in (_SLIM, 25, _OBESE)]
        slim, middling, obese = (
            seated(studio, person, plain_chair(*fitting_sizes(studio.body(person)), 0.6))[0] for person in people
        )
        feet = [each.load_shares["feet"] for each in (slim, middling, obese)]
        trials += [
            OrderingTrial(
                f"Mean pressure rises from BMI {_SLIM} to {_OBESE}, {sex} (Stinson 2003)",
                f"{slim.seat.mean_kpa:.1f} to {obese.seat.mean_kpa:.1f} kPa",
                obese.seat.mean_kpa > slim.seat.mean_kpa,
            ),
            OrderingTrial(
                "The peak rises by 15 % at most (Wang 2021)",
                f"{slim.seat.peak_kpa:.0f} to {obese.seat.peak_kpa:.0f} kPa",
                obese.seat.peak_kpa <= _MOST_PEAK_RISE * slim.seat.peak_kpa,
            ),
            OrderingTrial(
                "Feet carry 19.5 to 30.4 % throughout (Mbada 2016)",
                f"{100 * min(feet):.1f} to {100 * max(feet):.1f} %",
                _FEET_SHARES[0] <= min(feet) and max(feet) <= _FEET_SHARES[1],
            ),
        ]
    return trials


def rising_trials(studio: Studio) -> list[OrderingTrial]:
    body = studio.body(MAN)
    (height, depth), leg = fitting_sizes(body), body.measured("popliteal_height")

    def rising(chair: Chair) -> Rising:
        return seated(studio, MAN, chair)[0].rising

    def knee_at(seat_height: float) -> float:
        return rising(plain_chair(seat_height, depth)).knee_nm

    def lowers(claim: str, before: float, after: float, unit: str = "N·m") -> OrderingTrial:
        return OrderingTrial(claim, f"{before:.0f} to {after:.0f} {unit}", after < before)

    chair = plain_chair(height, depth)
    plain, armed = rising(chair), rising(plain_chair(height, depth, arm_height=body.measured("elbow_rest_height")))
    boxed_in = rising(MeshChair(join([chair.surface, box((-0.24, 0, -0.03), (0.24, height - 0.01, 0))])))
    sloped, reclined = rising(plain_chair(height, depth, slope=10)), rising(plain_chair(height, depth, back_angle=120))
    low, usual, high = knee_at(0.3), knee_at(0.4), knee_at(0.5)
    return [
        lowers("A seat of 600 mm, not 400, lowers the knee moment (Janssen 2002)", usual, knee_at(0.6)),
        lowers("Armrests lower the hip moment (the same)", plain.hip_nm, armed.hip_nm),
        lowers("Room to draw the feet back lowers it (the same)", boxed_in.hip_nm, plain.hip_nm),
        lowers("Gains go on from 100 to 110 % of the lower leg (PubMed 23740582)", knee_at(leg), knee_at(1.1 * leg)),
        OrderingTrial(
            "Under 400 mm the knee moment hardly grows (PMC3995647)",
            f"{high:.0f}, {usual:.0f} and {low:.0f} N·m at 500, 400 and 300 mm",
            low - usual < (usual - high) / 2,
        ),
        lowers(
            "A level seat is less work than one sloped 10° (PubMed 8636577)", sloped.shuffle_j, plain.shuffle_j, "J"
        ),
        lowers(
            "An upright back is easier to leave than one at 120° (the same)",
            reclined.sitting_up_nm,
            plain.sitting_up_nm,
        ),
    ]
