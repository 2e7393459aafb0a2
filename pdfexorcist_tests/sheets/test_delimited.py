from datetime import date
from decimal import Decimal

import pytest

from pdfexorcist_assets.model.document import Limits
from pdfexorcist_assets.model.errors import UnreadableError
from pdfexorcist_tests.sheets.reading import held, judged, rows

RECIPE = """
nulls = ["."]
[tables.t]
columns = { code = "text", day = "date?", cost = "money" }
"""
CLEAN = "Code,Day,Cost\n007,2024-03-15,1204.50\n012,2024-11-02,8.25\n"
TRUE = [["007", date(2024, 3, 15), Decimal("1204.50")], ["012", date(2024, 11, 2), Decimal("8.25")]]


@pytest.fixture
def saved(tmp_path):
    def save(text, name="costs.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        "sep=|\n" + CLEAN.replace(",", "|"),
        "Code;Day;Cost\n007;15.03.2024;1.204,50\n012;02.11.2024;8,25\n",
        'COST, day ,code\n"$1,204.50",3/15/24 9:30,007\n8.25,11/2/24 17:05,012',
        "Costs, by code\n\n" + CLEAN.replace("\n0", "\n,,\n\n0") + "\nSource: the ledger\n",
        "Costs,,,,\n,,,,\nCode,,Day,Cost,\n007,,15 Mar 2024,1204.50,\n012,,2 Nov 2024,8.25,\n* draft,,,,\n",
        CLEAN + "Total,,1212.75\n",
    ],
)
def test_each_way_of_saving_gives_the_same_rows(saved, text):
    assert rows(judged(saved(text), RECIPE)) == TRUE


def test_a_cell_leads_back_to_its_address(saved):
    result = judged(saved("Costs\n\n" + CLEAN), RECIPE)
    cell = result.output[0].rows[1].cells[2]
    assert (cell.address, cell.status, cell.text) == ("C5", "direct", "8.25")


def test_a_null_mark_is_null_and_a_missing_amount_holds(saved):
    assert rows(judged(saved(CLEAN.replace("2024-03-15", ".")), RECIPE))[0][1] is None
    assert "cost" in held(judged(saved(CLEAN.replace("8.25", "")), RECIPE))


def test_a_wrong_total_holds(saved):
    assert "1,212.75" in held(judged(saved(CLEAN + "Total,,1300.00\n"), RECIPE))


def test_dates_with_two_readings_are_held_until_a_format_is_given(saved):
    path = saved("Code,Day,Cost\n007,03/04/2024,1\n012,05/06/2024,2\n")
    assert "format" in held(judged(path, RECIPE))
    assert rows(judged(path, 'date_format = "%d/%m/%Y"' + RECIPE))[0][1] == date(2024, 4, 3)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
def test_another_encoding_names_the_key_that_reads_it(saved, encoding):
    path = saved(CLEAN.replace("007", "é07"), encoding=encoding)
    with pytest.raises(UnreadableError, match="set `encoding`"):
        judged(path, RECIPE)
    assert rows(judged(path, f'encoding = "{encoding}"' + RECIPE))[0][0] == "é07"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("007", '"007'), "line 2: a quotation mark is never closed"),
        (CLEAN.replace("007", '"007').replace("012", '12" pipe'), "line 2: a quotation mark is not closed"),
        (CLEAN.replace("8.25", "8\0.25"), "line 3: it has a NUL character"),
        ("<html><table><tr><td>1</table>", "is a table in HTML.*save it as .xlsx"),
        ("<!DOCTYPE html><title>Not found</title>", "is a web page"),
    ],
)
def test_a_broken_file_gets_its_cause(saved, text, message):
    with pytest.raises(UnreadableError, match=message):
        judged(saved(text), RECIPE)


@pytest.mark.parametrize("recipe", [None, RECIPE])
def test_an_unquoted_comma_that_shifts_a_row_holds(saved, recipe):
    assert "line 2 has 4 fields" in held(judged(saved(CLEAN.replace("1204.50", "1,204.50")), recipe))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Area,N,Note\nAsh,5,\nElm,1,200,\nOak,7,new\n", "line 3 has 4 fields"),
        ("Area,N,Note\nAsh,5,\nElm,new\nOak,7,new\n", "line 3 has 2 fields"),
        ("Area,N,\nAsh,5\nElm,1,200\nOak,7\n", "line 3 has 3 fields"),
        ("Area,N\nAsh,1,500\nElm,1,200\nOak,7\n", "line 2 has 3 fields"),
        ("Name,Town\nLee, Ann,Ayr\nBo,Ely\nCy,Hay\n", "line 2 has 3 fields"),
        ('sep=,\nTrees\n\nArea,N\n"Ash\nWood",5\nOak,7\nElm,1,200\n', "line 8 has 3 fields"),
    ],
)
def test_a_row_that_may_be_shifted_holds_and_names_its_line(saved, text, message):
    assert message in held(judged(saved(text)))


