"""Discovered totals on generated tables: false alarms, coverage, misprints caught, and growth with size.

python -m pdfexorcist_tests.benchmarks.totals [--tables 200] [--seed 1] [--show KIND]
python -m pdfexorcist_tests.benchmarks.totals --scaling
"""

import argparse
import time
from collections import Counter
from decimal import Decimal
from random import Random

from pdfexorcist_assets.core.check.totals import discover
from pdfexorcist_assets.core.conform.infer import infer_tables
from pdfexorcist_tests.benchmarks.measure import report
from pdfexorcist_tests.samples.grids import changed, grid
from pdfexorcist_tests.samples.summed_tables import KINDS, misprinted, name

SMALL_ROWS, LARGE_ROWS = 3_000, 30_000


def findings_of(source):
    table, checks = discover(infer_tables([source])[0])
    return table, [finding for check in checks for finding in check.findings]


def amount(text):
    return Decimal(text.strip("$()").replace(",", ""))


def trial(sample, chance, show=lambda *_: None):
    """Tallies one clean table, and the same with one number under a passing total changed."""
    source = sample.grid
    table, findings = findings_of(source)
    numbers = {(r, c) for r, c in sample.summed if any(map(str.isdigit, sample.rows[r][c]))}
    tally = Counter(tables=1, summed=len(numbers))
    if troubles := [finding for finding in findings if finding.outcome != "passed"]:
        show("held", sample, troubles[0].message)
        return tally + Counter(held=1)
    tolerances = {}
    for finding in findings:
        for ref in (finding.at, *finding.parts):
            place = table.rows[ref.row].cells[ref.col].row, ref.col
            tolerances[place] = min(finding.tolerance, tolerances.get(place, finding.tolerance))
    covered = sorted(numbers & tolerances.keys())
    if 2 * len(covered) < len(numbers):
        show("uncovered", sample, "")
    if covered:
        row, col = place = chance.choice(covered)
        was = sample.rows[row][col]
        now = misprinted(chance, was)
        # The clean table may be off by the tolerance one way, and the changed one the other way.
        if abs(amount(now) - amount(was)) > 2 * tolerances[place]:
            caught = any(f.outcome != "passed" for f in findings_of(changed(source, row, col, text=now))[1])
            tally.update(changed=1, caught=caught)
            if not caught:
                show("missed", sample, f"row {row}, column {col}: {was} became {now}")
    return tally + Counter(covered=len(covered))


def accuracy(tables, seed, shown):
    def show(what, sample, message):
        print(f"\n{what} {message} {sample.caption} {sample.notes}", *map(" | ".join, sample.rows), sep="\n")

    def line(kind, t):
        covered = f"{t['covered'] / t['summed']:.1%}" if t["summed"] else "-"
        print(f"| {kind} | {t['held']} of {t['tables']} | {covered} | {t['caught']} of {t['changed']} |")

    print("| Tables | Held in error | Summed numbers covered | Changed numbers caught |\n|---|---|---|---|")
    everything = Counter()
    for kind, make in KINDS.items():
        if shown and shown not in kind:
            continue
        tally = Counter()
        for number in range(tables):
            chance = Random(f"{seed} {kind} {number}")
            tally += trial(make(chance), chance, *[show] * bool(shown))
        line(kind, tally)
        everything += tally
    line("all", everything)


def long_table(height, run, label, width=5):
    """With a total column, and a total row after every `run` rows."""
    chance, rows, since = Random(1), [], []
    while len(rows) < height:
        values = [chance.randint(-900 * (label == "Net"), 9000) for _ in range(width)]
        since.append([*values, sum(values)])
        rows.append([name(chance), *since[-1]])
        if len(since) == run:
            rows.append([label, *map(sum, zip(*since, strict=True))])
            since = []
    return grid([["Area", *"ABCDE"[:width], "Total"], *rows])


def scaling():
    shapes = {
        "no total row": lambda height: long_table(height, 0, ""),
        "one total row": lambda height: long_table(height, height, "Total"),
        "a subtotal every 10 rows": lambda height: long_table(height, 10, "Subtotal"),
        "unlabelled subtotals, negative numbers": lambda height: long_table(height, 6, "Net"),
        'every row called "Total"': lambda height: grid(
            [["Area", "A", "B"], *(["Total", n * n % 9973, n * n % 7919] for n in range(height))]
        ),
    }
    for shape, make in shapes.items():
        seconds = []
        for height in (SMALL_ROWS, LARGE_ROWS):
            (table,) = infer_tables([make(height)])
            start = time.process_time()
            discover(table)
            seconds.append(time.process_time() - start)
        report(f"10 times the rows, {shape} ({seconds[1]:.1f} s)", seconds[1] / seconds[0], "at most 11")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tables", type=int, default=200, help="of each kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", metavar="KIND", help="print the tables of this kind that go wrong")
    parser.add_argument("--scaling", action="store_true")
    args = parser.parse_args()
    if args.scaling:
        scaling()
    else:
        accuracy(args.tables, args.seed, args.show)


if __name__ == "__main__":
    main()
