"""A spreadsheet's page: rows of text, as a person sees them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache

from pdfexorcist_assets.model.verdict import Problem

Place = tuple[int, int]  # row and column, from 0

# The text of a cell whose value the workbook does not tell, with the reason.
UNCALCULATED = "#NOT CALCULATED"
MAYBE_HIDDEN = "#MAYBE HIDDEN"
UNTOLD = {
    MAYBE_HIDDEN: "a conditional format may hide it, by a rule that only a spreadsheet program can work out: "
    "save the sheet as CSV",
    UNCALCULATED: "its formula was never calculated: open the workbook in Excel and save it, or "
    "recalculate it in LibreOffice (Ctrl+Shift+F9)",
}


@dataclass(frozen=True)
class Sheet:
    number: int  # from 1
    name: str
    rows: Iterator[list[str]]  # from A1 on, and only once; a row may be short
    merged: Mapping[Place, Place] = field(default_factory=dict)  # the last place of each range, by its first
    problems: list[Problem] = field(default_factory=list)  # the reader adds those of the rows given so far


def address(row: int, col: int) -> str:
    letters, rest = "", col + 1
    while rest:
        rest, letter = divmod(rest - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row + 1}"


@cache
def column_index(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def row_of(address: str) -> int | None:
    digits = address.lstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    return int(digits) - 1 if digits.isdecimal() else None
