"""`evaluate body`: the finished mesh against real people, and Nguyen et al.'s tables."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import CORE_MEASUREMENTS, CROSS_SECTIONS, INDEX, QUANTITIES, SEXES, Person
from bodyaware_studio.body.population import Estimate
from bodyaware_studio.body.slice_networks import circles, context_of
from bodyaware_studio.body.slices import BODY_PARTS, flatten_slices
from bodyaware_studio.evaluation.estimates import print_children, print_other_surveys, print_tape_errors
from bodyaware_studio.evaluation.measuring import measure_bodies, print_errors
from bodyaware_studio.evaluation.samples import shared_studio
from bodyaware_studio.evaluation.tables import print_table
from bodyaware_studio.training.body_stages import split_radii
from bodyaware_studio.training.fit_bodies import FittedBodies, fit_bodies
from bodyaware_studio.training.surveys import ANSUR_COLUMNS, TAILORS_SEVEN, Survey, read_ansur, read_nhanes
from bodyaware_studio.training.workers import Workers, with_progress

_SURVEYED = tuple(name for name in CORE_MEASUREMENTS if name in ANSUR_COLUMNS or name == "torso_length")
_SEATED = [name for name, each in CORE_MEASUREMENTS.items() if each.group == "Seated"]
_METHODS = ("Circles", "Mean slices of the sex, scaled", "Networks, interpolated", "After the CNN")
_BASELINE_BODIES = 480
_SLIDER_PEOPLE, _SLIDER_STEPS = 5, 11
_Slices = dict[str, list[torch.Tensor]]  # for each of `_METHODS`, the radii of each part of the body


def _error_mm(predicted: torch.Tensor, true: torch.Tensor) -> float:
    return 1000 * float((predicted - true).abs().mean())


def _predict_slices(bodies: FittedBodies, values: Array, is_male: Array) -> _Slices:
    """Return each method's slices for people of these measurements. The mean slices are those of `bodies`."""
    networks, methods = shared_studio().builder.networks, defaultdict[str, list[torch.Tensor]](list)
    context = torch.tensor(context_of(values, is_male)).float()
    known = torch.tensor(context_of(bodies.measured, bodies.is_male)).float()
    for each, seen in zip(networks.parts, split_radii(torch.tensor(bodies.radii)), strict=True):
        round_slices = each.interpolation @ circles(each.part, context)
        shapes = seen / (each.interpolation @ circles(each.part, known))
        by_sex = torch.stack([shapes[torch.tensor(bodies.is_male) == male].mean(dim=0) for male in (False, True)])
        _, interpolated, refined = networks.stages(each, context)
        predicted = round_slices, by_sex[torch.tensor(is_male).long()] * round_slices, interpolated, refined
        for name, slices in zip(_METHODS, predicted, strict=True):
            methods[name].append(slices)
    return methods


def _estimates(people: Survey) -> Array:
    """Return what the networks are given in use: what was measured, and estimates of the rest."""
    population = shared_studio().builder.population
    return np.array([population.complete(people.person(row, _SURVEYED)).values for row in range(len(people))])


def _print_slices(held_out: FittedBodies, from_fitted: _Slices, in_use: _Slices) -> None:
    given, rows = (from_fitted, in_use), []
    for place, (part, true) in enumerate(zip(BODY_PARTS, split_radii(torch.tensor(held_out.radii)), strict=True)):
        for title, chosen, ours in (("primary", list(part.primary_rows), 2), ("all 50", slice(None), 3)):
            errors = [[_error_mm(each[name][place][:, chosen], true[:, chosen]) for name in _METHODS] for each in given]
            leads = [each[1] - each[ours] for each in errors]
            rows.append([f"{part.name}, {title}", *(f"{error:.2f}" for error in (*errors[0], *leads))])
    header = ["Mean error in radius, mm", *_METHODS, "Lead over mean slices", "The lead in use"]
    print_table("Slices against the fitted bodies", header, rows)


def _print_sections(people: Survey, others: Survey, methods: _Slices) -> None:
    """Print the errors in breadths and depths, which the networks never see. A regression shows what is attainable."""
    torso = BODY_PARTS[0]
    turns = 2 * np.pi * np.arange(torso.angles) / torso.angles

    def predictors(survey: Survey) -> Array:
        logs = np.column_stack([np.log(survey.values[:, [INDEX[name] for name in _SURVEYED]]), np.ones(len(survey))])
        return np.column_stack([logs, logs * survey.is_male[:, None]])

    rows = []
    for name in CROSS_SECTIONS:
        girth, direction = name.split("_")
        row = torso.primary_rows[torso.girths.index(girth)]
        projection = np.cos(turns) if direction == "depth" else np.sin(turns)
        guesses = [np.ptp(methods[method][0][:, row].numpy() * projection, axis=1) for method in _METHODS[:3]]
        regression = np.linalg.lstsq(predictors(others), np.log(others.values[:, INDEX[name]]))[0]
        guesses.append(np.exp(predictors(people) @ regression))
        errors = (1000 * np.abs(guess - people.values[:, INDEX[name]]).mean() for guess in guesses)
        rows.append([name.replace("_", " "), *(f"{error:.1f}" for error in errors)])
    header = ["Mean error, mm", *_METHODS[:2], "Networks", "A regression on ANSUR II itself"]
    print_table("Slices against ANSUR II's breadths and depths", header, rows)


