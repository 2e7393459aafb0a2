"""A quantity that is printed with its unit, such as "20 Stk" or "3 m²"."""

import re

from pdfexorcist_assets.core.text.values.numbers import read_number

# One letter needs a space before it, since "1O" is more likely a misread 10. No further number may follow.
_QUANTITY = re.compile(
    r"(?P<number>[^\w\s]*\d(?:[\d.,' ]*\d)?)(?: |(?=[^\W\d]{2}))(?P<unit>[^\W\d]\S*(?: [^\W\d]\S*)?)"
)


def split_unit(text: str) -> tuple[str, str]:
    """The number and its unit; or the text as it is, and no unit."""
    match = _QUANTITY.fullmatch(text)
    if match is None or read_number(text) or not read_number(match["number"]):
        return text, ""
    return match["number"], match["unit"]
