"""Undo and redo, as a list of whole documents."""

from bodyaware_studio.project.document import Document

_MAX_STEPS = 200


class History:
    def __init__(self, document: Document) -> None:
        self._documents, self._index = [document], 0
        self._gesture = ""

    @property
    def document(self) -> Document:
        return self._documents[self._index]

    def record(self, document: Document, gesture: str = "") -> None:
        """Add an undo step. Changes within one gesture, such as a drag, share a step."""
        end = self._index if gesture and gesture == self._gesture else self._index + 1
        self._documents = [*self._documents[:end], document][-_MAX_STEPS:]
        self._index, self._gesture = len(self._documents) - 1, gesture

    def end_gesture(self) -> None:
        self._gesture = ""

    def can_step(self, steps: int) -> bool:
        return 0 <= self._index + steps < len(self._documents)

    def step(self, steps: int) -> None:
        if self.can_step(steps):
            self._index += steps
        self.end_gesture()
