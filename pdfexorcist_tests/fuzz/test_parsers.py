"""Whatever a parser is given, it answers soon, with a value or with the product's own error.

EXORCIST_TEST_EXAMPLES=20000 gives the long form.
"""

import csv
import os
import signal
from contextlib import contextmanager, suppress
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pdfexorcist_assets.core.check.arithmetic import parse_check
from pdfexorcist_assets.core.conform.arrow import to_arrow
from pdfexorcist_assets.core.text.page_ranges import parse_pages
from pdfexorcist_assets.core.text.values import Unparsed, parse_column
from pdfexorcist_assets.model.correction import Anchor, Correction, CorrectionError
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.model.errors import RecipeError, UsageError
from pdfexorcist_assets.store.corrections import append_corrections, load_corrections
from pdfexorcist_assets.store.recipes import parse_recipe
from pdfexorcist_tests.fuzz import inputs
from pdfexorcist_tests.sheets.reading import judged

CAP_CPU_SECONDS = 10  # no speed target: it tells an answer from one that would take hours
fuzzed = settings(max_examples=int(os.environ.get("EXORCIST_TEST_EXAMPLES", "60")))

NEW_ENTRY = Correction("set", "ab" * 32, Anchor(field="total"), ("1",), ("2",))
CHECKED_RECIPE = """[tables.t]
columns = {{ name = "text", day = "date?", a = "number?", b = "int?" }}
checks = ["{}"]"""


@contextmanager
def capped():
    before = signal.signal(signal.SIGVTALRM, lambda *_: pytest.fail("it does not end"))
    signal.setitimer(signal.ITIMER_VIRTUAL, CAP_CPU_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


@fuzzed
@given(
    st.lists(inputs.numbers, min_size=1, max_size=4),
    st.sampled_from(["int", "number", "money", "percent"]),
    st.sampled_from([None, ".", ","]),
)
def test_a_number_has_only_digits_that_are_printed(texts, type, decimal):
    with capped():
        values = parse_column(texts, type, decimal=decimal)
    for text, value in zip(texts, values, strict=True):
        if isinstance(value, Unparsed):
            assert text.strip() in str(value)
        elif value is not None:
            assert isinstance(value, int if type == "int" else Decimal)
            printed = "".join(filter(str.isdigit, text))
            assert "".join(filter(str.isdigit, f"{Decimal(value):f}")).strip("0") in printed


@fuzzed
@given(st.lists(inputs.dates, min_size=1, max_size=3), st.lists(inputs.date_formats, max_size=2))
def test_a_date_is_read_or_refused(texts, formats):
    with capped():
        values = parse_column(texts, "date", formats=formats)
    assert all(value is None or isinstance(value, date | Unparsed) for value in values)


@fuzzed
@given(inputs.page_ranges)
def test_a_range_gives_pages_of_the_document_or_is_refused(text):
    with capped(), suppress(UsageError):
        pages = parse_pages(text, 20)
        assert pages and pages == sorted(set(pages) & set(range(1, 21)))


@fuzzed
@given(inputs.check_texts | inputs.checks)
def test_a_check_is_refused_or_means_the_same_when_it_is_written_out(text):
    try:
        with capped():
            expression = parse_check(text)
    except ValueError as error:
        assert type(error) is ValueError
    else:
        assert parse_check(expression.text).comparison == expression.comparison


@fuzzed
@given(
    inputs.checks,
    st.lists(
        st.lists(st.sampled_from(["", "0", "-3", "7", "1e99", "-"]) | inputs.numbers, min_size=2, max_size=2),
        max_size=2,
    ),
)
def test_a_check_on_any_numbers_has_an_outcome(scratch, check, amounts):
    with (scratch / "a.csv").open("w", newline="", encoding="utf-8", errors="replace") as file:
        rows = [["name", "day", "a", "b"], ["x", "2024-02-29", "1.5", "2"]]
        csv.writer(file).writerows(
            rows + [["y", "", *(a.replace("\0", "") for a in pair)] for pair in amounts]
        )
    with suppress(RecipeError):
        result = judged(scratch / "a.csv", CHECKED_RECIPE.format(check))
        assert result.verdict.route == "publish" or result.verdict.reasons
        assert all(len(to_arrow(table)) == len(table.rows) for table in result.output)


@fuzzed
@given(inputs.recipes)
def test_a_recipe_can_be_used_or_its_fault_has_a_line(text):
    try:
        with capped():
            recipe = parse_recipe(text)
    except RecipeError as error:
        assert str(error).startswith("recipe.toml, line ")
    else:
        assert recipe.settings(Settings()).limits.pages > 0


@fuzzed
@given(inputs.corrections)
@example(inputs.corrections_with({"when": "9999-12-31T23:59:59.999Z"}))
def test_corrections_are_refused_or_survive_an_append(scratch, text):
    (path := scratch / "corrections.csv").write_bytes(text.encode())
    try:
        with capped():
            before = load_corrections(path)
            new = append_corrections(path, lambda _: [NEW_ENTRY])
    except CorrectionError as error:
        assert str(error).startswith(str(path))
        assert path.read_bytes() == text.encode()
    else:
        assert load_corrections(path) == before + new


def test_long_page_ranges_are_read_or_refused():
    with capped():
        assert parse_pages("1" + " " * 500_000 + "2", 5) == [1, 2]
        assert len(parse_pages("1-," * 50_000, 20_000)) == 20_000
        with pytest.raises(UsageError, match="no end in sight"):
            parse_pages(",".join(f"{millions}000000-{millions}999999" for millions in range(1, 900)))


MANY_COLUMNS = "".join(f'columns.c{number} = "int"\n' for number in range(2_000))
MANY_CHECKS = [f"x{number} = y{number}" for number in range(2_000)]
LONG_RECIPES = {
    "a fault after a long list": ("nulls = [\n" + '"]", # [\n' * 5_000 + "]\nnuls = 1", "line 5003: nuls"),
    "a fault in a long text": ('\nx = """\n' + "[a]\n" * 50_000 + '"""', "line 2: x"),
    "many faults": ("".join(f"k{number} = 1\n" for number in range(30_000)), "line 8: k7"),
    "many unknown names": (f"[tables.t]\nchecks = {MANY_CHECKS}\n{MANY_COLUMNS}", "line 2: .*'x0'"),
    "a key of many parts": ("a." * 200_000 + "a = 1", "nested too deeply"),
    "a long number": ("decimal = 0x" + "f" * 5_000, "too long"),
    "spaces in a range": ('pages = "1-' + " " * 500_000 + 'x"', "is no page or range"),
}


@pytest.mark.parametrize(("text", "message"), LONG_RECIPES.values(), ids=LONG_RECIPES)
def test_a_long_recipe_is_refused_with_its_fault(text, message):
    with capped(), pytest.raises(RecipeError, match=message):
        parse_recipe(text)
