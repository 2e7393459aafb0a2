"""The recipes `nics` and `tsa-complaints` on their longest real editions, row by row against the truth.

python -m pdfexorcist_tests.benchmarks.long_reports [NAME ...]   # such as 2024-10
"""

import csv
import sys
import tempfile
from difflib import unified_diff
from pathlib import Path

from pdfexorcist_tests.benchmarks.measure import EXORCIST, SHARED, measure

DATA = Path(__file__).parents[2] / "data"
EDITIONS = (
    ("nics", "checks", "whole/five-years"),
    ("tsa-complaints", "complaints", "2022-05"),
    ("tsa-complaints", "complaints", "2024-10"),
)
SHOWN = 20


def rows(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        # The truth of the complaints also lists the subtotals, which have no subcategory.
        return [row for row in csv.DictReader(file) if row.get("subcategory") != ""]


def compare(group, table, edition, out):
    source = SHARED / "sets" / group / f"{edition}.pdf"
    cost = measure(EXORCIST, "extract", source, "--recipe", DATA / group, "--out", out, "--jobs", 2)
    read, truth = rows(next(out.glob(f"*{table}*.csv"))), rows(source.with_suffix(".csv"))
    names = [name for name in truth[0] if name != "pdf_report_date"]
    ours, theirs = ([" | ".join(row[name] for name in names) for row in side] for side in (read, truth))
    differences = [line for line in list(unified_diff(theirs, ours, n=0))[2:] if line[0] in "+-"]
    route = "held" if any(out.glob("*-review.csv")) else "published"
    print(f"{group} {edition}: {route}, {len(ours):,} rows for {len(theirs):,}, {cost.cpu:.0f} CPU s")
    print(f"{len(differences)} lines differ", *differences[:SHOWN], sep="\n", flush=True)


def main(*names):
    for group, table, edition in EDITIONS:
        if not names or Path(edition).name in names:
            with tempfile.TemporaryDirectory() as out:
                compare(group, table, edition, Path(out))


if __name__ == "__main__":
    main(*sys.argv[1:])
