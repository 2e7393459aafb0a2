"""Seeded pages whose tables have a shape, each with the rows that a reader would take from it."""

import io
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal

from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

FONTS = {"Helvetica": "Helvetica-Bold", "Times-Roman": "Times-Bold", "Courier": "Courier-Bold"}
RULINGS = ("none", "header", "rows", "grid")
PAGE = (842, 842)
SYLLABLES = ["al", "ber", "cot", "dun", "el", "far", "gil", "hol", "ing", "kir", "lan", "mor", "nor", "wick"]


@dataclass
class Sample:
    pdf: bytes
    columns: dict[str, str]  # header and type
    rows: list[list]
    about: str = ""
    broken: list = field(default_factory=list)  # of a statement: the row that was changed


class Printer:
    """A cell with line breaks takes several lines. Figures are set flush right."""

    def __init__(self, chance):
        self.font, self.size = chance.choice(list(FONTS)), chance.choice([8, 9, 10])
        self.ruling, self.bold = chance.choice(RULINGS), chance.random() < 0.7
        self.left, self.top = chance.randint(30, 70), chance.randint(50, 130)
        self.pad, self.air = chance.uniform(0.8, 1.4) * self.size, chance.uniform(0.35, 0.7) * self.size
        self.canvas = Canvas(io.BytesIO(), pagesize=PAGE, invariant=True)
        self.y = self.top

    def __str__(self):
        return f"{self.font} {self.size}, ruling: {self.ruling}"

    def title(self, text):
        self.canvas.setFont(FONTS[self.font], self.size + 2)
        self.canvas.drawString(self.left, PAGE[1] - self.y, text)
        self.y += 2 * self.size

    def turn(self):
        self.canvas.showPage()
        self.y = self.top

    def widths(self, rows):
        columns = ([line for text in texts for line in text.split("\n")] for texts in zip(*rows, strict=True))
        return [max(stringWidth(t, FONTS[self.font], self.size) for t in c) + 2 * self.pad for c in columns]

    def table(self, rows, right, left=None, widths=None, headed=True, lowered=None):
        """`lowered` moves a row's first cell down by so many rows. Returns the table's right edge."""
        canvas, x0, widths = self.canvas, left or self.left, widths or self.widths(rows)
        edges = [x0 + sum(widths[:n]) for n in range(len(widths) + 1)]
        top, leading = self.y, 1.2 * self.size
        canvas.setLineWidth(0.5)
        for number, row in enumerate(rows):
            is_header = headed and not number
            if self.ruling in ("rows", "grid") or (self.ruling == "header" and headed and number < 2):
                inside = lowered is not None and not is_header and not row[0]
                canvas.line(edges[inside], PAGE[1] - self.y, edges[-1], PAGE[1] - self.y)
            canvas.setFont(FONTS[self.font] if is_header and self.bold else self.font, self.size)
            height = leading * max(text.count("\n") + 1 for text in row) + self.air
            for col, text in enumerate(row):
                drop = (lowered or {}).get(number, 0) * height * (col == 0)
                for n, line in enumerate(text.split("\n")):
                    y = PAGE[1] - (self.y + self.air / 2 + leading * (n + 0.78) + drop)
                    if col in right:
                        canvas.drawRightString(edges[col + 1] - self.pad, y, line)
                    else:
                        canvas.drawString(edges[col] + self.pad, y, line)
            self.y += height
        if self.ruling != "none":
            canvas.line(edges[0], PAGE[1] - self.y, edges[-1], PAGE[1] - self.y)
        for x in edges if self.ruling == "grid" else ():
            canvas.line(x, PAGE[1] - top, x, PAGE[1] - self.y)
        return edges[-1]

    def sample(self, columns, rows, about=""):
        self.canvas.showPage()
        return Sample(self.canvas.getpdfdata(), columns, rows, f"{self}; {about}")


def names(chance, count):
    found = {}
    while len(found) < count:
        found["".join(chance.sample(SYLLABLES, chance.choice([2, 3]))).title()] = None
    return list(found)


def shown(rows):
    return [[f"{v:,}" if isinstance(v, int | Decimal) else str(v or "") for v in row] for row in rows]


def money(chance, most=900):
    return Decimal(chance.randint(100, 100 * most)).scaleb(-2)


def snaking(chance):
    printer, blocks, pages = Printer(chance), chance.choice([2, 3]), chance.choice([1, 1, 2])
    header = chance.choice([["Town", "Men", "Women"], ["School", "Pupils"], ["Commune", "Inscrits", "Voix"]])
    height = chance.randint(5, 14)
    count = height * blocks * pages - chance.randint(0, 2)
    rows = [[name, *(chance.randint(10, 9999) for _ in header[1:])] for name in names(chance, count)]
    widths, gap = printer.widths([header, *shown(rows)]), chance.choice([0, 10, 30])
    printer.title(chance.choice(["Register", "Table 3. Returns by place"]))
    for page in range(pages):
        if page:
            printer.turn()
        left, top = printer.left, printer.y
        for block in range(page * blocks, (page + 1) * blocks):
            printer.y = top
            part = shown(rows[block * height : (block + 1) * height])
            left = printer.table([header, *part], {1, 2}, left, widths) + gap
    columns = dict.fromkeys(header, "int") | {header[0]: "text"}
    return printer.sample(columns, rows, f"{blocks} blocks, {gap} apart, {pages} pages")


