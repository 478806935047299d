"""What sentences about results share."""

import re


def listed(phrases: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def on_one_line(text: str) -> str:
    """Turn control characters into spaces. Joiners stay, since Persian and Hindi are spelled with them."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff]", " ", text).split())


def shortened(text: str, most: int) -> str:
    """Its middle goes, as names that are alike tend to differ at their ends."""
    return text if len(text) <= most else f"{text[: most // 3]}…{text[most // 3 + 1 - most :]}"
