import hashlib
import io
import zlib

import pymupdf
import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption

from pdfexorcist_assets.engines.render import page_size, render
from pdfexorcist_assets.engines.survey import identify
from pdfexorcist_assets.model.document import Limits, Settings
from pdfexorcist_assets.model.errors import UnreadableError
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.pipeline.page import read_page
from pdfexorcist_tests.drawn_pages import drawn, page_of, picture, runner_for, sound, table

REPORT = drawn(table)
LOCKED = drawn(table, encrypt=StandardEncryption("sesame"))


def image(format, size=(600, 300), **options):
    Image.effect_mandelbrot(size, (-2, -1, 1, 1), 20).save(stream := io.BytesIO(), format, **options)
    return stream.getvalue()


def identified(tmp_path, content, name="report.pdf", **settings):
    (tmp_path / name).write_bytes(content)
    return identify(tmp_path / name, Settings(**settings))


@pytest.mark.parametrize(
    ("content", "settings", "cause"),
    [
        (b"", {}, "is empty"),
        (b"\n<!DOCTYPE html><html><body>Not found</body></html>", {}, "is a web page"),
        (b"PK\3\4 an archive", {}, "is not a PDF"),
        (REPORT[: len(REPORT) // 2], {}, "is truncated"),
        (REPORT + b"9 0 obj << /Length 500 >> stream\nan update that broke off", {}, "is truncated"),
        (b"%PDF-1.7\nnothing\n%%EOF", {}, "damaged"),
        (LOCKED, {}, "needs a password"),
        (LOCKED, {"password": "barley"}, "password is wrong"),
        (image("PNG")[:900], {}, "truncated image"),
        (image("JPEG")[:2000], {}, "truncated image"),
        (REPORT + bytes(1_000_000), {"limits": Limits(file_mb=1)}, "limit of 1 MB"),
        (REPORT, {"limits": Limits(pages=0)}, "limit of 0"),
        (image("PNG", (1500, 1000)), {"limits": Limits(image_megapixels=1)}, "limit of 1 megapixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_message_with_the_name_and_the_cause(tmp_path, content, settings, cause):
    with pytest.raises(UnreadableError, match=f"^report.pdf.*{cause}"):
        identified(tmp_path, content, **settings)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(UnreadableError, match="gone.pdf cannot be opened"):
        identify(tmp_path / "gone.pdf", Settings())
    with pytest.raises(UnreadableError, match="is not a file"):
        identify(tmp_path, Settings())


@pytest.mark.parametrize(
    ("name", "content", "kind", "pages"),
    [
        ("download", REPORT, "pdf", 1),
        ("padded.pdf", b"\r\n" + REPORT + bytes(5000), "pdf", 1),
        ("scan.pdf", image("JPEG"), "image", 1),
        ("fax.TIF", image("TIFF", save_all=True, append_images=[Image.new("L", (9, 9))]), "image", 2),
        ("rows.CSV", b"a,b\n", "sheet", 1),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_is_known_by_its_content(tmp_path, name, content, kind, pages):
    document = identified(tmp_path, content, name)
    assert (document.kind, document.pages, document.sha256) == (
        kind,
        pages,
        hashlib.sha256(content).hexdigest(),
    )


def test_a_page_with_too_many_characters_is_not_read(tmp_path):
    page = page_of(tmp_path, table, limits=Limits(page_characters=20))
    assert page.words == ()
    assert page.trouble.startswith("it has more than the limit of 20 characters")


def test_a_page_whose_content_breaks_off_is_not_read_in_part(tmp_path):
    pdf = pymupdf.open(stream=REPORT)
    xref = pdf[0].get_contents()[0]
    packer = zlib.compressobj()
    start = packer.compress(pdf.xref_stream(xref)[:400]) + packer.flush(zlib.Z_FULL_FLUSH)
    pdf.update_stream(xref, start + b"\xff" * 50, compress=False)
    pdf.xref_set_key(xref, "Filter", "/FlateDecode")
    page = read_page(runner_for(tmp_path, pdf.tobytes()), 1, lambda _: False)
    assert not page.words
    assert "damaged" in page.trouble


def test_a_page_with_a_picture_past_the_limit_is_not_rendered(tmp_path):
    source = drawn(lambda canvas: canvas.drawImage(picture(table, dpi=300), 0, 0, 400, 300))
    assert "limit of 1 megapixels" in page_of(tmp_path, source, limits=Limits(image_megapixels=1)).trouble


def test_a_200_inch_page_is_rendered_coarser_and_its_small_text_is_still_read(tmp_path):
    def paint(canvas):
        canvas.drawString(100, 100, "1.25")
        canvas.drawString(14000, 14000, "3.75")

    source = drawn(paint, (14400, 14400))
    runner = runner_for(tmp_path, source, limits=Limits(megapixels=4))
    assert render(runner.document, runner.settings, 1, 300).size == (2000, 2000)
    assert sound(page_of(tmp_path, source, limits=Limits(megapixels=4))) == ["1.25", "3.75"]


def test_a_clip_is_rendered_from_the_upright_page(tmp_path):
    pdf = pymupdf.open(stream=drawn(lambda canvas: canvas.rect(0, 0, 50, 20, stroke=0, fill=1)))
    pdf[0].set_rotation(90)
    runner = runner_for(tmp_path, pdf.tobytes())
    part = render(runner.document, runner.settings, 1, 144, Box(10, 40, 30, 60), grey=True)
    assert part.size == (40, 40)
    assert part.point(lambda level: 255 - level).getbbox() == (0, 0, 20, 20)


@pytest.mark.parametrize("format", ["JPEG", "TIFF"])
def test_a_photo_is_turned_as_its_camera_says(tmp_path, format):
    exif = Image.Exif()
    exif[0x0112] = 6
    document = identified(tmp_path, image(format, dpi=(300, 300), exif=exif), "photo")
    assert page_size(document, Settings(), 1) == (72, 144)
    assert render(document, Settings(), 1, 300).size == (300, 600)
