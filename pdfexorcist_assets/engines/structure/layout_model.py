"""PyMuPDF's learned layout model. It is slow, so it is loaded and asked only on doubt."""

from itertools import pairwise
from typing import Any

import pymupdf

from pdfexorcist_assets.engines.scene.open_pdf import open_pdf
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.layout import SeenCell, SeenTable


class LayoutModelReader:
    def __init__(self, document: Document, settings: Settings) -> None:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        # A copy of its own, since pages are turned upright in it.
        self._pdf: pymupdf.Document = open_pdf(document.path, document.name, settings.password)

    def tables(self, page: int) -> tuple[SeenTable, ...]:
        sheet = self._pdf[page - 1]
        if sheet.rotation:
            sheet.remove_rotation()
        sheet.get_layout(return_raw=True)
        tables = []
        groups: list[dict[str, Any]] = sheet.layout_information or []
        for group in groups:
            if group["class_name"] == "table" and (grid := group.get("table_grid")):
                box = Box(*map(float, group["group_bbox"]))
                ys = box.top, *sorted(box.top + float(y) for y in grid.h_lines), box.bottom
                xs = box.x0, *sorted(box.x0 + float(x) for x in grid.v_lines), box.x1
                cells = (
                    SeenCell(Box(x0, top, x1, bottom), row, col)
                    for row, (top, bottom) in enumerate(pairwise(ys))
                    for col, (x0, x1) in enumerate(pairwise(xs))
                )
                tables.append(SeenTable(tuple(cells)))
        return tuple(tables)

    def close(self) -> None:
        self._pdf.close()
