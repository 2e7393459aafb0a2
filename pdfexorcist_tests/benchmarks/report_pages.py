"""Write seeded pages of a report, typeset by Chromium, each with a JSON of its tables.

python -m pdfexorcist_tests.benchmarks.report_pages OUT --seed 1 --count 200

Where layouts.py places every word itself, here a browser decides the widths, the wrapping and the order of
painting. A page that overflows is left out.
"""

import argparse
import json
import re
import subprocess
import tempfile
from html import escape
from pathlib import Path
from random import Random

import pymupdf

from pdfexorcist_tests.benchmarks.layout_tables import PLACES, TAILS, TOPICS
from pdfexorcist_tests.benchmarks.report_tables import figures_table, sentence, text_table, truth

RULE = "0.6pt solid black"
HEADS = f"& {{border-block: {RULE}}} thead {{border-bottom: {RULE}}}"
RULINGS = [
    *[f"td {{border: {RULE}}}"] * 4,
    f"td {{border: {RULE}}} thead td {{background: #ccd}}",
    f"& {{border-collapse: separate; border: {RULE}}} td {{border: {RULE}}}",
    f"td {{border-block: {RULE}}}",
    HEADS,
    f"{HEADS} thead td[colspan] {{border-bottom: {RULE}}} tr.total {{border-top: {RULE}}}",
    f"{HEADS} thead td[colspan] div {{border-bottom: {RULE}}}",
    f"{HEADS} td + td {{border-left: {RULE}}} thead td {{border-bottom: {RULE}}}",
    f"& {{border: {RULE}}} thead {{border-bottom: {RULE}}}",
    f"& {{border: {RULE}}} td {{border-inline: {RULE}}} thead td {{border: {RULE}}}",
    f"{HEADS} td.label {{border-right: {RULE}}}",
    "thead td {background: #246; color: white} tbody tr:nth-child(even) {background: #dde}",
    "td {border: 1.5pt solid white; background: #e4e4f0} thead td {background: #aac}",
    "thead td {font-weight: bold}",
    "thead td div {text-decoration: underline}",
]
BOXED = ("td {border:", "& {border-collapse", f"& {{border: {RULE}}} td", f"{HEADS} td + td")
PLANS = ["single", "single", "single", "stacked", "stacked", "two_columns", "floated", "side_by_side", "none"]
STYLE = """@page {size: A4; margin: 18mm} section {break-after: page} p {margin: 0.7em 0}
table {border-collapse: collapse; break-inside: avoid} .block {margin: 1.4em 0; break-inside: avoid}
sup {line-height: 0} .side {display: flex; justify-content: space-between; gap: 3em}"""


