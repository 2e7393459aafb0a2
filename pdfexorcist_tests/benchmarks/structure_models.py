"""Compare two learned models of table structure: PyMuPDF's layout model and Microsoft's Table Transformer.

    python -m pdfexorcist_tests.benchmarks.structure_models PAGES [--every 2]

PAGES is a folder of one-page PDFs with truths for judge.py. Each model gives rows and columns, whose cells
are filled with the page's words. Run it from an environment of its own, with torch, transformers<5, pillow,
pymupdf and pymupdf-layout. The Table Transformer's weights are downloaded from Hugging Face on first use.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from bisect import bisect
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy
import pymupdf
import pymupdf.layout
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from transformers import TableTransformerConfig, TableTransformerForObjectDetection

from pdfexorcist_tests.benchmarks.measure import SHARED

DETECTION = "microsoft/table-transformer-detection"
STRUCTURE = "microsoft/table-transformer-structure-recognition-v1.1-all"
PAGE_PIXELS, TABLE_PIXELS = 800, 1000  # on the longer side
LEAST_SCORE = 0.5
MARGIN = 5  # points around a table's picture
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # of ImageNet's colours
# The detector's backbone is stored under timm's names. Renaming them spares timm and torchvision.
BACKBONE_NAMES = [
    (r"model\.conv1", "model.embedder.embedder.convolution"),
    (r"model\.bn1", "model.embedder.embedder.normalization"),
    (r"model\.layer(\d)", lambda match: f"model.encoder.stages.{int(match[1]) - 1}.layers"),
    (r"\.conv(\d)", lambda match: f".layer.{int(match[1]) - 1}.convolution"),
    (r"\.bn(\d)", lambda match: f".layer.{int(match[1]) - 1}.normalization"),
    (r"downsample\.0", "shortcut.convolution"),
    (r"downsample\.1", "shortcut.normalization"),
]


def load_detector():
    labels = {0: "table", 1: "table rotated"}
    model = TableTransformerForObjectDetection(
        TableTransformerConfig.from_pretrained(STRUCTURE, num_queries=15, id2label=labels)
    )
    weights = {}
    for name, tensor in load_file(hf_hub_download(DETECTION, "model.safetensors")).items():
        for pattern, replacement in BACKBONE_NAMES:
            name = re.sub(pattern, replacement, name)
        weights[name] = tensor
    model.load_state_dict({name: tensor for name, tensor in weights.items() if "num_batches" not in name})
    return model.eval()


def detect(model, page, area, pixels):
    """What the model finds in an area of the page, likeliest first, as labels and boxes."""
    zoom = pixels / max(area.width, area.height)
    picture = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), clip=area)
    colours = numpy.frombuffer(picture.samples, numpy.uint8).reshape(picture.height, picture.width, 3)
    with torch.inference_mode():
        result = model(torch.tensor((colours / 255 - MEAN) / DEVIATION).float().permute(2, 0, 1)[None])
    scores, labels = result.logits[0].softmax(-1)[:, :-1].max(-1)
    to_page = pymupdf.Matrix(area.width, 0, 0, area.height, area.x0, area.y0)
    found = []
    for n in scores.argsort(descending=True)[: int((scores > LEAST_SCORE).sum())]:
        x, y, width, height = result.pred_boxes[0, n].tolist()
        box = pymupdf.Rect(x - width / 2, y - height / 2, x + width / 2, y + height / 2) * to_page
        found.append((model.config.id2label[int(labels[n])], box))
    return found


def distinct(boxes):
    """Drop each box that lies mostly inside a likelier one."""
    kept = []
    for box in boxes:
        if all((box & other).get_area() < box.get_area() / 2 for other in kept):
            kept.append(box)
    return kept


def middle(box):
    return pymupdf.Point((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)


def fill(page, area, ys, xs, spans=()):
    """The grid that lines at `ys` and `xs` make. A spanning cell's words go to each column that it covers."""
    grid = [[[] for _ in range(len(xs) + 1)] for _ in range(len(ys) + 1)]
    centres = [(left + right) / 2 for left, right in pairwise([area.x0, *xs, area.x1])]
    for word in page.get_text("words", sort=True):
        if (point := middle(word)) in area:
            row, span = bisect(ys, point.y), next((span for span in spans if point in span), None)
            covered = [n for n, x in enumerate(centres) if span and span.x0 < x < span.x1]
            for col in covered or [bisect(xs, point.x)]:
                grid[row][col].append(word[4])
    return [[" ".join(cell) for cell in row] for row in grid]


def recognise(model, page, box):
    area = (box + (-MARGIN, -MARGIN, MARGIN, MARGIN)) & page.rect
    found = detect(model, page, area, TABLE_PIXELS)
    rows, columns, spans = (
        distinct(box for label, box in found if label == f"table {name}")
        for name in ("row", "column", "spanning cell")
    )
    ys = [(above.y1 + below.y0) / 2 for above, below in pairwise(sorted(rows, key=lambda box: box.y0))]
    xs = [(left.x1 + right.x0) / 2 for left, right in pairwise(sorted(columns, key=lambda box: box.x0))]
    return fill(page, area, sorted(ys), sorted(xs), spans)


def layout_tables(page):
    page.get_layout(return_raw=True)
    groups = (group for group in page.layout_information or [] if group["class_name"] == "table")
    return [
        (pymupdf.Rect(group["group_bbox"]), group["table_grid"])
        for group in groups
        if group.get("table_grid")
    ]


def upright(file):
    """Both models are spared sideways pages."""
    page = pymupdf.open(file)[0]
    page.set_rotation(0)
    lines = (line for block in page.get_text("dict")["blocks"] for line in block.get("lines", []))
    direction = Counter(tuple(map(round, line["dir"])) for line in lines).most_common(1)[0][0]
    page.set_rotation({(0, -1): 90, (0, 1): 270}.get(direction, 0))
    page.remove_rotation()
    return page


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("pages", type=Path)
    parser.add_argument(
        "--every", type=int, default=1, help="take every Nth page, in the order of their names"
    )
    args = parser.parse_args()
    torch.set_num_threads(1)
    detector, recogniser = (
        load_detector(),
        TableTransformerForObjectDetection.from_pretrained(STRUCTURE).eval(),
    )
    readers = {
        "PyMuPDF layout": lambda page: [
            fill(
                page, box, sorted(box.y0 + y for y in grid.h_lines), sorted(box.x0 + x for x in grid.v_lines)
            )
            for box, grid in layout_tables(page)
        ],
        "Table Transformer": lambda page: [
            recognise(recogniser, page, box)
            for box in distinct(box for _, box in detect(detector, page, page.rect, PAGE_PIXELS))
        ],
        "Layout's boxes, Transformer's cells": lambda page: [
            recognise(recogniser, page, box) for box, _ in layout_tables(page)
        ],
    }
    files = sorted(args.pages.glob("*.pdf"))[:: args.every]
    for name, read in readers.items():
        with tempfile.TemporaryDirectory() as truths, tempfile.TemporaryDirectory() as results:
            start = time.process_time()
            for file in files:
                truth, tables = file.with_suffix(".json"), [{"rows": rows} for rows in read(upright(file))]
                Path(truths, truth.name).write_bytes(truth.read_bytes())
                Path(results, truth.name).write_text(json.dumps({"tables": tables}))
            print(f"\n{name}: {(time.process_time() - start) / len(files):.2f} CPU s a page", flush=True)
            subprocess.run(
                [sys.executable, SHARED / "judge.py", truths, results, "--peer", "--each"], check=True
            )


if __name__ == "__main__":
    main()
