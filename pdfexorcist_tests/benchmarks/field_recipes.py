"""Score the recipes `change-orders` and `ad-orders` against their truth.

python -m pdfexorcist_tests.benchmarks.field_recipes change-orders DIR   # PDFs, each with its JSON
python -m pdfexorcist_tests.benchmarks.field_recipes change-orders DIR --scan 200
python -m pdfexorcist_tests.benchmarks.field_recipes ad-orders DIR       # PDFs and truth.csv
"""

import argparse
import csv
import io
import json
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import pymupdf
from PIL import Image, ImageFilter

from pdfexorcist_assets.export.record import to_record
from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.recipes import load_recipe

DATA = Path(__file__).parents[2] / "data"
MAX_SKEW_DEGREES, BLUR_PIXELS, GRAIN_LEVELS, JPEG_QUALITY = 1.5, 0.6, 26, 60

# What a reason must say of each fault.
REASONS = {
    "wrong-line": '"quantity * rate = amount" fails',
    "wrong-total": '"sum(amount) = total" fails',
    "missing-page": '"sum(amount) = total" fails',
    "no-total": "Field total is missing",
    "no-number": "Field number is missing",
    "unknown-unit": "is not one of",
}


def scanned(path, folder, dpi):
    """As from an office scanner: skewed, soft, grainy and compressed."""
    random = Random(path.name)
    with pymupdf.open(path) as source, pymupdf.open() as scan:
        for page in source:
            image = page.get_pixmap(dpi=dpi, colorspace="gray").pil_image()
            skew = random.uniform(-MAX_SKEW_DEGREES, MAX_SKEW_DEGREES)
            image = image.rotate(skew, Image.Resampling.BICUBIC, fillcolor=255)
            levels = np.asarray(image.filter(ImageFilter.GaussianBlur(BLUR_PIXELS)))
            grain = np.random.default_rng(random.getrandbits(32)).integers(GRAIN_LEVELS, size=levels.shape)
            jpeg = io.BytesIO()
            Image.fromarray((levels - grain).clip(0).astype("uint8")).save(jpeg, "JPEG", quality=JPEG_QUALITY)
            sheet = scan.new_page(width=page.rect.width, height=page.rect.height)
            sheet.insert_image(sheet.rect, stream=jpeg.getvalue())
        scan.save(folder / path.name, no_new_id=True)
    return folder / path.name


def score_change_order(path, record):
    truth = json.loads(path.with_suffix(".json").read_text("utf-8"))
    items = [{k: v for k, v in row.items() if k != "_page"} for row in record["tables"]["items"] or ()]
    pairs = [(truth["fields"], record["fields"]), *zip(truth["items"], items, strict=False)]
    misread = [
        (read[key], right) for true, read in pairs for key, right in true.items() if read[key] != right
    ]
    if record["route"] == "publish":
        exact = truth["kind"] == "clean" and not misread and len(items) == len(truth["items"])
        return "clean, published exactly" if exact else "PUBLISHED WRONG", misread
    if truth["kind"] == "clean":
        return "clean, held", record["reasons"]
    named = any(REASONS[truth["kind"]] in reason for reason in record["reasons"])
    return (
        ("faulty, held for its fault", ())
        if named
        else ("faulty, held for another reason", record["reasons"])
    )


def score_ad_order(path, record):
    with (path.parent / "truth.csv").open(encoding="utf-8") as file:
        truth = next(row for row in csv.DictReader(file) if row["document"] == path.name)
    if record["route"] != "publish":
        return "held", record["reasons"]
    differing = {name: (read, truth[name]) for name, read in record["fields"].items() if read != truth[name]}
    right = differing.keys() <= {"advertiser"}
    return "published as labelled" if right else "PUBLISHED UNLIKE ITS LABEL", differing


def main():
    scorers = {"change-orders": score_change_order, "ad-orders": score_ad_order}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("recipe", choices=scorers)
    parser.add_argument("paths", nargs="+", type=Path, help="folders or PDFs")
    parser.add_argument("--scan", type=int, metavar="DPI", help="print and scan each document first")
    parser.add_argument("--cache", type=Path, help="keeps the engines' readings between runs")
    args = parser.parse_args()
    recipe, outcomes = load_recipe(DATA / args.recipe / "recipe.toml"), Counter()
    files = [
        file for path in args.paths for file in (sorted(path.glob("*.pdf")) if path.is_dir() else [path])
    ]
    with Session(cache=args.cache) as session, TemporaryDirectory() as folder:
        for path in files:
            document = session.identify(scanned(path, Path(folder), args.scan) if args.scan else path)
            record = to_record(judge(session.vote(document, recipe), recipe), recipe)
            outcome, detail = scorers[args.recipe](path, record.model_dump(mode="json"))
            outcomes[outcome] += 1
            if detail:
                print(f"{path}: {outcome}: {detail}", flush=True)
    for outcome, count in outcomes.most_common():
        print(f"{count:4} {outcome}")


if __name__ == "__main__":
    main()
