from dataclasses import replace

import pytest

from pdfexorcist_assets.core.arrange.cells import vote_grid
from pdfexorcist_assets.core.words.page import merge
from pdfexorcist_assets.core.words.spelling import shown
from pdfexorcist_assets.core.words.tally import Electorate
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.glyphs import pack, spread
from pdfexorcist_assets.model.grid import Evidence
from pdfexorcist_assets.model.layout import Layout, Slot
from pdfexorcist_assets.model.page import Ballot
from pdfexorcist_assets.model.reading import Reading, Sight, Token
from pdfexorcist_assets.pipeline.page import read_page
from pdfexorcist_tests.drawn_pages import ROWS, page_of, runner_for, sound, table

LINE = "Total 1,204 856"
STEP = 5


def reading(engine, line):
    """Each character stands where it does in the string. A bar parts two tokens and takes no room."""
    if line is None:
        return Reading(engine, 1, error="it crashed")
    tokens, at = [], 0
    for piece in line.replace(" ", "| |").split("|"):
        if piece.strip():
            tokens.append(Token(piece.replace("_", " "), Box(STEP * at, 10, STEP * (at + len(piece)), 20)))
        at += len(piece)
    return Reading(engine, 1, 200, 100, tuple(tokens))


def voted(*lines, ink=LINE, families="abcde", min_agree=None):
    readings = [reading(name, line) for name, line in zip("abcde", lines, strict=False)]
    seen = ink and Reading("ink", 1, 200, 100, glyphs=pack(spread(reading("", ink).tokens)), sight=Sight())
    return merge(
        readings, Electorate(dict(zip("abcde"[: len(lines)], families, strict=False)), min_agree), seen
    )


def cells(page, placed=True):
    """A label, two numbers and an empty place."""
    edges = [0, 27, 57, 80, 130]
    boxes = [Box(x0, 5, x1, 25) for x0, x1 in zip(edges, edges[1:], strict=False)]
    slots = [
        Slot(
            0,
            col,
            box,
            tuple(i for i, w in enumerate(page.words) if box.contains(*w.box.centre)),
            placed=placed,
        )
        for col, box in enumerate(boxes)
    ]
    return vote_grid(page, Layout(Box(0, 5, 130, 25), tuple(slots)), 0).cells


def test_characters_pair_by_place_whatever_an_engine_takes_for_a_word():
    page = voted(LINE, "Tot|al 1|,|2|04 85|6", "Total_1,204_856", LINE)
    assert [word.ballots for word in page.words] == [(Ballot(text, tuple("abcd")),) for text in LINE.split()]
    assert {cell.evidence for cell in cells(page)} == {
        Evidence.CHARACTERS | Evidence.PLACEMENT | Evidence.INK
    }


@pytest.mark.parametrize(("line", "dissent"), [("Total 1,264 856", "1,264"), ("Total       856", "")])
def test_one_dissenter_is_overruled_and_keeps_its_ballot(line, dissent):
    cell = cells(voted(line, LINE, LINE, LINE))[1]
    assert (cell.text, cell.status) == ("1,204", "verified")
    assert cell.ballots == (Ballot("1,204", tuple("bcd")), Ballot(dissent, ("a",)))


@pytest.mark.parametrize(
    ("lines", "options", "verified"),
    [
        ([LINE, LINE, "Totel 1,264 856", "Totel 1,264 856"], {}, False),
        ([LINE, LINE, LINE, None], {}, True),
        ([LINE, LINE, None, None], {}, False),
        ([LINE, LINE], {}, False),
        ([LINE, LINE], {"min_agree": 2}, True),
        ([LINE, LINE, None, None], {"min_agree": 2}, False),
        ([LINE, LINE, LINE, None], {"min_agree": 4}, False),
        ([LINE, LINE, LINE], {"families": "aab"}, False),
        ([LINE, LINE, LINE, LINE], {"families": "aabc"}, True),
        ([LINE, "Totel 1,264 856", LINE, LINE], {"families": "aabc"}, False),
        ([LINE, LINE, "Totel 1,264 856", LINE, LINE], {"families": "aaabc"}, False),
        ([LINE, " ", LINE, LINE], {"families": "aabc"}, False),
        ([LINE, None, LINE, LINE], {"families": "aabc"}, True),
    ],
)
def test_a_label_or_a_number_needs_a_strict_majority_of_the_families_asked(lines, options, verified):
    assert [cell.status == "verified" for cell in cells(voted(*lines, **options))[:2]] == [verified] * 2


def test_a_blank_needs_the_quorum_too():
    assert cells(voted(LINE, LINE, LINE, None))[3].status == "verified"
    blank = cells(voted(LINE, LINE, None, None))[3]
    assert (blank.status, blank.reason) == ("unresolved", "too few engines read it")
    assert blank.ballots == (Ballot("", ("a", "b")), Ballot(None, ("c", "d")))


def test_text_that_one_engine_invents_is_outvoted_by_the_blanks():
    blank = cells(voted(LINE, LINE, LINE + "    77", LINE))[3]
    assert (blank.text, blank.status) == ("", "verified")
    assert blank.ballots == (Ballot("", tuple("abd")), Ballot("77", ("c",)))


def test_a_printed_word_that_most_engines_miss_is_not_a_blank():
    cell = cells(voted(LINE, *["Total       856"] * 3))[1]
    assert (cell.text, cell.status) == ("1,204", "unresolved")


def test_a_word_that_the_first_engine_misses_comes_from_the_others():
    page = voted("Total       856", LINE, LINE, LINE, ink=None)
    assert [(cell.text, cell.status) for cell in cells(page)[:3]] == [
        (text, "verified") for text in LINE.split()
    ]


def test_a_majority_cannot_verify_what_the_glyphs_contradict():
    cell = cells(voted(LINE, *["Total 9,999 856"] * 3))[1]
    assert cell.status == "unresolved"


def test_a_split_over_letter_case_alone_is_no_dispute():
    cell = cells(voted(*["ToTAl 1,204 856"] * 2, *["TOTAL 1,204 856"] * 2, ink="ToTAl 1,204 856"))[0]
    assert (cell.text, cell.status) == ("TOTAL", "verified")


def test_a_cell_without_placement_or_with_unread_ink_is_unresolved():
    page = voted(LINE, LINE, LINE)
    assert cells(page, placed=False)[1].evidence == Evidence.CHARACTERS | Evidence.INK
    assert {cell.status for cell in cells(page, placed=False)} == {"unresolved"}
    marked = cells(replace(page, unread=(Box(90, 10, 110, 20),)))
    assert [cell.status for cell in marked] == ["verified"] * 3 + ["unresolved"]


def test_the_page_comes_from_the_others_when_pymupdf_fails_or_is_not_asked(tmp_path):
    runner = runner_for(tmp_path, table)
    runner.lost = {("pymupdf", 1): "it crashed"}
    failed = read_page(runner, 1, lambda sketch: bool(sketch.words))
    unasked = page_of(tmp_path, table, engines=("pdfium", "pdftotext", "pdfplumber"))
    assert sound(failed) == sound(unasked) == [text for row in ROWS for text in row]
    assert failed.failures == (("pymupdf", "it crashed"),)


def test_right_to_left_text_is_given_in_reading_order():
    assert shown("2024-ב") == "ב-2024"
