"""The controls for a project's people: who is seated, and their name."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit

from bodyaware_studio.project.document import Document
from bodyaware_studio.reporting.wording.age import name_with_age
from bodyaware_studio.ui.file_tasks import FileTasks
from bodyaware_studio.ui.panels.panel import EditorPanel
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import accessible, button, combo_box, set_items, side_by_side, stacked


class PeopleBar(EditorPanel):
    def __init__(self, session: Session, files: FileTasks) -> None:
        super().__init__(session)
        self._listed: object = None
        self.people = combo_box(
            "Who is seated",
            (),
            lambda row: session.edit(lambda document: document.with_person_seated(row)),
            elides=True,
        )
        self.name = accessible(QLineEdit(placeholderText="Their name"), "Their name")
        self.name.editingFinished.connect(self._rename)
        self.add = button("Add", "Add a person.", self._add)
        self.remove = button(
            "Remove", "Take this person out of the project.", lambda: session.edit(Document.without_person)
        )
        self.load = button(
            "Load…", "Replace the people with those of a CSV, Excel, JSON or Seamly file.", files.load_people
        )
        rows = side_by_side(self.people, self.add, self.remove, shares=(1, 0, 0)), side_by_side(self.name, self.load)
        self.set_contents(stacked(*rows))
        self.refresh_on(self._show, session.changed)

    def _add(self) -> None:
        self.session.edit(Document.with_new_person)
        self.name.setFocus()
        self.name.selectAll()

    def _rename(self) -> None:
        if self.name.isModified():
            self.name.setModified(False)
            name = self.name.text().strip() or self.session.document.person.name
            self.session.edit(lambda document: document.with_person(replace(document.person, name=name)))
            self._show()

    def _show(self) -> None:
        document = self.session.document
        if (names := [name_with_age(person.name, person.age) for person in document.people]) != self._listed:
            self._listed = names
            set_items(self.people, names, document.current)
        self.people.setCurrentIndex(document.current)
        self.remove.setEnabled(len(document.people) > 1)
        if not self.name.isModified() and self.name.text() != document.person.name:
            self.name.setText(document.person.name)
