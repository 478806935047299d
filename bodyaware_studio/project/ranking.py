"""A project's chairs ranked for its people. It outlives a change of view, and knows when it is stale."""

from dataclasses import dataclass, replace

from bodyaware_studio.design.few_sizes import SeatRequirements, SizeRange, best_sizes
from bodyaware_studio.design.groups import RankedChair, in_each_chair, ranked_by_rows
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.project.comparison import chair_named
from bodyaware_studio.project.document import Document, side_label


def contenders(document: Document) -> dict[str, str]:
    """Their names, by their titles. The chairs on show join in until two are kept."""
    titles = {name: name for name in document.shelf}
    if len(titles) < 2:
        for name in document.sides:
            own = f" for {document.person.name}" * (name == "conditioned")
            titles.setdefault(name, side_label(name) + own)
    return {title: name for name, title in titles.items()}


@dataclass(frozen=True, eq=False)
class Ranking:
    document: Document  # as it was
    standings: list[RankedChair]
    sizes: list[SizeRange]

    def changes(self, now: Document) -> list[str]:
        """If any, it is stale. Who is seated and what is shown are none."""
        then = self.document
        generated = [name for name in contenders(then).values() if name not in then.shelf]
        alike = replace(now, people=then.people, current=then.current)
        aspects = {
            "the people": then.brief(for_group=True).bodies == now.brief(for_group=True).bodies,
            "the body model": then.body_model == now.body_model,
            "the setting": then.setting == now.setting,
            "the chairs": list(then.shelf.values()) == list(now.shelf.values())
            and all(then.origin(name) == alike.origin(name) for name in generated),
        }
        return [name for name, same in aspects.items() if not same]

    def named_as_in(self, now: Document) -> list[RankedChair]:
        """While it holds, it follows the renaming of chairs and people."""
        if self.changes(now):
            return self.standings
        names = dict(zip(self.document.shelf, now.shelf, strict=True))
        return [
            RankedChair(
                names.get(standing.chair, standing.chair),
                tuple(
                    replace(each, person=person.name)
                    for each, person in zip(standing.outcomes, now.people, strict=True)
                ),
            )
            for standing in self.standings
        ]


def rank_document(studio: Studio, document: Document, progress: Progress | None = None) -> Ranking:
    chairs = {title: chair_named(studio, document, name) for title, name in contenders(document).items()}
    people, rows, needs = document.people, [], []
    for person, row in zip(people, in_each_chair(studio, people, chairs, document.setting, progress), strict=True):
        rows.append(row)
        needs.append(SeatRequirements.of(studio.body(person), document.setting))
    return Ranking(document, ranked_by_rows(chairs, rows), best_sizes(needs))
