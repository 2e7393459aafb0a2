"""Set pages as HTML, and print them from one Chromium."""

from html import escape

from pdfexorcist_tests.browsers import chromium
from pdfexorcist_tests.typeset.blocks import GUTTER, Columns, Text
from pdfexorcist_tests.typeset.charts import Chart
from pdfexorcist_tests.typeset.grid import Grid

STYLE = """* {print-color-adjust: exact; box-sizing: border-box} body, p {margin: 0} sup {line-height: 0}
table {border-collapse: collapse; table-layout: fixed; margin-top: 4pt} svg {display: block; margin-top: 4pt}
.line {display: flex; justify-content: space-between}
.dots {flex: 1; overflow: hidden; white-space: nowrap; width: 0}
.turned {writing-mode: vertical-rl; transform: rotate(180deg); display: inline-block}"""


def _cell(grid, cell, tag):
    look, (left, right) = grid.look, grid.padding(cell)
    left += (cell.indent + cell.hanging) * look.size
    style = [
        f"padding:{look.pad_y}em {right:.1f}pt {look.pad_y}em {left:.1f}pt",
        f"text-align:{cell.align};vertical-align:{cell.valign};font-weight:{700 if cell.bold else 400}",
        *(f"border-{side}:{width}pt solid #{look.rule_colour}" for side, width in cell.borders.items()),
        *[f"text-indent:-{cell.hanging}em"] * bool(cell.hanging),
        *["font-style:italic"] * cell.italic,
        *["white-space:nowrap"] * (not cell.wraps),
        *[f"background:#{cell.fill};color:#{cell.colour}"] * bool(cell.fill),
    ]
    text = escape(cell.text) + f"<sup>{cell.mark}</sup>" * bool(cell.mark) + cell.filler
    text = f"<span class=turned>{text}</span>" if cell.rotated else text
    return f"<{tag} rowspan={cell.rows} colspan={cell.cols} style='{';'.join(style)}'>{text}</{tag}>"


def _table(page, grid):
    rows = []
    for role, cells in zip(grid.roles, grid.by_row(), strict=True):
        tag = "th" if role == "header" and page.header_tags else "td"
        rows.append(f"<tr style='height:1em'>{''.join(_cell(grid, cell, tag) for cell in cells)}</tr>")
    style = f"width:{sum(grid.widths):.1f}pt;font-size:{grid.look.size}pt;line-height:{grid.look.leading}"
    columns = "".join(f"<col style='width:{width}pt'>" for width in grid.widths)
    style += ";margin-inline:auto" * (grid.align == "center")
    return f"<table style='{style}'>{columns}{''.join(rows)}</table>"


def _block(page, block):
    match block:
        case Grid():
            return _table(page, block)
        case Chart():
            return block.svg()
        case Columns():
            sides = ("".join(_block(page, each) for each in side) for side in (block.left, block.right))
            boxes = "".join(f"<div style=flex:1>{side}</div>" for side in sides)
            return f"<div class=line style='gap:{GUTTER}pt'>{boxes}</div>"
    style = f"font-size:{block.size}pt;padding-top:{block.before}pt;text-align:{block.align};"
    style += f"font-weight:{700 if block.bold else 400}"
    if not block.bullet and not block.right:
        return f"<p style='{style}'>{escape(block.text) or '&nbsp;'}</p>"
    bullet = f"<span style='min-width:24pt'>{block.bullet}</span>" * bool(block.bullet)
    dots = "." * int((page.room - 70) / block.size / 0.62 - len(block.text)) * block.leaders
    rest = f"<span class=dots style='text-align:right'>{dots}</span>{block.right}"
    return f"<p class=line style='{style}'>{bullet}<span>{escape(block.text)}</span>{rest}</p>"


def _html(page):
    head, foot = (
        _block(page, Text(ends[0], 8, before=0, right=ends[1])) if ends else ""
        for ends in (page.head, page.foot)
    )
    return (
        f"<!doctype html><meta charset=utf-8>"
        f"<style>@page {{size:{page.width}pt {page.height}pt;margin:{page.margin}pt}}{STYLE}</style>"
        f"<body style=\"font-family:'{page.font}';line-height:1.2\">"
        f"<header style='height:20pt'>{head}</header>"
        f"<main style='min-height:{page.height - 2 * page.margin - 36}pt'>"
        f"{''.join(_block(page, block) for block in page.blocks)}</main>"
        f"<footer>{foot}</footer>"
    )


def print_pages(pages, folder):
    with chromium() as browser:
        tab = browser.new_page()
        for page in pages:
            tab.set_content(_html(page), timeout=0)
            yield tab.pdf(prefer_css_page_size=True, print_background=True, tagged=page.tagged)
