"""Invent tables that add up: statistics, accounts and election results."""

from pdfexorcist_tests.typeset import words
from pdfexorcist_tests.typeset.figures import Figures, Measure
from pdfexorcist_tests.typeset.table import Column, Row, Table
from pdfexorcist_tests.typeset.words import LISTS, pick, several, weighted


def _years(rng, count):
    first = rng.randint(1995, 2024) - count
    form = rng.choice(["{}", "{}", "{}", "{}", "{}-{:02}", "FY {}", "{}/{:02}"])
    return [form.format(year, (year + 1) % 100) for year in range(first, first + count)]


def _labels(rng, count):
    """The header of the labels, and the labels."""
    kind = weighted(rng, places=6, topics=4, long=3, years=2, bands=1.5, months=1, numbered=0.7)
    topics = several(rng, "topics", count)
    if kind == "places":
        return pick(rng, "areas"), words.places(rng, count)
    if kind == "years":
        return rng.choice(["Year", "Period"]), _years(rng, count)
    if kind == "bands":
        form = rng.choice(["{}-{}", "{} to {} years", "{} – {}", "${},000 to ${},999"])
        return rng.choice(["Age group", "Size class"]), [
            form.format(5 * n + 5, 5 * n + 9) for n in range(count)
        ]
    if kind == "months":
        return "Month", [f"{LISTS['months'][n % 12]} {2018 + n // 12}" for n in range(count)]
    if kind == "long":
        topics = [f"{topic} {pick(rng, 'tails')}" if rng.random() < 0.5 else topic for topic in topics]
    if kind == "numbered":
        topics = [f"{n}. {topic}" for n, topic in enumerate(topics, 1)]
    return pick(rng, "stubs"), topics


def _set_of_measures(rng):
    """A few measures that belong together, and may be repeated under each of several groups."""
    kind = weighted(rng, split=5, share=3, years=2, mixed=2)
    if kind == "split":
        parts = [Measure((part,)) for part in pick(rng, "splits").split(";")]
        after, before = Measure(("Total",), "sum", len(parts)), Measure(("Total",), "sum", -len(parts))
        return rng.choice([parts, [*parts, after], [*parts, after], [before, *parts]])
    if kind == "share":
        return [
            Measure((rng.choice(["Number", "No.", "N", "Amount"]),)),
            Measure((pick(rng, "shares"),), "share"),
        ]
    if kind == "years":
        last = rng.choice(
            [[], [Measure((pick(rng, "growths"),), "growth")], [Measure((pick(rng, "changes"),), "change")]]
        )
        return [*(Measure((year,)) for year in _years(rng, 2)), *last]
    return [Measure((pick(rng, "counts"),)), Measure((pick(rng, "rates"),), "rate")]


def _under(names, measures):
    return [Measure((name, *each.levels), each.kind, each.back) for name in names for each in measures]


def _flat(rng, count):
    names = zip(several(rng, "counts", count), several(rng, "rates", count), strict=True)
    return [Measure((a,)) if rng.random() < 0.7 else Measure((b,), "rate") for a, b in names]


