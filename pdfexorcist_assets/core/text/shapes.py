"""What a piece of text says about its part in a table. Only shapes are told apart here; nothing is parsed."""

import re
from functools import lru_cache

from pdfexorcist_assets.core.text.values import signs
from pdfexorcist_assets.core.text.values.booleans import is_tick
from pdfexorcist_assets.core.text.values.months import month_number

LONGEST_VALUE = 40  # characters
CURRENCY = signs.CURRENCY_PREFIXES | set(signs.UP + signs.DOWN)
DASHES = re.escape(f"{signs.DASHES}\xad")

_DIGITS = r"(?:\d{1,3}(?:[ \xa0\u202f\u2009]\d{3})+(?:[.,]\d+)?|[.,]?\d(?:[\d.,'’٫٬]*\d)?)"
_LEAD = rf"[\[<>≤≥~±*{signs.OPENING}{DASHES} ]"
# Layout sets a raised exponent aside, as it does a footnote mark.
_POWER = rf"[Ee][+{DASHES}]?\d+|{signs.TIMES_TEN}(?:{signs.RAISED_POWER})?"
_FIGURE = (
    rf"(?:\(-\) ?|{_LEAD}{{0,2}}(?:{signs.CURRENCY}))?{_LEAD}{{0,5}}{_DIGITS}"
    rf"(?: ?(?:[%٪％‰]|°[CF]?|{signs.CURRENCY})|[kKMB]|bn|{_POWER})?(?: ?\)|\])?"
)
_NUMBER = re.compile(
    rf"{_FIGURE}%?(?:[{DASHES}]| ?(?:{signs.CREDIT}|{signs.DEBIT}))?(?: ?(?:[*†‡§¶!#]+|\(\w\)|[a-z]\b))?"
)
_NOTHING = re.compile(
    rf"[{DASHES}.…·:*†‡#]{{1,4}}|\(?(?:[xX]|[nN][./]?[aAdDsS]\.?|[Nn]il)\)?|\([A-Z{DASHES}*]\)"
)
# An estimate with its error, its interval or its share; an interval alone; an amount in millions.
_QUALIFIED = re.compile(
    rf"{_FIGURE}\**(?: ?(?:±|\+/-) ?{_FIGURE}"
    rf"| ?[(\[]±?{_FIGURE}(?:(?:[,;{DASHES}]| [{DASHES}]| to) ?{_FIGURE})?[)\]]"
    rf"| (?:[mb]illion|mn|bn))|(?=.*\d\.\d){_FIGURE}(?:[,;] | ?[{DASHES}] ?| to ){_FIGURE}"
)
_SCALE = re.compile(r"[('’$€£][('’$€£ ]{0,3}000[sS]?\)?")  # a unit, such as ($000)
_GROUPED = re.compile(r"\d[,. ]\d{3}\b")
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}|\d{1,2}:\d\d(?::\d\d)?")
_YEAR = re.compile(rf"(?:19|20)\d\d(?:[/{DASHES}]\d{{2,4}})?(?: ?(?:[*†a-z]+|\(\w\)))?")
_BULLET = re.compile(r"[•◦▪■□●○❖➢►▶✓✔·‣⁃\ue000-\uf8ff]")
_ENUMERATOR = re.compile(r"\(?(?:\d{1,3}|[A-Za-z]|[ivxIVX]{1,4})[.)]|\[\d{1,3}\]|(?:\d{1,2}\.){2,}")
_SUFFIX = re.compile(rf"[%*†‡§¶!)]+|\(\w\)|[a-z]|\d/|°[CF]?|{signs.CREDIT}|{signs.DEBIT}")
_CAPTION = re.compile(
    r"(?:(?:appendix|annex|supplementary|text) )?"
    r"(?:table|tab\.|tableau|tabelle|tabla|tabela|tabella|cuadro|quadro|exhibit|figure|fig\.|chart|graph)"
    r"(?:\s*[A-Z]{0,3}[-–. ]?\d|\s+[IVX]+\b|\s+[A-Z][.:]|\.\s)",
    re.IGNORECASE,
)
_FIGURE_CAPTION = re.compile(r"fig|chart|graph", re.IGNORECASE)
_NOTE = re.compile(
    r"(?:(?:data )?sources?|(?:foot)?notes?|n\.?b\.?|fuente|fonte|quelle|notas?|abbreviations?)\s*[:.]"
    r"|see notes",
    re.IGNORECASE,
)
_TYPED_RULE = re.compile(rf"[{DASHES}_=─═+]{{5,}}")
_LINKS = frozenset(
    {"a", "an", "and", "as", "at", "by", "de", "for", "from", "in", "of", "on", "or", "per", "than", "the"}
    | {"to", "with", "without", "&"}
)