def sideways(chance):
    printer, place = Printer(chance), chance.choice(["overleaf", "below", "facing"])
    stub, width = chance.choice(["District", "Port", "Kreis"]), chance.randint(3, 4)
    years = [str(year) for year in range(2014, 2026)]
    crops = [
        "Wheat",
        "Rye",
        "Oats",
        "Barley",
        "Maize",
        "Beans",
        "Peas",
        "Flax",
        "Hops",
        "Beet",
        "Hemp",
        "Rice",
    ]
    panels = 2 if place == "facing" else chance.choice([2, 2, 3])
    heads = chance.choice([years, crops])[: width * panels]
    rows = [
        [name, *(chance.randint(10, 9999) for _ in heads)] for name in names(chance, chance.randint(5, 11))
    ]
    title = chance.choice(["Table 4. Harvest", "Annex B: Landings"])
    printer.title(title)
    for panel in range(panels):
        cols = [0] * (not panel or place != "facing") + list(
            range(1 + panel * width, 1 + (panel + 1) * width)
        )
        if panel and place == "below":
            printer.y += 2.5 * printer.size
        elif panel:
            printer.turn()
            if again := chance.choice(["", f"{title} (continued)", f"{title} - Cont'd", title]):
                printer.title(again)
            else:
                printer.y += 2 * printer.size
        part = [[row[col] for col in cols] for row in [[stub, *heads], *shown(rows)]]
        printer.table(part, {n for n, col in enumerate(cols) if col})
    return printer.sample({stub: "text"} | dict.fromkeys(heads, "int"), rows, f"{panels} panels, {place}")


def records(chance):
    printer, count = Printer(chance), chance.choice([2, 2, 3])
    lines = chance.choice(
        [
            [["Owner", "Permit", "Fee"], ["Address", "Issued", "Surcharge"], ["Town", "Zone", "Paid"]],
            [["Employee", "Number", "Gross"], ["Home", "Hired", "Tax"], ["Office", "Grade", "Net"]],
        ]
    )[:count]
    rows = []
    for name in names(chance, chance.randint(4, 12)):
        street = f"{chance.randint(1, 99)} {chance.choice(['Mill Road', 'High Street', 'Elm Way'])}"
        day = date(2025, 1, 1) + timedelta(chance.randint(0, 300))
        first = [name, f"P-{chance.randint(1000, 9999)}", money(chance)]
        second = [street, day, money(chance, 9) if chance.random() < 0.9 else None]
        rows.append(
            [*first, *second, *names(chance, 1), chance.choice(["Upper", "Lower"]), money(chance)][
                : 3 * count
            ]
        )
    heads = [text for line in lines for text in line]
    stacked = [["\n".join(row[col::3]) for col in range(3)] for row in [heads, *shown(rows)]]
    printer.title(chance.choice(["Permits", "Register for the quarter"]))
    cut = chance.choice([len(stacked), len(stacked), len(stacked) - 2]) if len(rows) > 6 else len(stacked)
    printer.table(stacked[:cut], {2}, widths=printer.widths(stacked))
    if stacked[cut:]:
        printer.turn()
        printer.table([stacked[0], *stacked[cut:]], {2}, widths=printer.widths(stacked))
    types = ["text", "text", "money", "text", "date", "money?", "text", "text", "money"]
    return printer.sample(dict(zip(heads, types, strict=False)), rows, f"{count} lines")


def grouped(chance):
    printer, place = Printer(chance), chance.choice(["top", "top", "middle", "foot"])
    header = chance.choice([["District", "Level", "Boys", "Girls"], ["Region", "Site", "Tests", "Cases"]])
    same = place == "foot" or chance.random() < 0.5
    levels = ["Primary", "Middle", "High", "Adult"][: chance.randint(2, 4)]
    rows, printed, lowered = [], [header], {}
    for label in names(chance, chance.randint(3, 5)):
        members = levels if same else names(chance, chance.randint(2, 4))
        lowered[len(printed)] = (len(members) - 1) * {"top": 0, "middle": 0.5, "foot": 1}[place]
        group = [[label, member, chance.randint(10, 999), chance.randint(10, 999)] for member in members]
        rows += group
        printed += [[row[0] * (not n), *row[1:]] for n, row in enumerate(shown(group))]
    printer.title(chance.choice(["Enrolment", "Table 2. Counts by area"]))
    printer.table(printed, {2, 3}, lowered=lowered)
    columns = dict(zip(header, ["text", "text", "int", "int"], strict=True))
    return printer.sample(columns, rows, f"labels at the {place}, {'the same' if same else 'other'} rows")


