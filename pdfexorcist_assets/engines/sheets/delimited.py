"""CSV and TSV, whichever separator they were saved with."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from pdfexorcist_assets.model.document import Document
from pdfexorcist_assets.model.errors import UnreadableError

SEPARATORS = "\t;|,"  # the comma last: in a tie it is more likely a decimal mark
SAMPLED_LINES = 200
DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)  # a first line that Excel reads and writes


def delimited_rows(document: Document, encoding: str) -> Iterator[list[str]]:
    last_whole = 0
    try:
        with open(document.path, encoding=encoding, newline="") as file:
            sample = list(islice(file, SAMPLED_LINES))
            if "\0" in "".join(sample):
                raise UnicodeError
            if "".join(sample).lstrip().lower().startswith(("<!doctype", "<html", "<?xml")):
                raise UnreadableError(f"{document.name} is a web page, not a table. Download the file again.")
            declared = DECLARED.fullmatch(sample[0]) if sample else None
            separator = declared[1] if declared else _separator(sample)
            lines = _watched(chain(sample[bool(declared) :], file), ended := [])
            reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
            for row in reader:
                if ended:  # the row ran into the end of the file, and so swallowed all those after it
                    raise csv.Error("a quotation mark is never closed")
                last_whole = reader.line_num
                yield row
    except UnicodeError:
        raise UnreadableError(
            f"{document.name} is not text in {encoding.removesuffix('-sig')}. In the recipe, set `encoding`, "
            'such as encoding = "cp1252" or "utf-16"; or save the file as CSV UTF-8.'
        ) from None
    except csv.Error as error:
        raise UnreadableError(f"{document.name}, line {last_whole + 1}: {error}. Mend that line.") from None


def _watched(lines: Iterator[str], ended: list[bool]) -> Iterator[str]:
    yield from lines
    ended.append(True)


def _separator(sample: list[str]) -> str:
    """The one under which the most lines have the same number of fields. csv.Sniffer is misled by a title."""

    def agreeing(separator: str) -> int:
        widths = Counter(map(len, csv.reader(sample, delimiter=separator, skipinitialspace=True)))
        return max((lines for width, lines in widths.items() if width > 1), default=0)

    return max(SEPARATORS, key=agreeing)
