"""Seeded tables with no misprint, in the shapes that reports print: what adds up, beside what does not."""

import math
from dataclasses import dataclass, field

from pdfexorcist_tests.samples.grids import grid

SYLLABLES = ("ka", "lo", "mi", "ra", "ten", "vo", "zu", "bel", "dor", "fi", "ga", "hu")


@dataclass
class Sample:
    rows: list
    summed: set = field(default_factory=set)  # (row, column) of each number that a printed sum covers
    caption: str = ""
    notes: str = ""

    @property
    def grid(self):
        return grid(self.rows, caption=self.caption, notes=self.notes)


def name(chance):
    return "".join(chance.choices(SYLLABLES, k=3)).title()


def printed(value, places=0):
    return f"{round(value, places) + 0:,.{places}f}"


def sizes(chance, count):
    typical = chance.choice([8, 60, 900, 40_000])
    return [typical * chance.lognormvariate(0, chance.choice([0.3, 1.2])) for _ in range(count)]


def outline(chance, shape):
    """The label of each row, and the leaves that it counts."""
    grand = chance.choice(["Total", "TOTAL", "Grand total", "All regions", "Total, all areas", "Freedonia"])
    rows, leaves = [], 0
    for _ in range(1 if shape == "flat" else chance.randint(2, 5)):
        mine = range(leaves, leaves + chance.choice([3, 4, 6, 12, 30] if shape == "flat" else [2, 3, 4, 7]))
        leaves = mine.stop
        parts = [(">" * (shape == "above") + name(chance), [leaf]) for leaf in mine]
        label = "Subtotal" if grand.isupper() else f"Total {name(chance)}"
        rows += {"flat": parts, "above": [(name(chance), mine), *parts], "below": [*parts, (label, mine)]}[
            shape
        ]
    whole = (grand, range(leaves))
    return ([whole, *rows] if shape != "below" and chance.random() < 0.4 else [*rows, whole]), leaves


def counts(chance, base):
    """Whole numbers, some of them left as a dash or a blank."""
    scale, sparse = chance.uniform(0.05, 2), chance.random() < 0.2
    values = [
        round(b * scale * chance.uniform(0.6, 1.4)) * (not sparse or chance.random() < 0.5) for b in base
    ]
    nothing = chance.choice(["0", "-", ""])
    return [(name(chance), True, lambda of: printed(n) if (n := sum(values[i] for i in of)) else nothing)]


def amounts(chance, base):
    """Rounded after they were added, with their share of the whole."""
    values, places = [b * chance.uniform(0.6, 1.4) for b in base], chance.choice([0, 1, 2])
    share = chance.choice([0, 1])
    return [
        (f"{name(chance)} (millions)", True, lambda of: printed(sum(values[i] for i in of), places)),
        ("Share (%)", True, lambda of: printed(100 * sum(values[i] for i in of) / sum(values), share)),
    ][: chance.randint(1, 2)]


def rates(chance, base):
    typical, places = chance.choice([(3, 1), (40, 1), (40, 0), (2500, 0), (0.6, 2)])
    values = [typical * chance.lognormvariate(0, 0.4) for _ in base]
    header = chance.choice(["Rate", "Average", "Per 1,000", "Wage", "Days", "Coverage", "kg/ha"])
    return [(header, False, lambda of: printed(_mean(values, base, of), places))]


def growth(chance, base):
    values = [chance.gauss(2, 6) for _ in base]
    header = chance.choice(["Change (%)", "Growth", "Change", "2024/23"])
    return [(header, False, lambda of: printed(_mean(values, base, of), 1))]


def errors(chance, base):
    header = chance.choice(["Standard error", "MOE", "S.E.", "(±)"])
    return [(header, False, lambda of: printed(math.sqrt(sum(base[i] for i in of)), 1))]


def distinct(chance, base):
    """What is counted once in a total, though in several of its parts."""
    values = [chance.randint(2, 40) for _ in base]
    header = chance.choice(["Countries", "Species", "Largest", "Suppliers"])
    return [
        (
            header,
            False,
            lambda of: printed(max(values[i] for i in of) + (len(of) - 1) * (header != "Largest")),
        )
    ]


def _mean(values, weights, of):
    return sum(values[i] * weights[i] for i in of) / sum(weights[i] for i in of)


def statistics(chance, shape, others=()):
    rows, leaves = outline(chance, shape)
    base = sizes(chance, leaves)
    kinds = chance.choices([counts, counts, amounts], k=chance.choice([1, 2, 3, 6]))
    kinds += chance.choices(others, k=chance.randint(1, 3)) if others else []
    chance.shuffle(kinds)
    columns = [column for kind in kinds for column in kind(chance, base)]
    body = [[label, *(value(of) for _, _, value in columns)] for label, of in rows]
    summed = {(r + 1, c + 1) for r in range(len(rows)) for c, column in enumerate(columns) if column[1]}
    return Sample([["Area", *(column[0] for column in columns)], *body], summed)


