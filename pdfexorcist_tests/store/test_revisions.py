import duckdb

from pdfexorcist_assets.store.revisions import Keying, latest, revisions


def ask(query, keying, columns, *rows):
    """A row starts with its document."""
    with duckdb.connect() as database:
        database.execute(f"create table t (_document text, {columns}, _row int, _page int)")
        for number, row in enumerate(rows):
            database.execute(f"insert into t values ({'?, ' * len(row)} {number}, 1)", row)
        return database.execute(f"from ({query('t', keying)}) order by all").fetchall()


def test_editions_follow_the_numbers_in_their_names_and_a_row_that_is_not_repeated_stays():
    rows = [("r-9", "a", 1), ("r-9", "b", 2), ("r-10", "a", 3), ("r-10", "a", 4)]
    found = ask(latest, Keying(("k",), (), ()), "k text, n int", *rows)
    assert [row[:3] for row in found] == [rows[2], rows[3], rows[1]]


def test_revisions_list_each_changed_value_with_blanks_and_without_padding():
    rows = [
        ("1", "a", "100.50", "1.0", "x"),
        ("2", "a", "100.5", "1.00", "y"),
        ("3", "a", "100", None, "z"),
        ("3", "new", "1", "1", "z"),
    ]
    columns = "k text, amount decimal(20, 4), code text, batch text"
    assert ask(revisions, Keying(("k",), (), ("batch",)), columns, *rows) == [
        ("a", "amount", "100.5", "100", "2", "3"),
        ("a", "code", "1.0", "1.00", "1", "2"),
        ("a", "code", "1.00", None, "2", "3"),
    ]


def test_a_table_that_is_all_key_or_lacks_a_field_has_no_revisions():
    keying = Keying(("k",), ("month",), ("month",))
    assert ask(revisions, keying, "k text", ("1", "a"), ("2", "a")) == []
