"""The scale and the unit that a caption or a header prints. They describe values, and change none."""

import re
from typing import NamedTuple

from pdfexorcist_assets.core.text.values.signs import CURRENCY, RAISED_POWER

# By their power of ten. The larger come first, since "miles de millones" starts with "miles".
_SCALE_WORDS = {
    12: r"trillions?",
    9: r"billions?|bn|milliards?|milliarden|mrd\.?|miles de millones|mil millones"
    r"|mil milhões|milhares de milhões|bilh(?:ões|ão)"
    r"|ב?מיליארדי(?:ם)?|مليار",
    7: r"crores?",
    6: r"millions?|mill?ones|milh(?:ões|ão)|millionen|mio\.?|milioni|mln|mn"
    r"|ב?מיליוני(?:ם)?|(?:ب?ال)?(?:مليون|ملايين)",
    5: r"lakhs?|lacs?",
    3: r"thousands?|milliers?|miles|milhar(?:es)?|mil|tausend|tsd\.?|migliaia"
    r"|ב?אלפי(?:ם)?|(?:ب?ال)?[آأ]لا?ف",
}
_SCALE_SIGNS = {
    3: r"['’]?000['’]?s?|1[,. ]?000|[kT千]",
    4: "万",
    6: "mm?|百万",
    8: "[億亿]",
    9: "b|十億",
    12: "兆",
}
_WORD = "|".join(_SCALE_WORDS.values())
_MONEY_WORD = r"(?:U\.?S\.? )?dollars|euros?|pounds|pesos|reais|rupees|yen|francs(?: CFA)?"
_MONEY = rf"(?:(?<![^\W\d])(?:{CURRENCY}|(?i:{_MONEY_WORD})))"
_OF = r"(?:(?i:of|de|d['’]|di) ?)?"
_END = r"(?![^\W\d])"
_ZEROS = r"['’]?000['’]?s?"
# A scale is no part of an amount, as in "over 5 million", nor of a rate, as in "per thousand".
_NO_AMOUNT = r"(?<![\d.,] )(?<![\w.,])(?<![Pp]er )(?<!por )(?<!pour )"
_STATEMENTS = (
    rf"(?P<unit>{_MONEY}) ?(?i:in |en |em )?(?P<scale>(?i:{_WORD})|{_ZEROS}|MM|[kmMB]){_END}(?![\d,.]\d)",
    rf"{_NO_AMOUNT}(?P<scale>(?i:{_WORD})|1[,. ]?000(?= )|[kMT](?=EUR|€|\$)) ?{_OF}"
    rf"(?P<unit>EUR|€|\$|{_MONEY}){_END}",
    rf"(?:\b(?i:in|en|em) |[(\[] ?)(?P<scale>(?i:(?:(?<=en )|(?!miles\b(?! de)))(?:{_WORD}))"
    rf"|{_ZEROS}|1[,. ]000(?= [a-z])){_END}(?! ?\d)(?: {_OF}(?P<unit>[^\W\d]+)(?=[)\],.;]|$))?",
    rf"(?<![\w'’,.])(?<!\d )(?P<scale>['’]000s?|000['’]?s){_END}",
    r"(?<!\d)(?P<scale>百万|十億|[千万億亿兆])(?P<unit>[円元人件]|トン)",
    rf"(?:^|[×x(\[]) ?10(?P<power>{RAISED_POWER})(?: (?P<unit>[^()\[\]]{{1,12}})[)\]])?",
)
_MEASURE = (
    r"[kMGTmµμunc]?(?:g|m|l|L|s|W|Wh|J|V|Hz|Pa|mol|t)"
    r"|ha|K|°[CF]|h|min|lbs?|ft|bar|ppmw?|tonnes|tons|acres|days"
)
_TERM = rf"(?:{_MEASURE}|{_MONEY})(?:{RAISED_POWER}(?:\.[⁰¹²³⁴-⁹])?|[23])?"
_UNIT = (
    rf"(?:[(\[]|\b(?i:in|en|em) |単位[:：] ?)"
    rf"(?P<unit>[%‰]|(?![a-z][)\]]){_TERM}(?:[ ·/]{{1,3}}{_TERM})*)"
    rf"(?:[)\]）]|$)|(?:^| )(?P<bare>%|{_MONEY})$"
)
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")


class Unit(NamedTuple):
    printed: str
    power: int = 0  # of ten, by which a value is to be multiplied
    name: str = ""  # a currency or a measure, as printed


def stated_scale(text: str) -> Unit | None:
    """Such as "in thousands", "$m" or "Mio. €"."""
    for statement in _STATEMENTS:
        if match := re.search(statement, text):
            parts = match.groupdict("")
            power = int(parts["power"].translate(_LOWERED)) if "power" in parts else _power(parts["scale"])
            return Unit(match[0].strip("([ )]"), power, parts.get("unit", ""))
    return None


def stated_unit(text: str) -> Unit | None:
    """A scale, or else a unit alone, such as "(kg)" or "in EUR"."""
    match = re.search(_UNIT, text)
    name = (match["unit"] or match["bare"]) if match else ""
    if scale := stated_scale(text):
        return scale._replace(name=scale.name or name)
    return Unit(name, 0, name) if name else None


def _power(word: str) -> int:
    spellings = (*_SCALE_WORDS.items(), *_SCALE_SIGNS.items())
    return next(power for power, pattern in spellings if re.fullmatch(pattern, word, re.IGNORECASE))