def crossed(chance):
    """A total column, before or after its parts, and perhaps a total row."""
    width, height, places = (
        chance.choice([2, 3, 5, 9]),
        chance.choice([2, 4, 10, 30]),
        chance.choice([None, 0, 1]),
    )
    body = [[b * chance.uniform(0.1, 1) for _ in range(width)] for b in sizes(chance, height)]
    body = [[round(value) for value in row] for row in body] if places is None else body
    labels = [name(chance) for _ in body]
    if chance.random() < 0.5:
        body, labels = [*body, [sum(column) for column in zip(*body, strict=True)]], [*labels, "Total"]
    at = chance.choice([0, width])
    header = [name(chance) for _ in range(width)]
    rows = [["Area", *header[:at], chance.choice(["Total", "All", "Persons"]), *header[at:]]]
    for label, row in zip(labels, body, strict=True):
        rows.append([label, *(printed(value, places or 0) for value in (*row[:at], sum(row), *row[at:]))])
    caption = "" if places is None else chance.choice(["", "In thousands"])
    return Sample(rows, _all_numbers(rows), caption)


def changes(chance):
    """Two years, their difference and the same as a percentage."""
    places = chance.choice([0, 1])
    pairs = [
        (name(chance), b + 1, (b + 1) * chance.gauss(1.05, 0.2))
        for b in sizes(chance, chance.choice([4, 9, 25]))
    ]
    pairs.append(("Total", sum(pair[1] for pair in pairs), sum(pair[2] for pair in pairs)))
    rows = [["Area", "2023", "2024", "Change", chance.choice(["%", "Relative"])]]
    for label, was, now in pairs:
        rows.append(
            [label, *(printed(v, places) for v in (was, now, now - was)), printed(100 * (now / was - 1), 1)]
        )
    return Sample(rows, {ref for ref in _all_numbers(rows) if ref[1] < 4}, "In thousands")


def income_statement(chance):
    """Costs are printed either as they are, to be subtracted, or in brackets, to be added."""
    bracketed, size = chance.random() < 0.5, chance.choice([900, 80_000])
    columns = []
    for _ in range(chance.randint(1, 3)):
        goods, services, cost, research, selling, interest, tax = (
            round(size * share * chance.uniform(0.8, 1.2)) for share in (1, 0.4, 0.5, 0.1, 0.2, 0.02, 0.08)
        )
        gross = goods + services - cost
        operating = gross - research - selling
        column = {
            "Products": goods,
            "Services": services,
            "Total revenue": goods + services,
            "Cost of sales": -cost,
            "Gross profit": gross,
            "Research": -research,
            "Selling": -selling,
            "Total operating expenses": -research - selling,
            "Operating income": operating,
            "Interest income": interest,
            "Income before taxes": operating + interest,
            "Taxes": -tax,
            "Net income": operating + interest - tax,
        }
        texts = {k: f"({-v:,})" if v < 0 and bracketed else f"{abs(v):,}" for k, v in column.items()}
        columns.append(texts | {"Earnings per share": printed(column["Net income"] / size * 7, 2)})
    rows = [["", *(f"FY {2024 - n}" for n in range(len(columns)))]]
    rows += [[label, *(column[label] for column in columns)] for label in columns[0]]
    return Sample(rows, _all_numbers(rows[:-1]))


def invoice(chance):
    items = [
        (chance.randint(1, 40), chance.randint(99, 40_000) / 100) for _ in range(chance.choice([1, 2, 5, 14]))
    ]
    net = sum(quantity * price for quantity, price in items)
    tax, discount = round(net * 0.08, 2), round(net * 0.05, 2) * (chance.random() < 0.4)
    rows = [["Item", "Quantity", "Each", "Amount"]]
    rows += [[name(chance), str(q), f"${printed(p, 2)}", f"${printed(q * p, 2)}"] for q, p in items]
    closing = [("Subtotal", net), ("Discount", discount), ("Tax", tax), ("Total", net - discount + tax)]
    rows += [[label, "", "", f"${printed(value, 2)}"] for label, value in closing if value]
    return Sample(rows, {ref for ref in _all_numbers(rows) if ref[1] == 3})


