"""The views `latest` and `revisions` of a table whose recipe gives a key."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from pdfexorcist_assets.model.errors import RecipeError
from pdfexorcist_assets.model.recipe import Recipe
from pdfexorcist_assets.store.recipes import load_recipe

# File names in the order that a person would give them: report-9 comes before report-10.
NATURAL_NAME = (
    r"regexp_replace(regexp_replace(lower(_document), '(\d+)', '00000000000000000000\1', 'g'), "
    r"'0*(\d{20})', '\1', 'g')"
)


def statements(data: Path, tables: Sequence[tuple[str, str, str]]) -> Iterator[str]:
    """`tables` has the group, the schema and the name of each table that has a view."""
    keyed = [
        (schema, table, recipe)
        for group, schema, table in tables
        if (recipe := _recipe(data / group / "recipe.toml"))
        and table in recipe.tables
        and recipe.tables[table].key
    ]
    taken = {(schema.lower(), table.lower()) for _, schema, table in tables}
    names = Counter(table.lower() for _, _, table in tables)
    for schema, table, recipe in keyed:
        views = {"latest": _latest, "revisions": _revisions}
        if not recipe.tables[table].columns:
            del views["revisions"]  # it compares the declared columns
        for view, query in views.items():
            own, places = f"{table}_{view}", []
            if (schema.lower(), own.lower()) not in taken:
                places.append(f"{quoted(schema)}.{quoted(own)}")
            if sum(other == schema for other, _, _ in keyed) == 1 and (schema.lower(), view) not in taken:
                places.append(f"{quoted(schema)}.{view}")
            if names[table.lower()] == 1 and own.lower() not in names:
                places.append(quoted(own))
            for place in places:
                yield f"CREATE OR REPLACE VIEW {place} AS {query(schema, table, recipe)};"


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _recipe(path: Path) -> Recipe | None:
    try:
        return _loaded(path, path.read_bytes())
    except (OSError, RecipeError):
        return None


@lru_cache(64)
def _loaded(path: Path, content: bytes) -> Recipe:
    return load_recipe(path)


def _edition(recipe: Recipe) -> list[str]:
    """The recipe's first date field, if it has one, tells a later edition from an earlier."""
    return [name for name, field in recipe.fields.items() if field.type == "date"][:1]


def _rows(schema: str, table: str, recipe: Recipe) -> str:
    """With every column that the recipe names: rows published under an older recipe may lack some."""
    spec = recipe.tables[table]
    named = dict.fromkeys([*spec.key, *spec.columns, *_edition(recipe)])
    nothing = ", ".join(f"NULL AS {quoted(name)}" for name in named)
    return f"(FROM {quoted(schema)}.{quoted(table)} UNION ALL BY NAME SELECT {nothing} WHERE false)"


def _order(recipe: Recipe, direction: str) -> str:
    return ", ".join(
        f"{part} {direction}" for part in (*map(quoted, _edition(recipe)), NATURAL_NAME, "_document")
    )


def _latest(schema: str, table: str, recipe: Recipe) -> str:
    """All the rows that the last edition with a key has for it, since a source may repeat a key."""
    key = ", ".join(map(quoted, recipe.tables[table].key))
    rank = f"dense_rank() OVER (PARTITION BY {key} ORDER BY {_order(recipe, 'DESC NULLS LAST')})"
    return f"FROM {_rows(schema, table, recipe)} QUALIFY {rank} = 1"


def _revisions(schema: str, table: str, recipe: Recipe) -> str:
    """A row for each value that differs from that of the edition before with the same key."""
    spec = recipe.tables[table]
    key, compared = ", ".join(map(quoted, spec.key)), [name for name in spec.columns if name not in spec.key]
    texts = ", ".join(_text(name, spec.columns[name].numeric) for name in compared)
    pairs = f"SELECT *, unnest({compared!r}::VARCHAR[]) AS _column, unnest([{texts}]::VARCHAR[]) AS _now"
    numbered = (
        f"SELECT *, row_number() OVER (PARTITION BY {key}, _document ORDER BY _row) AS _nth "
        f"FROM {_rows(schema, table, recipe)}"
    )
    return (
        f"SELECT {key}, _column, lag(_now) OVER editions AS _was, _now, "
        f"lag(_document) OVER editions AS _was_document, _document FROM ({pairs} FROM ({numbered})) "
        f"WINDOW editions AS (PARTITION BY {key}, _nth, _column "
        f"ORDER BY {_order(recipe, 'ASC NULLS FIRST')}) "
        "QUALIFY _was_document IS NOT NULL AND _was IS DISTINCT FROM _now"
    )


def _text(column: str, numeric: bool) -> str:
    text = f"{quoted(column)}::VARCHAR"
    return rf"regexp_replace(regexp_replace({text}, '(\.\d*?)0+$', '\1'), '\.$', '')" if numeric else text