def _measures(rng, most):
    count = rng.randint(max(1, most // 2), most)
    shape = weighted(
        rng, flat=5, series=4, set=2, groups=7 * (most > 3), uneven=3 * (most > 3), deep=4 * (most > 7)
    )
    if shape == "flat":
        return _flat(rng, min(count, 12))
    if shape == "set":
        return _set_of_measures(rng)
    if shape == "series":
        months, numbers = [month[:3] for month in LISTS["months"]], [str(n + 1) for n in range(count)]
        names = rng.choice(
            [_years(rng, count), _years(rng, count), months[:count], numbers, words.places(rng, count)]
        )
        kind = rng.choice(["count", "count", "rate"])
        measures = [Measure((name,), kind) for name in names]
        if names is numbers or rng.random() < 0.3 and count > 1:
            measures = _under(
                [rng.choice(["Week", "Grade"]) if names is numbers else pick(rng, "spanners")], measures
            )
        return measures + [Measure(("Total",), "sum", len(names))] * (
            kind == "count" and count > 2 and rng.random() < 0.4
        )
    if shape == "uneven":
        groups = [
            _under([name], _set_of_measures(rng)) for name in several(rng, "groups", max(1, count // 4))
        ]
        parts = [*groups, *([single] for single in _flat(rng, rng.randint(1, 3)))]
        return [measure for part in rng.sample(parts, len(parts)) for measure in part]
    measures = _set_of_measures(rng)
    if shape == "deep":
        measures = _under(several(rng, "groups", 2), measures)
    rounds = max(2, count // len(measures))
    dated = any(character.isdigit() for character in measures[0].levels[-1])
    measures = _under(
        several(rng, "topics", rounds) if dated or rng.random() < 0.5 else _years(rng, rounds), measures
    )
    return _under([pick(rng, "spanners")], measures) if rng.random() < 0.2 else measures


def _runs(rng, count):
    """Cut rows into runs of two or more."""
    start, longest = 0, max(3, count // 3)
    while start < count:
        end = start + rng.randint(2, longest)
        end = count if count - end < 2 else end
        yield range(start, end)
        start = end


def statistics(rng, most_columns, length):
    figures = Figures(rng, _measures(rng, most_columns - 1))
    stub, labels = _labels(rng, length)
    lines = [figures.draw() for _ in labels]
    whole, total = figures.add(lines), pick(rng, "totals")
    body = weighted(
        rng, plain=10, serial=2 * (most_columns > 4), sections=3, parents=1.5, grouped=2 * (most_columns > 4)
    )
    body = "plain" if length < 5 else body
    columns, rows = [Column((stub if rng.random() < 0.75 or body != "plain" else "",), "label")], []
    if body == "plain":
        rows = [figures.row([label], line, whole) for label, line in zip(labels, lines, strict=True)]
    elif body == "serial":
        header, form = rng.choice(
            [(pick(rng, "serials"), "{}"), (pick(rng, "serials"), "{}."), ("Code", "1{:02}")]
        )
        columns.insert(0, Column((header,), "code"))
        rows = [figures.row([form.format(n + 1), labels[n]], lines[n], whole) for n in range(length)]
    else:
        subtotals, indent = rng.random() < 0.4, int(rng.random() < 0.6)
        for run, section in zip(_runs(rng, length), several(rng, "sections", length), strict=False):
            part = figures.add([lines[n] for n in run])
            if body == "grouped":
                rows += [figures.row([section, labels[n]], lines[n], whole) for n in run]
                continue
            rows.append(
                figures.row([section], part, whole, "total")
                if body == "parents"
                else Row([section], "heading")
            )
            rows += [
                figures.row([labels[n]], lines[n], whole, indent=indent or body == "parents") for n in run
            ]
            if subtotals and body == "sections":
                rows.append(figures.row(["Subtotal"], part, whole, "total"))
        if body == "grouped":
            columns.insert(0, Column((rng.choice(["Group", "Division", "Class"]),), "label"))
    table = Table(columns, rows, [words.subject(rng)], grouped=body == "grouped", traits={f"rows:{body}"})
    if rng.random() < 0.5:
        names = {"serial": ["", total], "grouped": [total, ""]}.get(body, [total])
        first = body == "plain" and rng.random() < 0.2
        rows.insert(0 if first else len(rows), figures.row(names, whole, whole, "total"))
        table.traits.add("total-first" if first else "total-last")
    _add_figures(table, figures)
    if rng.random() < 0.14:
        units = {
            "count": pick(rng, "units"),
            "rate": pick(rng, "rate_units"),
            "share": "(%)",
            "growth": "(%)",
        }
        for column, measure in zip(columns[-len(figures.measures) :], figures.measures, strict=True):
            column.unit = units.get(measure.kind, units["count"])
        table.traits.add("units-row")
    return table


def _add_figures(table, figures):
    table.columns += [Column(measure.levels) for measure in figures.measures]
    table.traits |= {f"numbers:{figures.notation}", *(f"measure:{each.kind}" for each in figures.measures)}


def _periods(rng, most):
    years = [Measure((str(year),)) for year in range(rng.randint(2012, 2025), 2000, -1)]
    shape = weighted(
        rng, years=3, dates=2, periods=3 * (most > 3), funds=2 * (most > 3), budget=2 * (most > 2)
    )
    if shape == "years":
        years = years[: rng.randint(2, max(2, min(most, 7)))]
        return (
            _under([rng.choice(["Year Ended December 31,", "Fiscal Year"])], years)
            if rng.random() < 0.5
            else years
        )
    if shape == "dates":
        return [Measure((f"{pick(rng, 'months')} 30, {year.levels[0]}",)) for year in years[:2]]
    if shape == "periods":
        pair = years[:2] + [Measure((pick(rng, "growths"),), "growth")] * (most > 6 and rng.random() < 0.4)
        return _under(several(rng, "periods", 2), pair)
    if shape == "budget":
        return [Measure(("Budget",)), Measure(("Actual",)), Measure((pick(rng, "changes"),), "change")]
    count = rng.randint(2, min(most - 1, 7))
    return [*(Measure((fund,)) for fund in several(rng, "funds", count)), Measure(("Total",), "sum", count)]


def accounts(rng, most_columns, length):
    figures = Figures(rng, _periods(rng, most_columns - 1), money=True)
    labels = [
        f"{label} {pick(rng, 'tails')}" if rng.random() < 0.1 else label
        for label in several(rng, "accounts", length)
    ]
    lines = [figures.draw() for _ in labels]
    whole, rows, indent, colon = figures.add(lines), [], int(rng.random() < 0.7), ":" * (rng.random() < 0.5)
    sectioned = length > 5 and rng.random() < 0.75
    runs = list(_runs(rng, length)) if sectioned else [range(length)]
    for run, section in zip(runs, several(rng, "account_sections", length), strict=False):
        rows += [Row([section + colon], "heading")] * sectioned
        rows += [figures.row([labels[n]], lines[n], whole, indent=indent * sectioned) for n in run]
        part = figures.add([lines[n] for n in run])
        rows.append(
            figures.row([f"Total {section.lower()}"], part, whole, "total", rng.choice([0, 2 * indent]))
        )
    if len(runs) > 1 and rng.random() < 0.4:
        rows.append(figures.row(["Total"], whole, whole, "total"))
    stub = rng.choice(["", "", "", "(In millions)", "Description"])
    title = [pick(rng, "statements"), *[pick(rng, "scales")] * (not stub and rng.random() < 0.5)]
    table = Table(
        [Column((stub,), "label")],
        rows,
        title,
        traits={"total-last", f"rows:{'sections' if sectioned else 'plain'}"},
    )
    _add_figures(table, figures)
    sign, everywhere = rng.choice(["$", "$", "$", "€", "£", "", ""]), rng.random() < 0.3
    signed = [row for n, row in enumerate(rows) if everywhere or row.role == "total" or n == sectioned]
    for n, measure in enumerate(figures.measures, 1):
        if measure.kind != "growth":
            table.columns[n].currency = sign
            for row in signed:
                if row.role != "heading" and any(map(str.isdigit, row.texts[n])):
                    row.texts[n] = sign + row.texts[n]
    if most_columns > 4 and rng.random() < 0.15:
        table.columns.insert(1, Column(("Note",), "code"))
        for n, row in enumerate(rows):
            if row.role != "heading":
                row.texts.insert(1, str(n + 2) * (row.role == "data" and (n < 2 or rng.random() < 0.4)))
        table.traits.add("sparse-column")
    return table


def election(rng, most_columns, length):
    """Precincts by candidates or, where there is little room, one contest's candidates by kind of ballot."""
    if length < 8 or most_columns < 6:
        ways = [Measure((way,)) for way in several(rng, "ballots", rng.randint(2, 3))]
        share = [Measure(("Votes",)), Measure(("Percent",), "share")]
        measures = rng.choice([[Measure(("TOTAL",), "sum", -len(ways)), *ways], share, share[:1]])
        stub, title = (
            rng.choice(["", "Candidate"]),
            [f"{pick(rng, 'offices')}, {words.place(rng)}", "Vote For 1"],
        )
        labels = [f"{pick(rng, 'parties')} {words.person(rng).upper()}" for _ in range(min(length, 9))]
    else:
        measures = [Measure((name,)) for name in ("Registered Voters", "Ballots Cast")[: rng.randint(0, 2)]]
        offices = several(rng, "offices", rng.randint(1, max(1, (most_columns - 3) // 3)))
        for office in offices:
            names = [f"{words.person(rng)} ({party})" for party in several(rng, "parties", rng.randint(2, 4))]
            names = ["Yes", "No"] if rng.random() < 0.35 else names
            measures += [Measure((office, name)[len(offices) == 1 :]) for name in names]
        stub, title = rng.choice(["", "Precinct"]), [f"General Election, November {rng.randint(2, 8)}, 2020"]
        numbered = [f"Ward {n // 4 + 1} Precinct {n % 4 + 1}" for n in range(length)]
        labels = rng.choice([numbered, words.places(rng, length)])
    figures = Figures(rng, measures)
    figures.decimals, figures.gaps, figures.notation = 0, 0, rng.choice(["english", "plain"])
    figures.scales = [10 ** rng.uniform(1.5, 3.6) for _ in measures]
    lines = [figures.draw() for _ in labels]
    whole = figures.add(lines)
    rows = [figures.row([label], line, whole) for label, line in zip(labels, lines, strict=True)]
    table = Table([Column((stub,), "label")], rows, title)
    if rng.random() < 0.8:
        rows.append(figures.row([rng.choice(["Total", "Totals", "Total Votes Cast"])], whole, whole, "total"))
        table.traits.add("total-last")
    _add_figures(table, figures)
    return table
