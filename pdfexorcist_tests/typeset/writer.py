"""Set a page for LibreOffice Writer."""

from base64 import b64encode
from html import escape

from pdfexorcist_tests.typeset.blocks import GUTTER, Columns, Text
from pdfexorcist_tests.typeset.charts import Chart
from pdfexorcist_tests.typeset.grid import Grid
from pdfexorcist_tests.typeset.opendocument import ALIGN, COVERED, OpenDocument, element, points, table_cell

BLANK = Text("", 2, before=0)


class WriterDocument(OpenDocument):
    kind, master, suffix = "text", "Standard", "fodt"

    def running(self, left, right):
        return self._paragraph(Text(left, 8, before=0, right=right), self.page.room)

    def body(self):
        return self._blocks([*self.page.blocks, BLANK], self.page.room)

    def _blocks(self, blocks, room):
        return "".join(self._block(block, room) for block in blocks)

    def _block(self, block, room):
        match block:
            case Grid():
                return self._table(block)
            case Chart():
                image = element(
                    "draw:image", element("office:binary-data", b64encode(block.svg().encode()).decode())
                )
                size = {"svg_width": points(block.width), "svg_height": points(block.height)}
                return element("text:p", element("draw:frame", image, text_anchor_type="as-char", **size))
            case Columns():
                columns = element("style:columns", fo_column_count=2, fo_column_gap=points(GUTTER))
                return element(
                    "text:section",
                    self._blocks([BLANK, *block.left], self.page.half),
                    self._paragraph(BLANK, 0, fo_break_before="column"),
                    self._blocks(block.right, self.page.half),
                    text_style_name=self.style("section", inside=columns),
                    text_name="columns",
                )
        return self._paragraph(block, room)

    def _paragraph(self, block, room, **more):
        hang = 24 * bool(block.bullet)
        dots = {"style_leader_style": "dotted", "style_leader_text": "."} if block.leaders else {}
        stop = element("style:tab-stop", style_position=points(room - hang), style_type="right", **dots)
        style = self.style(
            "paragraph",
            self.font(block.size, block.bold),
            inside=element("style:tab-stops", stop if block.right else ""),
            fo_margin_top=points(block.before),
            fo_text_align=ALIGN[block.align],
            fo_margin_left=points(hang),
            fo_text_indent=points(-hang),
            **more,
        )
        before, after = (
            f"{block.bullet}<text:tab/>" * bool(hang),
            f"<text:tab/>{block.right}" * bool(block.right),
        )
        return element("text:p", before, escape(block.text), after, text_style_name=style)

    def _cell(self, grid, cell):
        size, turn = grid.look.size, 90 if cell.rotated else None
        style = self.style(
            "paragraph",
            self.font(size, cell.bold, cell.italic, cell.colour, style_text_rotation_angle=turn),
            parent="Table_20_Heading" if grid.roles[cell.row] == "header" and self.page.header_tags else None,
            fo_text_align=ALIGN[cell.align],
            fo_text_indent=points(-cell.hanging * size),
            fo_margin_left=points((cell.indent + cell.hanging) * size),
        )
        paragraph = element("text:p", self.cell_text(cell), text_style_name=style)
        return table_cell(
            self.style("table-cell", **self.cell_properties(grid, cell)), paragraph, cell.rows, cell.cols
        )

    def _table(self, grid):
        rows = [[COVERED] * len(grid.kinds) for _ in grid.roles]
        for cell in grid.cells:
            rows[cell.row][cell.col] = self._cell(grid, cell)
        lines = [element("table:table-row", *row) for row in rows]
        if top := sum(role in ("title", "header") for role in grid.roles) * self.page.header_tags:
            lines[:top] = [element("table:table-header-rows", *lines[:top])]
        style = self.style(
            "table",
            style_width=points(sum(grid.widths)),
            table_align=grid.align,
            fo_margin_top="4pt",
            table_border_model="collapsing",
        )
        return element("table:table", self.columns(grid.widths), *lines, table_style_name=style)
