"""CSV and TSV, whichever separator they were saved with."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pdfexorcist_assets.engines.sheets.row_widths import Line, checked_rows
from pdfexorcist_assets.engines.sheets.text_file import ROW_CHARACTERS, text_lines
from pdfexorcist_assets.model.document import Document
from pdfexorcist_assets.model.errors import UnreadableError
from pdfexorcist_assets.model.sheet import Sheet
from pdfexorcist_assets.model.verdict import Problem

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = "\t;|,"  # the comma last: in a tie it is more likely a decimal mark
SAMPLED_LINES = 200
DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)  # a first line that Excel reads and writes
INDENT = re.compile(r' +(?=[^\s"])')
UTF16_NUL_SHARE = 0.25  # of the first line: every other byte of Latin text in UTF-16 is 0

csv.field_size_limit(max(csv.field_size_limit(), ROW_CHARACTERS))


class Dialect(NamedTuple):
    separator: str
    width: int  # the number of fields that most lines have
    skipped: int  # lines that only declare the separator


def delimited_sheet(document: Document, encoding: str) -> Sheet:
    problems: list[Problem] = []
    return Sheet(1, "", checked_rows(delimited_lines(document, encoding), problems), problems=problems)


def delimited_lines(document: Document, encoding: str) -> Iterator[Line]:
    lines = _plain_lines(document, encoding)
    sample = list(islice(lines, SAMPLED_LINES))
    dialect = dialect_of(document, sample)
    number = dialect.skipped + 1
    try:
        for row, height in _records(chain(sample[dialect.skipped :], lines), dialect):
            yield number, row
            number += height
    except csv.Error as error:
        raise UnreadableError(f"{document.name}, line {number}: {error}. Mend that line.") from None


def split(lines: Iterable[str], separator: str, strict: bool = False) -> "Reader":
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def dialect_of(document: Document, sample: list[str]) -> Dialect:
    """The separator is the one under which the most lines have the same number of fields.

    csv.Sniffer is misled by a title.
    """

    def agreeing(separator: str) -> tuple[int, int]:
        """How many lines, and on what number."""
        readings: list[Iterable[list[str]]] = [(_unquoted(line, separator) for line in sample)]
        with suppress(csv.Error):  # reading the rows names the line
            readings.insert(0, list(split(sample, separator)))
        counts = (count for rows in readings for count in Counter(map(len, rows)).items())
        return max(((lines, n) for n, lines in counts if n > 1), key=lambda pair: pair[0], default=(0, 1))

    declared = DECLARED.fullmatch(sample[0]) if sample else None
    separator = declared[1] if declared else max(SEPARATORS, key=lambda separator: agreeing(separator)[0])
    lines, width = agreeing(separator)
    is_plain_text = 2 * lines <= sum(not line.isspace() for line in sample) or lines < 2 or separator != "\t"
    if Path(document.path).suffix.lower() == ".txt" and is_plain_text:
        raise UnreadableError(
            f"{document.name} is text, but no table with tabs between its columns. "
            "If it is a table, give it the suffix .csv."
        )
    return Dialect(separator, width, bool(declared))


def _plain_lines(document: Document, encoding: str) -> Iterator[str]:
    for number, line in enumerate(text_lines(document, encoding), 1):
        if "\0" in line:
            if number == 1 and line.strip("\0") and line.count("\0") > UTF16_NUL_SHARE * len(line):
                raise UnreadableError(
                    f"{document.name} looks like UTF-16 without a byte order mark. Name its encoding, "
                    "utf-16-le or utf-16-be, with --encoding, or in the recipe set `encoding`."
                )
            raise UnreadableError(
                f"{document.name}, line {number}: it has a NUL character, as a damaged file does. "
                "Get a new copy, or remove that character."
            )
        yield line


def _records(lines: Iterator[str], dialect: Dialect) -> Iterator[tuple[list[str], int]]:
    """Each row, and how many lines it takes. A quotation mark that quotes nothing is text."""
    separator, width, _ = dialect
    waiting: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := waiting.popleft() if waiting else next(lines, ""):
            # The reader skips spaces before a value, but those that start a line are a label's level.
            if line[0] == " " and (indent := INDENT.match(line)):
                line = "\xa0" * indent.end() + line[indent.end() :]
            taken.append(line)
            yield line
        taken.append("")  # a row that gets this far has run into the end of the file

    reader = split(feed(), separator)
    while (row := next(reader, None)) is not None:
        if len(taken) > 1 or len(row) != width and '"' in taken[0]:
            fault = _quoting_fault(taken, separator)
            plain = [_unquoted(line, separator) for line in (taken[0], taken[-1])]
            swallows = fault or len(row) != width or len(plain[1]) == width
            if swallows and len(plain[0]) == width > 1 and _may_quote_nothing(taken[0], separator):
                row, reader = plain[0], split(feed(), separator)
                waiting.extendleft(filter(None, reversed(taken[1:])))
                del taken[1:]
            elif fault:
                raise csv.Error(fault)
        yield row, len(taken)
        taken.clear()


def _quoting_fault(lines: list[str], separator: str) -> str:
    """Of a row on several lines, which may have swallowed those after its first."""
    if not lines[-1]:
        return "a quotation mark is never closed"
    padding = re.compile(rf'(?<=") +(?={re.escape(separator)}|[\r\n]|$)')
    try:
        if len(lines) > 1:
            list(split((padding.sub("", line) for line in lines), separator, strict=True))
    except csv.Error:
        return "a quotation mark is not closed where its field ends"
    return ""


def _may_quote_nothing(line: str, separator: str) -> bool:
    """TSV, as registered with IANA, has no quoting. Elsewhere only a lone mark, a ditto, can be text."""
    return separator == "\t" or _lone_mark(separator).search(line) is not None


def _lone_mark(separator: str) -> re.Pattern[str]:
    return re.compile(rf'(?<![^{re.escape(separator)}])[ \xa0]*" *(?![^{re.escape(separator)}\r\n])')


def _unquoted(line: str, separator: str) -> list[str]:
    """One line as a whole row."""
    if separator == "\t":
        return line.rstrip("\r\n").split("\t")
    try:
        return next(split([_lone_mark(separator).sub('""""', line)], separator), [])
    except csv.Error:
        return []
