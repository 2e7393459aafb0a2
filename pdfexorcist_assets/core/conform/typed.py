"""Maps and parses a column's texts. The printed text stays in the cell."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.text.values import Unparsed, parse_column
from pdfexorcist_assets.core.text.wording import fold, squeeze
from pdfexorcist_assets.model.table import Value

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import ColumnSpec, Recipe

# What an item has in place of a quantity or a rate when it is priced as a whole.
_UNMEASURED = frozenset({"lumpsum", "lump", "ls", "lsum", "lot", "item", "allowance", "allow"})


def spellings(mapping: Mapping[str, Sequence[str]], choices: Sequence[str] = ()) -> dict[str, str]:
    """The value that each squeezed text stands for. Each value and choice stands for itself."""
    own = {squeeze(value): value for value in (*choices, *mapping)}
    return own | {squeeze(text): value for value, texts in mapping.items() for text in texts}


def typed_values(
    texts: Sequence[str], column: "ColumnSpec", mapping: Mapping[str, Sequence[str]], recipe: "Recipe"
) -> list[Value | Unparsed]:
    known = spellings(mapping, column.choices)

    def meant(text: str) -> str:
        if known and text not in column.choices:
            text = known.get(squeeze(text), text)
        return (
            "" if column.numeric and column.optional and fold(text) in _UNMEASURED else " ".join(text.split())
        )

    meanings = {text: meant(text) for text in set(texts)}
    return parse_column(
        [meanings[text] for text in texts],
        column.type,
        decimal=column.decimal or recipe.decimal,
        formats=column.format or recipe.date_format,
        nulls=(*recipe.nulls, *column.nulls),
    )
