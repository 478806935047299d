"""What sentences about results share."""


def listed(phrases: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def shortened(text: str, most: int) -> str:
    """Its middle goes, as names that are alike tend to differ at their ends."""
    return text if len(text) <= most else f"{text[: most // 3]}…{text[most // 3 + 1 - most :]}"
