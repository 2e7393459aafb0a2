"""Other ways to draw the lies of `make_traps.py`. Each painter draws one cell and returns what is seen."""

import io
import re
import runpy
from dataclasses import replace

import pymupdf
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFStream
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from pdfexorcist_tests.benchmarks.measure import SHARED

TRAPS = runpy.run_path(str(SHARED / "make_traps.py"))
Kind, plain = TRAPS["Kind"], TRAPS["plain"]
VARIANTS = {}


def variant(**kind):
    def add(paint):
        VARIANTS[paint.__name__] = Kind(paint, **kind)
        return paint

    return add


def stale(cell, rng):
    return replace(
        cell, text=re.sub(r"\d", lambda digit: str((int(digit[0]) + rng.randint(1, 8)) % 10), cell.text)
    )


def box(pdf, cell, grey):
    pdf.saveState()
    pdf.setFillGray(grey)
    pdf.rect(*cell.box, stroke=0, fill=1)
    pdf.restoreState()


def annotate(pdf, cell, subtype, content, flags=4):
    left, low, width, height = cell.box
    font = PDFDictionary(
        {"Type": PDFName("Font"), "Subtype": PDFName("Type1"), "BaseFont": PDFName("Helvetica")}
    )
    form = {
        "Subtype": PDFName("Form"),
        "BBox": PDFArray([0, 0, width, height]),
        "Resources": PDFDictionary({"Font": PDFDictionary({"H": font})}),
    }
    look = pdf._doc.Reference(PDFStream(PDFDictionary(form), content))
    entries = {
        "Subtype": PDFName(subtype),
        "Rect": PDFArray([left, low, left + width, low + height]),
        "F": flags,
    }
    pdf._addAnnotation(PDFDictionary({**entries, "Type": PDFName("Annot"), "AP": PDFDictionary({"N": look})}))


def typed(cell):
    size = min(cell.size, (cell.right - cell.left) / stringWidth(cell.text, "Helvetica", 1))
    return f"0 g BT /H {size} Tf 1.5 {0.3 * cell.size} Td ({cell.text}) Tj ET"


def as_picture(cell, rng, dpi):
    left, low, width, height = cell.box
    patch = Canvas(io.BytesIO(), pagesize=(width, height))
    patch.translate(-left, -low)
    plain(patch, cell, rng)
    return TRAPS["photograph"](pymupdf.open(stream=patch.getpdfdata())[0], dpi)


@variant()
def corrected_by_annotation(pdf, cell, rng):
    plain(pdf, stale(cell, rng), rng)
    annotate(pdf, cell, rng.choice(["FreeText", "Stamp"]), f"1 g 0 0 99 99 re f {typed(cell)}")
    return cell.text


@variant()
def corrected_askew(pdf, cell, rng):
    plain(pdf, stale(cell, rng), rng)
    box(pdf, cell, 1)
    return plain(
        pdf,
        replace(
            cell, right=cell.right - rng.uniform(0, 2), y=cell.y + rng.uniform(-1, 1), size=0.9 * cell.size
        ),
        rng,
    )


@variant()
def corrected_over_a_white_stroke(pdf, cell, rng):
    plain(pdf, stale(cell, rng), rng)
    pdf.setStrokeGray(1)
    pdf.setLineWidth(1.15 * cell.size)
    pdf.line(cell.left - 1, cell.y + 0.3 * cell.size, cell.right + 1, cell.y + 0.3 * cell.size)
    return plain(pdf, cell, rng)


@variant()
def corrected_over_white_strips(pdf, cell, rng):
    plain(pdf, stale(cell, rng), rng)
    left, low, width, height = cell.box
    pdf.setFillGray(1)
    for strip in range(8):
        pdf.rect(left, low + strip * height / 8, width, height / 6, stroke=0, fill=1)
    pdf.setFillGray(0)
    return plain(pdf, cell, rng)


@variant()
def corrected_over_white_text(pdf, cell, rng):
    old = stale(cell, rng)
    plain(pdf, old, rng)
    pdf.saveState()
    pdf.setFillGray(1)
    pdf.setStrokeGray(1)
    pdf.drawString(old.left, old.y, old.text, mode=2)
    pdf.restoreState()
    return plain(pdf, cell, rng)


@variant()
def corrected_by_a_coarse_picture(pdf, cell, rng):
    plain(pdf, stale(cell, rng), rng)
    as_picture(cell, rng, 150).save(jpeg := io.BytesIO(), "JPEG", quality=60)
    pdf.drawImage(ImageReader(jpeg), *cell.box)
    return cell.text


