"""Against a real server."""

from contextlib import closing
from datetime import date
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pdfexorcist_assets.groups.plan import plan
from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.store.places import Group
from pdfexorcist_assets.store.postgres import URL, mirror
from pdfexorcist_tests.group_folder import exorcist
from pdfexorcist_tests.samples.clinic_visits import PLAIN_RECIPE, edition
from pdfexorcist_tests.servers import postgres_server

psycopg2 = pytest.importorskip("psycopg2", reason="the postgres extra is not installed")

VISITS = "select _document, _row, _page, district, adults, total, month from clinics.visits order by 1, 2"


@pytest.fixture(scope="module")
def server():
    with postgres_server() as url:
        yield url


@pytest.fixture
def sql(server, folder, monkeypatch):
    folder.group.recipe.write_text(PLAIN_RECIPE)
    monkeypatch.setenv(URL, server)
    with closing(psycopg2.connect(server)) as connection:
        connection.autocommit = True

        def sql(statement):
            with connection.cursor() as cursor:
                cursor.execute(statement)
                return cursor.fetchall() if cursor.description else None

        sql("drop schema if exists clinics cascade")
        yield sql


def test_the_database_follows_every_publication_replacement_and_withdrawal(folder, sql):
    folder.drop("a.pdf", edition(1))
    gone = folder.drop("it's 100%.pdf", edition(2))
    folder.drop("held.pdf", edition(3, misprint=True))
    folder.run()
    assert sql(VISITS) == folder.query(VISITS)
    assert len(sql(VISITS)) == 16
    folder.drop("a.pdf", edition(4))
    gone.unlink()
    folder.run()
    assert sql(VISITS) == folder.query(VISITS)
    assert sql("select _document, month from clinics.fields") == [("a.pdf", "2024-04")]
    folder.edit_recipe("adults + children", "adults - children")
    folder.run()
    assert sql(VISITS) == []


def test_a_document_is_one_transaction_and_is_written_once(folder, sql):
    folder.drop("a.pdf", edition())
    folder.run()
    writers = "select xmin::text from clinics.visits union select xmin::text from clinics.fields"
    [writer] = sql(writers)
    folder.run(force=True)
    mirror(folder.group)
    assert sql(writers) == [writer]


def test_a_refused_document_leaves_its_old_rows_and_stays_due(folder, sql):
    folder.drop("a.pdf", edition(1))
    folder.run()
    before = sql(VISITS)
    sql("alter table clinics.visits add constraint january check (month = '2024-01')")
    folder.drop("a.pdf", edition(2))
    assert "january" in folder.run()["a.pdf"].error
    assert (sql(VISITS), sql("select month from clinics.fields")) == (before, [("2024-01",)])
    sql("alter table clinics.visits drop constraint january")
    assert list(folder.run()) == ["a.pdf"]
    assert sql(VISITS) == folder.query(VISITS) != before


def test_columns_are_added_and_widened(folder, sql):
    folder.drop("a.pdf", edition())
    folder.run()
    folder.edit_recipe("district = {", 'area = { label = "District",')
    folder.edit_recipe('total = "int"', 'total = "number"')
    folder.run()
    assert sql("select district, area, pg_typeof(total)::text from clinics.visits where _row = 1") == [
        (None, "Ashford", "numeric")
    ]


def test_run_copies_what_was_published_before_and_what_was_dropped(folder, sql, server, monkeypatch):
    monkeypatch.delenv("DAGSTER_HOME", raising=False)
    monkeypatch.delenv(URL)
    for seed in (1, 2):
        folder.drop(f"{seed}.pdf", edition(seed))
    folder.run()
    monkeypatch.setenv(URL, server.replace("postgresql", "postgresql+psycopg2"))
    assert exorcist(folder, "run").exit_code == 0
    assert sql(VISITS) == folder.query(VISITS)
    sql("drop table clinics.visits")
    mirror(folder.group)
    assert sql(VISITS) == folder.query(VISITS)


def test_any_name_and_value_arrives_exactly(folder, sql):
    group, texts = Group(folder.data, 'it\'s "100%"'), ['a,"b"\n\\.\n', "", None, "報告'); --"]
    columns = {
        "select": texts,
        "xmin": [Decimal("-12345678901234567890.0000000001")] * 4,
        "é" * 40 + "1": [date(1899, 1, 2)] * 4,
        "é" * 40 + "2": [2**62] * 4,
        "_document": ["a"] * 4,
    }
    path = group.published.parent / group.table_file("order", "a")
    path.parent.mkdir(parents=True)
    pq.write_table(pa.table(columns), path)
    mirror(group, ["a"])
    found = sql('select * from "it\'s ""100%"""."order" order by _row')
    assert found == list(zip(*columns.values(), (1, 2, 3, 4), strict=True))


def test_a_bad_address_is_reported_without_its_password_and_parquet_goes_on(folder, sql, server, monkeypatch):
    folder.drop("a.pdf", edition())
    for address in (server.replace("test@", "test:sesame@") + "-not", "test:sesame@nowhere"):
        monkeypatch.setenv(URL, address)
        error = folder.run()["a.pdf"].error
        assert (URL in error, "sesame" in error) == (True, False)
    assert folder.documents() == {"a.pdf"}
    assert [job.due() for job in plan(folder.group)] == [True]


def test_a_schema_of_a_newer_format_is_refused(folder, sql):
    mirror(folder.group)
    sql("comment on table clinics._documents is 'pdfexorcist-assets format 2'")
    with pytest.raises(ExorcistError, match="format 2.*upgrade"):
        mirror(folder.group)


def stored(group, document, **columns):
    path = group.published.parent / group.table_file("t", document)
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table({**columns, "_document": [document]}), path)
    mirror(group, [document])


def test_a_nul_a_reserved_name_and_a_tiny_decimal_arrive_readable(folder, sql):
    group, padded = Group(folder.data, "pg_county"), pa.decimal128(28, 10)
    stored(group, "a", note=["a\0b"], rate=["n/a"])
    stored(group, "b", note=["c"], rate=pa.array([Decimal(0)], padded))
    stored(group, "c", note=["d"], rate=pa.array([Decimal("-0.0000001")], padded))
    assert sql("select note, rate from _pg_county.t order by _document") == [
        ("a\ufffdb", "n/a"),
        ("c", "0.0000000000"),
        ("d", "-0.0000001000"),
    ]


@pytest.mark.parametrize(("width", "text"), [(600, "a text of 22 letters.."), (1700, "x")])
def test_a_table_that_proves_too_wide_goes_on_in_parts_and_loses_nothing(folder, sql, width, text):
    editions = {"a": {f"c{n}": str(n) for n in range(600)}, "b": {f"c{n}": text for n in range(width)}}
    editions["c"] = {"c599": "last", "new": "added"}
    for document, values in editions.items():
        stored(folder.group, document, **{name: [value] for name, value in values.items()})
        parts = sql("select tablename from pg_tables where schemaname = 'clinics' and tablename like 't%'")
        assert (len(parts) == 1) == (document == "a")
    stored(folder.group, "a", **{name: [value] for name, value in editions["a"].items()})
    found = {}
    for (part,) in parts:
        for (row,) in sql(f"select jsonb_strip_nulls(to_jsonb(p)) from clinics.{part} p"):
            own = found.setdefault(row.pop("_document"), {})
            assert row.pop("_row") == 1 and not own.keys() & row.keys()
            own |= row
    assert found == editions