def ledger(chance):
    """A running balance, which the total row repeats."""
    rows, balance, paid, received = [["Entry", "Out", "In", "Balance"]], chance.randint(0, 500_000), 0, 0
    for _ in range(chance.choice([4, 12, 40])):
        cents = chance.randint(100, 90_000) * chance.choice([1, -1])
        balance, paid, received = balance + cents, paid + max(-cents, 0), received + max(cents, 0)
        text = printed(abs(cents) / 100, 2)
        rows.append([name(chance), text * (cents < 0), text * (cents > 0), printed(balance / 100, 2)])
    rows.append(["Total", *(printed(cents / 100, 2) for cents in (paid, received, balance))])
    return Sample(rows, {ref for ref in _all_numbers(rows) if ref[1] < 3})


def only_rates(chance):
    """The row or column named "Total" is an average, and at most the caption says so."""
    rows, leaves = outline(chance, chance.choice(["flat", "above"]))
    base = sizes(chance, leaves)
    columns = [
        chance.choice([rates, rates, growth])(chance, base)[0] for _ in range(chance.choice([1, 1, 2, 4]))
    ]
    table = [["Area", *(name(chance) for _ in columns)]]
    table += [[label, *(value(of) for _, _, value in columns)] for label, of in rows]
    if chance.random() < 0.3:
        table = [[text.lstrip(">") for text in row] for row in zip(*table, strict=True)]
    return Sample(table, caption=chance.choice(["", "Unemployment rate", "Mean hours"]))


def incomplete(chance):
    """The parts overlap, or some are left out, and a note says so."""
    overlap = chance.random() < 0.5
    width, base = chance.choice([1, 2, 4]), sizes(chance, chance.choice([3, 5, 12]))
    body = [[round(b * chance.uniform(0.6, 1.4)) + 1 for _ in range(width)] for b in base]
    factor = chance.uniform(0.7, 0.97) if overlap else chance.uniform(1.03, 1.5)
    total = [round(sum(column) * factor * chance.uniform(0.98, 1.02)) for column in zip(*body, strict=True)]
    rows = [["Kind", *(name(chance) for _ in total)], *([name(chance), *map(printed, row)] for row in body)]
    overlapping = [
        "Respondents could give several answers.",
        "Categories overlap.",
        "The total counts each once.",
    ]
    omitted = [
        "Total includes other races.",
        "Includes cases of unknown age.",
        "Details do not add to totals.",
    ]
    return Sample(
        [*rows, ["Total", *map(printed, total)]], notes=chance.choice(overlapping if overlap else omitted)
    )


def unrelated(chance):
    """Series that drift, and small scores: near misses come easily."""
    width, height = chance.choice([2, 4, 9]), chance.choice([4, 12, 40])
    if chance.random() < 0.5:
        body = [[printed(chance.randint(0, 6)) for _ in range(width)] for _ in range(height)]
    else:
        places, base = chance.choice([0, 1]), sizes(chance, height)
        body = [[printed(b * chance.gauss(1 + 0.02 * n, 0.02), places) for n in range(width)] for b in base]
    body = [list(row) for row in zip(*body, strict=True)] if chance.random() < 0.5 else body
    return Sample([["Area", *(name(chance) for _ in body[0])], *([name(chance), *row] for row in body)])


def survey(chance):
    """Percentages of each group, whose total is their weighted mean, and perhaps the number asked."""
    height, places = chance.randint(2, 8), chance.choice([0, 1, 1])
    asked = [chance.randint(40, 900) for _ in range(height)]
    answers = chance.sample(
        ["Yes", "Often", "Owns", "Anteil", "Tasa", "Oui", "Rural", "Urban"], chance.randint(1, 4)
    )
    typical = [chance.choice([2, 10, 45, 80]) for _ in answers]
    shares = [[min(t * chance.lognormvariate(0, 0.35), 100) for t in typical] for _ in asked]
    means = [_mean(column, asked, range(height)) for column in zip(*shares, strict=True)]
    counted = chance.random() < 0.6
    rows = [["Group", *answers, *["N"] * counted]]
    for label, values, count in zip(
        [*(name(chance) for _ in asked), "Total"], [*shares, means], [*asked, sum(asked)], strict=True
    ):
        rows.append([label, *(printed(value, places) for value in values), *[printed(count)] * counted])
    if chance.random() < 0.3:
        rows = [list(column) for column in zip(*rows, strict=True)]
    return Sample(rows)


