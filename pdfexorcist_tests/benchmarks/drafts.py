"""The recipes for four recurring reports, and what it takes to get one from `exorcist init`.

Each set is drafted from its first and its last edition. The draft's columns are chosen and named as the truth
has them, at most five further lines are changed, and every edition is compared with its truth.
"""

import re
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

import tomlkit

from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.recipes import load_recipe, parse_recipe
from pdfexorcist_tests.benchmarks.measure import EXORCIST, SHARED, extract, measure, report
from pdfexorcist_tests.recurring_reports import TABLES, difference

DATA = Path(__file__).parents[2] / "data"

# The draft's columns and fields that are kept, with their names in the truth.
CHOSEN = {
    "precincts": {
        "page_heading": "precinct",
        "heading": "contest",
        "label": "candidate",
        "total": "total",
        "election_day": "election_day",
        "mail_votes": "mail",
        "provisional_votes": "provisional",
    },
    "prisons": {
        "date": "month",
        "institutions_camps": "institution",
        "total": "population",
        "design_capacity": "design_capacity",
        "percent_occupied": "percent_occupied",
        "staffed_capacity": "staffed_capacity",
    },
    "tax-collections": {
        "heading": "heading",
        "label": "line",
        "month_of": "month",
        "month_of_2": "month_last_year",
        "fiscal_year_to_date": "ytd",
        "fiscal_year_to_date_2": "ytd_last_year",
        "increase_decrease": "change",
    },
    "invoices": {
        "number": "number",
        "date": "date",
        "positionssumme": "items_total",
        "bruttosumme": "gross",
        "zahlbetrag": "due",
        "beschreibung": "name",
        "menge": "quantity",
        "steuersatz": "vat_percent",
        "nettobetrag": "amount",
    },
}
# Lines of the table's section that a person adds or replaces.
CHANGED = {
    "precincts": [
        'skip = ["Statistics", "Overvotes", "Undervotes", "Contest Totals"]',
        "needs_total = false",
        'columns.election_day = { label = "Election*", type = "int" }',
    ],
    "prisons": [
        'after = "Population Detail"',
        'columns.population = { label = ["Total", "Felon/Other"], type = "int" }',
        'columns.design_capacity = { type = "int", summed = false }',
    ],
    "tax-collections": [
        "tolerance = 3",
        'ignore = ["*Budget*", "*Estim*", "July *June*", "*"]',
        'columns.month = { label = ["Month of *", "*20*"], type = "int?", summed = true }',
        'columns.month_last_year = { label = ["Month of *", "*20*"], type = "int?" }',
    ],
    "invoices": [],
}


def with_chosen_columns(draft, name):
    """Fields that the draft offers as comments are taken up, and the other columns are ignored."""
    chosen = CHOSEN[name]
    recipe = tomllib.loads(re.sub(rf"^# (?=(?:{'|'.join(chosen)}) = )", "", draft, flags=re.M))
    table = next(iter(recipe["tables"].values()))
    dropped = [column for column in table["columns"] if column not in chosen]

    def renamed(text):
        return re.sub(r"\w+", lambda word: chosen.get(word[0], word[0]), text)

    columns = {}
    for column, keys in table["columns"].items():
        keys = {"type": keys} if isinstance(keys, str) else keys
        named = {} if "source" in keys or column == "label" else {"label": column.replace("_", " ")}
        if column in chosen:
            columns[chosen[column]] = named | keys
    table |= {"columns": columns, **({"ignore": "*"} if dropped else {})}
    table |= {key: renamed(table[key]) for key in ("row_start", "row_total") if key in table}
    for key in ("checks", "key"):
        kept = (text for text in table.get(key, ()) if not set(re.findall(r"\w+", text)) & set(dropped))
        table[key] = list(map(renamed, kept))
    fields = {chosen[field]: keys for field, keys in recipe.get("fields", {}).items() if field in chosen}
    return recipe | {"fields": fields, "tables": {TABLES[name]: table}}


def with_changed_lines(recipe, name):
    table = recipe["tables"][TABLES[name]]
    for change in map(tomllib.loads, CHANGED[name]):
        table["columns"] |= change.pop("columns", {})
        table |= change
    return parse_recipe(tomlkit.dumps(recipe))


def score(session, editions, recipe):
    counts = {"exact": 0, "held": 0, "wrong": 0}
    for edition in editions:
        result = judge(session.vote(session.identify(edition), recipe), recipe)
        fault = next(iter(result.verdict.reasons), "") or difference(result, edition)
        counts["held" if result.verdict.reasons else "wrong" if fault else "exact"] += 1
        if fault:
            print(f"    {edition.name}: {fault}")
    return ", ".join(f"{count} {outcome}" for outcome, count in counts.items())


def main():
    with TemporaryDirectory() as scratch, Session(cache=Path(scratch, "cache")) as session:
        for name in TABLES:
            editions = sorted((SHARED / "sets" / name).glob("*.pdf"))
            two = editions[0], editions[-1]
            cost = measure(EXORCIST, "init", *two, "--group", name, "--data", scratch)
            report(f"{name}: CPU of init over extract", cost.cpu / extract(two, Path(scratch, "out")).cpu, 2)
            draft = Path(scratch, name, "recipe.toml").read_text("utf-8")
            edited = with_changed_lines(with_chosen_columns(draft, name), name)
            print(f"  data/{name}: {score(session, editions, load_recipe(DATA / name / 'recipe.toml'))}")
            changes = f"{len(draft.splitlines())} lines, {len(CHANGED[name])} changed"
            print(f"  the draft ({changes}): {score(session, editions, edited)}", flush=True)


if __name__ == "__main__":
    main()
