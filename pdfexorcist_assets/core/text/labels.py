"""What the words of a label say about its row or column. They are hints: the arithmetic decides."""

import re

_TOTAL = re.compile(
    r"\b(?:(?:sub|grand)?-?tota(?:ls?|le|li|ux|al|les|is)|sum|summe|(?:ins)?gesamt|ensemble|razem|ogółem"
    r"|yhteensä|totalt|celkem|итого|всего)\b|合計|合计|总计",
    re.IGNORECASE,
)
_BARE_TOTAL = re.compile(rf"[\W\d]*(?:(?:sub|grand)[- ]?)?(?:{_TOTAL.pattern})[\W\d]*", re.IGNORECASE)
_NOT_ADDITIVE = re.compile(
    r"[%±]|\b(?:per ?cent(?:age)?s?|pct|shares?|rates?|ratios?|averages?|avg|means?|medians?|per|index|price"
    r"|min(?:imum)?|max(?:imum)?|std|deviation|error|rank|density|growth|margin|yield|score|age|taux"
    r"|moe|cv|s\.?[ed]|highest|lowest|largest|peak|cumulative)\b",
    re.IGNORECASE,
)
_REMAINDER = re.compile(
    r"\b(?:net|profit|loss|balance|difference|change|surplus|deficit|margin|income|earnings|due|ebit(?:da)?)\b",
    re.IGNORECASE,
)
_DEDUCTION = re.compile(
    r"\b(?:less|minus|deduct\w*|discounts?|rebates?|credits?|refunds?|returns|allowances?|retain\w+|retention"
    r"|paid|payments?|deposits?|withh\w+|depreciation|commission|eliminations?)\b|\(-\)",
    re.IGNORECASE,
)
_OF_WHICH = re.compile(
    r"\W*(?:of (?:which|whom)|o/w|including|incl\b|thereof|dont\b|davon|memo)", re.IGNORECASE
)


def mentions_total(label: str) -> bool:
    return _TOTAL.search(label) is not None


def is_bare_total(label: str) -> bool:
    """ "Total" or "Grand total", but not "Total assets", which may be a quantity in its own right."""
    return _BARE_TOTAL.fullmatch(label) is not None


def names_a_rate(label: str) -> bool:
    """A rate, an average or the like, which need not add up."""
    return _NOT_ADDITIVE.search(label) is not None


def names_a_remainder(label: str) -> bool:
    """What is left after a subtraction."""
    return _REMAINDER.search(label) is not None


def names_a_deduction(label: str) -> bool:
    return _DEDUCTION.search(label) is not None


def is_of_which(label: str) -> bool:
    """A part of the row before, which is already counted there."""
    return _OF_WHICH.match(label) is not None
