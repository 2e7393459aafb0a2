"""The samples in data/change-orders/inbox. Every name and figure in them is made up.

python -m pdfexorcist_tests.samples.change_orders data/change-orders/inbox
"""

import sys
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

import pymupdf

LEFT, RIGHT, SIZE, LEADING = 54, 558, 9, 11
EDGES = (54, 112, 330, 384, 420, 484, 558)
HEADER = ("Cost Code", "Description", "Quantity", "Unit", "Unit Price", "Amount")
FIGURES = (2, 4, 5)  # the columns that are set to the right
ITEMS_PER_PAGE = 7


@dataclass(frozen=True)
class Item:
    cost_code: str
    description: str  # a line break is where it wraps
    quantity: str  # "", "N/A" or "Lump Sum" for a lump sum
    unit: str
    price: str  # of one unit, or of the lump sum
    misprint: str = "0"  # added to the printed amount

    @property
    def amount(self):
        count = Decimal(1) if self.unit == "LS" else Decimal(self.quantity.replace(",", ""))
        exact = (count * Decimal(self.price)).quantize(Decimal("0.01"), ROUND_HALF_UP)
        return exact + Decimal(self.misprint)

    def cells(self):
        rate = "" if self.unit == "LS" else money(Decimal(self.price))
        return self.cost_code, self.description, self.quantity, self.unit, rate, money(self.amount)


@dataclass(frozen=True)
class Order:
    style: str  # where the values stand: "beside" their labels, "below" them, or in "boxes"
    fields: tuple[tuple[str, str], ...]
    items: tuple[Item, ...]
    total_label: str = "Total"  # "" prints no total
    misprint: str = "0"  # added to the printed total

    @property
    def total(self):
        return sum(item.amount for item in self.items) + Decimal(self.misprint)


ORDERS = {
    "CO-2025-014.pdf": Order(
        "boxes",
        (
            ("Change Order No.", "CO-2025-014"),
            ("Date", "March 14, 2025"),
            ("Completion Date", "October 31, 2025"),
            ("Project", "Harbor Street Fire Station"),
            ("Project ID", "P-2024-117"),
            ("WBS Code", "FIRE-210-03-01"),
            ("Contractor", "Example Concrete, Inc."),
            ("Status", "Under Review"),
        ),
        (
            Item(
                "03 30 00",
                "Thicken the apparatus bay slab to 8 in,\nwith fibre reinforcement",
                "42.5",
                "CY",
                "188.35",
            ),
            Item("03 21 00", "Added dowels at the trench drain", "1.25", "TON", "2140.00"),
            Item("01 45 23", "Extra cylinder testing", "Lump Sum", "LS", "950.00"),
            Item("09 67 23", "Credit: omit the epoxy floor finish", "1,200", "SF", "-4.15"),
        ),
    ),
    "CO-2025-015.pdf": Order(
        "below",
        (
            ("Change Order #", "CO-2025-015"),
            ("Issue Date", "2025-04-02"),
            ("Approval Status", "APPROVED"),
            ("Project Name", "Harbor Street Fire Station"),
            ("Vendor", "Sample Electric LLC"),
            ("Contract No.", "C-0412"),
        ),
        (
            Item("26 32 13", "Relocate the standby generator", "N/A", "LS", "6400.00"),
            Item("26 05 19", "Feeder cable to the new pad", "185", "LF", "31.20"),
            Item("26 56 00", "Pole lights at the rear apron", "3", "EA", "2275.00"),
        ),
        "Net Change",
    ),
    "CO-2025-016.pdf": Order(
        "beside",
        (
            ("Change Order Number:", "CO-2025-016"),
            ("Date:", "21 May 2025"),
            ("Project:", "Northfield Water Tower"),
            ("Completion Date:", "30 Jan 2026"),
            ("Contractor:", "Placeholder Sitework Co."),
        ),
        (
            Item("31 10 00", "Clear the east easement", "", "LS", "3100.00"),
            Item("31 23 19", "Dewatering pump and attendant", "36", "HR", "94.50"),
            Item(
                "31 23 23",
                "Replace soft subgrade below the ring wall\nwith compacted stone",
                "310",
                "CY",
                "47.80",
            ),
            Item("31 32 19", "Woven geotextile", "5,400", "SF", "0.62"),
            Item("33 14 13", "Ductile iron main, 12 in", "96", "LF", "142.00"),
            Item("33 14 19", "Gate valve with box", "2", "EA", "3480.00"),
            Item("33 05 61", "Credit: omit one valve vault", "1", "EA", "-7250.00"),
            Item("32 11 23", "Crushed base for the access road", "88.5", "TON", "36.25"),
            Item("32 31 13", "Move the perimeter fence clear of the\nnew main", "140", "LF", "18.75"),
            Item("32 92 19", "Seed and mulch", "7,800", "SF", "0.21"),
        ),
        "Grand Total",
    ),
}


