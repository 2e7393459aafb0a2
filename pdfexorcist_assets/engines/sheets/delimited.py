"""CSV and TSV, whichever separator they were saved with."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

from pdfexorcist_assets.model.document import Document
from pdfexorcist_assets.model.errors import UnreadableError

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = "\t;|,"  # the comma last: in a tie it is more likely a decimal mark
SAMPLED_LINES = 200
DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)  # a first line that Excel reads and writes
INDENT = re.compile(r' +(?=[^\s"])')


def delimited_rows(document: Document, encoding: str) -> Iterator[list[str]]:
    last_whole = 0
    ended: list[bool] = []
    try:
        with open(document.path, encoding=encoding, newline="") as file:
            sample = list(islice(file, SAMPLED_LINES))
            if "\0" in "".join(sample):
                raise UnicodeError
            if "".join(sample).lstrip().lower().startswith(("<!doctype", "<html", "<?xml")):
                raise UnreadableError(f"{document.name} is a web page, not a table. Download the file again.")
            separator, skipped = separator_of(sample)
            reader = split(_watched(chain(sample[skipped:], file), ended), separator)
            for row in reader:
                if ended:  # the row ran into the end of the file, and so swallowed all those after it
                    raise csv.Error("a quotation mark is never closed")
                last_whole = reader.line_num + skipped
                yield row
    except UnicodeError:
        raise UnreadableError(
            f"{document.name} is not text in {encoding.removesuffix('-sig')}. In the recipe, set `encoding`, "
            'such as encoding = "cp1252" or "utf-16"; or save the file as CSV UTF-8.'
        ) from None
    except csv.Error as error:
        raise UnreadableError(f"{document.name}, line {last_whole + 1}: {error}. Mend that line.") from None


def split(lines: Iterable[str], separator: str) -> "Reader":
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _watched(lines: Iterator[str], ended: list[bool]) -> Iterator[str]:
    for line in lines:
        # The reader skips spaces before a value, but those that start a line are a label's level.
        indent = line[0] == " " and INDENT.match(line)
        yield "\xa0" * indent.end() + line[indent.end() :] if indent else line
    ended.append(True)


def separator_of(sample: list[str]) -> tuple[str, int]:
    """With the number of lines that only declare it.

    It is the one under which the most lines have the same number of fields. csv.Sniffer is misled by a title.
    """
    if sample and (declared := DECLARED.fullmatch(sample[0])):
        return declared[1], 1

    def agreeing(separator: str) -> int:
        widths = Counter(map(len, split(sample, separator)))
        return max((lines for width, lines in widths.items() if width > 1), default=0)

    return max(SEPARATORS, key=agreeing), 0