def distribution(chance):
    """Shares that add up to 100 one way and are averaged the other, in one or more blocks."""
    width, places = chance.randint(2, 4), chance.choice([0, 1])
    asked = [chance.randint(100, 2000) for _ in range(width)]
    closed, blocks = chance.random() < 0.7, chance.choice([1, 1, 2, 3])
    rows = [["Answer", *(name(chance) for _ in asked), "Total"]]
    for block in range(blocks):
        weights = [chance.uniform(1, 9) for _ in range(chance.randint(2, 6))]
        columns = [[w * chance.uniform(0.6, 1.4) for w in weights] for _ in asked]
        rows += [[f"Question {block + 1}", *[""] * (width + 1)]] * (blocks > 1)
        for shares in zip(*([100 * w / sum(column) for w in column] for column in columns), strict=True):
            rows.append(
                [name(chance), *(printed(s, places) for s in (*shares, _mean(shares, asked, range(width))))]
            )
        rows += [["Total", *[printed(100, places)] * (width + 1)]] * (
            closed and block == blocks - 1 or closed and blocks == 2
        )
    rows += [
        [chance.choice(["Number", "Base", "Total respondents"]), *map(printed, (*asked, sum(asked)))]
    ] * chance.randint(0, 1)
    if blocks == 1 and chance.random() < 0.4:
        rows = [list(column) for column in zip(*rows, strict=True)]
    return Sample(rows)


def measures(chance):
    """Each row or column is another measure. Some add up to the total, and some are ratios of those."""
    units = chance.randint(2, 7)
    sales, staff = ([chance.randint(low, 9 * low) for _ in range(units)] for low in (20_000, 30))
    won = [round(s * chance.uniform(0.05, 0.2)) for s in sales]
    before = [round(s * chance.uniform(0.8, 1.2)) for s in sales]
    sales, staff, won, before = ([*values, sum(values)] for values in (sales, staff, won, before))
    ratios = {
        chance.choice(["Hold", "Marge", "Quote", "Utilisation"]): [
            printed(100 * w / s, 1) for w, s in zip(won, sales, strict=True)
        ],
        chance.choice(["Output", "Productivity", "Je Kopf"]): [
            printed(s / n) for s, n in zip(sales, staff, strict=True)
        ],
        chance.choice(["Var.", "Change", "YoY"]): [
            printed(100 * (s / b - 1), 1) for s, b in zip(sales, before, strict=True)
        ],
        chance.choice(["Coverage", "Ejecución"]): [
            printed(100 * s / b) for s, b in zip(sales, before, strict=True)
        ],
    }
    lines = [
        [label, *map(printed, values)] for label, values in (("Sales", sales), ("Staff", staff), ("Win", won))
    ]
    lines = lines[: chance.randint(1, 3)] + [
        [key, *ratios[key]] for key in chance.sample(sorted(ratios), chance.randint(1, 3))
    ]
    rows = [["Item", *(name(chance) for _ in range(units)), "Total"], *lines]
    return Sample([list(column) for column in zip(*rows, strict=True)] if chance.random() < 0.6 else rows)


def indicators(chance):
    """Unrelated quantities, one of which has "total" in its name."""
    width = chance.randint(1, 4)
    labels = [name(chance) for _ in range(chance.randint(3, 9))]
    total = chance.choice(
        ["Total protein", "Total fertility", "Total area", "Total hardness", "Overall survival"]
    )
    labels.insert(chance.choice([0, len(labels), chance.randrange(len(labels))]), total)
    rows = [["Indicator", *(name(chance) for _ in range(width))]]
    for label in labels:
        size, places = chance.choice([(4, 2), (30, 1), (30, 1), (200, 0), (9000, 0)])
        rows.append([label, *(printed(size * chance.uniform(0.5, 1.5), places) for _ in range(width))])
    return Sample(rows)


def _all_numbers(rows):
    return {(r, c) for r, row in enumerate(rows) for c, text in enumerate(row) if r and c and text}


KINDS = {
    "one total row": lambda chance: statistics(chance, "flat"),
    "subtotals above, indented": lambda chance: statistics(chance, "above"),
    "subtotals below": lambda chance: statistics(chance, "below"),
    "beside rates and averages": lambda chance: statistics(chance, chance.choice(SHAPES), [rates, growth]),
    "beside errors and distinct counts": lambda chance: statistics(
        chance, chance.choice(SHAPES), [errors, distinct]
    ),
    "total columns": crossed,
    "differences": changes,
    "income statements": income_statement,
    "invoices": invoice,
    "ledgers": ledger,
    "only rates": only_rates,
    "overlapping or partial": incomplete,
    "surveys": survey,
    "distributions": distribution,
    "measures and their ratios": measures,
    "indicators": indicators,
    "no arithmetic": unrelated,
}
SHAPES = ("flat", "flat", "above", "below")


def misprinted(chance, text):
    """One digit changed. In a rounded table a change in the last place may hide in the rounding."""
    at = chance.choice([i for i, char in enumerate(text) if char.isdigit()])
    return text[:at] + chance.choice([digit for digit in "123456789" if digit != text[at]]) + text[at + 1 :]
