"""Amounts whose cents stand in a column of their own."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pdfexorcist_assets.core.locate.continuation import Chain
from pdfexorcist_assets.core.locate.headers import Matrix
from pdfexorcist_assets.core.locate.shapes.cells import Cells, combined, unsettled
from pdfexorcist_assets.core.text.labels import mentions_total
from pdfexorcist_assets.core.text.values.marks import is_nothing
from pdfexorcist_assets.core.text.values.numbers import read_number
from pdfexorcist_assets.core.text.wording import quoted
from pdfexorcist_assets.model.grid import Cell
from pdfexorcist_assets.model.verdict import Problem

USUAL_SHARE = 0.7  # of a column's rows
MIN_ROWS = 2
CENTS_PER_UNIT = 100

_MINOR = (
    r"¢|cents?|cts?|cent[ia]v?[mo]\w*|c[eé]ntimos|pence|pais[ae]|ps|rappen|rp|öre|øre|pf(?:ennig|g)?|gr(?:oszy)?"
    r"|kobo|sen|fils|коп"
)
_CENTS = re.compile(rf"\W*(?:{_MINOR})\W*", re.IGNORECASE)
_INITIAL = re.compile(r"\W*[cpk]?\W*", re.IGNORECASE)
_ENDS_IN_CENTS = re.compile(rf"(?<=\S)\s+(?:{_MINOR}|[cp])\W*$", re.IGNORECASE)
_MONEY = re.compile(
    r"[$£€₹₦]|\b(?:dollars?|dols?|pounds?|euros?|eur|usd|gbp|chf|rs|rupees?|rands?|r|francs?|fr|kr|zł|k?shs?"
    r"|shillings?|pesos?|naira|rm|руб|amount|debits?|credits?|balance|paid|receipts?|payments?|betrag|montant"
    r"|importe|kron[aeo]r?|franken|r[ou]{1,2}bles?|reais|dinars?|dirhams?|ringgit|z[lł]oty|cedis?)\b",
    re.IGNORECASE,
)
_WHOLE = re.compile(r"(?P<before>[^\d.,]*)(?P<digits>\d{1,3}(?:[ ,.'’]\d{2,3})*[ ,.'’]\d{3}|\d+)[.,]?")
_PART = re.compile(r"[.,]?(?P<digits>\d\d?)(?P<after>\D{0,4})")
_BOTH = re.compile(r"(?P<whole>.*\d) (?P<part>\d\d\D{0,4})")


def with_cents(chain: Chain, expected: bool, problems: list[Problem]) -> Chain:
    header = chain[0].header
    for col in range(chain[0].width - 1 if header else -1, -1, -1):
        above = header[-1][col].text
        worded = (
            _CENTS.fullmatch(above) or _INITIAL.fullmatch(above) or header[-1][col] is header[-1][col - 1]
        )
        if col and (worded or _is_proved(chain, col)) and _holds_cents(chain, col, expected, problems):
            chain = _joined(chain, col)
        elif _ENDS_IN_CENTS.search(above) and _MONEY.search(above):
            chain = _pointed(chain, col)
    return chain


def _rows(chain: Chain) -> list[Cells]:
    return [row for piece in chain for row in piece.body]


def _is_proved(chain: Chain, col: int) -> bool:
    """Whatever the header says, the last row is a total that adds up only as cents do."""
    last = chain[-1].body[-1] if chain[-1].body else ()
    if not any(mentions_total(cell.text) for cell in last[:col]):
        return False
    rows = _rows(chain)
    fitting = all(len(row[col].text) == 2 and _amount(row[col - 1].text, row[col].text, ".") for row in rows)
    return fitting and _carries_over(rows, col)


def _holds_cents(chain: Chain, col: int, expected: bool, problems: list[Problem]) -> bool:
    """A price in cents beside a quantity looks the same, so the header or the digits must say more."""
    header = chain[0].header
    rows = [row for row in _rows(chain) if not is_nothing(row[col].text) and row[col] is not row[col - 1]]
    fitting = [row for row in rows if _amount(row[col - 1].text, row[col].text, ".")]
    parts = [match["digits"] for row in fitting if (match := _PART.fullmatch(row[col].text))]
    if len(fitting) < max(MIN_ROWS, USUAL_SHARE * len(rows)):
        return False
    named = _CENTS.fullmatch(header[-1][col].text) is not None
    money = _MONEY.search(" ".join(row[col - 1].text for row in header)) is not None
    padded = any(len(part) == 2 and part[0] == "0" for part in parts)
    two_digits = all(len(part) == 2 for part in parts)
    shown = expected or money or (padded and named) or _carries_over(fitting, col)
    if not ((named and money) or (two_digits and shown)):
        return False
    kept = set(map(id, fitting))
    odd = [
        row for row in rows if id(row) not in kept and row[col].status == row[col - 1].status != "unresolved"
    ]
    if odd:
        cells = odd[0][col - 1 : col + 1]
        what = f"a column seems to hold cents, but {quoted(' '.join(c.text for c in cells))} is no amount"
        problems.append(unsettled(cells, what))
    return not odd


def _carries_over(rows: Matrix, col: int) -> bool:
    """A total adds up only if a hundred in this column make one in the column before."""
    cents, plain = 0, 0
    for row in rows:
        whole, part = (int(re.sub(r"\D", "", cell.text) or 0) for cell in row[col - 1 : col + 1])
        if cents == CENTS_PER_UNIT * whole + part and plain != part:
            return True
        if any(mentions_total(cell.text) for cell in row[:col]):
            cents, plain = 0, 0
        else:
            cents, plain = cents + CENTS_PER_UNIT * whole + part, plain + part
    return False


def _amount(whole: str, part: str, mark: str) -> str | None:
    units, cents = _WHOLE.fullmatch("0" if is_nothing(whole) else whole), _PART.fullmatch(part)
    if not (units and cents):
        return None
    mark = "," if "." in units["digits"] else mark
    text = f"{units['before']}{units['digits']}{mark}{cents['digits']:0>2}{cents['after']}"
    number = read_number(text)
    return text if number and number.unit != "%" else None


def _mark(wholes: Sequence[str]) -> str:
    return "," if any(re.search(r"\d\.\d{3}", text) for text in wholes) else "."


def _joined(chain: Chain, col: int) -> Chain:
    mark = _mark([row[col - 1].text for row in _rows(chain)])

    def amount(whole: Cell, part: Cell) -> Cell:
        if part is whole:
            return whole
        text = _amount(whole.text, part.text, mark)
        if text is None and part.status != "unresolved":
            return whole
        return combined([whole, part], text or f"{whole.text} {part.text}")

    return [
        replace(
            piece,
            header=[[*row[:col], *row[col + 1 :]] for row in piece.header],
            body=[[*row[: col - 1], amount(row[col - 1], row[col]), *row[col + 1 :]] for row in piece.body],
        )
        for piece in chain
    ]


def _pointed(chain: Chain, col: int) -> Chain:
    """Layout may have left both parts in one cell: "850 48" under "Dollars Cts."."""
    texts = {
        row[col].text for row in _rows(chain) if row[col].col_span == 1 and not is_nothing(row[col].text)
    }
    matches = {text: match for text in texts if (match := _BOTH.fullmatch(text))}
    if len(matches) < max(MIN_ROWS, len(texts)):
        return chain
    mark = _mark(list(texts))
    amounts = {text: _amount(match["whole"], match["part"], mark) for text, match in matches.items()}

    def changed(row: Cells, text: str | None) -> Cells:
        return [*row[:col], combined([row[col]], text), *row[col + 1 :]] if text else row

    return [
        replace(
            piece,
            header=[changed(row, _ENDS_IN_CENTS.sub("", row[col].text)) for row in piece.header],
            body=[changed(row, amounts.get(row[col].text)) for row in piece.body],
        )
        for piece in chain
    ]
