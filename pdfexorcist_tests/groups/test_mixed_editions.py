"""One document's data, or a stray file, breaks no other document's view or export."""

import csv
import os
import shutil
import subprocess
import sys
from datetime import date
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest

from pdfexorcist_assets.store.places import warehouse_path
from pdfexorcist_assets.store.published import tidy
from pdfexorcist_tests.group_folder import GroupFolder, exorcist

OLD_DUCKDB = Path(os.environ.get("EXORCIST_TEST_OLD_DUCKDB") or Path(sys.prefix, "duckdb-1.0"))
HOLD = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); input()"
TINY = "0.0000000000000000000123"
VALUES = "select value from mixed.table_1 order by _document"


@pytest.fixture
def mixed(folder):
    return GroupFolder(folder.data, folder.session, "mixed", None)


def publish(group, *values, column="Value"):
    for name, value in zip("abc", values, strict=False):
        group.drop(f"{name}.csv", f"Area,{column}\nArea {name},{value}\n".encode())
    assert not any(end.error for end in group.run().values())


def exported(group, tmp_path):
    result = exorcist(group, "export", group.group.name, "--out", tmp_path / "out")
    assert result.exit_code == 0, result.output
    with open(result.output.splitlines()[0], newline="") as file:
        return [row[1] for row in csv.reader(file)][1:]


@pytest.mark.parametrize(
    ("printed", "read"),
    [
        (("2024-03-15", "12"), ("2024-03-15", "12")),
        (("1.5", "2024-03-15", "n/a yet"), ("1.5000000000", "2024-03-15", "n/a yet")),
        (("12", "1.5", TINY), (12, Decimal("1.5"), Decimal(TINY))),
        (("123456789012345678", TINY), ("123456789012345678", TINY)),
    ],
)
def test_editions_of_different_types_are_all_read_exactly(mixed, tmp_path, printed, read):
    publish(mixed, *printed)
    assert mixed.query(VALUES) == [(value,) for value in read]
    assert exported(mixed, tmp_path) == [v if isinstance(v, str) else f"{Decimal(v):f}" for v in read]


def test_a_column_gets_its_type_back_when_the_editions_agree_again(mixed):
    publish(mixed, "2024-03-15", "12")
    publish(mixed, "2024-03-15", "2024-04-15")
    assert mixed.query(VALUES) == [(date(2024, 3, 15),), (date(2024, 4, 15),)]


def test_a_column_may_have_the_name_of_duckdbs_row_number(mixed):
    publish(mixed, "7\nElm,8", "9", column="File row number")
    assert mixed.query("select file_row_number, _row from mixed.table_1 order by 1") == [
        (7, 1),
        (8, 2),
        (9, 1),
    ]


def test_stray_files_are_passed_over_and_a_damaged_one_harms_only_its_table(mixed, tmp_path):
    other = GroupFolder(mixed.data, mixed.session, "memory", None)
    publish(mixed, "1")
    publish(other, "2")
    for path in list((mixed.data / "_published").rglob("*")):
        path.with_name(f"._{path.name}").write_bytes(b"\0\5\26\7")
        if path.suffix == ".parquet":
            shutil.copy(path, path.with_stem(f"{path.stem} 2"))
    warehouse_path(mixed.data).unlink()
    assert mixed.run() == {}
    assert (mixed.query(VALUES), mixed.query("select count(*) from documents")) == ([(1,)], [(2,)])
    assert exported(mixed, tmp_path) == ["1"]

    (other.group.published.parent / other.group.table_file("table_1", "a.csv")).write_bytes(b"PAR1")
    warehouse_path(mixed.data).unlink()
    tidy(mixed.group)
    assert (mixed.query(VALUES), exported(mixed, tmp_path)) == ([(1,)], ["1"])
    with pytest.raises(duckdb.Error, match="table_1 cannot be read"):
        other.query("from memory.table_1")
    assert exorcist(other, "export", "memory", "--out", tmp_path).exit_code == 2
    other.run()
    assert other.query("select value from memory.table_1") == [(2,)]


def test_someone_who_has_the_warehouse_open_blocks_no_export(mixed, tmp_path):
    publish(mixed, "1")
    command = [sys.executable, "-c", HOLD, warehouse_path(mixed.data)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as reader:
        reader.stdout.readline()
        assert exported(mixed, tmp_path) == ["1"]
        reader.communicate("\n")


def test_duckdb_1_reads_every_view_alike(folder, mixed):
    keyed = GroupFolder(
        folder.data,
        folder.session,
        "keyed",
        '[tables.t]\nkey = "area"\ncolumns = { area = "text", value = "money" }',
    )
    for name, value in (("a", "1.50"), ("b", "2")):
        keyed.drop(f"{name}.csv", f"Area,Value\nAsh,{value}\n".encode())
    keyed.run()
    publish(mixed, "2024-03-15", "12")
    publish(GroupFolder(folder.data, folder.session, "tiny", None), "12", TINY)
    # After a checksum and "DUCK" stands the storage version, which is 64 in DuckDB 1.0.
    assert warehouse_path(folder.data).read_bytes()[8:13] == b"DUCK" + bytes([64])
    if not OLD_DUCKDB.is_dir():
        pytest.skip(f"no old DuckDB is in {OLD_DUCKDB}: `make test` installs it")
    views = folder.query("select schema_name || '.' || view_name from duckdb_views() where not internal")
    queries = [f"from {view} order by all" for (view,) in views]
    ask = "import duckdb, sys; c = duckdb.connect(sys.argv[1])\n"
    ask += "print([c.sql(q).fetchall() for q in sys.argv[2:]])"
    old = subprocess.run(
        [sys.executable, "-c", ask, warehouse_path(folder.data), *queries],
        env={"PYTHONPATH": str(OLD_DUCKDB)},
        capture_output=True,
        text=True,
    )
    assert old.stdout.strip() == repr([folder.query(query) for query in queries]), old.stderr
