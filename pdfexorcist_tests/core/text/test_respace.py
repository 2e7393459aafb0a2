import pytest

from pdfexorcist_assets.core.text.respace import respaced


@pytest.mark.parametrize(
    ("text", "pattern", "expected"),
    [
        ("0241 19", r"\d{2} \d{2} \d{2}", "02 41 19"),
        ("CO-2025- 014", r"CO-\d{4}-\d{3}", "CO-2025-014"),
        ("0241 1", r"\d{2} \d{2} \d{2}", "0241 1"),
        ("1234", r"\d+ \d+", "1234"),
        ("2005382 3", r"\d+", "2005382 3"),
    ],
)
def test_spaces_are_restored_only_where_the_pattern_leaves_one_way(text, pattern, expected):
    assert respaced(text, pattern) == expected
