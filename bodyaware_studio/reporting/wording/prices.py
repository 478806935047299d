"""Says what a chair costs, what the price leaves out, and why there is none."""

from collections.abc import Sequence

from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.quoting import NOT_QUOTED
from bodyaware_studio.fabrication.quoting.quote import Quote
from bodyaware_studio.reporting.wording.fitting import footrest_needed
from bodyaware_studio.text import join_and


def money(amount: float, currency: str, decimals: int = 2) -> str:
    space = "\xa0" if currency[-1:].isalpha() else ""
    return f"{currency}{space}{amount:,.{decimals}f}"


def why_no_price(quote: Quote | None) -> str:
    """Return the reason that there is no total, or "" if there is one."""
    if quote is None:
        return f"There is no price, as {NOT_QUOTED}."
    if not quote.missing:
        return ""
    return (
        f"There is no price, as the price list gives nothing for {join_and(quote.missing)}. Write 0 for what is free."
    )


def left_out(results: Sequence[Assessment]) -> list[str]:
    """Name what goes with these chairs, and is not in their price."""
    needed = {
        "covering": any(each.support.surface.foam_mm for each in results),
        "cushion": any(each.support.cushion.foam_mm for each in results),
        "footrest": any(map(footrest_needed, results)),
    }
    return [name for name, is_needed in needed.items() if is_needed]


def describe_left_out(results: Sequence[Assessment]) -> str:
    names = [f"the {name}" for name in left_out(results)]
    return f"The price leaves out {join_and(names)}." if names else ""


def describe_price(quote: Quote | None, results: Sequence[Assessment]) -> str:
    """Sum a quote up for its maker."""
    if quote is None or (sums := quote.sums) is None:
        return why_no_price(quote)
    total, materials, labour = (money(each, quote.prices.currency) for each in (sums.total, *sums[:2]))
    what = f"The {quote.count} chairs come" if quote.count > 1 else "It comes"
    parts = f"Materials are {materials}, and {quote.hours:.1f} hours of work are {labour}."
    return f"{what} to {total}{', with tax' if sums.tax else ''}. {parts} {describe_left_out(results)}".strip()
