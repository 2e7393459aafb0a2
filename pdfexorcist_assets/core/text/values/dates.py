"""The spellings of a date, and in which order a column writes day, month and year."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta

from pdfexorcist_assets.core.text.values.marks import Unparsed
from pdfexorcist_assets.core.text.values.months import ENGLISH, month_number
from pdfexorcist_assets.core.text.values.signs import plain_figures

MAX_CHARACTERS = 80
FIRST_TWO_DIGIT_YEAR = 1969  # as in strptime: 68 is 2068

# A date under each order that it can be read in: "dmy", "mdy", "ymd", or ANY_ORDER alone.
Readings = Mapping[str, date]
ANY_ORDER = ""

# Day 0 of Excel's serial numbers. It counts a 29 February 1900, so the days before 61 are left out.
SERIAL_EPOCHS = {"excel": (date(1899, 12, 30), 61), "excel-1904": (date(1904, 1, 1), 0)}
_SERIAL = re.compile(r"([0-9]{1,5})(?:[.,][0-9]+)?")

_TIME = re.compile(
    r"(?:t|:|,? (?:at )?)[0-2]?\d:[0-5]\d(?::[0-6]\d(?:[.,]\d+)?)? ?(?:[ap]\.?m\.?)?"
    r" ?(?:z|utc|gmt|[ecmp][sd]t|ces?t)?(?:[-+]\d\d(?::?\d\d)?)?$",
    re.IGNORECASE,
)
_WEEKDAY = re.compile(r"^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? ")
_NUMERIC = re.compile(r"([0-9]{1,4}) ?([-/.]) ?([0-9]{1,2}) ?\2 ?([0-9]{1,4})\.?")
_COMPACT = re.compile(r"((?:19|20)[0-9]{2})([0-9]{2})([0-9]{2})")
_EAST_ASIAN = re.compile(r"([0-9]{4}) ?[年년] ?([0-9]{1,2}) ?[月월] ?([0-9]{1,2}) ?[日일]")
_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th|er|[º°])?"
_NAME = r"(?:[^\W\d_]|[\u0900-\u097f]){3,12}׳?"  # the vowel signs of Devanagari are no letters
_MONTH = rf"(?P<month>{_NAME})"
_YEAR = r"'?(?P<year>[0-9]{4}|[0-9]{2})(?:\.| ?[rг]\.)?"
_GAP = r"[-/., ]"
_NAMED = (
    re.compile(rf"{_DAY}(?: of | de |{_GAP}*){_MONTH}(?:\.? del? |{_GAP}*){_YEAR}"),
    re.compile(rf"{_MONTH}{_GAP}*{_DAY}{_GAP}+{_YEAR}"),
    re.compile(rf"(?P<year>[0-9]{{4}}){_GAP}*{_MONTH}{_GAP}*{_DAY}"),
)
_DIRECTIVE = {"d": "%d", "m": "%m", "y": "%y"}


def read_date(text: str, formats: Sequence[str] = ()) -> Readings:
    """Empty where the text is no date. A time of day is dropped."""
    if len(text) > MAX_CHARACTERS:
        return {}
    text = " ".join(text.split())
    day = _TIME.sub("", plain_figures(text))
    for pattern in formats:
        if pattern in SERIAL_EPOCHS and (serial := _SERIAL.fullmatch(text)):
            epoch, first = SERIAL_EPOCHS[pattern]
            return {ANY_ORDER: epoch + timedelta(int(serial[1]))} if int(serial[1]) >= first else {}
        for spelling in _spellings(text, day, pattern):
            try:
                # Without a year, strptime would supply 1900.
                if re.search("%[YyGcx]", pattern):
                    return {ANY_ORDER: datetime.strptime(spelling, pattern).date()}
            except (ValueError, re.error):
                continue
    day = _WEEKDAY.sub("", day.lower())
    if match := _NUMERIC.fullmatch(day):
        return _numeric(*match.groups())
    if match := _COMPACT.fullmatch(day) or _EAST_ASIAN.fullmatch(day):
        return _valid({ANY_ORDER: (match[1], match[2], match[3])})
    for named in _NAMED:
        if (match := named.fullmatch(day)) and (month := month_number(match["month"])):
            return _valid({ANY_ORDER: (match["year"], str(month), match["day"])})
    return {}


def _spellings(text: str, day: str, pattern: str) -> Iterator[str]:
    """With and without its time, and last with its month in English, which is all that strptime knows."""
    yield from dict.fromkeys((text, day))
    if "%b" in pattern.lower():
        letters = None if "%B" in pattern else 3

        def in_english(word: re.Match[str]) -> str:
            month = month_number(word[0])
            return ENGLISH[month - 1][:letters] if month else word[0]

        yield re.sub(_NAME, in_english, day)


def _numeric(first: str, separator: str, second: str, third: str) -> Readings:
    if len(first) == 4:
        return _valid({ANY_ORDER: (first, second, third)})
    orders = {"dmy": (third, second, first), "mdy": (third, first, second)}
    if separator == "-" and len(first) == len(second) == len(third) == 2:
        orders["ymd"] = (first, second, third)
    return _valid(orders)


def _valid(orders: Mapping[str, tuple[str, str, str]]) -> Readings:
    readings = {}
    for order, (year, month, day) in orders.items():
        if len(day) > 2 or len(month) > 2 or not (len(year) == 2 or int(year) >= 1000):
            continue
        full = (
            int(year) if len(year) == 4 else FIRST_TWO_DIGIT_YEAR + (int(year) - FIRST_TWO_DIGIT_YEAR) % 100
        )
        try:
            readings[order] = date(full, int(month), int(day))
        except ValueError:
            continue
    return readings


def possible_orders(column: Iterable[Readings], formats: Sequence[str]) -> set[str]:
    """The orders that the formats name, or else those that fit the whole column; all, if none does."""
    every = {"dmy", "mdy", "ymd"}
    named = every & {"".join(re.findall("%([dmyY])", pattern)).lower() for pattern in formats}
    if named - {"ymd"}:
        return named
    fitting = set(every)
    for readings in column:
        if readings and ANY_ORDER not in readings:
            fitting &= readings.keys()
    return fitting or every


def choose_date(text: str, readings: Readings, orders: set[str]) -> date | Unparsed:
    if ANY_ORDER in readings:
        return readings[ANY_ORDER]
    fitting = {order: day for order, day in readings.items() if order in orders}
    days = sorted(set(fitting.values()))
    if len(days) == 1:
        return days[0]
    if days:
        choices = " or ".join(f'"{_pattern(text, order)}"' for order in fitting)
        either = " or ".join(day.isoformat() for day in days)
        return Unparsed(f'"{text}" can be {either}: in the recipe, set format = {choices}', ambiguous=True)
    if readings:
        return Unparsed(f'"{text}" has its day and month in another order than the recipe\'s format')
    if (serial := _SERIAL.fullmatch(text)) and len(serial[1]) == 5:
        return Unparsed(f'"{text}" is not a date; if it is Excel\'s number of a day, set format = "excel"')
    return Unparsed(f'"{text}" is not a date; if it is, give its format in the recipe, such as "%B %Y"')


def _pattern(text: str, order: str) -> str:
    match = _NUMERIC.search(plain_figures(text))
    pattern = (match[2] if match else "/").join(_DIRECTIVE[part] for part in order)
    return pattern.replace("%y", "%Y") if match and len(match[4]) == 4 else pattern
