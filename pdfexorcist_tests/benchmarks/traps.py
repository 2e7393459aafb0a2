"""Pages whose text layer lies: the kinds of `make_traps.py`, variants of them, and several on one page.

python -m pdfexorcist_tests.benchmarks.traps FOLDER [--seeds 1 2] [--sets kinds variants mixed] [--only NAME]
"""

import argparse
import subprocess
import sys
from dataclasses import fields, replace
from pathlib import Path
from random import Random

from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from pdfexorcist_tests.benchmarks.measure import SHARED, extract
from pdfexorcist_tests.benchmarks.trap_variants import TRAPS, VARIANTS, Kind

MIXED_PAGES = 25
KINDS_A_PAGE = 4


def own_settings(kind):
    return {f.name: getattr(kind, f.name) for f in fields(kind) if getattr(kind, f.name) != f.default}


def mixed(seed):
    """Kinds that set different things, on one page."""
    rng, kinds = Random(seed), {}
    while len(kinds) < MIXED_PAGES:
        names = sorted(rng.sample(sorted(TRAPS["KINDS"]), KINDS_A_PAGE))
        settings = [item for name in names for item in own_settings(TRAPS["KINDS"][name]).items()]
        kind = replace(Kind(), **dict(settings))
        if len(dict(settings)) == len(settings) and is_drawable(set(names), kind):
            kinds["+".join(names)] = kind
    return kinds


def is_drawable(names, kind):
    """Whether the generator's truth still describes the page."""
    return not (
        (names & {"scan", "ocr_layer"} and kind.layout in ("three_pages", "cropped"))
        or ("ocr_layer" in names and (kind.thousands != "," or kind.layout == "sideways"))
        or {"three_pages", "wrapped_labels"} <= names  # its rows run off the page
        or ("form_fields" in names and kind.layout in ("sideways", "cropped"))
        or (kind.spill and kind.layout in ("sideways", "side_by_side"))
    )


def main():
    sets = {"kinds": lambda _: TRAPS["KINDS"], "variants": lambda _: VARIANTS, "mixed": mixed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--sets", nargs="+", default=list(sets), choices=sets)
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the names of the pages to draw")
    arguments = parser.parse_args()
    for name in ("Vera", "VeraBd"):
        registerFont(TTFont(name, f"{name}.ttf"))
    for chosen in arguments.sets:
        truth = arguments.folder / chosen
        truth.mkdir(parents=True)
        for seed in arguments.seeds:
            for name, kind in sets[chosen](seed).items():
                if any(part in name for part in arguments.only):
                    TRAPS["Report"](kind, Random(f"{name} {seed}")).write(truth / f"{name}-{seed}.pdf")
        extract(sorted(truth.glob("*.pdf")), truth / "results")
        command = [sys.executable, SHARED / "score.py", truth, truth / "results", "--each", "--show-wrong"]
        *pages, total = subprocess.run(
            command, capture_output=True, text=True, check=True
        ).stdout.splitlines()
        faults = [line for line in pages if "recovered=1.0 wrong=0 " not in line]
        print(*faults, f"{chosen}: {total}", sep="\n", flush=True)


if __name__ == "__main__":
    main()