def _print_circle_ablation(held_out: FittedBodies) -> None:
    """Build finished meshes from predicted slices and from circles, and compare each with the fitted body."""
    errors: dict[str, list[Array]] = {"Slice networks": [], "Circles": []}
    builder, sections = shared_studio().builder, [INDEX[name] for name in CROSS_SECTIONS]
    for row in with_progress(range(len(held_out.radii)), len(held_out.radii), "Circles against networks"):
        values, male = held_out.measured[row], int(held_out.is_male[row])
        lengths = {name: values[INDEX[name]] for name in _SURVEYED if name != "weight"}
        entered = {name: value for name, value in lengths.items() if CORE_MEASUREMENTS[name].allows(value)}
        estimate, person = Estimate(values, male), Person("", SEXES[male], entered)
        context = torch.tensor(context_of(values, male)[None]).float()
        round_slices = {
            each.part.name: (each.interpolation @ circles(each.part, context))[0].double().numpy()
            for each in builder.networks.parts
        }
        for name, slices in zip(errors, (builder.networks.predict(estimate), round_slices), strict=True):
            reading = builder.from_slices(person, estimate, slices).reading
            radii = np.abs(flatten_slices(builder.slicer.cut(reading.standing)) / held_out.radii[row] - 1).mean()
            breadths = np.abs(reading.values - held_out.surveyed[row])[sections].mean()
            errors[name].append(np.array([100 * radii, 1000 * breadths]))
    rows = [[name, *(f"{value:.2f}" for value in np.mean(each, axis=0))] for name, each in errors.items()]
    header = ["Slices from", "Radii against the fitted body, %", "Breadths and depths against the person, mm"]
    print_table("The finished mesh", header, rows)


def _print_sliders(survey: Survey) -> None:
    """Move each of the seven main sliders 5 % either way (stature and inseam 2 %), with the others pinned."""
    drift, jump = 0.0, 0.0
    for row in with_progress(range(_SLIDER_PEOPLE), _SLIDER_PEOPLE, "Moving sliders"):
        person = survey.person(row, TAILORS_SEVEN)
        for moved in TAILORS_SEVEN:
            factors = 1 + (0.02 if moved in ("stature", "inseam") else 0.05) * np.linspace(-1, 1, _SLIDER_STEPS)
            entries = [{**person.entered, moved: person.entered[moved] * factor} for factor in factors]
            bodies = [shared_studio().body(replace(person, entered=entered)) for entered in entries]
            pinned = [name for name in TAILORS_SEVEN if name not in (moved, "weight")]
            drift = max(drift, *(abs(body.measured(name) - person.entered[name]) for body in bodies for name in pinned))
            second_differences = np.diff([body.reading.standing for body in bodies], 2, axis=0)
            jump = max(jump, np.linalg.norm(second_differences, axis=2).max())
    rows = [
        ["Largest drift of a pinned length", f"{1000 * drift:.2f}"],
        ["Largest change in any vertex's step", f"{1000 * jump:.2f}"],
    ]
    print_table(f"Sliders ({_SLIDER_PEOPLE} people, {_SLIDER_STEPS} positions of each of seven)", ["", "mm"], rows)


def evaluate_body(data: Path, count: int, workers: Workers) -> None:
    ansur = read_ansur(data)
    soldiers, civilians = ansur.held_out().sample(count, 0), read_nhanes(data).held_out().sample(count, 0)
    measured = measure_bodies(soldiers, _SURVEYED, workers)
    print_errors("Everything that ANSUR II measures, entered", soldiers, measured, _SURVEYED)
    kept = 100 * measured[:, QUANTITIES.index("seated_volume_share")]
    extremes = f"{kept.min():.1f} to {kept.max():.1f}"
    print(f"The seated body has {kept.mean():.1f} % of the standing body's volume ({extremes}).\n")
    three = ("stature", "weight", "hip")
    measured = measure_bodies(civilians, three, workers)
    print_errors("NHANES civilians' three measurements, entered", civilians, measured, three)
    measured = measure_bodies(soldiers, TAILORS_SEVEN, workers)
    print_errors("Estimated from seven measurements", soldiers, measured, [*_SEATED, *CROSS_SECTIONS], overall=False)
    print_tape_errors(soldiers)
    print_other_surveys(data, count, workers)
    print_children(data, count, workers)
    held_out = fit_bodies(soldiers, 1, workers)
    training = fit_bodies(ansur.training().sample(min(_BASELINE_BODIES, 2 * count), 0), 0, workers)
    from_fitted = _predict_slices(training, held_out.measured, soldiers.is_male)
    in_use = _predict_slices(training, _estimates(soldiers), soldiers.is_male)
    _print_slices(held_out, from_fitted, in_use)
    _print_sections(soldiers, ansur.training(), in_use)
    _print_circle_ablation(held_out)
    _print_sliders(soldiers)
