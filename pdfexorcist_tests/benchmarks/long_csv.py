"""What a long CSV file costs, with a recipe and without, beside a plain pandas read and Parquet write.

python -m pdfexorcist_tests.benchmarks.long_csv [--rows 1000000]
"""

import argparse
import compileall
import random
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

import pyarrow.parquet as pq

import pdfexorcist_assets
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
ROUNDS = 3
REGIONS = ("North", "South", "East", "West")
PANDAS = "import pandas, sys; pandas.read_csv(sys.argv[1]).to_parquet(sys.argv[2])"
EVERY_CELL = """
from pdfexorcist_assets.cli.main import main
from pdfexorcist_assets.pipeline import bulk
bulk.plain_records = lambda *_: None
main()
"""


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
    compileall.compile_dir(Path(pdfexorcist_assets.__file__).parent, quiet=1)  # as pip has done for pandas
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder)
        (inbox := data / "ledger" / "inbox").mkdir(parents=True)
        (inbox.parent / "recipe.toml").write_text(RECIPE)
        write_payments(inbox / "payments.csv", rows)
        options = ("--recipe", inbox.parent, "--format", "parquet", "--out", data / "_out")
        commands = {
            "pandas": (sys.executable, "-c", PANDAS, inbox / "payments.csv", data / "plain.parquet"),
            "extract": (EXORCIST, "extract", inbox / "payments.csv", *options),
            "run": (EXORCIST, "run", "--force", "--data", data),
        }
        # In turns, and the least of each: the cost of fresh memory varies by half from run to run.
        rounds = [{name: measure(*words, ok=(0,)) for name, words in commands.items()} for _ in range(ROUNDS)]
        costs = {name: min((own[name] for own in rounds), key=lambda cost: cost.cpu) for name in commands}
        plain = costs.pop("pandas")
        (published,) = (data / "_published" / "ledger" / "payments").glob("*.parquet")
        assert pq.read_metadata(published).num_rows == rows
        for name, cost in costs.items():
            report(f"CPU of {name} {cost.cpu:.1f} s / pandas {plain.cpu:.1f} s", cost.cpu / plain.cpu, "≤ 2")
            report(f"Memory of {name}, GB", cost.megabytes / 1024, "< 1")
        write_payments(short := data / "short.csv", rows // 10)
        bare = measure(EXORCIST, "extract", short, "--out", data / "_out", ok=(0,))
        whole = measure(sys.executable, "-c", EVERY_CELL, "extract", short, "--out", data / "_whole", ok=(0,))
        assert len({(data / out / "short.table_1.csv").read_bytes() for out in ("_out", "_whole")}) == 1
        work = f"CPU of {rows // 10:,} rows with no recipe {bare.cpu:.1f} s / as cells {whole.cpu:.1f} s"
        report(work, bare.cpu / whole.cpu, "≤ 0.2")
        report("Its memory, GB", bare.megabytes / 1024, "< 1")


if __name__ == "__main__":
    main()
