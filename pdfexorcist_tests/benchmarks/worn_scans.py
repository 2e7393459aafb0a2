"""Write seeded tables of counts as an office's black-and-white scanner leaves them, with truth for score.py.

python -m pdfexorcist_tests.benchmarks.worn_scans DIR [--seed N] [--count N]
"""

import argparse
import io
import json
from pathlib import Path

import cv2
import numpy as np
import pymupdf
from PIL import Image

PLACES = "Alder Birch Cedar Dover Elm Fulton Glen Holly Ivy Juniper Kirk Liberty Maple North Oak Pine"
KINDS = ["Creek", "Hill", "Grove", "Mills", "Point", "Ridge", "Springs", "Hall"]
CHOICES = ["Adams", "Baker", "Clark", "Davis", "Evans", "Foster", "Grant", "Hayes"]
FAULTS = ["thin", "heavy", "wavy", "dusty", "streaked", "screened", "fax"]
FINE_DPI = 600


def counts(rng):
    """Rows that add up both ways, with many small figures."""
    sizes = rng.choice([1, 3, 12, 150, 900], len(CHOICES) - 1)
    body = rng.integers(0, sizes + 1, (len(PLACES.split()), len(sizes)))
    body = np.column_stack([body, body.sum(axis=1)])
    spell = "{:,}" if rng.random() < 0.5 else "{}"
    labels = [*(f"{place} {rng.choice(KINDS)}" for place in PLACES.split()), "Total"]
    rows = [
        [label, *map(spell.format, row)] for label, row in zip(labels, [*body, body.sum(axis=0)], strict=True)
    ]
    return [["Precinct", *CHOICES[: len(sizes)], "Total"], *rows]


def printed(rows, rng, shaded):
    """In a grid or between a few rules, which the figures may touch."""
    font, size = rng.choice(["tiro", "tiro", "helv", "cour"]), rng.uniform(7.5, 9.5)
    pitch, pad, lift = size * rng.uniform(1.15, 1.5), rng.choice([-0.2, 0.3, 3]), rng.choice([0.4, 1.2, 2.2])
    grid, edges = rng.random() < 0.4, [30, *np.arange(len(rows[0])) * 5 * size + 30 + 11 * size]
    page = pymupdf.open().new_page(width=edges[-1] + 30, height=len(rows) * pitch + 80)
    page.insert_text((30, 32), "General election: official count", fontname=font, fontsize=13)
    for n, row in enumerate(rows):
        y = 50 + (n + 1) * pitch
        if shaded and n % 2:
            page.draw_rect((30, y - pitch, edges[-1], y), color=None, fill=(0.86,))
        if grid or n in (0, len(rows) - 2):
            page.draw_line((30, y), (edges[-1], y), width=0.6)
        for col, text in enumerate(row):
            x = edges[col + 1] - pad - pymupdf.get_text_length(text, font, size) if col else 33
            page.insert_text((x, y - lift), text, fontname=font, fontsize=size)
    for x in edges if grid else (edges[1], edges[5], edges[-1]):
        page.draw_line((x, 50), (x, y), width=0.6)
    page.draw_line((30, 50), (edges[-1], 50), width=0.6)
    return page


def worn(page, rng, fault):
    ink = 1 - np.asarray(page.get_pixmap(dpi=FINE_DPI, colorspace="gray").pil_image(), np.float32) / 255
    y, x = np.indices(ink.shape, np.float32)
    if fault == "screened":
        ink = (ink > 0.5 + 0.25 * (np.cos((x + y) / 1.7) + np.cos((x - y) / 1.7))).astype(np.float32)
    skew, sway = np.radians(rng.uniform(-1.2, 1.2)), 9 if fault == "wavy" else 2
    across = x + skew * (y - y.mean()) + sway * np.sin(y / 330 + rng.uniform(0, 6))
    down = y - skew * (x - x.mean()) + sway * np.sin(x / 520 + rng.uniform(0, 6))
    ink = cv2.remap(ink, across.astype(np.float32), down.astype(np.float32), cv2.INTER_LINEAR)
    step = rng.choice([2, 3, 3])
    steps = (3, 4) if fault == "fax" else (step, step)
    ink = cv2.GaussianBlur(ink, (0, 0), 1.4)[:: steps[1], :: steps[0]]
    ink = ink + rng.normal(0, 0.07, ink.shape)
    black = ink > {"thin": 0.58, "heavy": 0.24}.get(fault, 0.42)
    for _ in range({"dusty": 400}.get(fault, 15)):
        top, left = rng.integers(black.shape)
        black[top : top + rng.integers(1, 4), left : left + rng.integers(1, 4)] = True
    if fault == "streaked":
        for left in rng.integers(black.shape[1], size=3):
            black[:, left] = rng.random(len(black)) < 0.97
    return Image.fromarray(~black)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=2 * len(FAULTS))
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for n in range(args.count):
        rng, fault = np.random.default_rng([args.seed, n]), FAULTS[n % len(FAULTS)]
        rows = counts(rng)
        page = printed(rows, rng, fault == "screened")
        worn(page, rng, fault).save(picture := io.BytesIO(), "PNG")
        path = args.folder / f"{fault}-{args.seed}-{n}.pdf"
        with pymupdf.open() as pdf:
            sheet = pdf.new_page(width=page.rect.width, height=page.rect.height)
            sheet.insert_image(sheet.rect, stream=picture.getvalue(), keep_proportion=False)
            pdf.save(path, deflate=True)
        path.with_suffix(".json").write_text(json.dumps({"tables": [{"page": 1, "rows": rows}]}))


if __name__ == "__main__":
    main()
