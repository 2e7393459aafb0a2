"""What publishing a long CSV file costs, beside a plain pandas read and Parquet write.

python -m pdfexorcist_tests.benchmarks.long_csv [--rows 1000000]
"""

import argparse
import random
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

import pyarrow.parquet as pq

from pdfexorcist_tests.benchmarks.measure import EXORCIST, measure, report

RECIPE = """\
[tables.payments]
checks = ["quantity * rate = amount"]

[tables.payments.columns]
payment = "text"
vendor = "text"
region = ["North", "South", "East", "West"]
zip = "text"
paid_on = "date"
quantity = "int"
rate = "money"
amount = "money"
"""
REGIONS = ("North", "South", "East", "West")
PANDAS = "import pandas, sys; pandas.read_csv(sys.argv[1]).to_parquet(sys.argv[2])"


def write_payments(path, rows):
    chance, days = random.Random(1), [date(2020, 1, 1) + timedelta(n) for n in range(1500)]
    with path.open("w") as file:
        file.write("Payment,Vendor,Region,Zip,Paid on,Quantity,Rate,Amount\n")
        for number in range(rows):
            quantity, cents = chance.randint(1, 400), chance.randint(50, 90_000)
            file.write(
                f"P-{number:08},Vendor {chance.randrange(20_000)},{chance.choice(REGIONS)},"
                f"{chance.randrange(99_999):05},{chance.choice(days)},{quantity},"
                f"{cents // 100}.{cents % 100:02},{quantity * cents // 100}.{quantity * cents % 100:02}\n"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder)
        (inbox := data / "ledger" / "inbox").mkdir(parents=True)
        (inbox.parent / "recipe.toml").write_text(RECIPE)
        write_payments(inbox / "payments.csv", rows)
        plain = measure(sys.executable, "-c", PANDAS, inbox / "payments.csv", data / "plain.parquet", ok=(0,))
        options = ("--recipe", inbox.parent, "--format", "parquet", "--out", data / "_out")
        costs = {
            "extract": measure(EXORCIST, "extract", inbox / "payments.csv", *options, ok=(0,)),
            "run": measure(EXORCIST, "run", "--data", data, ok=(0,)),
        }
        (published,) = (data / "_published" / "ledger" / "payments").glob("*.parquet")
        assert pq.read_metadata(published).num_rows == rows
        for name, cost in costs.items():
            report(f"CPU of {name} {cost.cpu:.1f} s / pandas {plain.cpu:.1f} s", cost.cpu / plain.cpu, "≤ 5")
            report(f"Memory of {name}, GB", cost.megabytes / 1024, "< 1")


if __name__ == "__main__":
    main()
