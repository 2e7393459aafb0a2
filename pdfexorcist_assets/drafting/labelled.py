"""Suggests fields from what a page prints as `Label: value`."""

from collections.abc import Iterator, Sequence

from pdfexorcist_assets.core.locate.fields import find_fields
from pdfexorcist_assets.core.locate.fields.form import Form
from pdfexorcist_assets.core.text.values import Unparsed, parse_column
from pdfexorcist_assets.core.text.values.numbers import read_number
from pdfexorcist_assets.drafting.toml_text import comment, identifier, key, value
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.recipe import FieldSpec, Recipe
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.model.table import ColumnType

MAX_FIELDS = 12
MAX_LABEL_WORDS = 4
MAX_VALUE_WORDS = 8

_NOT_FIELDS = ("note", "notes", "source", "sources", "http", "https")


def field_lines(page: Page, voted: Voted, taken: Sequence[str]) -> Iterator[str]:
    tables = [grid.box for grid in voted.grids if grid.page == page.number and grid.box]
    labels: dict[str, str] = {}
    for phrase in Form(page).phrases:
        label = phrase.text.rstrip(":： ")
        is_label = phrase.has_colon and not phrase.has_digit and len(phrase.words) <= MAX_LABEL_WORDS
        if not is_label or not label[:1].isalpha() or label[0].islower() or label.lower() in _NOT_FIELDS:
            continue
        if label not in labels.values() and not any(box.contains(*phrase.box.centre) for box in tables):
            labels[identifier(label, (*taken, *labels), "field")] = label
    recipe = Recipe(fields={name: FieldSpec(label=(label,), optional=True) for name, label in labels.items()})
    fields, _ = find_fields({page.number: page}, voted.document, Settings(), recipe)
    sure = [f for f in fields if f.cell.status == "verified" and len(f.cell.text.split()) <= MAX_VALUE_WORDS]
    for field in sure[:MAX_FIELDS]:
        keys = {"label": labels[field.name], "type": _type(field.cell.text)}
        yield f"{key(field.name)} = {value(keys)}  {comment(field.cell.text)}"


def _type(text: str) -> str:
    number = read_number(text)
    guess: ColumnType = (
        "date" if not number else "percent" if number.unit == "%" else "money" if number.unit else "text"
    )
    parsed = parse_column([text], guess)[0]
    return "text" if parsed is None or isinstance(parsed, Unparsed) else guess
