"""Pictures of small tables, read by the real engines."""

import json
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pymupdf
import pytest
from PIL import Image, ImageOps

from pdfexorcist_assets.engines import registry
from pdfexorcist_assets.engines.ocr import rapidocr, tesseract
from pdfexorcist_assets.engines.ocr.rapidocr import RapidOcrReader
from pdfexorcist_assets.engines.ocr.tesseract import TesseractReader
from pdfexorcist_assets.engines.survey import identify
from pdfexorcist_assets.model.document import Limits, Settings
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.reading import Reading, Token
from pdfexorcist_assets.pipeline import pixels
from pdfexorcist_assets.pipeline.engine_runner import EngineRunner
from pdfexorcist_assets.pipeline.ocr_voter import LOOKS
from pdfexorcist_assets.store.cache import Cache
from pdfexorcist_tests.samples.scans import (
    RETURNS,
    as_pdf,
    cell_box,
    faxed,
    photographed,
    picture,
    scanned,
    table_page,
)

pytestmark = pytest.mark.skipif(
    not registry.ENGINES["tesseract"].installed, reason="Tesseract is not installed"
)

ROWS = [row[:4] for row in RETURNS[:4]]
TITLE = "Official count"


def printed(rows=ROWS):
    return " ".join([TITLE, *(text for row in rows for text in row)]).split()


def page_of(rows=ROWS, **style):
    return table_page(rows, title=TITLE, **style)


def verified(page):
    return [word.text for word in page.words if word.agreed and word.inked and word.role == "text"]


def word_in(page, row, col):
    [word] = [
        w for w in page.words if w.role == "text" and page.to_page.box(w.box).centre in cell_box(row, col)
    ]
    return word


@pytest.fixture
def runner_for(tmp_path):
    def open_runner(image, settings=None, **options):
        path, settings = image, settings or Settings()
        if not isinstance(image, Path):
            image.save(path := tmp_path / "scan.png", dpi=(200, 200))
        return EngineRunner(identify(path, settings), settings, **options)

    return open_runner


@pytest.fixture
def read(runner_for):
    return lambda image, layer=None, **options: pixels.read_scan(runner_for(image, **options), 1, layer)


@pytest.fixture(scope="module")
def scan():
    return scanned(picture(page_of()))


def misreading(monkeypatch, engine, wrong, right):
    honest = engine.transcribe

    def transcribe(self, lines):
        return [replace(t, text=t.text.replace(right, wrong)) for t in honest(self, lines)]

    monkeypatch.setattr(engine, "transcribe", transcribe)


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_turned_scan_is_read_and_its_boxes_lead_back_to_the_original(read, scan, turn):
    image = scan.rotate(turn, expand=True)
    page = read(image)
    assert verified(page) == printed()
    for word in page.words:
        under = np.asarray(image.crop([side * 200 / 72 for side in page.to_page.box(word.box)]))
        assert np.mean(under < 160) > 0.05


@pytest.mark.parametrize(
    "spoilt",
    [
        pytest.param(lambda: photographed(picture(page_of(ruled=True, font="helv"))), id="photo"),
        pytest.param(lambda: faxed(picture(page_of(ruled=True, pad=0.5))), id="digits touch the rules"),
        pytest.param(
            lambda: scanned(picture(page_of(fills={0: (0.1, 1), 2: (0.6, 0), 3: (0.5, 1)}))), id="dark"
        ),
        pytest.param(lambda: faxed(picture(page_of(fills={1: (0.85, 0)})), dither=True), id="halftone"),
        pytest.param(lambda: ImageOps.invert(scanned(picture(page_of()))), id="negative"),
        pytest.param(lambda: scanned(picture(page_of(font="cour"))), id="typescript"),
        pytest.param(lambda: scanned(picture(page_of(font="tiit"))), id="italic"),
    ],
)
def test_every_word_is_verified(read, spoilt):
    assert verified(read(spoilt())) == printed()


def test_words_are_read_through_a_watermark(read):
    page, start = page_of(RETURNS), pymupdf.Point(70, 165)
    page.insert_text(
        start, "DRAFT 12", fontname="hebo", fontsize=48, fill_opacity=0.25, morph=(start, pymupdf.Matrix(25))
    )
    words, truth = Counter(verified(read(scanned(picture(page))))), Counter(printed(RETURNS))
    assert words <= truth
    assert (truth - words).total() <= 1  # washing may take the tail of a comma, which is then unresolved


def test_codes_signs_and_spaces_are_read_as_printed(read):
    rows = [
        ["W12x26 beams", "-1,204.50", "12.5%"],
        ["#5 bars, 5/8 in", "$87.10", "(310)"],
        ["AHU-2 Co., Inc.", "08 11 13", "-7"],
    ]
    assert verified(read(scanned(picture(page_of(rows))))) == printed(rows)


