"""The limit on the copies of a chair in one order. The window imports it at the start, so it imports nothing heavy."""

from bodyaware_studio.errors import InputError

MAX_COPIES = 1000


def check_copies(copies: int) -> None:
    if not (isinstance(copies, int) and 1 <= copies <= MAX_COPIES):
        raise InputError(f"copies: {copies} is not a whole number from 1 to {MAX_COPIES:,}.")