def cents(chance):
    printer = Printer(chance)
    units, parts = chance.choice(
        [("Dollars", "Cts."), ("£", "p"), ("Rs.", "Ps."), ("Euro", "Cent"), ("$", "¢")]
    )
    rows = [[name, money(chance, 4000)] for name in names(chance, chance.randint(5, 12))]
    total = [["Total", sum(row[1] for row in rows)]] * chance.randint(0, 1)
    printed = [[name, *amount.split(".")] for name, amount in shown(rows + total)]
    printer.title(chance.choice(["Receipts", "Subscriptions for the year"]))
    printer.table([["Fund", units, parts], *printed], {1, 2})
    return printer.sample({"Fund": "text", units: "money"}, rows, f"{units} {parts}")


def entries(chance, changed):
    """The header, the printed rows, the index of the one whose amount was changed, and the rows as data."""
    style = chance.choice(["pair", "pair", "signed", "marked", "side"])
    out, into, balance = chance.choice(
        [
            ("Debit", "Credit", "Balance"),
            ("Paid out", "Paid in", "Balance"),
            ("Soll", "Haben", "Saldo"),
            ("Withdrawals", "Deposits", "Funds"),
        ]
    )
    daily, once, newest = chance.random() < 0.15, chance.random() < 0.4, chance.random() < 0.25
    day, held = date(2025, chance.randint(1, 11), chance.randint(1, 20)), money(chance, 9000) + 3000
    moves = []
    for name in names(chance, chance.randint(6, 28)):
        day += timedelta(chance.choice([0, 1, 1, 3]))
        moves.append(
            (
                day,
                f"{chance.choice(['Card', 'Transfer', 'Cheque'])} {name}",
                money(chance) * chance.choice([1, -1]),
            )
        )
    wrong = chance.randrange(len(moves)) if changed else None
    rows = [
        [None, chance.choice(["Opening balance", "Previous balance", "Balance brought forward"]), None, held]
    ]
    for number, (day, text, amount) in enumerate(moves):
        held += amount
        if number == wrong:
            digits = f"{abs(amount)}"
            at = chance.choice([n for n, digit in enumerate(digits) if digit != "."])
            digit = chance.choice([d for d in "123456789" if d != digits[at]])
            amount = Decimal(digits[:at] + digit + digits[at + 1 :]).copy_sign(amount)
        ends_day = number + 1 == len(moves) or moves[number + 1][0] != day
        rows.append([day, text, amount, held if ends_day or not daily else None])
    if chance.random() < 0.4:
        rows.append([None, "Closing balance", None, held])
    broken = None if wrong is None else rows[wrong + 1]
    rows = rows[::-1] if newest else rows

    def amounts(amount):
        size = None if amount is None else abs(amount)
        side = "" if amount is None else "Dr" if amount < 0 else "Cr"
        return {
            "pair": [size if side == "Dr" else None, size if side == "Cr" else None],
            "signed": [amount],
            "marked": [f"{size:,} {side.upper()}" if side else None],
            "side": [size, side],
        }[style]

    moving = {"pair": [out, into], "side": ["Amount", "Type"]}.get(style, ["Amount"])
    spelling = chance.choice(["%d %b %Y", "%Y-%m-%d", "%b %d, %Y"])
    printed, data, last = [], [], None
    for day, text, amount, held in rows:
        when = day.strftime(spelling) if day and not (once and day == last) else ""
        printed += shown([[when, text, *amounts(amount), held]])
        data.append(
            [day, text, *([amount] if style == "marked" else [a or None for a in amounts(amount)]), held]
        )
        last = day
    about = f"{style}, daily {daily}, dates once {once}, newest first {newest}"
    return ["Date", "Details", *moving, balance], printed, broken, data, about


def statement(chance, changed=False):
    printer = Printer(chance)
    header, printed, broken, rows, about = entries(chance, changed)
    figures, widths = set(range(2, len(header))), printer.widths([header, *printed])
    printer.title(chance.choice(["Current account", "Statement 7"]))
    cut = len(printed) // 2 if len(printed) > 16 else len(printed)
    carries = cut < len(printed) and "first False" in about and printed[cut - 1][-1] and chance.random() < 0.6
    foot, top = (
        [["", f"Balance {word} forward", *[""] * (len(header) - 3), printed[cut - 1][-1]]] * bool(carries)
        for word in ("carried", "brought")
    )
    widths[1] = max(widths[1], printer.widths([["Balance brought forward"]])[0])
    printer.table([header, *printed[:cut], *foot], figures, widths=widths)
    if printed[cut:]:
        printer.turn()
        printer.table([header, *top, *printed[cut:]], figures, widths=widths)
    columns = dict.fromkeys(header, "money?") | {"Date": "date?", "Details": "text"}
    sample = printer.sample(columns | ({"Type": "text?"} if "Type" in header else {}), rows, about)
    sample.broken = broken
    return sample


KINDS = {make.__name__: make for make in (snaking, sideways, records, grouped, cents, statement)}
