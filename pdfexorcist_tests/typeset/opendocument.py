"""What Writer's and Calc's flat OpenDocument files share, and how LibreOffice prints them."""

import json
import subprocess
from html import escape

NAMESPACES = {
    f"xmlns_{prefix}": f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"
    for prefix, name in {
        **{name: name for name in ("office", "style", "text", "table")},
        "draw": "drawing",
        "fo": "xsl-fo-compatible",
        "svg": "svg-compatible",
    }.items()
}
ALIGN = {"left": "start", "right": "end", "center": "center", "justify": "justify"}
SIDES = ("top", "bottom", "left", "right")
COVERED = "<table:covered-table-cell/>"
FILES_PER_CALL = 200


def element(name, /, *children, **attributes):
    """The attribute fo_font_size is written fo:font-size, and one that is None is left out."""
    written = "".join(
        f' {key.replace("_", ":", 1).replace("_", "-")}="{value}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{''.join(children)}</{name}>"


def points(length):
    return f"{length:.1f}pt"


def table_cell(style, paragraph, rows, cols, **more):
    spans = {"table_number_rows_spanned": rows, "table_number_columns_spanned": cols}
    return element("table:table-cell", paragraph, table_style_name=style, **spans, **more)


class OpenDocument:
    """A subclass gives its kind, master page and suffix, its body and its running heads."""

    def __init__(self, page):
        self.page, self.styles = page, {}

    def style(self, family, *more, inside="", parent=None, **properties):
        own = element(f"style:{family}-properties", inside, **properties)
        return self.styles.setdefault((family, own + "".join(more), parent), f"s{len(self.styles)}")

    def font(self, size, bold=False, italic=False, colour="000000", **more):
        return element(
            "style:text-properties",
            fo_font_family=self.page.font,
            fo_font_size=points(size),
            fo_color=f"#{colour}",
            fo_font_weight="bold" if bold else "normal",
            fo_font_style="italic" if italic else "normal",
            **more,
        )

    def cell_text(self, cell):
        raised = self.style("text", style_text_position="super 58%")
        mark = element("text:span", cell.mark, text_style_name=raised) if cell.mark else ""
        return escape(cell.text) + mark + cell.filler

    def cell_properties(self, grid, cell):
        look = grid.look
        padding = (look.pad_y * look.size,) * 2 + grid.padding(cell)
        return {
            **{
                f"fo_border_{side}": f"{width}pt solid #{look.rule_colour}"
                for side, width in cell.borders.items()
            },
            **{f"fo_padding_{side}": points(pad) for side, pad in zip(SIDES, padding, strict=True)},
            "fo_background_color": f"#{cell.fill}" if cell.fill else None,
            "style_vertical_align": cell.valign,
        }

    def columns(self, widths):
        styles = (self.style("table-column", style_column_width=points(width)) for width in widths)
        return "".join(element("table:table-column", table_style_name=style) for style in styles)

    def _layout(self):
        page = self.page
        paper = element(
            "style:page-layout-properties",
            fo_page_width=points(page.width),
            fo_page_height=points(page.height),
            style_print_orientation="landscape" if page.width > page.height else "portrait",
            **{f"fo_margin_{side}": points(page.margin - 2) for side in SIDES},
        )
        margins = {f"fo_margin_{side}": "0pt" for side in SIDES}
        band = element("style:header-footer-properties", fo_min_height="18pt", **margins)
        bands = element("style:header-style", band), element("style:footer-style", band)
        return element("style:page-layout", paper, *bands, style_name="page")

    def xml(self):
        body = element("office:body", element(f"office:{self.kind}", self.body()))
        running = [
            element(name, self.running(*ends)) if ends else element(name, style_display="false")
            for name, ends in (("style:header", self.page.head), ("style:footer", self.page.foot))
        ]
        master = element("style:master-page", *running, style_name=self.master, style_page_layout_name="page")
        styles = [
            element(
                "style:style",
                properties,
                style_name=name,
                style_family=family,
                style_parent_style_name=parent,
            )
            for (family, properties, parent), name in self.styles.items()
        ]
        return '<?xml version="1.0" encoding="UTF-8"?>' + element(
            "office:document",
            element("office:styles"),
            element("office:automatic-styles", *styles, self._layout()),
            element("office:master-styles", master),
            body,
            **NAMESPACES,
            office_version="1.3",
            office_mimetype=f"application/vnd.oasis.opendocument.{self.kind}",
        )

    @classmethod
    def print_pages(cls, pages, folder):
        files = [folder / f"{n}.{cls.suffix}" for n in range(len(pages))]
        for file, page in zip(files, pages, strict=True):
            file.write_text(cls(page).xml(), encoding="utf-8")
        profile = f"-env:UserInstallation={(folder.parent / 'profile').as_uri()}"
        for tagged in True, False:
            names = [file.name for file, page in zip(files, pages, strict=True) if page.tagged == tagged]
            options = json.dumps({"UseTaggedPDF": {"type": "boolean", "value": str(tagged).lower()}})
            target = f"pdf:{pages[0].typesetter}_pdf_Export:{options}"
            for start in range(0, len(names), FILES_PER_CALL):
                command = ["soffice", profile, "--headless", "--convert-to", target]
                command += names[start : start + FILES_PER_CALL]
                subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return [file.with_suffix(".pdf").read_bytes() for file in files]
