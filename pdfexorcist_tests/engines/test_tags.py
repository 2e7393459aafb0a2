from contextlib import closing

import pytest

from pdfexorcist_assets.engines.structure.tags import TagsReader
from pdfexorcist_assets.engines.survey import identify
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_tests.browsers import chromium

TABLE = """<table border=1>
<tr><th rowspan=2>District<th colspan=2>People
<tr><th>Adults<th>Children
<tr><td>Ashford<td>1,204<td>377
<tr><td>Belmouth<td><td>912
</table>"""


def seen(tmp_path, html, tagged=True):
    with chromium() as browser:
        page = browser.new_page()
        page.set_content(html)
        page.pdf(path=tmp_path / "a.pdf", tagged=tagged)
    with closing(TagsReader(identify(tmp_path / "a.pdf", Settings()), Settings())) as reader:
        return reader.tables(1)


@pytest.mark.parametrize("frame", ["{}", "<table border=1><tr><th>Menu<th>Text<tr><td>Home<td>{}</table>"])
def test_the_innermost_table_is_read_with_its_spans_and_blanks(tmp_path, frame):
    [table] = seen(tmp_path, frame.format(TABLE))
    places = [cell[1:] for cell in table.cells]
    assert places[:4] == [(0, 0, 2, 1), (0, 1, 1, 2), (1, 1, 1, 1), (1, 2, 1, 1)]
    assert [place[:2] for place in places[4:]] == [(2, 0), (2, 1), (2, 2), (3, 0), (3, 2)]
    assert table.header_rows == 2
    assert table.cells[4].box.x1 < table.cells[5].box.x0 and table.cells[4].box.top < table.cells[7].box.top


def test_a_file_without_tags_has_no_tables(tmp_path):
    assert seen(tmp_path, TABLE, tagged=False) == ()
