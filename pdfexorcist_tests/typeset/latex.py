"""Set pages as one LaTeX document, and cut the result into single pages."""

import subprocess

import pymupdf

from pdfexorcist_tests.typeset.blocks import Columns
from pdfexorcist_tests.typeset.charts import LABEL_SIZE, Chart
from pdfexorcist_tests.typeset.grid import Grid

PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}\usepackage{lmodern,array,booktabs,graphicx}\usepackage[table]{xcolor}
\hoffset=-1in \voffset=-1in \parindent=0pt \emergencystretch=3em \hbadness=10000
\newcommand\size[2]{\fontsize{#1bp}{#2bp}\selectfont}
\begin{document}
"""
ESCAPES = str.maketrans(
    {**{sign: f"\\{sign}" for sign in "$%&#_"}, "−": "$-$", "-": "{-}", "[": "{[}", "*": "{*}"}
)
RAGGED = {"left": r"\raggedright", "center": r"\centering", "right": r"\raggedleft", "justify": ""}


def _content(cell, lines):
    font = (
        r"\bfseries " * cell.bold + r"\itshape " * cell.italic + r"\color{white}" * (cell.colour == "FFFFFF")
    )
    lines = [line.translate(ESCAPES) for line in lines]
    lines[-1] += rf"\textsuperscript{{{cell.mark}}}" * bool(cell.mark)
    if cell.rotated:
        return rf"{font}\rotatebox{{90}}{{{lines[0]}\,}}"
    if len(lines) > 1:
        stack = r"\\".join(lines)
        begin = rf"\begin{{tabular}}[{_position(cell)}]{{@{{}}{cell.align[0]}@{{}}}}"
        return rf"{font}\def\arraystretch{{1}}{begin}{stack}\end{{tabular}}"
    return font + lines[0] + {".": r"\dotfill", "-": cell.filler.translate(ESCAPES)}.get(cell.filler[:1], "")


def _position(cell):
    return {"top": "t", "middle": "c", "bottom": "b"}[cell.valign]


def _cell(grid, cell, shown):
    look, width = grid.look, grid.width_of(cell) - sum(grid.padding(cell))
    indent = rf"\hspace*{{{int(cell.indent)}em}}" * bool(cell.indent)
    if not shown:
        text = ""
    elif len(cell.lines) > 1 and grid.roles[cell.row] != "header":
        shape = rf"{RAGGED[cell.align]}\hyphenpenalty=10000 \leftskip={cell.indent + cell.hanging}em"
        shape += rf"\hspace*{{-{cell.hanging}em}}"
        shape = RAGGED["center"] if cell.align == "center" else shape
        content = _content(cell, [cell.text])
        box = rf"\parbox[{_position(cell)}]{{{width:.1f}bp}}{{{shape}\strut {content}\strut}}"
        text = _padded(box, look)
    elif len(cell.lines) > 1:
        text = _padded(_content(cell, cell.lines), look)
    else:
        text = indent + _content(cell, cell.lines)
    if grid.roles[cell.row] in ("data", "total") and cell.cols == 1 and look.stretch and shown:
        text = rf"\makebox[{max(width, 0):.1f}bp][{cell.align[0]}]{{{text}}}"
    left, right = ("|" * (side in cell.borders) for side in ("left", "right"))
    fill = rf"\cellcolor[HTML]{{{cell.fill}}}" * bool(cell.fill)
    return rf"\multicolumn{{{cell.cols}}}{{{left}{cell.align[0]}{right}}}{{{fill}{text}}}"


def _padded(box, look):
    """A table's struts leave no space around a box of several lines."""
    pad = f"{look.pad_y * look.size:.1f}bp"
    return rf"\raisebox{{0pt}}[\dimexpr\height+{pad}][\dimexpr\depth+{pad}]{{{box}}}"


def _rules(grid, row):
    """The rules under a row."""
    cells = [cell for cell in grid.cells if cell.row + cell.rows == row + 1 and "bottom" in cell.borders]
    booktabs = "columns" not in grid.look.rules and grid.look.ruling != "label_rule"
    if sum(cell.cols for cell in cells) == len(grid.kinds) and (
        not booktabs or grid.roles[row : row + 2] != ["header"] * 2
    ):
        if grid.look.ruling != "booktabs":
            return r"\hline"
        return r"\bottomrule" if row + 1 == len(grid.roles) else r"\midrule"
    command = r"\cmidrule(lr)" if booktabs and grid.roles[row] == "header" else r"\cline"
    return "".join(f"{command}{{{cell.col + 1}-{cell.col + cell.cols}}}" for cell in cells)


def _table(grid):
    look, rows = grid.look, [[] for _ in grid.roles]
    for cell in grid.cells:
        last = grid.roles[cell.row] == "header" and cell.valign != "top"
        for n in range(cell.rows):
            rows[cell.row + n].append((cell.col, _cell(grid, cell, n == (cell.rows - 1 if last else 0))))
    body = "\n".join(
        rf"{'&'.join(text for _, text in sorted(row))}\\{_rules(grid, n)}" for n, row in enumerate(rows)
    )
    top = (r"\toprule" if look.ruling == "booktabs" else r"\hline") * ("top" in look.rules)
    return (
        rf"\par\vskip4bp{{{RAGGED[grid.align]}\size{{{look.size}}}{{{look.size * 1.2:.1f}}}"
        rf"\tabcolsep={look.pad_x * look.size:.1f}bp\arrayrulewidth={min(look.rule, 0.5)}bp"
        rf"\def\arraystretch{{{1 + 1.6 * look.pad_y:.2f}}}"
        rf"\begin{{tabular}}{{{'l' * len(grid.kinds)}}}{top}{body}\end{{tabular}}\par}}"
    )


def _chart(chart):
    def at(x, y):
        return f"({x:.1f},{chart.height - y:.1f})"

    marks = [
        rf"\put{at(x, y + h)}{{\color[HTML]{{{colour}}}\rule{{{w:.1f}bp}}{{{h:.1f}bp}}}}"
        for x, y, w, h, colour in chart.boxes
    ]
    for x0, y0, x1, y1, colour in chart.lines:
        marks.append(
            rf"\put{at(x0, y0)}{{\color[HTML]{{{colour}}}"
            rf"\pdfliteral{{q 0.6 w 0 0 m {x1 - x0:.1f} {y0 - y1:.1f} l S Q}}}}"
        )
    for x, y, anchor, text in chart.labels:
        side = {"start": "l", "middle": "c", "end": "r"}[anchor]
        marks.append(rf"\put{at(x, y)}{{\makebox[0pt][{side}]{{{text.translate(ESCAPES)}}}}}")
    body = "\n".join(marks)
    picture = rf"\begin{{picture}}({chart.width},{chart.height}){body}\end{{picture}}"
    return rf"\par\vskip4bp{{\size{{{LABEL_SIZE}}}{{8}}\unitlength=1bp{picture}\par}}"


def _block(page, block):
    match block:
        case Grid():
            return _table(block)
        case Chart():
            return _chart(block)
        case Columns():
            sides = ("\n".join(_block(page, each) for each in side) for side in (block.left, block.right))
            boxes = (
                rf"\begin{{minipage}}[t]{{{page.half}bp}}\vskip0pt {side}\end{{minipage}}" for side in sides
            )
            return r"\par" + r"\hfill".join(boxes) + r"\par"
    text = block.text.translate(ESCAPES)
    if block.bullet:
        text = rf"\hangindent=24bp\makebox[24bp][l]{{{block.bullet}}}{text}"
    if block.right:
        text += (r"\dotfill " if block.leaders else r"\hfill ") + block.right
    font = rf"\size{{{block.size}}}{{{block.size * 1.2:.1f}}}" + r"\bfseries" * block.bold
    return rf"\par\vskip{block.before}bp{{{font}{RAGGED[block.align]}\leavevmode\strut {text}\par}}"


def _page(page):
    head, foot = (r"\hfill ".join(ends or ("", "")).translate(ESCAPES) for ends in (page.head, page.foot))
    body = "\n".join(_block(page, block) for block in page.blocks)
    box = (
        rf"\begin{{minipage}}[b][{page.height - 2 * page.margin}bp][t]{{{page.room}bp}}"
        rf"\fontfamily{{{page.face}}}\size{{8}}{{10}}"
        rf"\strut {head}\par\vskip8bp {body}\par\vfill\strut {foot}\end{{minipage}}"
    )
    width, height = (page.height, page.width) if page.sideways else (page.width, page.height)
    box = rf"\rotatebox{{90}}{{{box}}}" if page.sideways else box
    placed = rf"\vbox{{\vskip{page.margin}bp\hbox{{\hskip{page.margin}bp{box}}}}}"
    return rf"\pdfpagewidth={width}bp\pdfpageheight={height}bp\shipout{placed}"


def print_pages(pages, folder):
    source = folder / "pages.tex"
    source.write_text(PREAMBLE + "\n".join(map(_page, pages)) + r"\end{document}", encoding="utf-8")
    run = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", source.name],
        cwd=folder,
        capture_output=True,
    )
    if run.returncode:
        raise RuntimeError(run.stdout[-1500:].decode(errors="replace"))
    with pymupdf.open(source.with_suffix(".pdf")) as whole:
        for n in range(len(pages)):
            single = pymupdf.open()
            single.insert_pdf(whole, from_page=n, to_page=n)
            yield single.tobytes()
