"""Small files that claim, or unpack to, far more than a reader could hold."""

import io
import struct
import zipfile
import zlib

import openpyxl
import pymupdf
from PIL import Image

from pdfexorcist_tests.drawn_pages import drawn, table, with_content

POINTS_IN_200_INCHES = 14_400
ODS_SHEET = """<?xml version="1.0" encoding="UTF-8"?>
<office:document-content xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0" office:version="1.2">
<office:body><office:spreadsheet><table:table table:name="Sheet">{}</table:table>
</office:spreadsheet></office:body></office:document-content>"""


def poster():
    """A table in the corner of a 200-inch page."""
    return drawn(table, (POINTS_IN_200_INCHES,) * 2)


def png_header(side):
    def chunk(kind, content):
        return (
            struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(99))) + chunk(b"IEND", b"")


def tiff_with_a_vast_second_frame(side):
    frames = [Image.new("L", (width, width), "white") for width in (64, 77)]
    frames[0].save(stream := io.BytesIO(), "TIFF", save_all=True, append_images=frames[1:])
    content = stream.getvalue()
    for tag in (256, 257):  # width and height
        content = content.replace(struct.pack("<HHII", tag, 4, 1, 77), struct.pack("<HHII", tag, 4, 1, side))
    return content


def pdf_with_picture(side):
    pdf = pymupdf.open(stream=drawn(table))
    Image.new("L", (8, 8)).save(stream := io.BytesIO(), "PNG")
    picture = pdf[0].insert_image((0, 0, 400, 300), stream=stream.getvalue())
    for key in ("Width", "Height"):
        pdf.xref_set_key(picture, key, str(side))
    return pdf.tobytes()


def pdf_with_pages(count):
    pdf = pymupdf.open(stream=drawn(table))
    tree = int(pdf.xref_get_key(pdf.pdf_catalog(), "Pages")[1].split()[0])
    pages = [pdf.get_new_xref() for _ in range(count)]
    for page in pages:
        pdf.update_object(page, f"<< /Type /Page /Parent {tree} 0 R /MediaBox [0 0 612 792] >>")
    kids = " ".join(f"{page} 0 R" for page in pages)
    pdf.update_object(tree, f"<< /Type /Pages /Count {count} /Kids [{kids}] >>")
    return pdf.tobytes()


def pdf_with_characters(count):
    lines = b"(%s) '\n" % (b"1" * 1000) * (count // 1000)
    return with_content(b"BT /F1 0.5 Tf 0.01 TL 10 290 Td " + lines + b"ET")


def pdf_that_never_ends(levels=12):
    """Each of its forms draws the next ten times."""
    pdf = pymupdf.open(stream=drawn(table))
    content, resources = b"", "<< >>"
    for _ in range(levels):
        form = pdf.get_new_xref()
        pdf.update_object(form, f"<< /Subtype /Form /BBox [0 0 9 9] /Resources {resources} >>")
        pdf.update_stream(form, content + b" ")
        content, resources = b"/X Do " * 10, f"<< /XObject << /X {form} 0 R >> >>"
    pdf.xref_set_key(pdf[0].xref, "Resources", resources)
    pdf.update_stream(pdf[0].get_contents()[0], content)
    return pdf.tobytes()


def workbook(far_cell=None, claimed=None, merged=None):
    """Three rows, with a value far away, or a range that it only claims, or a merged range."""
    book = openpyxl.Workbook()
    for row in (["District", "Homes"], ["Ashford", 12], ["Belmouth", 30]):
        book.active.append(row)
    book.save(stream := io.BytesIO())
    with zipfile.ZipFile(stream) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    sheet = members["xl/worksheets/sheet1.xml"].decode()
    if far_cell:
        row = f'<row r="{far_cell.lstrip("ABCDEFX")}"><c r="{far_cell}"><v>1</v></c></row>'
        sheet = sheet.replace("</sheetData>", f"{row}</sheetData>")
    if claimed:
        sheet = sheet.replace('ref="A1:B3"', f'ref="{claimed}"')
    if merged:
        sheet = sheet.replace(
            "</sheetData>", f'</sheetData><mergeCells><mergeCell ref="{merged}"/></mergeCells>'
        )
    return _zipped(members | {"xl/worksheets/sheet1.xml": sheet})


def ods_with_one_cell_repeated(rows, columns, kind="float"):
    cell = f'<table:table-cell table:number-columns-repeated="{columns}" office:value-type="{kind}" '
    cell += 'office:value="1"><text:p>1</text:p></table:table-cell>'
    row = f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'
    return _zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": ODS_SHEET.format(row),
        }
    )


def _zipped(members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()