class Sheet:
    def __init__(self, rng: Random):
        self.rng, self.tables = rng, []

    def prose(self, most=4):
        return f"<p>{'. '.join(sentence(self.rng) for _ in range(self.rng.randint(1, most)))}.</p>"

    def filler(self):
        rng = self.rng
        lines = [sentence(rng, 3, 20) for _ in range(rng.randint(2, 4))]
        numbered = "<div style='display: flex'><div style='min-width: 3em'>{}</div><div>{}</div></div>"
        return rng.choice(
            [
                *(self.prose() for _ in range(4)),
                f"<h4>{rng.randint(1, 9)}.2 &emsp; {rng.choice(TOPICS)}</h4>{self.prose()}",
                f"<ol>{''.join(f'<li>{line}' for line in lines)}</ol>",
                "".join(numbered.format(f"4.{n}", f"{line}.") for n, line in enumerate(lines, 1)),
                "".join(numbered.format("•", line) for line in lines),
                f"<div style='border: {RULE}; padding: 0 1em; background: #eee'>{self.prose() * 2}</div>",
                self.chart(),
            ]
        )

    def chart(self):
        rng, marks = self.rng, []
        count, series, kind = rng.randint(3, 7), rng.randint(1, 3), rng.choice(["columns", "bars", "lines"])
        text = "<text x='{:.0f}' y='{:.0f}' text-anchor='{}'>{}</text>".format
        bar = "<rect x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}' fill='#{}'/>".format
        gridded = rng.random() < 0.6
        for n in range(6):
            if kind == "bars":
                marks += [
                    text(60 + 48 * n, 142, "middle", f"{20 * n}%"),
                    bar(60 + 48 * n, 10, 0.5 * gridded, 120, 888),
                ]
            else:
                marks += [
                    text(55, 133 - 24 * n, "end", 20 * n),
                    bar(60, 130 - 24 * n, 240, 0.5 * gridded, 888),
                ]
        for n in range(count):
            x, y, start = 60 + (n + 0.5) * 240 / count, 10 + (n + 0.5) * 120 / count, 60
            marks.append(
                text(55, y + 3, "end", PLACES[n]) if kind == "bars" else text(x, 142, "middle", 2010 + n)
            )
            for colour in ("9ac", "ca8", "8b8")[:series]:
                value = rng.randint(12, 95 // series)
                if kind == "bars":
                    marks += [
                        bar(start, y - 6, 2.4 * value, 12, colour),
                        text(start + 1.2 * value, y + 3, "middle", value),
                    ]
                    start += 2.4 * value
                    continue
                top = 130 - (start - 60) - 1.2 * value
                if kind == "columns":
                    marks += [
                        bar(x - 10, top, 20, 1.2 * value, colour),
                        text(x, top + 0.6 * value + 3, "middle", value),
                    ]
                else:
                    marks += [
                        f"<path d='M{x} {top}l30 5' stroke='#{colour}'/>",
                        text(x, top - 3, "middle", value),
                    ]
                start += 1.2 * value
        frame = f"border: {RULE}" * (rng.random() < 0.5)
        svg = f"<svg width='310' height='150' font-size='9' style='{frame}'>{''.join(marks)}</svg>"
        return f"<div class='block'><b>Figure {rng.randint(1, 9)}. {rng.choice(TOPICS)}</b><br>{svg}</div>"

    def table(self, widest, longest):
        rng = self.rng
        wordy = rng.random() < 0.22
        rows, header_rows = (text_table if wordy else figures_table)(rng, widest, longest)
        figures = rng.choice(["right", "right", "right", "center", "center", "left"])
        names = rng.choice(["left" if wordy else figures, "center"])
        style = f"""& {{font-size: {rng.choice([7.5, 8, 9, 10])}pt;
            width: {rng.choice(["auto", "100%", "85%"])}}}
        td {{padding: {rng.choice([0.1, 0.2, 0.3, 0.5]) + 0.1 * wordy}em {rng.choice([0.4, 0.5, 0.8])}em;
            text-align: left;
            vertical-align: {rng.choice(["top", "top", "middle", "top" if wordy else "bottom"])}}}
        .figure {{text-align: {figures}; white-space: nowrap}}
        .panel {{text-align: center; font-style: italic}}
        thead td {{text-align: {names}; vertical-align: {rng.choice(["top", "middle", "bottom", "bottom"])}}}
        thead td[colspan] {{text-align: center}} thead tr:first-child td:first-child {{text-align: left}}
        thead, .heading, .total {{font-weight: {rng.choice(["bold", "bold", "normal"])}}} """
        style += (ruling := rng.choice(RULINGS))
        self.tables.append(truth(rows, ruling.startswith(BOXED)))
        lines = [f"<tr class='{row[0].kind}'>{''.join(map(_cell, row))}</tr>" for row in rows]
        head, body = "".join(lines[:header_rows]), "".join(lines[header_rows:])
        title = (
            f"Table {rng.randint(1, 20)}. " * (rng.random() < 0.8)
            + f"{rng.choice(TOPICS)} {rng.choice(TAILS)}"
        )
        align = rng.choice(["left", "center"])
        caption = f"<div style='margin-bottom: 0.5em; text-align: {align}'><b>{title}</b></div>"
        note = rng.choice(
            ["", "Source: annual returns, 2021.", f"Note: {sentence(rng)}.", "<sup>a</sup> Estimated."]
        )
        return (
            f"<div class='block'>{caption * (rng.random() < 0.85)}"
            f"<div><style>@scope {{table {{{style}}}}}</style>"
            f"<table><thead>{head}</thead><tbody>{body}</tbody></table></div>"
            f"<div style='font-size: 7pt; margin-top: 0.4em'>{note}</div></div>"
        )

    def compose(self, number):
        rng, plan = self.rng, self.rng.choice(PLANS)
        if plan == "single":
            body = self.filler() + self.table(9, 22) + self.filler()
        elif plan == "stacked":
            body = self.table(7, 10) + self.prose() * (rng.random() < 0.5) + self.table(7, 10) + self.filler()
        elif plan == "two_columns":
            blocks = [
                self.prose(),
                self.filler(),
                self.table(3, 12),
                self.prose(6),
                self.prose(6),
                self.filler(),
            ]
            body = f"<div style='columns: 2; gap: 2em'>{''.join(rng.sample(blocks, len(blocks)))}</div>"
        elif plan == "floated":
            floated = f"<div style='float: right; width: 50%; margin-left: 1.5em'>{self.table(3, 10)}</div>"
            body = self.prose() + floated + "".join(self.prose(6) for _ in range(4))
        elif plan == "side_by_side":
            body = (
                f"{self.prose()}<div class='side'>{self.table(2, 12)}{self.table(2, 12)}</div>{self.filler()}"
            )
        else:
            body = "".join(self.filler() for _ in range(4))
        font = rng.choice(["Liberation Sans", "Liberation Serif", "Liberation Serif", "DejaVu Sans"])
        style = f"font: {rng.choice([9.5, 10, 11])}pt '{font}'; text-align: {rng.choice(['left', 'justify'])}"
        top = "<div class='side' style='font-size: 8pt; margin-bottom: 3em'>"
        top += f"<i>Sheet {number}</i>Annual report</div>"
        return f'<section style="{style}">{top}{body}</section>'


def _cell(cell):
    spans = "".join(
        f" {name}='{n}'" for name, n in (("rowspan", cell.row_span), ("colspan", cell.col_span)) if n > 1
    )
    text = escape(cell.text).replace("\n", "<br>") + f"<sup>{cell.mark}</sup>" * bool(cell.mark)
    return f"<td class='{cell.kind}'{spans}><div style='margin-left: {cell.indent}em'>{text}</div></td>"


def print_html(html: str) -> pymupdf.Document:
    with tempfile.TemporaryDirectory() as folder:
        source, printed = Path(folder, "pages.html"), Path(folder, "pages.pdf")
        source.write_text(html, encoding="utf-8")
        flags = ["--headless", "--no-sandbox", "--no-pdf-header-footer", "--disable-pdf-tagging"]
        flags += ["--disable-background-networking", f"--user-data-dir={folder}", f"--print-to-pdf={printed}"]
        subprocess.run(["chromium", *flags, source.as_uri()], check=True, capture_output=True)
        return pymupdf.open(stream=printed.read_bytes())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    sheets = [Sheet(Random(f"{args.seed}/{n}")) for n in range(args.count)]
    body = "".join(sheet.compose(n) for n, sheet in enumerate(sheets))
    style = f"{STYLE} * {{print-color-adjust: exact}} section {{overflow-x: clip}}"
    pdf = print_html(f"<!doctype html><meta charset='utf-8'><style>{style}</style>{body}")
    texts = ["".join(page.get_text().split()) for page in pdf]
    starts = [re.search(r"Sheet(\d+)", text) for text in texts]
    for index, start in enumerate(starts):
        if not start or not all(starts[index + 1 : index + 2]):
            continue
        tables = sheets[int(start[1])].tables
        if any(
            "".join(cell["text"].split()) not in texts[index] for table in tables for cell in table["cells"]
        ):
            continue
        path, single = args.out / f"page-{int(start[1]):03}.pdf", pymupdf.open()
        single.insert_pdf(pdf, from_page=index, to_page=index)
        single.save(path)
        path.with_suffix(".json").write_text(json.dumps({"tables": tables}), encoding="utf-8")


if __name__ == "__main__":
    main()