def test_words_of_a_line_share_their_size_top_and_bottom(read, scan):
    line = read(scan).words[-5:]
    assert {word.size for word in line} == {line[0].size}
    assert line[0].size == pytest.approx(10, abs=0.7)
    assert np.ptp([word.box.bottom for word in line]) < 0.8


def test_footnote_marks_and_dot_leaders_are_set_apart(read):
    sheet = page_of()
    sheet.insert_text(cell_box(2, 2).br + (-5, -8.6), "2", fontname="tiro", fontsize=6.2)
    sheet.insert_text(cell_box(2, 0).bl + (62, -5), ". " * 7, fontname="tiro", fontsize=10)
    page = read(scanned(picture(sheet)))
    assert verified(page) == printed()
    assert sorted((w.role, w.text) for w in page.words if w.role != "text") == [
        ("leader", "..."),
        ("note", "2"),
    ]


@pytest.mark.parametrize(("angle", "y"), [(90, 108), (270, 48)])
def test_headers_set_on_end_are_read(read, angle, y):
    sheet = page_of([[""] * 3] * 4 + [row[:3] for row in RETURNS[1:]])
    for col, text in ((1, "Votes in favour"), (2, "Votes against")):
        sheet.insert_text((cell_box(0, col).x1 - 14, y), text, fontname="tiro", fontsize=10, rotate=angle)
    page = read(scanned(picture(sheet)))
    turned = [word.text for word in page.words if word.angle == angle and word.agreed]
    assert turned == ["Votes", "in", "favour", "Votes", "against"]


def test_a_split_stays_split_however_often_the_engines_look(read, scan, monkeypatch):
    misreading(monkeypatch, TesseractReader, "358", "356")
    word = word_in(read(scan), 2, 1)
    assert not word.agreed
    assert {b.engines: b.text for b in word.ballots} == {("rapidocr",): "356", ("tesseract",): "358"}


def test_a_mistake_that_both_engines_share_is_caught_by_the_ink(read, scan, monkeypatch):
    for engine in (TesseractReader, RapidOcrReader):
        misreading(monkeypatch, engine, "2.871", "2,871")
    word = word_in(read(scan), 3, 1)
    assert (word.agreed, word.inked) == (True, False)


def test_commas_without_tails_are_not_verified_as_points(read):
    assert set(verified(read(picture(page_of(font="helv"), dpi=72).resize((800, 378))))) <= set(printed())


def test_commas_whose_tails_are_in_a_rule_are_not_verified_as_points(read):
    page = page_of()
    for row in (1, 3):
        line = cell_box(row, 0) | cell_box(row, 3)
        page.draw_rect((line.x0, line.y1 - 4.6, line.x1, line.y1 - 3.4), color=None, fill=(0,))
    assert not [text for text in verified(read(faxed(picture(page)))) if "." in text]


def test_a_figure_that_lost_its_point_is_not_verified_as_two(read):
    page = page_of([["Alder", "12.50"], ["Birch", "36.25"], ["Cedar", "48 75"], ["Dover", "90.05"]])
    assert verified(read(scanned(picture(page))))[2:] == [
        "Alder",
        "12.50",
        "Birch",
        "36.25",
        "Cedar",
        "Dover",
        "90.05",
    ]


def test_the_gaps_between_typed_digits_are_no_spaces(read):
    rows = [["Alder", "782", "495", "30"], ["Birch", "745", "779", "48"], ["Cedar", "437", "264", "77"]]
    thin = scanned(picture(page_of(rows, font="cour"), 300)).point(lambda level: 255 * (level > 110))
    assert verified(read(thin)) == printed(rows)


def test_figures_under_a_pen_stroke_are_not_verified(read):
    sheet = page_of()
    sheet.draw_circle(cell_box(2, 2).br + (-32, -8), 22, width=1.2)
    page = read(scanned(picture(sheet)))
    assert set(verified(page)) < set(printed())
    assert any(page.to_page.box(box).centre in cell_box(2, 2) for box in page.unread)


def test_a_scanners_layer_is_one_more_witness(read, scan, monkeypatch):
    def token(text, row, col):
        return Token(text, Box(*cell_box(row, col) + (30, 3, -5, -3)))

    misreading(monkeypatch, TesseractReader, "358", "356")
    page = read(
        scan, Reading("ink", 1, tokens=(token("356", 2, 1), token("417", 2, 2), token("covered", 1, 2)))
    )
    assert verified(page) == printed()
    assert word_in(page, 2, 2).ballots[1][:2] == ("417", ("ocr-layer",))
    assert "covered" not in repr(page)


def test_without_tesseract_nothing_is_agreed_and_the_page_says_how_to_get_it(read, scan, monkeypatch):
    monkeypatch.setenv("PATH", "")
    page = read(scan)
    assert [word.text for word in page.words] == printed()
    assert not verified(page)
    assert "tesseract is not installed (install Tesseract" in page.trouble


