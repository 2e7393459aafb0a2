"""The CPU time of the ink witness on the table pages of a set.

python -m pdfexorcist_tests.benchmarks.ink [SET]
"""

import json
import sys
import time
from pathlib import Path
from statistics import mean, median

from pdfexorcist_assets.engines.ink import Reader
from pdfexorcist_assets.engines.survey import identify
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_tests.benchmarks.measure import SHARED


def main(folder=SHARED / "sets" / "icdar2013"):
    costs = []
    for file in sorted(Path(folder).glob("*.pdf")):
        reader = Reader(identify(file, Settings()), Settings())
        truth = json.loads(file.with_suffix(".json").read_text("utf-8"))
        for page in sorted({table["page"] for table in truth["tables"]}):
            start = time.process_time()
            reader.read(page)
            costs.append(1000 * (time.process_time() - start))
        reader.close()
    print(f"{len(costs)} table pages: mean {mean(costs):.0f} ms, median {median(costs):.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
