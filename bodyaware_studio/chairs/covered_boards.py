"""Finds the boards that a chair's fabric hides."""

from bodyaware_studio.chairs.assembly import Assembly, Part

BOARDS = {
    "seat_cushion": "seat", "back_cushion": "back_board", "headrest_cushion": "headrest", "side_cushion": "side_panel",
}  # fmt: skip


def covered_boards(assembly: Assembly) -> list[Part]:
    """Return the boards that carry cushions, and that the covers are drawn round. Webbing is no board."""
    names = {BOARDS.get(part.name) for part in assembly.parts}
    return [part for part in assembly.parts[1 if assembly.weave else 0 :] if part.name in names]