@lru_cache(maxsize=8192)
def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text)) and not _SCALE.fullmatch(text)


@lru_cache(maxsize=8192)
def is_value(text: str) -> bool:
    """A number, a date, or a mark that stands for a missing one: what never wraps onto a second line."""
    return (
        is_number(text)
        or bool(_NOTHING.fullmatch(text) or _DATE.fullmatch(text) or _is_qualified(text))
        or is_tick(text)
    )


def _is_qualified(text: str) -> bool:
    return len(text) < LONGEST_VALUE and bool(_QUALIFIED.fullmatch(text))


def is_nothing(text: str) -> bool:
    """A dash or `n/a`, which may stand in a column of any kind."""
    return bool(_NOTHING.fullmatch(text))


def is_year(text: str) -> bool:
    return bool(_YEAR.fullmatch(text))


def is_period(text: str) -> bool:
    """A year, a date or a span of years, which may name a column of figures."""
    return bool(_YEAR.fullmatch(text) or _DATE.fullmatch(text))


def is_amount_like(text: str) -> bool:
    """A figure with thousands, which hardly ever names a column."""
    return is_number(text) and bool(_GROUPED.search(text))


def pattern(text: str) -> str:
    """The text with a 9 for each number and an a for each word."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", text))


def is_bullet(text: str) -> bool:
    return bool(_BULLET.fullmatch(text))


def is_marker(text: str) -> bool:
    """What introduces an item of a list."""
    return is_bullet(text) or text in ("o", "*", "§") or bool(_ENUMERATOR.fullmatch(text))


def is_suffix(text: str) -> bool:
    """What qualifies the figure before it."""
    return bool(_SUFFIX.fullmatch(text))


def is_typed_rule(text: str) -> bool:
    return bool(_TYPED_RULE.fullmatch(text))


def opens_caption(text: str) -> bool:
    return bool(_CAPTION.match(text))


def opens_table_caption(text: str) -> bool:
    """Not a sentence that starts with the table's number, as in "Table 3 shows"."""
    words = text.split()
    return opens_caption(text) and not _FIGURE_CAPTION.match(text) and not (words[2:] and words[2].islower())


def opens_note(text: str) -> bool:
    return bool(_NOTE.match(text))


def is_unit_note(text: str) -> bool:
    return text[0] in "([" and text[-1] in ")]"


def begins_midway(text: str) -> bool:
    return not is_marker(text.partition(" ")[0]) and (text[0].islower() or text[0] in "(&±")


def ends_in_month(text: str) -> bool:
    before, _, last = text.rpartition(" ")
    dated = before.removesuffix(" de").rstrip(".").isdigit()
    return month_number(last, english_only=not dated) is not None


def ends_in_dash(text: str) -> bool:
    return text[-1] in "-‐–"


def breaks_off(text: str) -> bool:
    """Whether a line ends where no label would."""
    last = text.rpartition(" ")[2]
    unclosed = text.count("(") > text.count(")")
    return unclosed or (len(text) > 2 and (last in _LINKS or last[-1] in ",-–/\xad"))
