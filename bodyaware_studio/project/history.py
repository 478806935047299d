"""Undo and redo, as a list of whole documents. Knows no Qt."""

from bodyaware_studio.project.document import Document

_MOST_STEPS = 200


class History:
    def __init__(self, document: Document) -> None:
        self._documents, self._place = [document], 0
        self._gesture = ""

    @property
    def document(self) -> Document:
        return self._documents[self._place]

    def record(self, document: Document, gesture: str = "") -> None:
        """Changes in one gesture, such as a drag, are one step."""
        continues = bool(gesture) and gesture == self._gesture
        self._documents = [*self._documents[: self._place + (not continues)], document][-_MOST_STEPS:]
        self._place, self._gesture = len(self._documents) - 1, gesture

    def end_gesture(self) -> None:
        self._gesture = ""

    def can_step(self, steps: int) -> bool:
        return 0 <= self._place + steps < len(self._documents)

    def step(self, steps: int) -> None:
        self._place, self._gesture = self._place + steps * self.can_step(steps), ""