def money(amount):
    return f"(${-amount:,.2f})" if amount < 0 else f"${amount:,.2f}"


def write_order(order, path):
    starts = range(0, len(order.items), ITEMS_PER_PAGE)
    with pymupdf.open() as pdf:
        for number, start in enumerate(starts, 1):
            page, stop = pdf.new_page(width=612, height=792), start + ITEMS_PER_PAGE
            _text(page, LEFT, 66, "Construction Change Order", bold=True, size=16)
            y = _fields(page, order) if number == 1 else 90
            y = _items(page, y, order.items[start:stop]) + 18
            if number < len(starts):
                _figure(page, y, "Carried forward", sum(item.amount for item in order.items[:stop]))
            elif order.total_label:
                _figure(page, y, order.total_label, order.total)
            for x, caption in ((LEFT, "Approved for the owner"), (330, "Date")):
                page.draw_line((x, y + 70), (x + 200, y + 70), width=0.5)
                _text(page, x, y + 81, caption, size=8)
            _text(page, RIGHT, 750, f"Page {number} of {len(starts)}", right=True, size=8)
        pdf.save(path, garbage=3, deflate=True, no_new_id=True)
    return path


def _text(page, x, y, text, *, bold=False, right=False, size=SIZE):
    font = "hebo" if bold else "helv"
    x -= pymupdf.get_text_length(text, font, size) if right else 0
    page.insert_text((x, y), text, fontname=font, fontsize=size)


def _fields(page, order):
    across, height = (2, 20) if order.style == "beside" else (3, 34)
    width = (RIGHT - LEFT) / across
    for index, (label, value) in enumerate(order.fields):
        x, y = LEFT + index % across * width, 86 + index // across * height
        if order.style == "boxes":
            page.draw_rect((x, y, x + width, y + height), width=0.5)
            _text(page, x + 4, y + 10, label, size=7)
            _text(page, x + 4, y + 26, value, size=10)
        else:
            _text(page, x, y + 10, label, bold=True)
            _text(page, *((x + 108, y + 10) if order.style == "beside" else (x, y + 23)), value)
    return y + height + 26


def _items(page, y, items):
    page.draw_line((LEFT, y), (RIGHT, y), width=0.8)
    for cells in (HEADER, *(item.cells() for item in items)):
        for col, cell in enumerate(cells):
            x = EDGES[col + 1] - 4 if col in FIGURES else EDGES[col] + 4
            for line, text in enumerate(cell.splitlines()):
                _text(page, x, y + 13 + line * LEADING, text, bold=cells is HEADER, right=col in FIGURES)
        y += 8 + LEADING * len(cells[1].splitlines())
        page.draw_line((LEFT, y), (RIGHT, y), width=0.8 if cells is HEADER else 0.3)
    return y


def _figure(page, y, label, amount):
    _text(page, EDGES[5] - 4, y, label, bold=True, right=True)
    _text(page, RIGHT - 4, y, money(amount), bold=True, right=True)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, sample in ORDERS.items():
        write_order(sample, folder / name)
