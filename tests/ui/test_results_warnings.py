from dataclasses import replace


def test_the_results_say_what_was_not_met_and_that_the_legs_do_not_fit(user):
    window = user.start()
    assert window.results.unmet.isHidden()
    user.type(window.body.rows["stature"], "155")
    user.type(window.body.rows["popliteal_height"], "53")
    used = 1000 * window.session.result.comparison.body.measured("popliteal_height")
    assert not window.results.unmet.isHidden()
    assert f"popliteal height (530 mm entered, {used:.0f} mm used)" in window.results.unmet.text()
    window.session.edit(lambda document: replace(document, support=replace(document.support, use="dining", table=0.5)))
    user.wait()
    assert user.reads("Legs fit", "Advice") == ("NO", "NO") and "legs do not fit" in window.results.summary.text()
