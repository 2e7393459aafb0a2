"""What it costs to refuse an input just past each limit, under a cap on memory and on CPU time.

python -m pdfexorcist_tests.benchmarks.limits
"""

import io
import math
import os
import sys
import tempfile
from pathlib import Path

from PIL import Image

from pdfexorcist_assets.model.document import Limits
from pdfexorcist_tests.benchmarks.measure import EXORCIST, measure
from pdfexorcist_tests.samples import oversized
from pdfexorcist_tests.samples.clinic_visits import PLAIN_RECIPE, edition
from pdfexorcist_tests.test_limits import REFUSED, capped_process

LIMITS = Limits()


def picture(pixels):
    """Real pixels, which could be decoded."""
    side = math.isqrt(pixels) + 1
    Image.new("1", (side, side), 1).save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def with_check(check):
    return PLAIN_RECIPE.replace("adults + children", check).encode()


def cases(folder):
    """The name of each, the command's words, and what its message must say."""

    def file(name, content):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        return folder / name

    def extract(*words):
        return "extract", *words, "--out", folder / "out"

    usual = file("group/inbox/usual.pdf", edition())
    yield "A usual document", extract(usual), "ready to publish"
    os.truncate(large := file("large.pdf", b"%PDF-1.7"), LIMITS.file_mb * 10**6 + 1)
    yield "file_mb", extract(large), "limit file_mb"
    yield "pages", extract(file("pages.pdf", oversized.pdf_with_pages(LIMITS.pages + 1))), "limit pages"
    vast = file("vast.png", picture(LIMITS.image_megapixels * 10**6))
    yield "image_megapixels", extract(vast), "limit image_megapixels"
    dense = file("dense.pdf", oversized.pdf_with_characters(LIMITS.page_characters + 1000))
    yield "page_characters", extract(dense), "limit page_characters"
    far = file("far.xlsx", oversized.workbook(far_cell=f"AX{LIMITS.workbook_cells // 50 + 1}"))
    yield "workbook_cells", extract(far), "limit workbook_cells"
    yield "megapixels", extract(file("poster.pdf", oversized.poster())), "ready to publish"
    endless = file("endless.pdf", oversized.pdf_that_never_ends())
    yield "page_seconds=1", extract(endless, "--limit", "page_seconds=1"), "limit page_seconds"
    yield "memory_mb=50", extract(endless, "--limit", "memory_mb=50"), "limit memory_mb"
    for name, recipe, cause in (
        ("A recipe's size", b"#" * 2_000_001, "too large for a recipe"),
        ("A check's length", with_check("adults + " * 1112 + "children"), "10,000"),
        ("A check's brackets", with_check("(" * 41 + "adults" + ")" * 41), "deep"),
    ):
        yield name, extract(usual, "--recipe", file("recipe.toml", recipe)), cause
    fix = "fix", usual, "--row", "Ashford", "--column", "district", "--to", "x" * 30_001
    yield "A correction's text", fix, "30,000"
    for name, (make, cause) in REFUSED.items():
        if "limit" in cause and name not in ("huge.pdf", "pages.pdf"):
            yield f"Far past: {name}", extract(file(name, make())), cause


def main():
    missed = 0
    with tempfile.TemporaryDirectory() as scratch:
        for name, words, cause in cases(Path(scratch)):
            with tempfile.TemporaryFile("w+") as output:
                cost = measure(
                    EXORCIST, *words, ok=(0, 1, 2), stdout=output, stderr=output, **capped_process()
                )
                output.seek(0)
                said = " ".join(output.read().split())
            fault = "" if cause in said and "Traceback" not in said else f"MISSED: {said[-200:]}"
            missed += bool(fault)
            print(f"{name:<32}{cost.cpu:6.1f} CPU s{cost.megabytes:7.0f} MB  {fault}", flush=True)
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
