import subprocess

import pymupdf
import pytest
from pdfminer.pdfinterp import PDFPageInterpreter
from reportlab.lib.pdfencrypt import StandardEncryption

from pdfexorcist_assets.engines.text import pdfplumber_
from pdfexorcist_assets.engines.text.content_stream import operations
from pdfexorcist_tests.drawn_pages import (
    ROWS,
    drawn,
    page_of,
    runner_for,
    sound,
    table,
    unanimous,
    with_content,
)
from pdfexorcist_tests.samples.clinic_visits import edition

EVERY_TEXT = [text for row in ROWS for text in row]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize(
    "keys",
    [{}, {"CropBox": "[20 100 330 260]"}, {"MediaBox": "[-50 30 400 300]"}, {"UserUnit": "2"}],
    ids=["plain", "cropped", "shifted", "enlarged"],
)
def test_all_engines_share_the_coordinates_of_the_upright_cropped_page(tmp_path, rotation, keys):
    pdf = pymupdf.open(stream=drawn(table))
    for key, value in {**keys, "Rotate": str(rotation)}.items():
        pdf.xref_set_key(pdf[0].xref, key, value)
    page = page_of(tmp_path, pdf.tobytes())
    assert unanimous(page) == sound(page) == EVERY_TEXT
    assert {word.angle for word in page.words} == {-rotation % 360}
    shown = pymupdf.open(stream=pdf.tobytes())[0].get_pixmap()
    assert (page.width, page.height) == (shown.width, shown.height)
    for word in page.words:
        shown.clear_with(255, pymupdf.Rect(word.box.padded(1)).irect)
    assert shown.is_unicolor


def test_every_engine_reads_the_value_of_a_form_field(tmp_path):
    page = page_of(tmp_path, lambda canvas: canvas.acroForm.textfield(value="4,711", x=100, y=200, height=20))
    assert unanimous(page) == sound(page) == ["4,711"]


def test_a_form_value_without_a_stored_appearance_is_read(tmp_path):
    pdf = pymupdf.open(stream=drawn(lambda c: c.acroForm.textfield(value="4,711", x=100, y=200, height=20)))
    pdf.xref_set_key(pdf[0].first_widget.xref, "AP", "null")
    pdf.need_appearances(True)
    assert sound(page_of(tmp_path, pdf.tobytes())) == ["4,711"]


def test_text_inside_and_after_a_form_object_is_placed_alike(tmp_path):
    def paint(canvas):
        canvas.beginForm("part")
        canvas.translate(30, -40)
        canvas.drawString(50, 200, "inside")
        canvas.endForm()
        canvas.doForm("part")
        canvas.drawString(50, 100, "after")

    assert unanimous(page_of(tmp_path, paint)) == ["inside", "after"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (rb"(a\(b\) \061\\) Tj", ["a(b)", "1\\"]),
        (b"(((((((deep))))))) Tj", ["((((((deep))))))"]),
        (b"<31 3 2 3> Tj", ["120"]),
        (b"[(1)-20(2)-3000(3)]TJ % (4) Tj\n", ["12", "3"]),
        (b"20 TL (one) Tj (two) ' 1 0 (three) \"", ["one", "two", "three"]),
        (b"30 Tc (12) Tj (3) Tj", ["1", "2", "3"]),
        (b"50 Tz (narrow words) Tj", ["narrow", "words"]),
        (b"/P <</Alt (no) /MCID 1>> BDC 1 0 0 rg (yes) Tj EMC", ["yes"]),
        (b"ET BI /W 6 /H 1 /BPC 8 /CS /G ID (x)Tj(\nEI BT /F1 10 Tf 50 50 Td (yes) Tj", ["yes"]),
    ],
)
def test_engines_agree_on_every_way_to_show_text(tmp_path, content, expected):
    assert (
        unanimous(page_of(tmp_path, with_content(b"BT /F1 10 Tf 50 200 Td " + content + b" ET"))) == expected
    )


@pytest.mark.parametrize(
    "make",
    [
        lambda: drawn(table),
        lambda: edition(dissent=True),
        lambda: with_content(
            rb"BT /F1 9 Tf 9 TL 20 200 Td [(a\(\061)-90<3 2 33>(x(y))]TJ % (no) Tj" b"\n(4)' ET"
        ),
    ],
    ids=["table", "report", "escapes"],
)
def test_pdfminers_own_tokenizer_gives_the_same_glyphs(tmp_path, make, monkeypatch):
    content = make()
    ours = runner_for(tmp_path, content).read("pdfplumber", 1)
    monkeypatch.setattr(pdfplumber_._Interpreter, "execute", PDFPageInterpreter.execute)
    assert ours.glyphs.text and ours == runner_for(tmp_path, content).read("pdfplumber", 1)


def test_paths_and_colours_are_skipped_whole():
    content = b"0 0 m 1.5 -2 l S .5 g 0 0 9 9 re f* q 1 0 0 1 5 6 cm /F#31 9 Tf"
    steps = [
        (operator, [getattr(o, "name", o) for o in operands]) for operator, operands in operations(content)
    ]
    assert steps == [(b"q", []), (b"cm", [1, 0, 0, 1, 5, 6]), (b"Tf", ["F1", 9])]


@pytest.fixture
def commands(monkeypatch):
    seen, run = [], subprocess.run
    monkeypatch.setattr(
        subprocess, "run", lambda command, **more: seen.append(command) or run(command, **more)
    )
    return seen


def test_every_engine_opens_a_locked_file_and_no_command_shows_the_password(tmp_path, commands):
    source = drawn(table, encrypt=StandardEncryption("sesame", strength=128))
    assert unanimous(page_of(tmp_path, source, password="sesame")) == EVERY_TEXT
    assert commands and "sesame" not in repr(commands)


@pytest.mark.parametrize("password", [None, "another file's"])
def test_a_file_with_only_an_owner_password_just_opens(tmp_path, password):
    source = drawn(table, encrypt=StandardEncryption("", "owner", canCopy=0, strength=128))
    assert unanimous(page_of(tmp_path, source, password=password)) == EVERY_TEXT


def test_pdftotext_is_started_once_for_a_run_of_pages(tmp_path, commands):
    pdf = pymupdf.open()
    for number in range(1, 13):
        pdf.new_page().insert_text((50, 50), f"p{number}")
    runner = runner_for(tmp_path, pdf.tobytes())
    assert [runner.read("pdftotext", n).tokens[0].text for n in range(1, 13)] == [
        f"p{n}" for n in range(1, 13)
    ]
    assert len(commands) == 2
