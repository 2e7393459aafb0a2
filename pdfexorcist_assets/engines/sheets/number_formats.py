"""What a number format makes of a stored value (ECMA-376, part 1, 18.8.31).

An amount keeps the digits that the format rounds away. Whatever else a format shows in its place, such as a
mark for a suppressed count, a code or a duration, is read as it is shown.
"""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from xlfmt import format_value

from pdfexorcist_assets.core.text.values.marks import DASHES
from pdfexorcist_assets.core.text.values.numbers import read_number
from pdfexorcist_assets.engines.sheets.stored import exact, number_text, stored_text

Reader = Callable[[object, str], str]  # from a stored value and the decimal mark to the cell's text

COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
REMEMBERED_FORMATS = 1024

_TOKEN = re.compile(r'"[^"]*"?|[\\_*].|\[[^]]*]|general|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *([-+]?[0-9]*\.?[0-9]+(?:e[-+]?[0-9]+)?)]", re.IGNORECASE)
_ELAPSED = re.compile(r"\[(h+|m+|s+)]", re.IGNORECASE)
_COLOUR = re.compile(r"\[[a-z]{3,} ?[0-9]*]", re.IGNORECASE)
_BOUND = re.compile(r"[<>≤≥]|\b(?:under|over|less|fewer|more|below|above)\b", re.IGNORECASE)
# Beside a scaled number these restore its size: 1,235K is 1,234,567, and 1,235 alone is in thousands.
_MAGNITUDE = re.compile(
    r"(?<![a-z])(?:k|mm?|b|bn|mn|mln|t|tn|tsd|mio|mrd|mds?|[kmt](?:eur|usd|chf)|thousands?|[mb]illions?|mil)"
    r"(?![a-z])|[千百万億]",
    re.IGNORECASE,
)
_DIGITS = frozenset("0#?")
# By the number of sections: without conditions they are for positive numbers, negative ones and zero.
_IMPLIED: dict[int, list[tuple[str, float] | None]] = {
    1: [None],
    2: [(">=", 0), None],
    3: [(">", 0), ("<", 0), None],
}
_GROUPED_BY_HAND = re.compile(r"[#?]+(?:[ ,.'’\xa0][#?]{2,3})*[ ,.'’\xa0][#?]{2}[#?0](?:\.[0#?]+)?")
_QUANTITY = re.compile(  # decimal or scientific, or a fraction
    r"general|[0#?,]*(?:\.[0#?]*)?(?:e[-+][0#]+)?|(?:[0#?,]+ +)?[#?]+/[0-9#?]+|[0#?,]+ +[#?]+", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class FormatSection:
    code: str  # without its condition, colour and locale
    kind: Literal["amount", "date", "shown"]
    condition: tuple[str, float] | None = None
    power: int = 0  # of ten, by which an amount is scaled
    percent: bool = False
    signed: bool = False  # it writes a minus or brackets itself


@lru_cache(REMEMBERED_FORMATS)
def format_reader(code: str) -> Reader | None:
    """None for a format that changes no value's meaning."""
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(code or "General"):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    text_code = "".join(parts.pop()) if len(parts) > 3 or "@" in parts[-1] else "@"
    sections = [_section(tokens) for tokens in parts[:3]] or [_GENERAL]
    conditional = any(section.condition for section in sections)
    if not conditional and len(sections) == 3 and _is_dash(sections[2]):
        sections.pop()  # the accountant's way to write 0
    # Debits and credits are often turned round by writing the sign on the positive numbers.
    turned = (
        not conditional
        and len(sections) > 1
        and sections[0].signed
        and (sections[1].kind, sections[1].signed) == ("amount", False)
    )
    keeps_text = "@" in text_code or "general" in text_code.lower()
    if keeps_text and not turned and all(s.kind != "shown" and not (s.power or s.percent) for s in sections):
        return None

    def read(value: object, decimal: str) -> str:
        if isinstance(value, str):
            return value if keeps_text or not value else _shown(value, f";;;{text_code}")
        number = value / timedelta(days=1) if isinstance(value, timedelta) else value
        if isinstance(number, bool) or not isinstance(number, int | float):
            return stored_text(value, decimal)
        section = _chosen(sections, number)
        if section.kind == "shown":
            return _shown(number if len(sections) == 1 else abs(number), section.code)
        amount = exact(-number if turned else number).scaleb(section.power).normalize()
        return number_text(amount, decimal) + "%" * section.percent

    return read


@lru_cache(REMEMBERED_FORMATS)
def fixed_reader(text: str) -> Reader:
    return lambda value, decimal: text


def shown_reader(shown: str) -> Reader:
    """For a workbook that stores what it shows, in place of a format."""

    def read(value: object, decimal: str) -> str:
        if isinstance(value, bool) or not isinstance(value, int | float):
            return shown
        percent = "%" in shown
        for power in (2, 0) if percent else (0,):
            if _rounds_to(exact(value).scaleb(power), shown):
                return number_text(exact(value).scaleb(power), decimal) + "%" * percent
        return shown

    return read


def _rounds_to(amount: Decimal, shown: str) -> bool:
    if _BOUND.search(shown) or re.fullmatch(r"0[0-9]+|[0-9]+\+", shown):
        return False
    if re.fullmatch(r"[^\W\d]+[- ]?[0-9]+", shown) and not read_number(shown):
        return False
    if not amount and shown.strip(f" $€£¥{DASHES}") == "":
        return bool(shown)
    if re.fullmatch(r"-?(?:[0-9]+ +)?[0-9]+/[0-9]+", shown) or _MAGNITUDE.search(shown):
        return any(map(str.isdigit, shown))
    digits = re.search(r"[0-9](?:.*[0-9])?", shown)
    if not digits or not (number := read_number(digits[0])):
        return False
    readings = (reading for reading in (number.with_point, number.with_comma) if reading is not None)
    scientific = "e" in digits[0].lower()
    return scientific or any(
        abs(abs(amount) - reading) <= Decimal(5).scaleb(int(reading.as_tuple().exponent) - 1)
        for reading in readings
    )


def _shown(value: object, code: str) -> str:
    try:
        return format_value(value, code).strip() if code else ""
    except (ArithmeticError, ValueError):
        return "########"  # as Excel shows what a format cannot hold


def _chosen(sections: list[FormatSection], number: float) -> FormatSection:
    for section, otherwise in zip(sections, _IMPLIED[len(sections)], strict=True):
        condition = section.condition or otherwise
        if condition is None or COMPARISONS[condition[0]](number, condition[1]):
            return section
    return _GENERAL


def _is_dash(section: FormatSection) -> bool:
    shown = _shown(0, section.code) if section.kind != "date" else ""
    return any(dash in shown for dash in DASHES) and not any(map(str.isdigit, shown))


def _section(tokens: list[str]) -> FormatSection:
    found = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
    condition = (found[1], float(found[2])) if found else None
    elapsed = any(map(_ELAPSED.fullmatch, tokens))
    kept = [t for t in tokens if t[0] != "[" or _ELAPSED.fullmatch(t) or re.match(r"\[\$[^-]", t)]
    if not kept and any(map(_COLOUR.fullmatch, tokens)):
        kept = ["General"]
    code = "".join(kept)
    places = [at for at, token in enumerate(kept) if token in _DIGITS or token.lower() == "general"]
    if not elapsed and any(token.lower() in "ymdhs" for token in kept):
        return FormatSection(code, "date", condition)
    if elapsed or not places:
        return FormatSection(code, "shown", condition)
    before, digits, after = kept[: places[0]], kept[places[0] : places[-1] + 1], kept[places[-1] + 1 :]
    lead, tail = _literal(before), _literal(after)
    if _BOUND.search(lead + " " + tail) or tail.strip() == "+" or "%" not in kept and _is_code(lead, digits):
        return FormatSection(code, "shown", condition)
    scaling = re.search(r",+(?=\.)", "".join(digits)) or re.match(r"\.?,+", "".join(after))
    thousands = scaling[0].count(",") if scaling and not _MAGNITUDE.search(f"{lead} {tail}") else 0
    signed = any(sign in lead or sign == tail.strip() for sign in f"({DASHES}")
    power = 2 * kept.count("%") - 3 * thousands
    return FormatSection(code, "amount", condition, power, "%" in kept, signed)


def _is_code(lead: str, digits: list[str]) -> bool:
    """Digits that are padded with zeros, parted otherwise than by thousands, or follow a word."""
    pattern = "".join(token if len(token) == 1 or token.isalpha() else _literal([token]) for token in digits)
    if re.fullmatch("[0#?]+", pattern):
        worded = any(map(str.isalpha, lead)) and not read_number(f"{lead}1")
        return worded or "0" in pattern[:-1]
    quoted_point = any(token in ('"."', "\\.") for token in digits)
    return not (_GROUPED_BY_HAND.fullmatch(pattern) or not quoted_point and _QUANTITY.fullmatch(pattern))


def _literal(tokens: list[str]) -> str:
    """The text that these tokens write."""
    return "".join(t.strip('"') if t[0] == '"' else t[-1] if t[0] not in "_*[" else "" for t in tokens)


_GENERAL = FormatSection("General", "amount")