@pytest.mark.parametrize(
    "text",
    [
        "Area,N,Note\nAsh,5\nElm,12\nOak,7,new\n",
        "Area,N,Note\nAsh,5,,\nElm,12,,\nOak,7,new,\n",
        "Area,N,Note,\nAsh,5,\nElm,12,\nOak,7,new\n",
    ],
)
def test_separators_that_a_program_adds_or_drops_at_the_end_are_harmless(saved, text):
    assert rows(judged(saved(text))) == [["Ash", 5, None], ["Elm", 12, None], ["Oak", 7, "new"]]


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
@pytest.mark.parametrize("dittos", ["1", "12", "13", "123"])
@pytest.mark.parametrize("columns", [(0,), (1,), (3,), (0, 1), (0, 1, 3)])
def test_a_ditto_mark_is_text_and_swallows_no_row(saved, separator, dittos, columns):
    table = [[f"Shire {n}", f"Town {n}", 10 + n, f"Kind {n}"] for n in range(5)]
    for row in dittos:
        for col in columns:
            table[int(row)][col] = '"'
    text = "".join(separator.join(map(str, row)) + "\n" for row in [["Shire", "Town", "N", "Kind"], *table])
    result = judged(saved(text))
    assert [[cell.text for cell in row] for row in result.voted.grids[0].matrix()[1:]] == [
        list(map(str, row)) for row in table
    ]


@pytest.mark.parametrize("separator", ["\t", ","])
@pytest.mark.parametrize(
    "note",
    ["two\nlines", "\nlow", "Elm Street\nAyr, Scotland", 'a "b"', pytest.param("x" * 200_000, id="long")],
)
def test_a_quoted_field_stays_whole(saved, separator, note):
    quoted = '"' + note.replace('"', '""') + '"'
    text = f"N{separator}Note\n1{separator}{quoted}\n2{separator}plain\n"
    assert rows(judged(saved(text))) == [[1, note.strip()], [2, "plain"]]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
@pytest.mark.parametrize("named", ["", 'encoding = "cp1252"'])
def test_a_byte_order_mark_names_the_encoding(saved, encoding, named):
    path = saved("\ufeff" + CLEAN.replace(",", "\t").replace("007", "Łó7"), "costs.txt", encoding)
    assert rows(judged(path, named + RECIPE)) == [["Łó7", *TRUE[0][1:]], TRUE[1]]


def test_notes_in_a_text_file_are_no_table(saved):
    with pytest.raises(UnreadableError, match="no table with tabs"):
        judged(saved("Dear all,\n\tthe figures are late.\nSorry.\n", "notes.txt"))


def test_too_many_cells_are_refused(saved):
    with pytest.raises(UnreadableError, match="workbook_cells"):
        judged(saved(CLEAN), RECIPE, Limits(workbook_cells=8))


def test_a_renamed_header_is_drift_with_a_suggestion(saved):
    result = judged(saved(CLEAN.replace("Cost", "Costs")), RECIPE)
    assert "Costs" in held(result)
    assert any(problem.kind == "drift" and problem.suggestions for problem in result.problems)


def test_without_a_recipe_types_and_totals_are_found(saved):
    text = "Zone,Homes,Shops,All\nA,12,7,19\nB,30,15,45\nC,9,22,31\nD,41,3,44\nTotal,92,47,139\n"
    assert rows(judged(saved(text)))[0][:4] == ["A", 12, 7, 19]
    assert '"B"' in held(judged(saved(text.replace(",15,", ",16,"))))


def test_indented_labels_are_levels(saved):
    recipe = '[tables.t]\nlevels = ["area", "town"]\ncolumns = { area = "text", town = "text", n = "int" }'
    result = judged(saved("Area,N\nNorth,5\n  Ash,2\n  Elm,3\nSouth,4\n  Oak,4\n"), recipe)
    assert rows(result) == [["North", "Ash", 2], ["North", "Elm", 3], ["South", "Oak", 4]]


def test_a_field_is_read_from_the_title(saved):
    result = judged(saved("Year:,2024\n\n" + CLEAN), RECIPE + '[fields]\nyear = "int"')
    assert rows(result) == [[*row, 2024] for row in TRUE]


def test_an_extractor_reads_an_odd_file(saved, tmp_path):
    (tmp_path / "odd.py").write_text(
        "def costs(reader):\n"
        "    start = reader.read(10)[0].tolist().index('BEGIN') + 1\n"
        "    for chunk in reader.iter(start, ['both', 'cost'], chunk_size=1):\n"
        "        chunk[['code', 'day']] = chunk.pop('both').str.split('@', expand=True)\n"
        "        yield chunk\n"
        "def broken(reader):\n"
        "    raise KeyError('oops')\n"
    )
    path = saved("junk\nBEGIN\n007@2024-03-15,1204.50\n012@2024-11-02,8.25\n")
    assert rows(judged(path, RECIPE + 'extractor = "odd.py:costs"')) == TRUE
    with pytest.raises(UnreadableError, match="odd.py:broken failed: KeyError"):
        judged(path, RECIPE + 'extractor = "odd.py:broken"')


def test_utf32_is_read_when_it_is_named(saved):
    assert rows(judged(saved(CLEAN, encoding="utf-32"), 'encoding = "utf-32"' + RECIPE)) == TRUE


@pytest.mark.parametrize(
    ("format", "serial"), [("excel", "45366"), ("excel", "45366.75"), ("excel-1904", "43904")]
)
def test_excels_numbers_of_days_are_dates_once_they_are_declared(saved, format, serial):
    path = saved(CLEAN.replace("2024-03-15", serial))
    assert 'format = "excel"' in held(judged(path, RECIPE))
    assert rows(judged(path, f'date_format = "{format}"' + RECIPE)) == TRUE
