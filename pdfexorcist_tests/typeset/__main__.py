"""Write seeded one-page PDFs through real typesetters, each with a JSON of its tables and traits.

    python -m pdfexorcist_tests.typeset OUT --seed 1 --count 400

A page that overflows, or cuts or overlaps its words, is replaced by another. On Debian the programs are in
chromium, libreoffice-writer, libreoffice-calc, texlive-latex-recommended, texlive-fonts-recommended and
lmodern, and the fonts in fonts-liberation, fonts-dejavu-core, fonts-crosextra-carlito,
fonts-crosextra-caladea, fonts-open-sans and fonts-urw-base35. A seed gives the same pages with the same ones.
"""

import argparse
import json
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from pdfexorcist_tests.typeset import chromium, latex
from pdfexorcist_tests.typeset.calc import CalcDocument
from pdfexorcist_tests.typeset.page import Page
from pdfexorcist_tests.typeset.proof import flaw
from pdfexorcist_tests.typeset.writer import WriterDocument

# The program, the function that prints with it, and its share of the pages.
TYPESETTERS = {
    "latex": ("pdflatex", latex.print_pages, 28),
    "chromium": ("chromium", chromium.print_pages, 30),
    "writer": ("soffice", WriterDocument.print_pages, 24),
    "calc": ("soffice", CalcDocument.print_pages, 18),
}
ROUNDS = 5
SPARE_PAGES = 3  # in a round that replaces pages, since starting a typesetter costs more than they do


def generate(out, seed, count, typesetters=tuple(TYPESETTERS)):
    """Write the pages, and return how many were dropped for each reason."""
    out.mkdir(parents=True, exist_ok=True)
    dropped, shares = Counter(), sum(TYPESETTERS[name][2] for name in typesetters)
    with tempfile.TemporaryDirectory() as scratch:
        for name in typesetters:
            _, print_pages, share = TYPESETTERS[name]
            wanted, tried = round(count * share / shares), 0
            count, shares = count - wanted, shares - share
            for attempt in range(ROUNDS):
                if not wanted:
                    break
                numbers = range(tried, tried := tried + wanted + (SPARE_PAGES + wanted // 5) * bool(attempt))
                pages = [Page(f"{seed}/{name}/{number}", name) for number in numbers]
                printed = list(print_pages(pages, Path(tempfile.mkdtemp(dir=scratch))))
                for number, page, pdf in zip(numbers, pages, printed, strict=True):
                    if reason := flaw(page, pdf):
                        dropped[f"{name}: {reason}"] += 1
                    elif wanted:
                        path, wanted = out / f"{name}-{seed}-{number:04}.pdf", wanted - 1
                        path.write_bytes(pdf)
                        path.with_suffix(".json").write_text(
                            json.dumps(page.truth(), ensure_ascii=False), "utf-8"
                        )
            if wanted:
                raise RuntimeError(f"{name} spoils too many pages: {dict(dropped)}")
    return dropped


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=400)
    parser.add_argument("--typesetters", nargs="+", choices=TYPESETTERS, default=list(TYPESETTERS))
    args = parser.parse_args()
    for name in args.typesetters:
        if not shutil.which(program := TYPESETTERS[name][0]):
            parser.error(f"{program} is not on PATH. Install it, or leave {name} out of --typesetters.")
    for reason, count in sorted(generate(args.out, args.seed, args.count, args.typesetters).items()):
        print(f"Dropped {count:4}  {reason}")


if __name__ == "__main__":
    main()
