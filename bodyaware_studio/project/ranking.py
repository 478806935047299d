"""Ranks a project's chairs for all of its people, and tells when that ranking is stale."""

from dataclasses import dataclass, replace

from bodyaware_studio.design.few_sizes import SeatRequirements, SizeRange, best_sizes
from bodyaware_studio.design.groups import RankedChair, rank_by_rows, seat_in_each_chair
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.project.comparison import chair_named
from bodyaware_studio.project.document import Document


def _chairs_to_rank(document: Document) -> dict[str, str]:
    """Return the chairs' names by their titles. With fewer than two kept chairs, those shown are included."""
    titles = {name: name for name in document.kept_chairs}
    if len(titles) < 2:
        for name in document.sides:
            if document.existing_chair(name) not in document.kept_chairs.values():  # as an original is
                suffix = f" for {document.person.name}" if name == "conditioned" else ""
                titles.setdefault(name, document.label(name) + suffix)
    return {title: name for name, title in titles.items()}


@dataclass(frozen=True, eq=False)
class Ranking:
    document: Document  # as it was when the chairs were ranked
    standings: list[RankedChair]
    sizes: list[SizeRange]

    def changes(self, now: Document) -> list[str]:
        """Return the changes that make the ranking stale. Who is seated and what is shown do not count."""
        then = self.document
        generated = [name for name in _chairs_to_rank(then).values() if name not in then.kept_chairs]
        with_old_people = replace(now, people=then.people, current=then.current)
        aspects = {
            "the people": then.brief(for_group=True).bodies == now.brief(for_group=True).bodies,
            "the body model": then.body_model == now.body_model,
            "the setting": then.setting == now.setting,
            "the chairs": list(then.kept_chairs.values()) == list(now.kept_chairs.values())
            and all(then.chair_digest(name) == with_old_people.chair_digest(name) for name in generated),
        }
        return [name for name, same in aspects.items() if not same]

    def with_names_from(self, now: Document) -> list[RankedChair]:
        """Return the standings with the present names of the chairs and the people, unless the ranking is stale."""
        if self.changes(now):
            return self.standings
        names, renamed = dict(zip(self.document.kept_chairs, now.kept_chairs, strict=True)), []
        for ranked in self.standings:
            sits = (replace(sit, person=person.name) for sit, person in zip(ranked.outcomes, now.people, strict=True))
            renamed.append(RankedChair(names.get(ranked.chair, ranked.chair), tuple(sits)))
        return renamed


def rank_document(studio: Studio, document: Document, progress: Progress | None = None) -> Ranking:
    chairs = {title: chair_named(studio, document, name) for title, name in _chairs_to_rank(document).items()}
    people, rows, requirements = document.people, [], []
    for person, row in zip(people, seat_in_each_chair(studio, people, chairs, document.setting, progress), strict=True):
        rows.append(row)
        requirements.append(SeatRequirements.of(studio.body(person), document.setting))
    return Ranking(document, rank_by_rows(chairs, rows), best_sizes(requirements))
