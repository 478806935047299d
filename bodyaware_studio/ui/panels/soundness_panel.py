"""Whether the chair on the right holds and stands, and has the sizes that are locked."""

from dataclasses import replace

from bodyaware_studio.chairs.locks import complaints
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.editing import editable, locks_on_right
from bodyaware_studio.ui.panels.panel import EditorPanel
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import button, label, stacked


class SoundnessPanel(EditorPanel):
    def __init__(self, session: Session, tells_if_sound: bool) -> None:
        super().__init__(session)
        self._tells_if_sound = tells_if_sound
        self.words, self.problems = label(role="hint"), label(role="unmet")
        self.mend = button(
            "Size it to hold",
            "Unlock the sections and the legs' spread, so that they can grow.",
            lambda: session.edit(self._mended),
        )
        self.hold(stacked(self.problems, self.words, self.mend))
        self.follow(self._show, session.changed, session.computed)

    def _mended(self, document: Document) -> Document:
        shown = editable(document, self.session.sizes_on_right)
        return replace(shown, locks=shown.locks.without_structure())

    def _show(self) -> None:
        result, problems, fails = self.session.result, list[str](), False
        for text in (self.words, self.problems):
            text.setEnabled(self.session.is_settled)
        if result and result.is_preview:  # or the text would jump under the pointer
            return
        if result:
            made_from, fails = result.comparison.document, result.fails
            if made_from.sides[1] not in made_from.shelf:
                unmet = made_from.design.locks.unmet(result.sizes)
                problems = complaints({name: value for name, value in unmet.items() if value is not None})
        self.problems.setText(" ".join([*problems, result.soundness] if result and fails else problems))
        self.words.setText(result.soundness if result and not fails and self._tells_if_sound else "")
        for text in (self.words, self.problems):
            text.setVisible(bool(text.text()))
        locks = locks_on_right(self.session.document)
        self.mend.setVisible(fails and locks != locks.without_structure())
