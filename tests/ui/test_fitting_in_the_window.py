from bodyaware_studio.body.measurements import Person

SMALL = Person("Small", "female", {"stature": 1.5, "weight": 50.0})


def test_the_average_persons_chair_and_the_reasons_follow_the_use(user, tmp_path):
    window = user.start()
    window.session.edit(lambda document: document.with_person(SMALL).with_choices(seed=1))
    user.choose(window.view_area.sides[0], "Made for the average person")
    assert "lower, for your shins" in window.results.summary.text()
    heights = user.reads("Seat height", "Sizes")
    user.choose(window.use.use, "Desk")
    assert all(new > old for old, new in zip(heights, user.reads("Seat height", "Sizes"), strict=True))
    assert "use a footrest of" in window.results.summary.text()
    scores = user.reads("Discomfort")
    user.command("Save", tmp_path / "a.bodyaware")
    user.command("New")
    user.command("Open", tmp_path / "a.bodyaware")
    assert (
        window.view_area.sides[0].currentText() == "Made for the average person" and user.reads("Discomfort") == scores
    )
    assert window.session.result.comparison.chairs[0] in window.session.document.stored_chairs.values()


def test_the_map_evens_out_as_the_seat_is_carved(user):
    window, peaks = user.start_with_solid_seat(), []
    (left, _), (right, _) = window.results.maps
    window.session.worker.partial_result.connect(lambda *_: peaks.append(right.kpa.max()))
    user.click(window.toolbar.carve)
    assert len(peaks) > 5 and peaks[-1] < 0.7 * peaks[0]
    assert [box.currentText() for box in window.view_area.sides] == ["Conditioned", "Carved"]
    assert right.contours and not left.contours and "carved" in window.results.summary.text()
    user.command("Undo")
    assert not right.contours and not window.session.document.kept_chairs


def test_a_carving_that_is_cancelled_or_overtaken_leaves_the_map_alone(user):
    window = user.start_with_solid_seat()
    right, worker = window.results.maps[1][0], window.session.worker
    before = right.kpa.max()
    cancelling = worker.partial_result.connect(lambda _, so_far: so_far.carving.deepest and window.session.cancel())
    user.click(window.toolbar.carve)
    assert (right.kpa.max(), right.contours, window.session.document.kept_chairs) == (before, None, {})
    worker.partial_result.disconnect(cancelling)

    user.hold("carve")
    user.command("Carve")
    window.session.edit(lambda document: document.with_choices(seed=5))
    user.release()
    assert not right.contours and window.session.document.label("Carved") == "Carved (stale)"
    assert window.view_area.sides[1].currentText() == "Conditioned"


def test_the_papers_target_and_another_back(user):
    window = user.start()
    user.choose(window.toolbar.fit_to, "the paper's loss")
    before, after = map(float, user.reads("Paper's loss"))
    assert after < before and window.chair.styles.back_from.isHidden()
    user.choose(window.toolbar.generator, "points")
    sizes = window.session.result.sizes
    window.chair.styles.back_from.setValue(9)
    user.wait()
    assert window.session.result.sizes != sizes and not window.chair.styles.back_from.isHidden()


def test_the_controls_can_be_shown_and_the_handbook_chair_stands_in_its_ranges(user):
    window = user.start()
    user.choose(window.view_area.sides[0], "Unconditioned, with the same parts")
    user.choose(window.view_area.sides[1], "Sized by the handbook")
    assert window.session.document.sides == ("equipped", "handbook")
    assert {rule.verdict for rule in window.session.result.comparison.results[1].fit} == {"fits"}
