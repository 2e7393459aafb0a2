"""The CPU time of the ink witness on the table pages of a set.

python -m pdfexorcist_tests.benchmarks.ink [SET]
"""

import json
import sys
import time
from functools import partial
from pathlib import Path
from statistics import mean, median

from pdfexorcist_assets.engines.ink import InkReader
from pdfexorcist_assets.engines.scene.open_pdf import scene_of
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_tests.benchmarks.measure import SHARED


def milliseconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return 1000 * (time.process_time() - start)


def costs_of(document, pages):
    """For each page: its trace, which the pymupdf engine needs too, and what the witness adds."""
    reader = InkReader(document, Settings())
    costs = [
        (milliseconds(scene_of, document, Settings(), page), milliseconds(reader.read, page))
        for page in pages
    ]
    reader.close()
    return costs


def main(folder=SHARED / "sets" / "icdar2013"):
    costs = []
    # In a worker, as in real work: there the libraries have one thread, and none that spins.
    with Session() as session:
        for file in sorted(Path(folder).glob("*.pdf")):
            truth = json.loads(file.with_suffix(".json").read_text("utf-8"))
            document, pages = session.identify(file), sorted({table["page"] for table in truth["tables"]})
            costs += session.call(document, partial(costs_of, document, pages))
    for name, own in zip(("The trace", "The witness"), zip(*costs, strict=True), strict=True):
        print(f"{name}, {len(own)} table pages: mean {mean(own):.0f} ms, median {median(own):.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
