"""Turn a page so that sideways text reads upright, and turn what is found there back."""

from collections.abc import Sequence
from dataclasses import replace

from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.layout import Layout, SeenTable
from pdfexorcist_assets.model.page import Fill, Page, Rule


def turn_box(box: Box, angle: int, page: Page) -> Box:
    """Where a box of `page` lies once the text that reads at `angle` is upright."""
    x0, top, x1, bottom = box
    if angle == 90:
        return Box(page.height - bottom, x0, page.height - top, x1)
    if angle == 180:
        return Box(page.width - x1, page.height - bottom, page.width - x0, page.height - top)
    if angle == 270:
        return Box(top, page.width - x1, bottom, page.width - x0)
    return box


def turn_page(page: Page, angle: int) -> Page:
    if not angle:
        return page
    width, height = (page.width, page.height) if angle == 180 else (page.height, page.width)
    return replace(
        page,
        width=width,
        height=height,
        words=tuple(
            replace(word, box=turn_box(word.box, angle, page), angle=(word.angle - angle) % 360)
            for word in page.words
        ),
        rules=tuple(Rule(turn_box(rule.box, angle, page)) for rule in page.rules),
        fills=tuple(Fill(turn_box(fill.box, angle, page), fill.colour) for fill in page.fills),
        figures=tuple(turn_box(box, angle, page) for box in page.figures),
    )


def turn_tables(tables: Sequence[SeenTable], angle: int, page: Page) -> Sequence[SeenTable]:
    if not angle:
        return tables
    return [
        replace(
            table, cells=tuple(cell._replace(box=turn_box(cell.box, angle, page)) for cell in table.cells)
        )
        for table in tables
    ]


def turn_back(layout: Layout, angle: int, turned: Page) -> Layout:
    if not angle:
        return layout

    def back(box: Box) -> Box:
        return turn_box(box, 360 - angle, turned)

    doubts = tuple(doubt._replace(box=doubt.box and back(doubt.box)) for doubt in layout.structure.doubts)
    return replace(
        layout,
        box=back(layout.box),
        slots=tuple(replace(slot, box=back(slot.box)) for slot in layout.slots),
        structure=replace(layout.structure, doubts=doubts),
        rivals=tuple(
            (source, tuple(turn_back(one, angle, turned) for one in own)) for source, own in layout.rivals
        ),
    )
