"""Fits the weights of the vote on structure to pages with known truth, and writes core/arrange/weights.json.

python -m pdfexorcist_tests.benchmarks.structure_weights WORK FOLDER[:WEIGHT] ...

A folder has PDFs with their truth, for judge.py or for score.py. Of the set `pages`, the third that is
set aside is left out. WORK keeps the labelled proposals: empty it when a proposer or an audit changes.
"""

import argparse
import json
import pickle
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from pdfexorcist_assets.core.arrange.chance import WEIGHTS
from pdfexorcist_assets.core.arrange.tables import page_parts, poll, turned_sights
from pdfexorcist_assets.core.arrange.vote import winners
from pdfexorcist_assets.core.propose.screening import may_hold_table
from pdfexorcist_assets.engines.survey import identify
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.pipeline.engine_runner import EngineRunner
from pdfexorcist_assets.pipeline.page import read_page
from pdfexorcist_assets.pipeline.page_task import sights_of
from pdfexorcist_tests.benchmarks.measure import SHARED
from pdfexorcist_tests.benchmarks.structure_fit import Sample, fit
from pdfexorcist_tests.benchmarks.structure_labels import labels
from pdfexorcist_tests.benchmarks.whole_tables import set_aside

BARE_WEIGHT = 0.3


def sampled(work, truth_file):
    """For each page of a document, and each way in which its text reads, the labelled proposals."""
    kept = work / f"{truth_file.parent.name}-{truth_file.stem}.pickle"
    if not kept.exists():
        kept.write_bytes(pickle.dumps(list(_samples(truth_file))))
    return pickle.loads(kept.read_bytes())


def _samples(truth_file):
    document = identify(truth_file.with_suffix(".pdf"), Settings())
    runner = EngineRunner(document, Settings())
    for page in filter(None, (read_page(runner, n + 1, may_hold_table) for n in range(document.pages))):
        yield from page_samples(page, sights_of(runner, page), truth_file)
    runner.close()


def page_samples(page, sights, truth_file):
    """Real pages are few, so each is also taken without its rules, fills and tags, which makes it harder."""
    yield from _labelled(page, sights, truth_file, 1.0)
    if truth_file.resolve().is_relative_to(SHARED.resolve()) and (page.rules or page.fills):
        yield from _labelled(replace(page, rules=(), fills=()), {}, truth_file, BARE_WEIGHT)


def _labelled(page, sights, truth_file, weight):
    free = set(range(len(page.words)))
    for angle, part in page_parts(page, free):
        found = poll(part, turned_sights(sights, angle, page))
        free.difference_update(*(winner.proposal.words for winner in winners(found, whole=False)))
        judged = zip(found, labels(part.page, found, truth_file), strict=True)
        yield [Sample(c.source, c.evidence, c.proposal.words, *label, weight) for c, label in judged]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("folders", nargs="+")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    pages = []
    with ProcessPoolExecutor() as pool:
        for name, _, weight in (folder.partition(":") for folder in args.folders):
            files = sorted(set(Path(name).glob("*.json")) - set_aside(Path(name)))
            for own in pool.map(partial(sampled, args.work), files, chunksize=4):
                pages += [
                    [sample._replace(weight=sample.weight * float(weight or 1)) for sample in page]
                    for page in own
                ]
    WEIGHTS.write_text(json.dumps({"pages": len(pages), "weights": fit(pages)}, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
