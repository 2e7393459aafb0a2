"""Invent the content of tables like those of government reports. Nothing here knows how they are set."""

from dataclasses import dataclass
from random import Random

from pdfexorcist_tests.benchmarks.layout_tables import GROUPS, PLACES, SECTIONS, STATES, TAILS, TOPICS

WORDS = [
    "the",
    "of",
    "and",
    "in",
    "to",
    "a",
    "for",
    "was",
    "by",
    "on",
    "rose",
    "fell",
    "returns",
    "districts",
    "spending",
    "compared",
    "with",
    "previous",
    "year",
    "estimates",
    "remain",
    "provisional",
    "because",
    "several",
    "offices",
    "reported",
    "late",
    "while",
    "others",
    "revised",
    "their",
    "methods",
    "during",
    "2019",
    "about",
    "12",
    "percent",
    "households",
    "Council",
    "survey",
    "must",
    "be",
    "reviewed",
    "each",
    "programme",
]
NAMES = [
    "Number",
    "Rate",
    "Share of total",
    "Total",
    "Net change",
    "Mean",
    "Std. dev.",
    "Urban",
    "Rural",
    "Cost per head (EUR)",
    "N",
    "%",
    "Median",
    "Number of staff in post",
    "Per 1,000 residents",
    "Change 2010-2015",
    "Under 18",
    "65 and over",
    "FY 2012 request",
    "Percent of all households",
    "Weighted sample size",
    "Amount paid ($000)",
    "Q1 2020",
    "Grade 4",
]
STUBS = ["Item", "Area", "Characteristic", "Type of service", "Region and size of office", "", ""]
UNITS = ["(%)", "(000)", "EUR m", "kg/year", "No.", "(days)"]
NOTHING = ["", "", "-", "–", "..", "n/a", "n.a.", "NA", "—", "†", ":", "*", "(X)", "none"]
ROWS = 24


@dataclass
class Cell:
    text: str
    row_span: int = 1
    col_span: int = 1
    kind: str = "label"  # or name, figure, heading, total
    indent: int = 0
    mark: str = ""  # a raised footnote mark


def sentence(rng, least=8, most=22):
    return " ".join(rng.choices(WORDS, k=rng.randint(least, most))).capitalize()


def _labels(rng):
    series = [
        PLACES,
        PLACES,
        TOPICS,
        TOPICS,
        [f"{topic} {rng.choice(TAILS) * (rng.random() < 0.5)}".strip() for topic in TOPICS],
        [sentence(rng, 2, 14) for _ in range(ROWS)],
        [f"{n}. {topic}" for n, topic in enumerate(TOPICS, 1)],
        [str(1995 + n) for n in range(ROWS)],
        [f"{1995 + n}–{(96 + n) % 100:02}" for n in range(ROWS)],
        ["Under 5", *(f"{5 * n} to {5 * n + 4} years" for n in range(1, ROWS))],
        [f"{5 * n}-{5 * n + 4}" for n in range(ROWS)],
        [f"${10 * n},000 – ${10 * n + 9},999" for n in range(1, ROWS)],
        [str(n) for n in range(1, ROWS)],
        [f"{month} {year}" for year in range(2011, 2017) for month in ("Mar", "Jun", "Sep", "Dec")],
    ]
    return list(rng.choice(series)) * 3


def _column(rng):
    """A function that gives the cells of one column."""
    scale, sign = 10 ** rng.uniform(1, 6), rng.choice(["-", "−", "+", ""])
    plain = [
        lambda x, p: f"{x:,.0f}",
        lambda x, p: f"{x:.0f}",
        lambda x, p: f"{p:.1f}",
        lambda x, p: f"{p:.0f}%",
        lambda x, p: f"{p / 100:.3f}",
        lambda x, p: f"{x:,.0f}".replace(",", " "),
        lambda x, p: f"{p:.2f}".replace(".", ","),
        lambda x, p: f"${x:,.0f}",
        lambda x, p: f"{sign * (p < 40)}{p / 7:.1f}",
        lambda x, p: f"{p / 9:.0f}",
    ]
    compound = [
        lambda x, p: f"{p:.1f} %",
        lambda x, p: f"€ {x:,.0f}",
        lambda x, p: f"({p:.1f}–{p + 4:.1f})",
        lambda x, p: f"{p:.1f} ({p * 0.9:.1f}, {p * 1.1:.1f})",
        lambda x, p: f"{x % 900:.0f} ({p:.1f}%)",
        lambda x, p: f"{p:.1f} ± {p / 9:.1f}",
        lambda x, p: f"{p / 100:.3f}{'*' * int(x % 4)}",
        lambda x, p: "<0.001" if p < 30 else f"{p / 100:.2f}",
        lambda x, p: f"({p / 30:.2f})",
        lambda x, p: f"{p:.0f} - {p + 10:.0f}",
        lambda x, p: f"${p:.1f} million",
        lambda x, p: f"{p:.0f} days",
        lambda x, p: f"{p / 4:.0f}/{p:.0f}",
        lambda x, p: "Yes" if p < 50 else "No",
    ]
    form = rng.choice(plain if rng.random() < 0.75 else compound)
    return lambda: form(scale * rng.uniform(0.02, 1), rng.uniform(0, 99))


