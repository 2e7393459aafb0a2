"""How often the numbers of the tables in each confidence band are right.

python -m pdfexorcist_tests.benchmarks.bands TRUTH RESULTS [TRUTH RESULTS ...]

RESULTS is what `exorcist extract TRUTH/*.pdf --format json` wrote.
"""

import json
import runpy
import sys
import tempfile
from collections import Counter
from itertools import product
from pathlib import Path

from pdfexorcist_assets.core.route.decision import PUBLISH_FROM, REVIEW_FROM
from pdfexorcist_tests.benchmarks.measure import SHARED

BANDS = ("publish", "review", "quarantine")
STATUSES = ("verified", "unresolved")


def band_of(confidence):
    return (
        "publish" if confidence >= PUBLISH_FROM else "review" if confidence >= REVIEW_FROM else "quarantine"
    )


def claiming(result, band, status):
    """The result with only those cells marked as verified, since the scorer judges no others."""
    bands = {table["name"]: band_of(table["confidence"] or 0) for table in result["joined"]}

    def marked(table, cell):
        chosen = bands.get(table["name"]) == band and cell["status"] == status
        return cell | {"status": "verified" if chosen else "unresolved"}

    return {"tables": [t | {"cells": [marked(t, cell) for cell in t["cells"]]} for t in result["tables"]]}


def main(*folders):
    score = runpy.run_path(str(SHARED / "score.py"))["score_document"]
    right, wrong = Counter(), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        claims = Path(scratch, "claims.json")
        for truth, results in zip(folders[::2], folders[1::2], strict=True):
            for path in sorted(Path(results).glob("*.json")):
                result = json.loads(path.read_bytes())
                for kind in product(BANDS, STATUSES):
                    claims.write_text(json.dumps(claiming(result, *kind)))
                    tally = score(Path(truth, path.name), claims)
                    right[kind] += tally.right
                    wrong[kind] += len(tally.wrong)
    for kind in product(BANDS, STATUSES):
        print(f"{kind[0]:<11}{kind[1]:<11}{right[kind]:>7,} right of {right[kind] + wrong[kind]:,}")


if __name__ == "__main__":
    main(*sys.argv[1:])
