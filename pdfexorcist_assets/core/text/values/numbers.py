"""The spellings of a number, and which decimal mark a column uses."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from pdfexorcist_assets.core.text.values import signs

MAX_CHARACTERS = 64
# This many numbers like 1,234 outweigh a single 12,34: that one is more likely a misprint than the key.
OUTWEIGHS_ONE_WITNESS = 5

_PARTS = re.compile(
    r"(?P<before>\D*?)(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?)"
    r"(?P<exponent>[eE][-+]?[0-9]{1,2})?(?P<after>\D*)"
)
# A power that was typed on the line is told from a product or a range by its caret.
_POWER = re.compile(
    rf"(?<=[0-9])(?:{signs.TIMES_TEN}(?: ?({signs.RAISED_POWER})|\^([-+]?[0-9]{{1,2}}))"
    r"| ?[eE] ?([-+] ?[0-9]{1,2}))(?![0-9⁰¹²³⁴-⁹])"
)
_TEN_TO_THE_MINUS = re.compile(r"^(?=10⁻)")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+", " ")
_UNIT = re.compile(rf"{signs.CURRENCY}|%")
_SIDE = re.compile(
    rf"(?P<credit>{signs.CREDIT})$|(?P<debit>{signs.DEBIT})$|^(?P<up>[{signs.UP}])|^(?P<down>[{signs.DOWN}])"
)
# What may stand around the digits, once the unit is taken out, and whether it makes the number negative.
_SIGNS = {
    **dict.fromkeys([("", ""), ("+", ""), ("(+)", ""), ("", ",-"), ("", ".-"), ("", "/-")], False),
    **dict.fromkeys([("-", ""), ("", "-"), ("(", ")"), ("(-)", ""), ("-", ",-"), ("-", ".-")], True),
}
_PLUS_AFTER_CENTS = re.compile(r"(?<=[0-9][.,][0-9]{2}) ?\+$")  # 65+ is no amount
_FOOTNOTE = re.compile(r"^[*†‡]+ ?|(?<=[0-9%)])(?: ?[*†‡]+|(?<!\b10) ?[⁰¹²³⁴-⁹]+)$")
_SEPARATORS = str.maketrans("·٫٬", "..,")


def _spelling(decimal: str, grouping: str) -> re.Pattern[str]:
    western = rf"[1-9][0-9]{{0,2}}(?P<mark>[{grouping}' ])[0-9]{{3}}(?:(?P=mark)[0-9]{{3}})*"
    indian = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if grouping == "," else ""
    return re.compile(rf"(?P<whole>[0-9]*|{western}{indian})(?:[{decimal}](?P<fraction>[0-9]+))?")


_WITH_POINT = _spelling(".", ",")
_WITH_COMMA = _spelling(",", ".")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+")  # so common that it has a short cut
_GROUPING = str.maketrans("", "", ".,' ")


class Number(NamedTuple):
    """A printed number, before its decimal mark is known."""

    with_point: Decimal | None  # its value if the decimal mark is a point; None if it cannot be
    with_comma: Decimal | None
    digits: str
    unit: str  # "%", a currency, or ""
    bracketed: bool
    side: str = (
        ""  # "credit", "debit", "up" or "down". All but a credit are negative, but see `reversed_sides`
    )
    scientific: bool = False

    @property
    def ambiguous(self) -> bool:
        return None not in (self.with_point, self.with_comma) and self.with_point != self.with_comma


@lru_cache(maxsize=2**15)
def read_number(text: str) -> Number | None:
    """None where the text is not one number."""
    if len(text) > MAX_CHARACTERS:
        return None
    if text.isascii() and text.isdigit():
        return Number(Decimal(text), Decimal(text), text, "", False)
    if _GROUPED.fullmatch(text):
        with_comma = Decimal(text.replace(",", ".")) if text.count(",") == 1 else None
        return Number(Decimal(text.replace(",", "")), with_comma, text, "", False)
    spelled = _TEN_TO_THE_MINUS.sub("1×", signs.plain_figures(" ".join(text.split())))
    spelled = _POWER.sub(lambda power: f"e{power[power.lastindex or 0].translate(_LOWERED)}", spelled)
    spelled = _PLUS_AFTER_CENTS.sub("", _FOOTNOTE.sub("", spelled)).translate(_SEPARATORS)
    side = _SIDE.search(spelled)
    parts = _PARTS.fullmatch(spelled.replace(side[0], "") if side else spelled)
    if parts is None:
        return None
    before, digits, exponent, after = parts.groups("")
    if before.endswith(("Rs", "kr")) and digits[0] == ".":
        digits = digits[1:]
    units = _UNIT.findall(before) + _UNIT.findall(after)
    around = _UNIT.sub("", before).replace(" ", ""), _UNIT.sub("", after).replace(" ", "")
    if len(units) > 1 or around not in _SIGNS or (side and any(around)):
        return None
    named = (side and side.lastgroup) or ""
    with_point, with_comma = (
        _value(spelling.fullmatch(digits), exponent, _SIGNS[around] or named not in ("", "credit"))
        for spelling in (_WITH_POINT, _WITH_COMMA)
    )
    if "٫" in text or "٬" in text:  # Arabic has marks of its own, each with one meaning
        with_comma = None
    if exponent and with_point is not None and with_comma is not None:
        with_point, with_comma = (None, with_comma) if "," in digits else (with_point, None)
    if with_point is None and with_comma is None:
        return None
    return Number(with_point, with_comma, digits, "".join(units), around[0] == "(", named, bool(exponent))


def reversed_sides(numbers: Collection[Number]) -> set[str]:
    """The marks that have the other sign among these numbers than alone.

    Where only credits are marked, as on a bill, they are what is taken off. Beside ▼, ▲ is a rise.
    """
    sides = {number.side for number in numbers if number.side or number.with_point or number.with_comma}
    return ({"credit"} if sides == {"", "credit"} else set()) | ({"up"} if "down" in sides else set())


def _value(match: re.Match[str] | None, exponent: str, negative: bool) -> Decimal | None:
    if match is None:
        return None
    value = Decimal(f"{match['whole'].translate(_GROUPING)}.{match['fraction'] or ''}{exponent}")
    if exponent:
        value = Decimal(f"{value:f}")
    return value.copy_negate() if negative and value else value


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark that these texts show, or None if they show none or both."""
    marks = shown_marks(number for text in texts if not text.isdigit() and (number := read_number(text)))
    return marks.pop() if len(marks) == 1 else None


def shown_marks(numbers: Iterable[Number]) -> set[str]:
    """The decimal marks that some number can only be read with."""
    witnesses: Counter[str] = Counter()
    like_thousands = 0
    for number in numbers:
        if number.with_comma is None:
            witnesses["."] += 1
        elif number.with_point is None:
            # Three decimals, as in 0,125, or grouping points, as in 1.234,5, are not made by a slip.
            witnesses[","] += 2 if "." in number.digits or number.digits[-4:-3] == "," else 1
        elif "," in number.digits:
            like_thousands += 1
    if witnesses[","] == 1 and like_thousands >= OUTWEIGHS_ONE_WITNESS:
        del witnesses[","]
    return set(witnesses)