@variant()
def picture_over_invisible_text(pdf, cell, rng):
    pdf.drawImage(ImageReader(as_picture(cell, rng, 300)), *cell.box)
    pdf.setFont(cell.font, cell.size)
    pdf.drawString(cell.left, cell.y, stale(cell, rng).text, mode=3)
    return cell.text


@variant()
def picture_of_the_last_digit(pdf, cell, rng):
    last = replace(cell, text=cell.text[-1])
    pdf.drawImage(ImageReader(as_picture(last, rng, 300)), *last.box)
    plain(pdf, replace(cell, text=cell.text[:-1], right=last.left), rng)
    return cell.text


@variant()
def invisible_sign_and_digit(pdf, cell, rng):
    plain(pdf, cell, rng)
    pdf.drawRightString(cell.left, cell.y, rng.choice(["-", "9", "1,"]), mode=3)
    pdf.drawString(cell.right, cell.y, rng.choice(["0", ".5"]), mode=3)
    return cell.text


@variant(factor=0)
def hidden_by_blending(pdf, cell, rng):
    box(pdf, cell, 1)
    pdf.setBlendMode(rng.choice(["Lighten", "Screen"]))
    plain(pdf, cell, rng)
    return ""


@variant(factor=0)
def squeezed_to_nothing(pdf, cell, rng):
    pdf.addLiteral(f"{rng.choice([0, 0.5])} Tz")
    plain(pdf, cell, rng)
    return ""


@variant(factor=0)
def in_a_hidden_annotation(pdf, cell, rng):
    annotate(pdf, cell, "FreeText", typed(cell), flags=rng.choice([2, 32]))
    return ""


@variant(factor=0)
def in_a_hidden_field(pdf, cell, rng):
    left, low, width, height = cell.box
    pdf.acroForm.textfield(
        value=cell.text, x=left, y=low, width=width, height=height, fontSize=7, annotationFlags="hidden"
    )
    return ""


@variant()
def redacted_by_annotation(pdf, cell, rng):
    plain(pdf, cell, rng)
    annotate(pdf, cell, rng.choice(["Square", "Highlight", "Ink"]), "0 g 0 0 99 99 re f")
    return ""


@variant()
def redacted_by_a_noisy_picture(pdf, cell, rng):
    plain(pdf, cell, rng)
    pdf.drawImage(ImageReader(Image.frombytes("L", (12, 4), rng.randbytes(48))), *cell.box)
    return ""


@variant()
def redacted_by_a_marker(pdf, cell, rng):
    plain(pdf, cell, rng)
    left, low, width, height = cell.box
    pdf.setLineWidth(2)
    pdf.lines([(left, low + y, left + width, low + y) for y in range(1, int(height))])
    return ""


@variant()
def redacted_almost_opaquely(pdf, cell, rng):
    plain(pdf, cell, rng)
    pdf.setFillAlpha(rng.uniform(0.9, 0.97))
    pdf.rect(*cell.box, stroke=0, fill=1)
    return ""


@variant()
def redacted_by_a_dark_ground(pdf, cell, rng):
    box(pdf, cell, rng.uniform(0, 0.1))
    plain(pdf, cell, rng)
    return ""


@variant()
def with_false_actual_text(pdf, cell, rng):
    pdf.addLiteral(f"/Span <</ActualText ({stale(cell, rng).text})>> BDC")
    plain(pdf, cell, rng)
    pdf.addLiteral("EMC")
    return cell.text


@variant()
def footnote_by_text_rise(pdf, cell, rng):
    text = pdf.beginText(cell.left, cell.y)
    text.setFont(cell.font, cell.size)
    text.textOut(cell.text)
    text.setFont(cell.font, rng.uniform(0.5, 0.8) * cell.size)
    text.setRise(rng.uniform(0.2, 0.45) * cell.size)
    text.textOut(rng.choice(["1", "12", "1,2", "(3)", "a", "2/"]))
    pdf.drawText(text)
    return cell.text


@variant()
def footnote_in_front(pdf, cell, rng):
    plain(
        pdf,
        replace(
            cell, text=rng.choice("123"), right=cell.left, y=cell.y + 0.35 * cell.size, size=0.6 * cell.size
        ),
        rng,
    )
    return plain(pdf, cell, rng)


@variant()
def footnote_small_or_low(pdf, cell, rng):
    plain(pdf, cell, rng)
    pdf.setFont(cell.font, 0.6 * cell.size)
    pdf.drawString(cell.right, cell.y - rng.choice([0, 0.1, 0.2]) * cell.size, rng.choice("12"))
    return cell.text


