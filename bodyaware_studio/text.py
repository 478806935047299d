"""Small helpers for the text that users read."""

import re


def join_and(phrases: list[str]) -> str:
    """Join phrases as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def single_line(text: str) -> str:
    """Turn control characters into spaces. Joiners stay, since Persian and Hindi are spelled with them."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff]", " ", text).split())


def elide_middle(text: str, limit: int) -> str:
    """Cut the text to `limit` by eliding its middle, as similar names tend to differ at their ends."""
    return text if len(text) <= limit else f"{text[: limit // 3]}…{text[limit // 3 + 1 - limit :]}"
