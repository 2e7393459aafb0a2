import pytest

from pdfexorcist_assets.core.text.page_ranges import parse_pages
from pdfexorcist_assets.model.errors import UsageError


@pytest.mark.parametrize("spec", ["1-3,5", "5, 1 - 3", "-3; 5-", "1–3 5,", "3,2,1,5,5"])
def test_ranges_are_read_as_people_type_them(spec):
    assert parse_pages(spec, 5) == [1, 2, 3, 5]


@pytest.mark.parametrize(
    "spec", ["", "-", "0", "0-2", "3-1", "1-0", "6", "6-", "1-999999999", "²", "1-2-3", "a"]
)
def test_a_bad_range_is_refused(spec):
    with pytest.raises(UsageError):
        parse_pages(spec, 5)
