"""Set a page as a sheet for LibreOffice Calc."""

from collections import namedtuple
from html import escape
from itertools import accumulate, pairwise

from pdfexorcist_tests.typeset.blocks import GUTTER, Columns
from pdfexorcist_tests.typeset.grid import Grid
from pdfexorcist_tests.typeset.opendocument import ALIGN, COVERED, OpenDocument, element, points, table_cell

SheetCell = namedtuple("SheetCell", "row rows left right style text")  # left and right are in points


class CalcDocument(OpenDocument):
    """Tables that share a sheet share its columns, so each cell is merged over those that it covers."""

    kind, master, suffix = "spreadsheet", "Default", "fods"

    def running(self, left, right):
        style = self.style("text", fo_font_family=self.page.font, fo_font_size="8pt", fo_color="#000000")
        return "".join(
            element(
                f"style:region-{side}",
                element("text:p", element("text:span", escape(text), text_style_name=style)),
            )
            for side, text in (("left", left), ("right", right))
        )

    def body(self):
        self.cells, self.heights = [], {}
        self._place(self.page.blocks, 0, 0, self.page.room)
        edges = sorted({0, *(x for cell in self.cells for x in (cell.left, cell.right))})
        rows = [[element("table:table-cell")] * (len(edges) - 1) for _ in self.heights]
        for cell in self.cells:
            first, last = edges.index(cell.left), edges.index(cell.right)
            for row in rows[cell.row : cell.row + cell.rows]:
                row[first:last] = [COVERED] * (last - first)
            text = element("text:p", cell.text)
            rows[cell.row][first] = table_cell(
                cell.style, text, cell.rows, last - first, office_value_type="string"
            )
        lines = [self.columns(right - left for left, right in pairwise(edges))]
        for n, row in enumerate(rows):
            style = self.style(
                "table-row", style_row_height=points(self.heights[n]), style_use_optimal_row_height="false"
            )
            lines.append(element("table:table-row", *row, table_style_name=style))
        return element("table:table", *lines, table_name="Sheet1")

    def _place(self, blocks, row, left, room):
        """Lay blocks downward from a row, and return the next free one."""
        for block in blocks:
            if isinstance(block, Columns):
                sides = (block.left, 0), (block.right, self.page.half + GUTTER)
                row = max(self._place(side, row, round(x), self.page.half) for side, x in sides)
                continue
            place = self._place_grid if isinstance(block, Grid) else self._place_text
            for height in place(block, row, left, room):
                self.heights[row] = max(height, self.heights.get(row, 0))
                row += 1
        return row

    def _place_text(self, block, row, left, room):
        style = self.style(
            "table-cell",
            element("style:paragraph-properties", fo_text_align=ALIGN[block.align]),
            self.font(block.size, block.bold),
            fo_wrap_option="wrap",
            style_vertical_align="middle",
        )
        text = escape(f"{block.text} {block.right}".strip())
        self.cells.append(SheetCell(row, 1, left, left + round(room), style, text))
        return [self.page.tall([block], room) + 4]

    def _place_grid(self, grid, row, left, room):
        size, edges = grid.look.size, [left + round(x) for x in accumulate(grid.widths, initial=0)]
        for cell in grid.cells:
            indent = points(cell.indent * size)
            style = self.style(
                "table-cell",
                element("style:paragraph-properties", fo_text_align=ALIGN[cell.align], fo_margin_left=indent),
                self.font(size, cell.bold, cell.italic, cell.colour),
                style_text_align_source="fix",
                fo_wrap_option="wrap" if cell.wraps else None,
                **({"style_rotation_angle": 90, "style_rotation_align": "none"} if cell.rotated else {}),
                **self.cell_properties(grid, cell),
            )
            ends = edges[cell.col], edges[cell.col + cell.cols]
            self.cells.append(SheetCell(row + cell.row, cell.rows, *ends, style, self.cell_text(cell)))
        return grid.heights