def _header(rng, stubs, count):
    """The header's rows, and the number of columns after which the kinds of figure repeat."""
    stub_names = [rng.choice(STUBS)] if stubs == 1 else rng.sample(["Group", "Item", "Area", "Class"], 2)
    periods = [period for period in (2, 3, 4) if count >= 2 * period]
    shape = rng.choice(["flat", "flat", "years", "spanner", "units", *["groups"] * 3 * bool(periods)])
    years = [str(2006 + n) for n in range(count)]
    names, period = (years, 1) if shape == "years" else (rng.sample(NAMES, count), rng.choice([1, count]))
    rows = [[Cell(name) for name in names]]
    if shape == "spanner" and count > 1:
        rows = [[Cell(sentence(rng, 2, 4), 1, count)], list(map(Cell, rng.choice([names, years])))]
    elif shape == "units":
        rows = [[Cell(f"{name}\n{rng.choice(UNITS)}") for name in names]]
    elif shape == "groups":
        period = rng.choice(periods)
        rounds, single = divmod(count, period)
        groups = rng.choice([rng.sample(GROUPS, rounds), years[:rounds]])
        repeated = rng.random() < 0.7
        lower = names[:period] * rounds if repeated else names[: period * rounds]
        rows = [[Cell(group, 1, period) for group in groups], list(map(Cell, lower))]
        if rng.random() < 0.2:
            rows.insert(0, [Cell(sentence(rng, 2, 5), 1, period * rounds)])
        rows[0] += [Cell(name, len(rows)) for name in names[count - single :]]
    rows[0][:0] = [Cell(name, len(rows)) for name in stub_names]
    for cell in (cell for row in rows for cell in row):
        cell.kind = "name"
    return rows, period


def figures_table(rng: Random, widest: int, longest: int) -> tuple[list[list[Cell]], int]:
    """Rows of cells as HTML lists them, and how many of the rows are the header."""
    count, stubs = rng.randint(1, widest), 1 + (rng.random() < 0.2 and widest > 3)
    rows, period = _header(rng, stubs, count)
    header_rows, labels = len(rows), _labels(rng)
    columns = [_column(rng) for _ in range(period)] * count
    gaps, nothing = rng.choice([0, 0, 0, 0.08, 0.3]), rng.choice(NOTHING)
    extra = rng.choice(["", "", "", "", "sections", "sections", "panels", "errors", "triangle", "levels"])
    group, marks = rng.randint(2, 5), rng.random() < 0.15
    length = rng.randint(2, longest // (2 if extra == "errors" else 1))
    for n in range(length):
        if extra in ("sections", "panels") and n % group == 0 and stubs == 1 and length > group:
            title = rng.choice([SECTIONS[n // group % 4], sentence(rng, 2, 4)])
            rows.append([Cell(title, 1, 1 + count, "heading" if extra == "sections" else "panel")])
        indent = extra == "sections" or (extra == "levels" and n % group > 0)
        row = [Cell(labels[n], indent=int(indent), mark="a" * (marks and n % 4 == 1))]
        if stubs == 2 and extra in ("errors", "sections", "levels"):
            row.insert(0, Cell(f"{'AB'[n % 2] * (group > 3)}{101 + 7 * n}"))
        elif stubs == 2 and n % group == 0:
            row.insert(0, Cell(TOPICS[n // group], min(group, length - n)))
        for col in range(count):
            text = nothing if rng.random() < gaps and col else columns[col]()
            row.append(Cell("" if extra == "triangle" and col > n else text, kind="figure"))
        rows.append(row)
        if extra == "errors":
            errors = [Cell(f"({rng.uniform(0, 3):.2f})", kind="figure") for _ in range(count)]
            rows.append([*(Cell("") for _ in range(stubs)), *errors])
    if rng.random() < 0.4:
        sums = [
            Cell(columns[col]() if rng.random() > gaps or not col else "", kind="figure")
            for col in range(count)
        ]
        rows.append([Cell("Total", 1, stubs, "total"), *sums])
    return rows, header_rows


def text_table(rng: Random, widest: int, longest: int) -> tuple[list[list[Cell]], int]:
    kinds = {
        "Description": lambda: sentence(rng, 4, 24) + ".",
        "Comments": lambda: sentence(rng, 2, 12) * (rng.random() < 0.8),
        "Main measures": lambda: "\n".join(f"• {sentence(rng, 2, 9)}" for _ in range(rng.randint(1, 3))),
        "Status": lambda: rng.choice(STATES),
        "Lead office": lambda: rng.choice(PLACES),
        "Date adopted": lambda: (
            f"{rng.randint(1, 28)} {rng.choice(['May', 'October'])} 20{rng.randint(10, 24)}"
        ),
        "Applies": lambda: rng.choice(["X", "X", ""]),
        "Staff": lambda: str(rng.randint(1, 400)),
        "Reference": lambda: f"{rng.randint(1990, 2020)}/{rng.randint(1, 99)}/EC",
    }
    names = rng.sample(sorted(kinds), rng.randint(1, min(widest, 4)))
    labels = _labels(rng)
    rows = [[Cell(name, kind="name") for name in (rng.choice(STUBS[:5]), *names)]]
    rows += [
        [Cell(labels[n]), *(Cell(kinds[name]()) for name in names)]
        for n in range(rng.randint(3, longest // 2))
    ]
    return rows, 1


def truth(rows: list[list[Cell]], boxed: bool) -> dict:
    """`boxed` says that the page shows where each cell ends."""
    cells, taken = [], set()
    for r, row in enumerate(rows):
        col = 0
        for cell in row:
            while (r, col) in taken:
                col += 1
            taken |= {(r + i, col + j) for i in range(cell.row_span) for j in range(cell.col_span)}
            # Otherwise a heading at the left margin prints the same whether it spans or not.
            span = 1 if cell.kind in ("heading", "total") and not boxed else cell.col_span
            cells.append(
                {"row": r, "col": col, "row_span": cell.row_span, "col_span": span, "text": cell.text}
            )
    return {"page": 1, "cells": cells}
