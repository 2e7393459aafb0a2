import pytest

from pdfexorcist_assets.engines.ocr.separators import Read, doubtful_point, lost_separator


def read(*texts):
    return [Read(text, {text}) for text in texts]


@pytest.mark.parametrize(
    ("text", "column", "coarse", "doubted"),
    [
        ("2.871", ["1,204", "356"], False, True),
        ("2.871", ["1.204", "356"], False, False),
        ("2.871", ["1.204", "356"], True, True),
        ("2.871", ["1,204.50", "0.125"], False, False),
        ("0.871", ["1,204"], True, False),
        ("28.71", ["1,204", "356"], True, False),
        (".356", ["204", "98"], False, True),
        (".356", [".204", ".098"], False, False),
    ],
)
def test_a_point_is_doubted_where_its_column_or_the_resolution_speaks_against_it(
    text, column, coarse, doubted
):
    assert doubtful_point(Read(text, {text}, coarse), read(*column), False) is doubted


def test_a_page_that_groups_with_commas_does_not_group_with_points():
    [word] = read("2.871")
    assert doubtful_point(word, read("356", "98"), commas_on_page=True)
    assert not doubtful_point(word, read("1.356", "4.098"), commas_on_page=True)


def test_a_column_whose_commas_all_lost_their_tails_is_doubted_if_some_looks_saw_them():
    assert doubtful_point(Read("2.871", {"2.871"}), [Read("1.204", {"1.204", "1,204"})], False)


def test_a_gap_where_the_column_has_its_points_is_a_lost_point():
    assert lost_separator(["12.5", "30.1", "8.25"], parted=0)
    assert not lost_separator(["12.5", "30.1"], parted=6)
    assert not lost_separator(["1204", "3560"], parted=0)
