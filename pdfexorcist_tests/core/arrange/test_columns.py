import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from pdfexorcist_tests.core.arrange.sketches import Sketch, only_layout, slot_at, tables_of

TABLES = {
    "a blank column keeps its name": (
        [50, -200, -260, -320],
        ["Area|Sold|Let|Total", "North|12||12", "South|7||7", "East|30||30"],
    ),
    "debits and credits never share a line": (
        [50, 120, -330, -400, -470],
        [
            "Date|Details|Debit|Credit|Balance",
            "01/03/2024|Rent|900.00||1,100.00",
            "02/03/2024|Salary||2,400.00|3,500.00",
            "05/03/2024|Grocer|45.10||3,454.90",
        ],
    ),
    "a date stands one space from its description": (
        [50, 103.5, -330],
        [
            "Date|Details|Amount",
            "01/03/2024|Rent|900.00",
            "02/03/2024|Salary|24.00",
            "05/03/2024|Grocer|45.10",
        ],
    ),
    "thousands are parted by spaces": (
        [50, -200, -260],
        ["Area|2020|2021", "North|98 452|1 204 330", "South|12 003|2 404 000", "East|45 100|3 000 125"],
    ),
    "codes have spaces in them": (
        [50, 120, -330],
        [
            "Cost Code|Work|Amount",
            "03 30 00|Concrete|900.00",
            "04 22 00|Masonry|24.00",
            "09 91 23|Paint|45.10",
        ],
    ),
    "columns are tighter than a word space": (
        [50, -200, -219.5, -239],
        ["Area|A|B|C", "North|101|202|303", "South|111|222|333", "East|121|232|343"],
    ),
    "a label runs over blank columns": (
        [50, -170, -220, -270, -320],
        [
            "Kind|Jan|Feb|Mar|Total",
            "Delays|1|2|3|6",
            "Damaged or missing items in checked bags|||4|4",
            "Refunds|5||1|6",
        ],
    ),
    "a label covers a column that is blank throughout": (
        [50, -220, -270, -320],
        ["Kind|Jan|Feb|Total", "Delays||2|2", "Damaged or missing items in any bag||4|4", "Refunds||1|1"],
    ),
    "intervals stand beside their rates": (
        [50, -200, 208, -330],
        [
            "Group|Rate|(95% CI)|Cases",
            "Men|12.5|(11.0-14.1)|320",
            "Women|9.1|(8.0-10.3)|270",
            "All|10.8|(9.9-11.8)|590",
        ],
    ),
    "a column holds words and figures": (
        [50, -200, -280],
        ["Gas|Air|Water", "Carbon|100 million|5", "Methane|100|none", "Argon|20|7", "Neon|not set|9"],
    ),
    "the first column is blank under each group": (
        [50, 130, -260, -320],
        ["Region|Town|Men|Women", "North|Ashby|10|12", "|Belford|7|9", "South|Dunby|3|14", "|Elmford|22|5"],
    ),
}


@pytest.mark.parametrize("case", TABLES)
def test_unruled_columns_come_out_as_drawn(case):
    xs, rows = TABLES[case]
    assert tables_of(Sketch().rows(xs, rows)) == [rows]


def test_a_currency_sign_at_the_cells_edge_goes_with_its_figure():
    rows = [
        "Item||2020||2021",
        "Sales|$|1,200|$|1,350",
        "Costs||800||900",
        "Tax||40||45",
        "Profit|$|360|$|405",
    ]
    (table,) = tables_of(Sketch().rows([50, 160, -220, 235, -295], rows))
    assert table == [
        "Item|2020|2021",
        "Sales|$ 1,200|$ 1,350",
        "Costs|800|900",
        "Tax|40|45",
        "Profit|$ 360|$ 405",
    ]


def test_names_set_to_the_left_belong_to_figures_set_to_the_right():
    rows = ["North|1|2|3", "South|4||6", "East|7|8|19"]
    sketch = (
        Sketch().rows([50, 150, 230, 310], ["Area|Sold|Let|Kept"]).rows([50, -222, -302, -382], rows, y=114)
    )
    assert tables_of(sketch) == [["Area|Sold|Let|Kept", *rows]]


