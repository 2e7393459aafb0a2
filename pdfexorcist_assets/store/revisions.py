"""The queries behind the views `latest` and `revisions` of a table whose recipe gives a key."""

from dataclasses import dataclass
from pathlib import Path

from pdfexorcist_assets.model.recipe import Recipe
from pdfexorcist_assets.store import codec
from pdfexorcist_assets.store.places import CATALOG, Group, published_folder, slug
from pdfexorcist_assets.store.sql import NATURAL_NAME, quoted


@dataclass(frozen=True, slots=True)
class Keying:
    key: tuple[str, ...]
    edition: tuple[str, ...]  # the recipe's first date field, if any: it tells the later edition
    fields: tuple[str, ...]  # these differ from edition to edition, so they are no revisions


def keyings_of(recipe: Recipe | None) -> dict[str, Keying]:
    """By table."""
    if recipe is None:
        return {}
    edition = tuple(name for name, field in recipe.fields.items() if field.type == "date")[:1]
    fields = tuple(recipe.fields)
    return {name: Keying(tuple(t.key), edition, fields) for name, t in recipe.tables.items() if t.key}


def save_keyings(group: Group, keyings: dict[str, Keying], scratch: Path) -> None:
    """Kept with the rows, so that the views outlive a mistake in the recipe."""
    if not keyings:
        _path(group).unlink(missing_ok=True)
    elif keyings != load_keyings(group):
        codec.save(_path(group), keyings, scratch=scratch)


def load_keyings(group: Group) -> dict[str, Keying]:
    return codec.load_kept(_path(group), dict[str, Keying]) or {}


def latest(table: str, keying: Keying) -> str:
    """All the rows that the last edition with a key has for it, since a source may repeat a key."""
    rank = f"dense_rank() OVER (PARTITION BY {_listed(*keying.key)} ORDER BY {_editions(keying, 'DESC')})"
    return f"FROM {_with_columns(table, *keying.key, *keying.edition)} QUALIFY {rank} = 1"


def revisions(table: str, keying: Keying) -> str:
    """A row for each value that differs from that of the edition before with the same key."""
    key, owner = _listed(*keying.key), _listed(*keying.key, *keying.edition, "_document")
    # `_nothing` is there to be compared in a table that is all key.
    rows = _with_columns(table, *keying.key, *keying.fields, "_nothing")
    value = f"COLUMNS(* EXCLUDE ({_listed(*keying.key, *keying.fields, '_document', '_page', '_row')}))"
    # A decimal loses the zeros that pad it to its column's scale.
    text = (
        f"CASE WHEN typeof({value}) LIKE 'DECIMAL%' "
        rf"THEN regexp_replace({value}::VARCHAR, '\.0*$|(\.\d*[1-9])0*$', '\1') ELSE {value}::VARCHAR END"
    )
    texts = f"SELECT {owner}, row_number() OVER (PARTITION BY {owner} ORDER BY _row) AS _nth, {text}"
    pairs = (
        f"({texts} FROM {rows}) "
        f"UNPIVOT INCLUDE NULLS (_now FOR _column IN (COLUMNS(* EXCLUDE ({owner}, _nth))))"
    )
    return (
        f"SELECT {key}, _column, lag(_now) OVER editions AS _was, _now, "
        f"lag(_document) OVER editions AS _was_document, _document FROM {pairs} "
        f"WINDOW editions AS (PARTITION BY {key}, _nth, _column ORDER BY {_editions(keying, 'ASC')}) "
        "QUALIFY _was_document IS NOT NULL AND _was IS DISTINCT FROM _now"
    )


def _path(group: Group) -> Path:
    return published_folder(group.data) / CATALOG / "keys" / slug(group.name)


def _listed(*names: str) -> str:
    return ", ".join(map(quoted, _distinct(names)))


def _distinct(names: tuple[str, ...]) -> list[str]:
    return list({name.lower(): name for name in names}.values())


def _with_columns(table: str, *names: str) -> str:
    """Rows that were published under an older recipe may lack them."""
    nothing = ", ".join(f"NULL AS {quoted(name)}" for name in _distinct(names))
    return f"(FROM {table} UNION ALL BY NAME SELECT {nothing} WHERE false)"


def _editions(keying: Keying, direction: str) -> str:
    """An edition without its date counts as the earliest."""
    parts = (*map(quoted, keying.edition), NATURAL_NAME, "_document")
    return ", ".join(
        f"{part} {direction} NULLS {'LAST' if direction == 'DESC' else 'FIRST'}" for part in parts
    )
