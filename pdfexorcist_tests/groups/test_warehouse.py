import subprocess
import sys
import threading

import duckdb
import pytest

from pdfexorcist_assets.groups.stages import process
from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.store.places import warehouse_path
from pdfexorcist_assets.store.published import tidy
from pdfexorcist_tests.group_folder import GroupFolder, exorcist
from pdfexorcist_tests.samples.clinic_visits import RECIPE, disputed_cell, edition, figures

HOLD = """
import duckdb, sys
held = duckdb.connect(sys.argv[1])
print(flush=True)
print(held.sql(input()).fetchall())
"""


def test_a_published_value_leads_to_its_page_box_and_ballots(folder):
    folder.drop("a.pdf", edition(2, dissent=True))
    folder.run()
    row, col = disputed_cell(2)
    district, number = figures(2)[row - 1][0], figures(2)[row - 1][col]
    [(value, text, page, x0, x1, ballots)] = folder.query(
        f"""select adults, text, page, x0, x1, ballots from visits join cells using (_document, _row)
        where _table = 'visits' and _column = 'adults' and district = '{district}'"""
    )
    assert (value, text, page) == (number, f"{number:,}", 1)
    assert x0 < 325 < x1
    assert [ballot["engines"] for ballot in ballots if ballot["text"] != text] == [["pdfplumber"]]


def test_each_group_is_a_schema_and_a_name_that_only_one_uses_needs_none(folder):
    groups = {"north": "visits", "main": "visits", 'it\'s "odd" [1]': "checks", "south": "calls"}
    for seed, (name, table) in enumerate(groups.items(), 1):
        other = GroupFolder(folder.data, folder.session, name, RECIPE.replace("visits", table))
        other.drop(f"{seed}.pdf", edition(seed))
        other.run()
    views = ["north.visits", "main_.visits", '"it\'s ""odd"" [1]".checks', "calls"]
    for seed, view in enumerate(views, 1):
        assert folder.query(f"select distinct _document from {view}") == [(f"{seed}.pdf",)]
    assert folder.query("select count(distinct _group) from checks") == [(4,)]
    with pytest.raises(duckdb.CatalogException):
        folder.query("from visits")


def test_a_reader_that_holds_the_warehouse_blocks_no_run_and_sees_new_rows(folder):
    folder.drop("a.pdf", edition(1))
    folder.run()
    command = [sys.executable, "-c", HOLD, warehouse_path(folder.data)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as reader:
        reader.stdout.readline()
        folder.drop("b.pdf", edition(2))
        folder.run()
        other = GroupFolder(folder.data, folder.session, "other")
        other.drop("c.pdf", edition(3))
        other.run()
        seen, _ = reader.communicate("select count(distinct _document) from clinics.visits\n")
    assert seen.strip() == "[(2,)]"
    assert folder.query("select distinct _document from other.visits") == [("c.pdf",)]


def test_a_query_during_a_run_sees_whole_documents(folder):
    folder.drop("0.pdf", edition(1))
    folder.run()
    whole = len(folder.rows())
    for seed in range(2, 6):
        folder.drop(f"{seed}.pdf", edition(seed))
    run = threading.Thread(target=folder.run)
    run.start()
    while run.is_alive():
        assert folder.query("select distinct count(*) from visits group by _document") == [(whole,)]
        run.join(0.05)
    assert len(folder.documents()) == 5


def test_stale_rows_keep_their_old_columns_beside_the_new(folder):
    folder.drop("a.pdf", edition(1))
    folder.drop("b.pdf", edition(2))
    folder.run()
    folder.drop("a.pdf", edition(3, misprint=True))
    folder.edit_recipe("district = {", 'area = { label = "District",')
    folder.run()
    rows = folder.query("select _document, district, area from visits where _row = 1 order by 1")
    assert rows == [("a.pdf", "Ashford", None), ("b.pdf", None, "Ashford")]


def test_the_views_follow_a_data_folder_that_was_moved(folder, tmp_path):
    folder.drop("a.pdf", edition())
    folder.run()
    moved = tmp_path / "k=v [2]"
    folder.data.rename(moved)
    other = GroupFolder(moved, folder.session, "other")
    other.run()
    assert other.query("select distinct _document from visits") == [("a.pdf",)]


def test_with_a_key_the_later_edition_supersedes_whatever_the_names(folder):
    folder.edit_recipe("totals =", 'key = "district"\ntotals =')
    folder.drop("z.pdf", edition(1))
    folder.drop("a.pdf", edition(2))
    folder.run()
    folder.edit_recipe("totals =", "totls =")
    tidy(folder.group)
    for view in ("visits_latest", "clinics.visits_latest", "clinics.latest"):
        assert folder.query(f"select _document, count(*) from {view} group by 1") == [("a.pdf", 8)]
    was, now = figures(1)[0][1], figures(2)[0][1]
    assert folder.query("from visits_revisions where district = 'Ashford' and _column = 'adults'") == [
        ("Ashford", "adults", str(was), str(now), "z.pdf", "a.pdf")
    ]
    folder.edit_recipe('key = "district"\ntotls =', "totals =")
    folder.run()
    assert folder.query("from duckdb_views() where view_name like '%latest'") == []


@pytest.mark.parametrize("command", ["run", "status", "export", "fetch"])
def test_data_of_a_newer_format_is_refused_and_left_alone(folder, command):
    folder.drop("a.pdf", edition())
    folder.run()
    marker = folder.data / "_published/_catalog/format"
    assert marker.read_text() == "1\n"
    folder.drop("a.pdf", edition(2))
    job = folder.job("a.pdf")
    marker.write_text("2\n")
    before = folder.published_bytes()
    result = exorcist(folder, command)
    assert (result.exit_code, "format 2" in result.output, "upgrade" in result.output) == (2, True, True)
    with pytest.raises(ExorcistError, match="format 2"):
        process(job, folder.session)
    assert folder.published_bytes() == before