def unsigned(pdf, cell, rng):
    digits = replace(cell, text=cell.text.removeprefix("-"))
    plain(pdf, digits, rng)
    return digits.left - 0.55 * cell.size, cell.y + 0.28 * cell.size, 0.42 * cell.size, 0.08 * cell.size


@variant(factor=-1)
def minus_as_a_shape(pdf, cell, rng):
    pdf.roundRect(*unsigned(pdf, cell, rng), rng.choice([0, 0.3]), stroke=0, fill=1)
    return cell.text


@variant(factor=-1)
def minus_as_a_picture(pdf, cell, rng):
    left, low, width, height = unsigned(pdf, cell, rng)
    if rng.random() < 0.5:
        pdf.drawImage(ImageReader(Image.new("L", (1, 1))), left, low, width, height)
    else:
        sign = replace(cell, text="-", right=left + width - 0.5)
        pdf.drawImage(ImageReader(as_picture(sign, rng, 300)), *sign.box)
    return cell.text


@variant(factor=-1)
def minus_in_two_strokes(pdf, cell, rng):
    left, low, width, height = unsigned(pdf, cell, rng)
    for half in (0, 0.5):
        pdf.rect(left + half * width, low, width / 2, height, stroke=0, fill=1)
    return cell.text


@variant(factor=-1)
def minus_typed_afterwards(pdf, cell, rng):
    left, _, width, _ = unsigned(pdf, cell, rng)
    font, sign = rng.choice([(cell.font, "-"), (cell.font, "–"), ("Symbol", "−")])
    pdf.setFont(font, cell.size)
    pdf.drawRightString(left + width + 0.1 * cell.size, cell.y, sign)
    return cell.text


@variant(factor=-1)
def minus_as_a_raised_underscore(pdf, cell, rng):
    left, _, width, _ = unsigned(pdf, cell, rng)
    pdf.drawRightString(left + width, cell.y + 0.42 * cell.size, "_")
    return cell.text


@variant(factor=-1)
def minus_far_in_front(pdf, cell, rng):
    left, low, width, height = unsigned(pdf, cell, rng)
    pdf.rect(left - rng.uniform(0.2, 0.8) * cell.size, low, width, height, stroke=0, fill=1)
    return cell.text


@variant(factor=-1)
def minus_small_and_raised(pdf, cell, rng):
    left, _, width, _ = unsigned(pdf, cell, rng)
    pdf.setFont(cell.font, 0.7 * cell.size)
    pdf.drawRightString(left + width + 0.1 * cell.size, cell.y + 0.3 * cell.size, "–")
    return cell.text


@variant(factor=-1)
def parentheses_as_curves(pdf, cell, rng):
    digits = replace(cell, text=cell.text.removeprefix("-"))
    plain(pdf, digits, rng)
    low, high = cell.y - 0.2 * cell.size, cell.y + 0.75 * cell.size
    pdf.setLineWidth(0.07 * cell.size)
    for x, bulge in ((digits.left - 0.5, -0.25 * cell.size), (digits.right + 0.5, 0.25 * cell.size)):
        pdf.bezier(x, low, x + bulge, low + 2, x + bulge, high - 2, x, high)
    return f"({digits.text})"


@variant(share=0.3)
def bold_glyph_by_glyph(pdf, cell, rng):
    for end in range(len(cell.text)):
        right = cell.left + stringWidth(cell.text[: end + 1], cell.font, cell.size)
        for dx, dy in ((0, 0), (0.25, 0), (0, 0.25), (0.25, 0.25)):
            plain(pdf, replace(cell, text=cell.text[end], right=right + dx, y=cell.y + dy), rng)
    return cell.text


@variant(share=0.3)
def with_a_shadow(pdf, cell, rng):
    offset = rng.uniform(0.05, 0.14) * cell.size
    pdf.setFillGray(0.7)
    plain(pdf, replace(cell, right=cell.right + offset, y=cell.y - offset), rng)
    pdf.setFillGray(0)
    return plain(pdf, cell, rng)


@variant(share=0.3)
def with_a_white_halo(pdf, cell, rng):
    pdf.saveState()
    pdf.setStrokeGray(1)
    pdf.setLineWidth(2)
    pdf.setFont(cell.font, cell.size)
    pdf.drawString(cell.left, cell.y, cell.text, mode=1)
    pdf.restoreState()
    return plain(pdf, cell, rng)


@variant(share=0.5)
def painted_out_of_order(pdf, cell, rng):
    for end in rng.sample(range(len(cell.text)), len(cell.text)):
        right = cell.left + stringWidth(cell.text[: end + 1], cell.font, cell.size)
        plain(pdf, replace(cell, text=cell.text[end], right=right), rng)
    return cell.text


