"""Number formats that a sheet's conditional formatting puts in place of a cell's own."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from xml.etree.ElementTree import Element

from pdfexorcist_assets.core.text.values.numbers import read_number
from pdfexorcist_assets.engines.sheets.number_formats import COMPARISONS, Reader, format_reader
from pdfexorcist_assets.engines.sheets.stored import stored_text
from pdfexorcist_assets.model.sheet import MAYBE_HIDDEN, Place, address, column_index

Test = Callable[[float], bool]

OPERATORS = {
    "lessThan": "<",
    "lessThanOrEqual": "<=",
    "equal": "=",
    "notEqual": "<>",
    "greaterThanOrEqual": ">=",
    "greaterThan": ">",
}
_NUMBER = r"-?[0-9]*\.?[0-9]+"
_RANGE = re.compile(r"([A-Z]{1,3})([0-9]{1,7})(?::([A-Z]{1,3})([0-9]{1,7}))?")


def conditional_readers(
    sheet: Element, styles: Element, numbers: Sequence[Place], own: Mapping[Place, Reader]
) -> dict[Place, Reader]:
    readers: dict[Place, Reader] = {}
    # The rule of the lowest priority number wins, so it is asked first and wrapped last.
    for _, ranges, test, reader in sorted(_rules(sheet, styles), key=lambda rule: -rule[0]):
        for place in numbers:
            if any(place[0] in rows and place[1] in cols for rows, cols in ranges):
                readers[place] = partial(
                    _read, test, reader, readers.get(place) or own.get(place, stored_text)
                )
    return readers


def _read(test: Test | None, reader: Reader, otherwise: Reader, value: object, decimal: str) -> str:
    plain = otherwise(value, decimal)
    if not isinstance(value, int | float) or not read_number(plain):
        return plain
    if test is None:
        return plain if read_number(reader(value, decimal)) else MAYBE_HIDDEN
    return reader(value, decimal) if test(value) else plain


def _rules(
    sheet: Element, styles: Element
) -> Iterator[tuple[int, list[tuple[range, range]], Test | None, Reader]]:
    formats = {str(index): style.find("{*}numFmt") for index, style in enumerate(styles.findall("{*}dxfs/*"))}
    for group in sheet.findall("{*}conditionalFormatting"):
        ranges = [
            (range(int(top) - 1, int(end or top)), range(column_index(left), column_index(right or left) + 1))
            for left, top, right, end in _RANGE.findall(group.get("sqref", ""))
        ]
        for rule in group.findall("{*}cfRule") if ranges else ():
            format = formats.get(rule.get("dxfId", ""))
            if format is not None and (reader := format_reader(format.get("formatCode", ""))):
                first = address(ranges[0][0].start, ranges[0][1].start)
                yield int(rule.get("priority", 0)), ranges, _test(rule, first), reader


def _test(rule: Element, first: str) -> Test | None:
    """None unless it compares each cell with constants. `first` is the address of its first cell."""
    formulas = [(formula.text or "").replace(" ", "") for formula in rule.findall("{*}formula")]
    name = rule.get("operator", "")
    if rule.get("type") == "expression" and formulas:
        match = re.fullmatch(rf"{first}(<=|>=|<>|<|>|=)({_NUMBER})", formulas[0])
        return (lambda value: COMPARISONS[match[1]](value, float(match[2]))) if match else None
    if rule.get("type") != "cellIs" or not formulas or not all(re.fullmatch(_NUMBER, f) for f in formulas):
        return None
    bounds = sorted(map(float, formulas))
    if name in OPERATORS:
        return lambda value: COMPARISONS[OPERATORS[name]](value, bounds[0])
    return lambda value: (bounds[0] <= value <= bounds[-1]) == (name == "between")
