"""The CPU time of a scanned page against that of plain Tesseract on the same page at 300 dpi.

python -m pdfexorcist_tests.benchmarks.scans [SCAN.pdf ...]
"""

import os
import sys
import tempfile
from pathlib import Path

import pymupdf

from pdfexorcist_tests.benchmarks.measure import SHARED, extract, measure, report


def main():
    files = [Path(name) for name in sys.argv[1:]] or sorted((SHARED / "sets" / "scans").glob("*.pdf"))
    if not files:
        sys.exit("Name some scanned PDFs: the real test sets are not in ../shared.")
    # With threads Tesseract spends several times the CPU, which would flatter us.
    os.environ["OMP_THREAD_LIMIT"] = "1"
    plain = []
    with tempfile.TemporaryDirectory() as folder:
        picture = Path(folder, "page.pgm")
        for page in (page for file in files for page in pymupdf.open(file) if page.get_images()):
            page.get_pixmap(dpi=300, colorspace=pymupdf.csGRAY).save(picture)
            plain.append(measure("tesseract", picture, "-", "--dpi", "300", "tsv").cpu)
        ours = extract(files, folder, "--jobs", "1").cpu
    pages = len(plain)
    print(
        f"{pages} pages: {ours / pages:.1f} CPU s each, start-up included; Tesseract {sum(plain) / pages:.1f}"
    )
    report("a scanned page, against plain Tesseract at 300 dpi", ours / sum(plain), "at most 2")


if __name__ == "__main__":
    main()
