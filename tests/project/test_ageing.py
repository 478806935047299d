from hypothesis import given
from hypothesis import strategies as st

from bodyaware_studio.body.measurements import AGE_RANGE, Person
from bodyaware_studio.project.ageing import with_age
from bodyaware_studio.project.digests import body_digest
from bodyaware_studio.project.document import Document

KIT = Person("Kit", "male", {"weight": 19.0, "stature": 1.15, "waist": 0.52}, 6)
ADA = Person("Ada", "female", {"stature": 1.7, "weight": 61.0, "waist": 0.8})


@given(st.sampled_from([KIT, ADA]), st.none() | st.floats(*AGE_RANGE))
def test_any_age_gives_a_person_with_some_of_the_same_values(person, age):
    aged = with_age(person, age)
    assert (aged.name, aged.sex, aged.age) == (person.name, person.sex, age)
    assert aged.entered.items() <= person.entered.items()


def test_only_what_the_new_age_does_not_allow_is_released():
    assert with_age(KIT, 7).entered == KIT.entered and with_age(ADA, 82).entered == ADA.entered
    assert with_age(KIT, 40).entered == {"stature": 1.15, "waist": 0.52}  # the BMI is only a child's
    assert with_age(KIT, None).entered == with_age(ADA, 4).entered == {}


def test_a_chair_depends_on_the_age():
    assert len({Document((with_age(ADA, age),)).chair_digest("conditioned") for age in (None, 30, 80)}) == 3
    assert body_digest(with_age(KIT, 6.0)) == body_digest(KIT)
