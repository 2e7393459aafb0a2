"""Days that are printed without their year, as in a statement."""

import re

from pdfexorcist_assets.core.text.values.months import month_number

_NUMERIC = re.compile(r"\d\d?[-/.]\d\d?(?:[-/.]\d{0,4})?")
_NAMED = re.compile(r"\d\d?\W{0,2}([^\W\d]{3,10})\.?|([^\W\d]{3,10})\W{1,2}\d\d?")


def names_a_day(text: str) -> bool:
    """Such as "13 Mar" or "03/13". A numeric date whose order is in doubt is one too."""
    named = _NAMED.fullmatch(text)
    return bool(_NUMERIC.fullmatch(text) or (named and month_number((named[1] or named[2]).lower())))
