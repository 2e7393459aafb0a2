import re

import pymupdf
import pytest

from pdfexorcist_assets.model.glyphs import Trait, unpack
from pdfexorcist_assets.pipeline.page import read_page
from pdfexorcist_tests.drawn_pages import ROWS, drawn, page_of, runner_for, sound, table, texts, with_content


def remapped(paint, change):
    """Set in an embedded font whose map to Unicode has been through `change`."""
    pdf = pymupdf.open(stream=drawn(lambda canvas: (canvas.setFont("Vera", 10), paint(canvas))))
    for font in pdf[0].get_fonts():
        kind, reference = pdf.xref_get_key(font[0], "ToUnicode")
        if kind == "xref":
            xref = int(reference.split()[0])
            claimed = re.sub(
                rb"> <00(..)>", lambda m: b"> <%04X>" % ord(change(chr(int(m[1], 16)))), pdf.xref_stream(xref)
            )
            pdf.update_stream(xref, claimed)
    return pdf.tobytes()


def swapping(a, b):
    return lambda character: {a: b, b: a}.get(character, character)


@pytest.mark.parametrize("pair", ["17", "38", "56", "68", "09", ",.", "2-"])
def test_the_ink_witness_reads_the_glyph_and_not_its_name(tmp_path, pair):
    source = remapped(lambda canvas: canvas.drawString(40, 200, "-1,234.567890"), swapping(*pair))
    glyphs = unpack(runner_for(tmp_path, source).read("ink", 1).glyphs)
    assert glyphs.text == "-1,234.567890"
    assert set(glyphs[glyphs.has(Trait.MISMAPPED)].text) == set(pair)


def test_a_number_in_a_mismapped_font_is_read_from_its_pixels(tmp_path):
    page = page_of(tmp_path, remapped(table, swapping("3", "9")))
    assert sound(page) == [text for row in ROWS for text in row]
    word = page.words[texts(page).index("1,377")]
    assert word.from_pixels
    assert {ballot.text for ballot in word.ballots if "pdfium" in ballot.engines} == {"1,977"}


def test_without_ocr_a_mismapped_number_is_not_verified(tmp_path):
    runner = runner_for(tmp_path, remapped(table, swapping("3", "9")))
    runner.lost = {(name, 1): "it crashed" for name in runner.names("ocr")}
    page = read_page(runner, 1, lambda _: True)
    assert "1,204" in sound(page)
    assert not {"1,377", "1,977"} & set(sound(page))


@pytest.mark.parametrize("garble", [lambda c: chr(ord(c) + 3), lambda c: chr(0xF000 + ord(c))])
def test_a_page_of_garbled_text_is_read_as_a_scan_though_its_sketch_is_not_wanted(tmp_path, garble):
    runner = runner_for(tmp_path, remapped(table, garble))
    runner.lost = {(name, 1): "left out" for name in runner.names("ocr")}
    assert read_page(runner, 1, lambda _: False).scanned


@pytest.mark.parametrize("font", ["tiit", "tibi", "cobo", "coit", "hebi", "cjk", "symb", "zadb"])
def test_other_typefaces_raise_no_alarm(tmp_path, font):
    pdf = pymupdf.open()
    writer = pymupdf.TextWriter((page := pdf.new_page()).rect)
    writer.append((40, 100), "0123456789 -1.5% (4,2) Quick brown fox; vexed jigs", pymupdf.Font(font))
    writer.write_text(page)
    glyphs = unpack(runner_for(tmp_path, pdf.tobytes()).read("ink", 1).glyphs)
    assert glyphs.text.startswith("0123456789")
    assert not glyphs.has(Trait.MISMAPPED).any()


def test_a_type_3_font_of_any_scale_is_read_at_its_printed_size(tmp_path):
    pdf = pymupdf.open(stream=with_content(b"BT /T 0.1 Tf 100 200 Td (1717) Tj 40 0 Td (71) Tj ET"))

    def glyph(outline):
        pdf.update_object(xref := pdf.get_new_xref(), "<<>>")
        pdf.update_stream(xref, b"56 0 0 0 50 72 d1 " + outline + b" f")
        return f"{xref} 0 R"

    one = glyph(b"26 0 m 35 0 l 35 72 l 28 72 l 10 56 l 10 50 l 26 58 l")
    seven = glyph(b"4 72 m 50 72 l 50 64 l 23 0 l 13 0 l 40 63 l 4 63 l")
    font = (
        "<< /Type /Font /Subtype /Type3 /FontBBox [0 0 56 72] /FontMatrix [1 0 0 1 0 0] /FirstChar 49 "
        "/LastChar 55 /Widths [56 0 0 0 0 0 56] /Encoding << /Differences [49 /one 55 /seven] >> "
        f"/CharProcs << /one {one} /seven {seven} >> >>"
    )
    pdf.xref_set_key(pdf[0].xref, "Resources", f"<< /Font << /T {font} >> >>")
    page = page_of(tmp_path, pdf.tobytes())
    assert sound(page) == ["1717", "71"]
    assert page.words[0].size == pytest.approx(10, abs=0.5)


def test_a_ligature_that_its_font_calls_by_one_letter_is_restored(tmp_path):
    source = remapped(lambda canvas: canvas.drawString(40, 200, "Paciﬁc"), lambda c: c)
    pdf = pymupdf.open(stream=source)
    for xref in range(1, pdf.xref_length()):
        if pdf.xref_is_stream(xref) and b"<FB01>" in (stream := pdf.xref_stream(xref)):
            pdf.update_stream(xref, stream.replace(b"<FB01>", b"<0069>"))
    page = page_of(tmp_path, pdf.tobytes())
    assert sound(page) == ["Pacific"]
    assert [ballot.text for ballot in page.words[0].ballots] == ["Pacific", "Paciic"]
