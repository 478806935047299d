"""The panel that says whether the chair on the right is strong and stable, meets its locks and could trap a child."""

from bodyaware_studio.chairs.locks import describe_unmet
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.editing import editable, is_fixed, locks_on_right
from bodyaware_studio.reporting.wording.gaps import describe_gaps
from bodyaware_studio.ui.panels.panel import EditorPanel
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import button, label, show_text, stacked


class SoundnessPanel(EditorPanel):
    def __init__(self, session: Session, tells_if_sound: bool) -> None:
        super().__init__(session)
        self._tells_if_sound = tells_if_sound
        self.verdict, self.problems = label(role="hint"), label(role="unmet")
        self.gaps = label(role="unmet")
        tip = "Unlock the sections and the legs' spread, so that they can grow."
        self.strengthen = button("Size it to hold", tip, lambda: session.edit(self._with_structure_unlocked))
        self.set_contents(stacked(self.problems, self.verdict, self.gaps, self.strengthen))
        self.refresh_on(self._show, session.changed, session.computed)

    def _with_structure_unlocked(self, document: Document) -> Document:
        shown = editable(document, self.session.sizes_on_right)
        return shown.with_locks(shown.locks.without_structure())

    def _show(self) -> None:
        result, problems, fails = self.session.result, list[str](), False
        for text in (self.verdict, self.problems, self.gaps):
            text.setEnabled(self.session.is_settled)
        if result and result.is_preview:  # or the text would jump under the pointer
            return
        if result:
            document, fails = result.comparison.document, result.fails
            if not is_fixed(document):
                unmet = document.design.locks.unmet(result.sizes)
                problems = describe_unmet({name: value for name, value in unmet.items() if value is not None})
            problems += [result.warning] if result.warning else []
        show_text(self.problems, " ".join([*problems, result.soundness] if result and fails else problems))
        is_told = result and (self._tells_if_sound or result.comparison.chairs[1].construction is None)
        show_text(self.verdict, result.soundness if result and is_told and not fails else "")
        results = result.comparison.results if result else None
        gaps = results[1].gaps if results else None  # the worker has found them already, for the table of scores
        show_text(self.gaps, describe_gaps(gaps, self.session.display.units) if gaps else "")
        locks = locks_on_right(self.session.document)
        self.strengthen.setVisible(fails and locks != locks.without_structure())
