"""Strategies for what people and documents write: nearly right, and sometimes far from it."""

from hypothesis import strategies as st

from pdfexorcist_assets.model.recipe import ColumnSpec, FieldSpec, Recipe, TableSpec
from pdfexorcist_assets.model.recipe_source import Source
from pdfexorcist_assets.store.corrections import COLUMNS


def joined(pieces, most=10):
    """`pieces` are separated by `|`. Any other character may come between them."""
    usual = st.sampled_from(pieces.split("|"))
    return st.lists(st.one_of(usual, usual, usual, usual, st.characters()), max_size=most).map("".join)


numbers = joined(
    "0|1|7|12|000|234|99999999999999999999|.|,| |'|-|−|+|(|)|%|$|€|Rs.|kr|e9|E-99|e99|*|†|²|٣|１|\xa0|n/a|NaN"
)
dates = joined(
    "0|1|02|13|29|31|68|2024|0000|9999|/|-|.| |, |Feb|sept|May|Mon|st| of |'|T|12:30|:60|pm|Z|+05:30|٣|²"
)
date_formats = joined("%Y|%y|%m|%d|%B|%b|%j|%U|%G|%V|%u|%w|%z|%Z|%c|%x|%H|%f|%%|%|/|-| |(|[", 6)
page_ranges = joined("0|1|2|20|21|999999999|9999999999|-|–|,|;| |\t|all|²|٣")
check_texts = joined(
    "a|b|t.a|day|`a b`|'|0|1.5|.5|1e9|%|+|-|*|/|×|(|)|sum(|abs(|count(|=|<=|>| within |±| by |,| ", 14
)
_sides = st.recursive(
    st.sampled_from(["a", "b", "t.a", "t.b", "day", "name", "0", "1.5", "50%", "9" * 40]),
    lambda side: (
        st.builds("({} {} {})".format, side, st.sampled_from("+-*/"), side)
        | st.builds("{}({})".format, st.sampled_from(["sum", "count", "min", "max", "abs", "-"]), side)
    ),
    max_leaves=6,
)
checks = st.builds(
    "{} {} {}{}".format,
    _sides,
    st.sampled_from(["=", "<=", ">"]),
    _sides,
    st.sampled_from(["", "", " within 1", " within 5%", " by name", " by day, a"]),
)

_WORDS = ["t", "a", "b", "A", "fields", "pages", "text", "row", "column", "header", "value", "review", '""']
_keys = st.sampled_from(
    sorted(
        {
            *_WORDS,
            *(key for s in (Recipe, TableSpec, ColumnSpec, FieldSpec, Source) for key in s.model_fields),
        }
    )
)
_PLAIN_VALUES = (
    '0|1|-1|0.5|1e308|nan|inf|true|99999999999999999999|2024-02-29|2024-02-29T12:00:00Z|12:00:00|""|" "|'
    '"a"|"b"|"int"|"date?"|"money"|"?"|"1-3"|"3-1"|"%Y"|"("|"a{99999999999}"|"(?P<"|"a = b"|"sum(a) = t.b"|'
    '"1e999999"|"NaN"|"idna"|"\\u0000"|"http://["|"https://example.org"|"0 0 31 2 *"|"*/0 * * * *"|'
    '"² * * * *"|"x.py:f"|","'
)
_values = st.recursive(
    st.sampled_from(_PLAIN_VALUES.split("|")),
    lambda value: (
        st.lists(value, max_size=4).map(lambda items: f"[{', '.join(items)}]")
        | st.dictionaries(_keys, value, max_size=3).map(
            lambda table: f"{{ {', '.join(f'{key} = {item}' for key, item in table.items())} }}"
        )
    ),
    max_leaves=5,
)


def _section(header, keys):
    entries = st.dictionaries(st.sampled_from(sorted(keys)) | _keys, _values, max_size=3)
    return entries.map(lambda table: header + "".join(f"\n{key} = {item}" for key, item in table.items()))


recipes = st.lists(
    st.one_of(
        _section("", Recipe.model_fields),
        _section("[tables.t]", TableSpec.model_fields),
        _section('[tables.u]\ncolumns = { a = "int", b = "text" }', TableSpec.model_fields),
        _section('[tables.t.columns.a]\ntype = "number"', ColumnSpec.model_fields),
        _section('[tables.t.columns.b]\ntype = "date"', ColumnSpec.model_fields),
        _section("[fields.f]", FieldSpec.model_fields),
        _section('[source]\nurl = "https://example.org"', Source.model_fields),
        _section("[limits]", ["pages", "page_seconds"]),
        joined("[|]|[[|{|}|=|.|a|tables|\"|'''|\n|\r|#|\\|“"),
    ),
    min_size=1,
    max_size=2,
).map("\n".join)

_ENTRY = {
    "version": "1",
    "when": "2026-03-31T14:05:00Z",
    "action": "set",
    "page": "1",
    "point": "x=1 y=2",
    "was": "[1]",
    "now": "[2]",
    "hash": "sha256:" + "ab" * 32,
}
_CELLS = (
    '|0|2|1.0|²|c-1|undo|approve|drop_row|add_below|B7|A0|[]|[|"|"[""a"",""b""]"|"[""\\ud800""]"|[1e999]|\0|'
    "\r|x=1|x=-0 y=999999999|0001-01-01T00:00+23:59|9999-12-31T23:59:59.999Z|2026-W14|2026-03-31|a,b|was"
)
_cells = st.sampled_from(_CELLS.split("|"))


def corrections_with(*changes):
    """A file with an entry for each mapping of columns to other cells."""
    lines = [[(_ENTRY | change).get(column, "") for column in COLUMNS] for change in changes]
    return "\n".join(map(",".join, [COLUMNS, *lines]))


_changes = st.dictionaries(st.sampled_from(COLUMNS), _cells | st.text(max_size=3), max_size=4)
corrections = st.lists(_changes, max_size=3).map(lambda changes: corrections_with(*changes))