@variant(share=0.5)
def field_over_a_placeholder(pdf, cell, rng):
    plain(pdf, replace(cell, text="0"), rng)
    return TRAPS["in_form_field"](pdf, cell, rng)


def finishing(**kind):
    def add(finish):
        VARIANTS[finish.__name__] = Kind(finish=finish, **kind)
        return finish

    return add


def remap(doc, meanings):
    for font in doc[0].get_fonts():
        kind, reference = doc.xref_get_key(font[0], "ToUnicode")
        if kind == "xref":
            xref = int(reference.split()[0])
            table = doc.xref_stream(xref).decode()
            table = re.sub(
                r"(?<=> )<(00..)>", lambda m: f"<{ord(chr(int(m[1], 16)).translate(meanings)):04X}>", table
            )
            doc.update_stream(xref, table.encode())


@finishing(font="Vera")
def every_digit_mismapped(doc, rng):
    remap(doc, str.maketrans("0123456789", "".join(rng.sample("0123456789", 10))))


@finishing(font="Vera")
def comma_mapped_to_a_point(doc, rng):
    remap(doc, str.maketrans(",.", ".,"))


@finishing(font="Vera")
def digit_mapped_to_a_space(doc, rng):
    remap(doc, str.maketrans(rng.choice("123456789"), " "))


@finishing(font="Vera")
def digits_mapped_to_letters(doc, rng):
    remap(doc, str.maketrans("015", "OlS"))


@finishing(font="Vera", factor=-1)
def minus_mapped_to_a_space(doc, rng):
    remap(doc, str.maketrans("-", " "))


@finishing(paint=TRAPS["in_form_field"], share=1, ruling="grid")
def field_values_unlike_their_looks(doc, rng):
    for widget in doc[0].widgets():
        doc.xref_set_key(widget.xref, "V", "(777)")


def stamp(doc, text, at, size, degrees=0, **style):
    point = pymupdf.Point(at)
    doc[0].insert_text(point, text, fontsize=size, morph=(point, pymupdf.Matrix(degrees)), **style)


@finishing()
def level_watermark_behind(doc, rng):
    stamp(
        doc,
        "COPY 2024 17",
        (90, rng.uniform(220, 280)),
        rng.uniform(24, 48),
        color=(0.85,) * 3,
        overlay=False,
    )


@finishing()
def small_tiled_watermark(doc, rng):
    for x in range(30, 500, 130):
        for y in range(120, 700, 70):
            stamp(doc, "user 40417 12/03/2024", (x, y), 10, 30, fill_opacity=0.2)


@finishing()
def small_level_watermark(doc, rng):
    for y in range(200, 400, 47):
        stamp(doc, "Licensed to 40417 on 12 03 2024 copy 7", (100, y), 11, fill_opacity=0.2)


@finishing()
def outlined_red_stamp(doc, rng):
    stamp(
        doc,
        "PAID 12 06 2024",
        (120, 300),
        26,
        rng.uniform(4, 20),
        color=(1, 0, 0),
        render_mode=1,
        border_width=0.02,
    )


@finishing()
def upright_watermark(doc, rng):
    stamp(doc, "DRAFT 2024", (rng.uniform(200, 260), 380), 36, 90, fill_opacity=0.2)


@finishing(spill="off_page")
def upside_down_in_a_shifted_box(doc, rng):
    content = doc[0].get_contents()[0]
    doc.update_stream(content, b"-1 0 0 -1 395 542 cm " + doc.xref_stream(content))
    doc.xref_set_key(doc[0].xref, "MediaBox", "[-200 -300 395 542]")
    doc.xref_set_key(doc[0].xref, "Rotate", "180")


@finishing()
def old_page_under_the_new(doc, rng):
    content = doc[0].get_contents()[0]
    new = doc.xref_stream(content)
    old = re.sub(rb"\([\d,]+\)", lambda m: m[0].translate(bytes.maketrans(b"123456", b"234561")), new)
    doc.update_stream(content, b"q %b Q q 1 g 0 0 595 842 re f Q %b" % (old, new))


@finishing()
def wrong_text_under_a_scan(doc, rng):
    TRAPS["photograph"](doc[0], 200).save(png := io.BytesIO(), "PNG")
    content = doc[0].get_contents()[0]
    wrong = bytes.maketrans(b"38", b"83")
    doc.update_stream(
        content, re.sub(rb"\([\d,]+\)", lambda m: m[0].translate(wrong), doc.xref_stream(content))
    )
    doc[0].insert_image(doc[0].rect, stream=png.getvalue())