def test_list_numbers_stay_with_their_labels():
    rows = ["|Department|Plan|Total", "1.|Farming|10.5|20.5", "2.|Mining|3.0|9.5", "3.|Fishing|7.5|8.0"]
    (table,) = tables_of(Sketch().rows([50, 72, -220, -280], rows))
    assert table[1] == "1. Farming|10.5|20.5"


def test_a_typewritten_table_is_read_through_its_dashes():
    block = """
-------------------------------------------
Age group        Men      Women       Total
-------------------------------------------
Under 20   1,087,948  1,022,490   2,110,438
20 to 39  12,586,688 12,568,738  25,155,426
40 and up    867,692    576,723   1,444,415
-------------------------------------------
"""
    (table,) = tables_of(Sketch().typed(block))
    assert table[0] == "Age group|Men|Women|Total"
    assert table[2] == "20 to 39|12,586,688|12,568,738|25,155,426"
    assert only_layout(Sketch().typed(block)).unclaimed == ()


def test_rules_in_one_cell_do_not_let_justified_words_become_columns():
    sketch = Sketch().across(45, 345, 88, 118, 134, 150).down(88, 150, 45, 145, 245, 345)
    sketch.rows([50, 150, -240, 250, -340], ["Area|Number|of|Share|of", "|firms||all firms"], pitch=12)
    sketch.rows([50, 150, 250], ["North|52|52%", "South|28|28%"], y=130, pitch=16)
    assert tables_of(sketch)[0][0] == "Area|Number of firms|Share of all firms"


def test_dot_leaders_are_claimed_by_no_cell_and_not_reported():
    sketch = Sketch().rows([50, -250, -300], ["Offence|Men|Women", "Theft|10|4", "Fraud|7|6", "Arson|3|1"])
    sketch.rows([85], [" ." * 24] * 3, y=114)
    assert tables_of(sketch)[0][1] == "Theft|10|4"
    assert only_layout(sketch).unclaimed == ()


def test_indents_are_measured_from_the_tables_edge():
    sketch = (
        Sketch().rows([50, -250], ["Kind|Count", "All|30"]).rows([62, -250], ["Open|10", "Closed|20"], y=128)
    )
    layout = only_layout(sketch)
    assert [slot_at(layout, row, 0).indent for row in (1, 2, 3)] == pytest.approx([0, 12, 12])


def test_a_recurring_long_label_stays_whole_where_a_word_is_flush_with_a_name():
    label = "Medically necessary medication and medical"
    flush = 50 + stringWidth(f"{label} ", "Helvetica", 10)
    rows = ["Screening|3|4|5", "Delays|1||2", f"{label} supplies|||1", "Damage|2|6|8"]
    sketch = Sketch().rows([50, -200, -flush - 45, -400], [*rows, *rows], y=114)
    sketch.rows([50, -200, flush, -400], ["Complaint|January|February|Total"], font="Helvetica-Bold")
    (table,) = tables_of(sketch)
    assert table[3] == table[7] == f"{label} supplies|||1"


def test_a_footnote_number_in_a_ruled_column_makes_no_column_with_the_next_name():
    sketch = Sketch().across(45, 300, *range(89, 174, 14)).down(89, 173, 45, 150, 225, 300)
    sketch.rows([50, 165, 228], ["Cost|Less:|Indirect"], font="Helvetica-Bold")
    rows = ["Debts|10,000|(1)|250", "Lease|22,100|(2)|900", "Leave|1,800|(1)|55", "Aid|54,000|(2)|10"]
    sketch.rows([50, -205, 209, -295], [*rows, "Rent|||70"], y=114)
    assert tables_of(sketch)[0][:3] == ["Cost|Less:|Indirect", "Debts|10,000 (1)|250", "Lease|22,100 (2)|900"]