def test_an_engine_that_fails_costs_its_ballot(read, scan, monkeypatch):
    monkeypatch.setattr(RapidOcrReader, "transcribe", lambda *_: 1 / 0)
    page = read(scan)
    assert not verified(page)
    assert page.words[0].ballots[-1][:2] == (None, ("rapidocr",))
    assert "rapidocr failed (ZeroDivisionError" in page.trouble


def test_a_language_that_is_not_installed_is_named_with_the_remedy(read, scan):
    trouble = read(scan, settings=Settings(languages=("eng", "ltz"))).trouble
    assert "no language 'ltz'" in trouble
    assert "apt install tesseract-ocr-ltz" in trouble


def test_each_engine_has_a_style_for_every_look():
    assert {"rapidocr": len(rapidocr.STYLES), "tesseract": len(tesseract.STYLES)} == LOOKS


def test_the_vote_finds_each_engines_reading_in_the_cache(runner_for, scan, tmp_path, monkeypatch):
    runner = runner_for(scan, cache=Cache(tmp_path / "cache"))
    for engine in LOOKS:
        assert [token.text for token in pixels.read_engine(runner, 1, engine, None).tokens] == printed()
    for engine in (TesseractReader, RapidOcrReader):
        monkeypatch.setattr(engine, "transcribe", lambda *_: 1 / 0)
    assert verified(pixels.read_scan(runner, 1, None)) == printed()


@pytest.mark.parametrize(
    ("image", "reason"),
    [
        pytest.param(lambda: Image.new("L", (600, 400), 255), "blank", id="white"),
        pytest.param(lambda: scanned(Image.new("L", (600, 400), 255), grain=7), "blank", id="grain"),
        pytest.param(lambda: scanned(picture(page_of()), blur=5), "illegible", id="blurred"),
        pytest.param(lambda: Image.effect_noise((300, 200), 120), "illegible", id="noise"),
    ],
)
def test_a_scan_without_readable_text_says_why(read, image, reason):
    page = read(image())
    assert reason in page.trouble
    assert not verified(page)


def test_a_blank_page_loads_no_engine(tmp_path):
    Image.new("L", (600, 400), 255).save(path := tmp_path / "blank.png")
    script = f"""
import sys
from pathlib import Path
from pdfexorcist_assets.engines.survey import identify
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.pipeline import engine_runner, pixels
pixels.read_scan(engine_runner.EngineRunner(identify(Path({str(path)!r}), Settings()), Settings()), 1, None)
print(*{{"cv2", "onnxruntime", "pytesseract"}} & set(sys.modules), end="")
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout == b""


def test_a_huge_page_is_read_within_the_pixel_limit(read, scan, tmp_path):
    page = read(as_pdf(scan, tmp_path / "huge.pdf", dpi=4), settings=Settings(limits=Limits(megapixels=1)))
    assert page.width > 190 * 72
    assert verified(page) == printed()


def test_a_jpeg_is_turned_as_its_camera_says(read, scan, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    scan.rotate(90, expand=True).save(path := tmp_path / "photo.jpg", exif=exif, dpi=(200, 200))
    assert word_in(read(path), 2, 1).text == "356"


def test_each_frame_of_a_tiff_is_a_page(runner_for, tmp_path):
    first, second = (faxed(picture(page_of(rows))) for rows in (ROWS[:2], ROWS[2:]))
    first.save(path := tmp_path / "fax.tif", save_all=True, append_images=[second], compression="group4")
    assert verified(pixels.read_scan(runner_for(path), 2, None)) == printed(ROWS[2:])


@pytest.mark.parametrize("angle", [0, 90])
def test_only_the_areas_asked_for_are_added_to_a_page(runner_for, tmp_path, angle):
    sheet = page_of(ruled=True)
    sheet.set_rotation(-angle % 360)
    sheet.parent.save(path := tmp_path / "patched.pdf")
    areas = [Box(*(cell_box(*at) + (3, 2, -2, -2)) * sheet.rotation_matrix) for at in ((1, 1), (3, 2))]
    page = pixels.read_patches(runner_for(path), Page(1, *sheet.rect.br), areas, angle)
    assert verified(page) == ["1,204", "1,630"]
    assert all(
        area.contains(*w.box.centre) and w.angle == angle for area, w in zip(areas, page.words, strict=True)
    )


def test_the_sample_scan_passes_its_recipe(tmp_path):
    group = Path(__file__).parents[2] / "data" / "levy-returns"
    command = [Path(sys.executable).with_name("exorcist"), "extract", group / "inbox" / "levy-scan.pdf"]
    subprocess.run(
        [*command, "--recipe", group / "recipe.toml", "--format", "json", "--out", tmp_path], check=True
    )
    [table] = json.loads((tmp_path / "levy-scan.json").read_text("utf-8"))["tables"]
    assert [cell["text"] for cell in table["cells"]] == [text for row in RETURNS for text in row]
