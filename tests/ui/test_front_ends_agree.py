from dataclasses import replace
from pathlib import Path

from bodyaware_studio.api import Design, Request, Support, read_people, run


def test_one_request_gives_one_chair_in_the_window_the_command_line_and_the_api(user, command, studio):
    """Nobody mentions the footrest, so each front end must fall back on the same default."""
    Path("ada.csv").write_text("name,sex,stature_cm,weight_kg\nAda,female,178,84\n", encoding="utf-8")
    people, variants = read_people(Path("ada.csv")), ["conditioned", "refined", "carved"]
    result = run(Request(people, Design(style={"seat": "solid"}), Support(use="dining"), variants=variants), studio)
    from_api = [result.chair(variant).program for variant in variants]

    words = "design ada.csv --use dining --style seat=solid --refine --carve --json --out out --export program"
    records = command(*words.split()).records[1:]
    from_command_line = [Path(record["files"]["program"]).read_text(encoding="utf-8") for record in records]

    window, from_window = user.start_with_solid_seat(), []
    window.session.edit(lambda document: replace(document, people=tuple(people)))
    user.choose(window.use.use, "Dining")
    for step in (None, "Refine", "Carve"):
        if step:
            user.command(step)
        from_window.append(window.session.result.comparison.chairs[1].program)

    assert len(set(from_api)) == len(variants) and from_window == from_api
    assert all(program in exported for program, exported in zip(from_api, from_command_line, strict=True))
    assert round(window.session.result.comparison.results[1].discomfort, 4) == records[-1]["discomfort"]
    assert round(result.sit().discomfort, 4) == records[-1]["discomfort"]
