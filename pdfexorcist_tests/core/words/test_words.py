import pymupdf
import pytest

from pdfexorcist_assets.core.arrange.cells import vote_words
from pdfexorcist_tests.drawn_pages import ROWS, page_of, sound, table, texts, unanimous, with_content


def shown(tmp_path, content):
    return page_of(tmp_path, with_content(b"BT /F1 10 Tf 50 200 Td " + content + b" ET"))


def whole(page):
    return vote_words(page, range(len(page.words)), grid=0, row=0, col=0)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"[(1,204)-250(1,377)] TJ", ["1,204", "1,377"]),
        (b"[(A)120(V)80(A)-40(IL)] TJ", ["AVAIL"]),
        (b"2 Tc (TOTAL 1,204) Tj", ["TOTAL", "1,204"]),
        (b"[(11,062 )150(.6)] TJ", ["11,062.6"]),
        (b"[(Luggage)100(12)] TJ", ["Luggage", "12"]),
        (b"(351,202) Tj ET BT /F1 10 Tf 86.14 200 Td (304,724) Tj", ["351,202", "304,724"]),
        (b"(A long label) Tj 30 0 Td (77) Tj", ["A", "long", "label", "77"]),
        (b"[(COAST)80(MAIN)] TJ ET 0.3 w 83.5 190 m 83.5 220 l S BT", ["COAST", "MAIN"]),
        (b"[(12)-120(34)] TJ ET 0.3 w 61.7 190 m 61.7 220 l S BT", ["12", "34"]),
    ],
)
def test_words_end_at_gaps_jumps_seams_and_rules(tmp_path, content, expected):
    assert sound(shown(tmp_path, content)) == expected


def test_a_word_knows_whether_a_space_or_a_jump_came_before_it(tmp_path):
    page = shown(tmp_path, b"[(98 452)-278(17)] TJ")
    assert [(w.text, w.spaced, w.order) for w in page.words] == [
        ("98", False, 0),
        ("452", True, 1),
        ("17", False, 2),
    ]


def test_false_widths_do_not_shred_a_word(tmp_path):
    steps = b" ".join(b"(%c) Tj 5.56 0 Td" % digit for digit in b"10198")
    pdf = pymupdf.open(stream=with_content(b"BT /F1 10 Tf 50 200 Td " + steps + b" ET"))
    for key, value in {"FirstChar": "48", "LastChar": "57", "Widths": f"[{'1000 ' * 10}]"}.items():
        pdf.xref_set_key(pdf[0].get_fonts()[0][0], key, value)
    assert sound(page_of(tmp_path, pdf.tobytes())) == ["10198"]


@pytest.mark.parametrize(
    "line", [b"Arson..........12.5", b"Arson. . . . . . . 12.5", b"Arson . . . . . 12.5"]
)
def test_a_leader_is_no_part_of_a_cell(tmp_path, line):
    page = shown(tmp_path, b"(%b) Tj" % line)
    assert [word.text for word in page.words if word.role == "text"] == ["Arson", "12.5"]
    assert whole(page).text == "Arson 12.5"


@pytest.mark.parametrize("mark", [b"..", b"...", b"...."])
def test_a_few_dots_alone_are_the_mark_of_a_missing_value(tmp_path, mark):
    assert whole(shown(tmp_path, b"(%b) Tj" % mark)).text == mark.decode()


@pytest.mark.parametrize(
    ("base", "raised", "text", "note"),
    [
        (b"1,204", b"2", "1,204", "2"),
        (b"Total", b"a,b", "Total", "a,b"),
        (b"Area in km", b"2", "Area in km²", ""),
        (b"3 x 10", b"6", "3 x 10⁶", ""),
        (b"4", b"th", "4th", ""),
    ],
)
def test_a_footnote_mark_is_kept_apart_and_a_power_is_not(tmp_path, base, raised, text, note):
    cell = whole(shown(tmp_path, b"(%b) Tj /F1 6 Tf 3.6 Ts (%b) Tj" % (base, raised)))
    assert (cell.text, cell.note, cell.status) == (text, note, "verified")


def test_a_raised_digit_at_full_size_is_not_joined_to_the_number_as_a_digit(tmp_path):
    cell = whole(shown(tmp_path, b"(1,204) Tj 4 Ts (2) Tj"))
    assert (cell.text, cell.note) == ("1,204", "2")


def test_a_superscript_character_after_a_number_is_a_note(tmp_path):
    cell = whole(shown(tmp_path, b"(1,204\\262) Tj"))
    assert (cell.text, cell.note) == ("1,204", "²")


def test_fake_bold_is_read_once_and_as_bold(tmp_path):
    page = page_of(
        tmp_path, lambda canvas: [canvas.drawString(50 + shift, 200, "1,100") for shift in (0, 0.3, 0.6)]
    )
    assert texts(page) == unanimous(page) == ["1,100"]
    assert page.words[0].bold


@pytest.mark.parametrize(
    ("turn", "size", "alpha"), [(40, 30, 0.25), (0, 50, 0.25), (40, 12, 0.25), (5, 20, 1)]
)
def test_a_watermark_or_a_stamp_is_no_word_of_the_page(tmp_path, turn, size, alpha):
    def paint(canvas):
        table(canvas)
        canvas.translate(120, 155)
        canvas.rotate(turn)
        canvas.setFillGray(0.4 * (alpha < 1), alpha=alpha)
        canvas.setFontSize(size)
        canvas.drawString(0, 0, "DRAFT 12 2024")

    page = page_of(tmp_path, paint)
    assert texts(page) == sound(page) == [text for row in ROWS for text in row]


def test_ligatures_accents_and_soft_hyphens_cause_no_dissent(tmp_path):
    def paint(canvas):
        canvas.setFont("Vera", 10)
        canvas.drawString(50, 200, "Paciﬁc ﬂow São\xa0José −5 ½ µg well-")
        canvas.drawString(50, 188, "being")

    page = page_of(tmp_path, paint)
    assert unanimous(page) == ["Pacific", "flow", "São", "José", "−5", "½", "µg", "well-", "being"]
