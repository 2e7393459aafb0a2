"""Invent tables that do not add up: results in papers, rosters, descriptions and data sheets."""

from pdfexorcist_tests.typeset import words
from pdfexorcist_tests.typeset.table import Column, Row, Table
from pdfexorcist_tests.typeset.words import pick, several, weighted

RESULTS = [
    *[lambda x: f"{x:.1f}", lambda x: f"{x:.2f}", lambda x: f"{x / 100:.3f}", lambda x: f"{x * 9:.0f}"] * 3,
    lambda x: f"{x:.1f} ± {x % 7:.1f}",
    lambda x: f"{x * 3:.0f} ({x:.1f}%)",
    lambda x: f"{x / 30:.2f} ({x / 40:.2f}–{x / 20:.2f})",
    lambda x: f"{x / 9:.1f} ({x / 11:.1f}, {x / 7:.1f})",
    lambda x: f"{x / 100 - 0.4:.3f}{'*' * int(x % 4)}".replace("-", "−"),
    lambda x: "<0.001" if x < 30 else f"{x / 100:.2f}",
    lambda x: f"{x:.0f}–{x + 12:.0f}",
    lambda x: f"{x / 4:.0f}/{x:.0f}",
    lambda x: f"{x:.0f}%",
]


def paper(rng, most_columns, length):
    count, length = rng.randint(min(2, most_columns - 1), min(most_columns - 1, 10)), min(length, 24)
    paths = [(name,) for name in several(rng, "measures", count)]
    forms = rng.choices(RESULTS, k=count)
    if count > 3 and rng.random() < 0.5:
        period = rng.randint(2, count // 2)
        arms, singles = several(rng, "arms", count // period), count % period
        paths = [(arm, *path) for arm in arms for path in paths[:period]] + paths[count - singles :]
        forms = forms[:period] * len(arms) + forms[count - singles :]
    prefix = rng.choice(["S", "Per-", "T", "ITQ-", "Run "])
    labels = rng.choice(
        [*[several(rng, "variables", length)] * 2, [f"{prefix}{n + 1}" for n in range(length)]]
    )
    gaps, nothing = rng.choice([0, 0, 0.1, 0.25]), rng.choice(["", "–", "-", "n.d.", "NA"])
    rows = [
        Row(
            [
                label,
                *(
                    nothing if n and rng.random() < gaps else form(rng.uniform(1, 99))
                    for n, form in enumerate(forms)
                ),
            ]
        )
        for label in labels
    ]
    title = f"{words.phrase(rng, 5, 24)}."
    table = Table([Column((pick(rng, "samples"),), "label"), *map(Column, paths)], rows, [title])
    body, run = (
        weighted(rng, plain=6, sections=2 * (length > 5), grouped=2 * (length > 3), cited=1.5),
        rng.randint(2, 4),
    )
    if body == "sections":
        for row in rows:
            row.indent = 1
        for n, heading in zip(
            reversed(range(0, length - 1, run + 1)), several(rng, "groups", length), strict=False
        ):
            rows.insert(n, Row([heading], "heading"))
    elif body == "grouped":
        table.grouped, names = True, words.places(rng, length)
        table.columns.insert(0, Column((rng.choice(["Dataset", "Variety", "Cohort"]),), "label"))
        table.columns[1].levels = ("Condition",)
        for n, row in enumerate(rows):
            row.texts.insert(0, names[n // run])
    elif body == "cited":
        table.columns.append(Column(("Reference",), "text"))
        form = rng.choice(["[{1}]", "{0} et al. (19{1})"])
        for row in rows:
            row.texts.append(form.format(words.name(rng), rng.randint(10, 99)))
    table.traits.add(f"rows:{body}")
    return table


def _fields(rng):
    """Kinds of column, as the headers that they may have, their kind, and a function that gives a cell."""
    day = rng.choice(
        ["{0:02}/{1:02}/{2}", "{2}-{1:02}-{0:02}", "{0:02}.{1:02}.{2}", "{0} {3} {2}", "{3} {0}, {2}"]
    )
    money, number = rng.choice(["{:,.2f}", "${:,.0f}", "{:.0f}", "€ {:,.0f}"]), rng.randint

    def date():
        return day.format(number(13, 28), number(1, 12), number(2012, 2024), pick(rng, "months")[:3])

    return [
        ("Name|Officer|Contact person|Author", "text", lambda: words.person(rng)),
        (
            "Company|Contractor|Name of supplier",
            "text",
            lambda: pick(rng, "company_forms").format(words.name(rng)),
        ),
        ("City|District|Location", "text", lambda: words.place(rng)),
        ("Category|Sector|Programme", "text", lambda: pick(rng, "topics")),
        ("Status|Outcome|Current status", "text", lambda: pick(rng, "statuses")),
        ("Address|Premises", "text", lambda: f"{number(1, 900)} {words.name(rng)} Road, {words.name(rng)}"),
        ("Title|Project|Subject", "text", lambda: words.phrase(rng, 2, 7)),
        ("Party|Type|Class", "code", lambda: pick(rng, "parties")),
        ("Remarks|Notes", "text", lambda: words.phrase(rng, 1, 4) * (rng.random() < 0.4)),
        ("Eligible|Active|Approved", "code", lambda: rng.choice(["Yes", "No"])),
        ("Date|Notice date|Date of award", "code", date),
        ("Effective|Received|Expiry date", "code", date),
        (
            "Reference|Contract No.|Licence",
            "code",
            lambda: f"{pick(rng, 'parties')}/{number(1, 999):03}/{number(10, 24)}",
        ),
        ("Phone|Telephone", "code", lambda: f"({number(200, 989)}) 555-01{number(10, 99)}"),
        ("Amount|Contract value|Cost", "figure", lambda: money.format(10 ** rng.uniform(2, 6.5))),
        ("Staff|No. of cases|Quantity", "figure", lambda: str(number(1, 400))),
        ("Hospital|Required|Level 1", "code", lambda: "Y" * (rng.random() < 0.6)),
    ]


def _records(rng, fields, length):
    columns = [Column((rng.choice(names.split("|")),), kind) for names, kind, _ in fields]
    columns[0].kind = "label"
    rows = [Row([invent() for _, _, invent in fields]) for _ in range(length)]
    table = Table(
        columns,
        rows,
        [f"{rng.choice(['List of', 'Register of', 'Summary of'])} {words.subject(rng).lower()}"],
    )
    if rng.random() < 0.4:
        columns.insert(0, Column((pick(rng, "serials"),), "code"))
        for n, row in enumerate(rows, rng.choice([1, 1, 1, 87])):
            row.texts.insert(0, str(n))
        table.traits.add("rows:serial")
    if all(column.kind != "figure" for column in columns):
        table.traits.add("text-only")
    return table


def roster(rng, most_columns, length):
    fields = _fields(rng)
    first = fields.pop(rng.randrange(3))
    fields = fields[:9] if rng.random() < 0.3 else fields
    count = rng.randint(2, max(2, min(most_columns - 2, 9)))
    table = _records(rng, [first, *rng.sample(fields, count)], max(3, length))
    if count > 3 and rng.random() < 0.15:
        start, name = (
            rng.randint(2, len(table.columns) - 2),
            rng.choice(["Details", "Latest return", "As registered"]),
        )
        for column in table.columns[start : start + rng.randint(2, 3)]:
            column.levels = (name, *column.levels)
    elif length > 9 and table.label == 0 and rng.random() < 0.2:
        starts = reversed(range(0, length - 2, rng.randint(4, 8)))
        for n, heading in zip(starts, several(rng, "sections", length), strict=False):
            table.rows.insert(n, Row([heading], "heading"))
        table.traits.add("rows:sections")
    return table


def descriptions(rng, most_columns, length):
    fields = _fields(rng)
    long = [
        ("Description|Definition|Specification", "text", lambda: f"{words.phrase(rng, 4, 22)}."),
        ("Comments|Action taken|Findings", "text", lambda: words.paragraph(rng, rng.randint(1, 2))),
    ][: rng.randint(1, 1 + (most_columns > 4))]
    short = rng.sample(fields[4:], rng.randint(0, max(0, min(most_columns - 4, 5))))
    rest = rng.sample(long + short, len(long + short))
    return _records(rng, [fields[rng.randrange(4)], *rest], max(3, min(length // 2, 14)))


def data_sheet(rng, most_columns, length):
    fields = _fields(rng)
    names = [fields[rng.randrange(3)], *rng.sample([fields[3], fields[7], fields[10]], rng.randint(0, 2))]
    for name in several(rng, "abbreviations", rng.randint(2, max(2, most_columns - len(names) - 1))):
        top, places = 10 ** rng.randint(1, 3), rng.choice([0, 0, 0, 1, 3])
        names.append((name, "figure", lambda top=top, places=places: f"{top * rng.random() ** 2:.{places}f}"))
    return _records(rng, names, length)
