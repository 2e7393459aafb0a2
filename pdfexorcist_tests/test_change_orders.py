"""The change-order recipe, from a PDF to a record."""

import json
import subprocess
import sys
from dataclasses import replace
from datetime import date
from decimal import Decimal
from pathlib import Path

import jsonschema
import pytest
from click.testing import CliRunner
from pydantic import ValidationError

from pdfexorcist_assets.cli.main import main
from pdfexorcist_assets.export.record import record_model, to_record
from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.recipes import load_recipe
from pdfexorcist_tests.samples.change_orders import ORDERS, write_order

GROUP = Path(__file__).parents[1] / "data" / "change-orders"
RECIPE = load_recipe(GROUP / "recipe.toml")
BOXED = ORDERS["CO-2025-014.pdf"]


@pytest.fixture(scope="module")
def record_of():
    with Session() as session:
        yield lambda path: to_record(judge(session.vote(session.identify(path), RECIPE), RECIPE), RECIPE)


@pytest.fixture(scope="module")
def schema():
    return json.loads(CliRunner().invoke(main, ["schema", str(GROUP)]).output)


def with_item(**changes):
    return replace(BOXED, items=(replace(BOXED.items[0], **changes), *BOXED.items[1:]))


def with_field(label, value):
    return replace(BOXED, fields=tuple((dict(BOXED.fields) | {label: value}).items()))


@pytest.mark.parametrize("name", ORDERS)
def test_each_sample_is_published_as_printed(record_of, schema, name):
    order, record = ORDERS[name], record_of(GROUP / "inbox" / name)
    assert (record.route, record.reasons) == ("publish", ())
    assert (record.fields.number, record.fields.total) == (Path(name).stem, order.total)
    assert [(row.cost_code, row.description, row.unit, row.amount) for row in record.tables.items] == [
        (item.cost_code, " ".join(item.description.split()), item.unit, item.amount) for item in order.items
    ]
    jsonschema.validate(record.model_dump(mode="json"), schema)


def test_a_record_has_typed_fields_and_survives_json(record_of):
    record = record_of(GROUP / "inbox" / "CO-2025-014.pdf")
    assert record.fields.model_dump() == {
        "number": "CO-2025-014",
        "project": "Harbor Street Fire Station",
        "date": date(2025, 3, 14),
        "contractor": "Example Concrete, Inc.",
        "total": Decimal("6649.88"),
        "project_id": "P-2024-117",
        "wbs_code": "FIRE-210-03-01",
        "status": "UNDER_REVIEW",
    }
    assert (
        record_model(RECIPE).model_validate_json(record.model_dump_json()).model_dump() == record.model_dump()
    )


@pytest.mark.parametrize(
    ("order", "reason"),
    [
        (with_item(misprint="0.02"), '"quantity * rate = amount" fails'),
        (replace(BOXED, misprint="0.01"), '"sum(amount) = total" fails'),
        (replace(BOXED, total_label=""), "Field total is missing"),
        (with_item(unit="BX"), '"BX" is not one of'),
        (with_field("Change Order No.", ""), "Field number is missing"),
        (with_field("Contractor", ""), "Field contractor is missing"),
        (with_field("Date", "03/04/2026"), "2026-03-04 or 2026-04-03"),
        (with_field("WBS Code", "FIRE-21-03-01"), "does not match the pattern"),
        (with_field("Status", "Withdrawn"), '"Withdrawn" is not one of'),
    ],
)
def test_a_faulty_order_is_held_for_its_fault(record_of, schema, tmp_path, order, reason):
    record = record_of(write_order(order, tmp_path / "order.pdf"))
    assert record.route != "publish"
    assert reason in record.reasons[0]
    jsonschema.validate(record.model_dump(mode="json"), schema)


@pytest.mark.parametrize("order", [with_item(unit="BX"), with_field("Contractor", "")])
def test_neither_model_nor_schema_accepts_a_faulty_record_as_published(record_of, schema, tmp_path, order):
    forged = record_of(write_order(order, tmp_path / "order.pdf")).model_dump(mode="json") | {
        "route": "publish"
    }
    with pytest.raises(ValidationError, match="a published record is incomplete"):
        record_model(RECIPE).model_validate(forged)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(forged, schema)


def test_orders_in_other_forms_are_published_exactly(record_of, shared, tmp_path):
    subprocess.run([sys.executable, shared / "make_orders.py", tmp_path, "--seed=7", "--count=6"], check=True)
    for path in sorted(tmp_path.glob("*.pdf")):
        truth = json.loads(path.with_suffix(".json").read_text())
        record = record_of(path).model_dump(
            mode="json", exclude={"tables": {"items": {"__all__": {"page_"}}}}
        )
        assert (record["route"] == "publish") == (truth["route"] == "publish")
        assert truth["fields"].items() <= record["fields"].items()
        assert record["tables"]["items"] == truth["items"]
