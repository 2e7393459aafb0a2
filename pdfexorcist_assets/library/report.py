"""`read_tables`: a document as typed, wide DataFrames, with its verdict."""

import base64
import io
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from pdfexorcist_assets.core.conform.arrow import to_arrow
from pdfexorcist_assets.export.review_list import ReviewItem, review_list
from pdfexorcist_assets.library.arguments import File, Names, Pages, settings_of
from pdfexorcist_assets.model.document import Settings, known_encoding
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.model.result import Result
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Route
from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_assets.pipeline.session import Session

if TYPE_CHECKING:
    from PIL.Image import Image
    from pydantic import BaseModel

    from pdfexorcist_assets.model.recipe import Recipe

SHOWN_TABLES, SHOWN_ROWS = 6, 10  # in a notebook


def read_tables(
    file: File,
    recipe: File | None = None,
    *,
    methods: Names = None,
    pages: Pages = None,
    jobs: int = 1,
    password: str | None = None,
    languages: Names = None,
    values: Mapping[str, object] | None = None,
    encoding: str | None = None,
) -> "Report":
    """Every table of a document, or those of a recipe (a recipe.toml or its folder).

    `values` gives fields that the recipe takes from the caller. `encoding` is that of a CSV file.
    """
    loaded = None
    if recipe is not None:
        from pdfexorcist_assets.store.recipes import load_recipe

        loaded = load_recipe(Path(recipe) / "recipe.toml" if Path(recipe).is_dir() else Path(recipe))
    if unknown := [name for name in values or () if loaded is None or name not in loaded.fields]:
        raise UsageError(f"values: the recipe has no field {unknown[0]!r}.")
    given = tuple((name, str(value)) for name, value in (values or {}).items())
    settings = replace(
        settings_of(methods, pages, password, languages),
        values=given,
        encoding=known_encoding(encoding) if encoding else "",
    )
    with Session(settings, jobs) as session:
        voted = session.vote(session.identify(Path(file), loaded), loaded)
        return Report(judge(voted, loaded), loaded, settings)


class Report(Mapping[str, pd.DataFrame]):
    """Tables by name. Look at `route` before you use them: a held document's tables are here too."""

    def __init__(self, result: Result, recipe: "Recipe | None", settings: Settings) -> None:
        self._result, self._recipe, self._settings = result, recipe, settings
        self.route: Route = result.verdict.route
        self.confidence: float = result.verdict.confidence
        self.reasons: tuple[str, ...] = result.verdict.reasons
        self._frames = {table.name: self._frame(table) for table in result.output}

    def _frame(self, table: Table) -> pd.DataFrame:
        """Amounts are Decimal objects, and whole numbers stay whole beside a blank."""
        arrow = to_arrow(table, self._result.voted.document.name)
        types = {"int64": pd.Int64Dtype(), "int32": pd.Int64Dtype()}
        frame = arrow.to_pandas(types_mapper=lambda kind: types.get(str(kind)))
        for index, column in enumerate(table.columns):
            if column.type in ("number", "money", "percent") and not table.bulk:
                frame[column.name] = pd.Series([row.values[index] for row in table.rows], dtype=object)
        frame.attrs.update(
            route=self.route,
            confidence=dict(self._result.verdict.tables).get(table.name, self.confidence),
            caption=table.caption,
            notes=table.notes,
        )
        return frame

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._frames:
            raise KeyError(f"{name!r}: the tables are {', '.join(self._frames) or 'none'}")
        return self._frames[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._frames)

    def __len__(self) -> int:
        return len(self._frames)

    @cached_property
    def checks(self) -> pd.DataFrame:
        rows = [(check.table, check.name, check.kind, check.outcome) for check in self._result.checks]
        return pd.DataFrame(rows, columns=["table", "name", "kind", "outcome"])

    @cached_property
    def review(self) -> pd.DataFrame:
        """Whatever is unresolved or failed."""
        return pd.DataFrame(review_list(self._result), columns=list(ReviewItem._fields))

    @cached_property
    def record(self) -> "BaseModel":
        """The document as one validated Pydantic record."""
        if self._recipe is None:
            raise UsageError("A record takes its shape from a recipe. Give one to read_tables.")
        if any(table.bulk for table in self._result.output):
            raise UsageError("The sheet is too long for one record. Use its table instead.")
        from pdfexorcist_assets.export.record import to_record

        return to_record(self._result, self._recipe)

    def overlay(self, page: int | None = None) -> "Image":
        """A page with its cells marked by status; by default the first that holds a table or a field."""
        from pdfexorcist_assets.export.overlay import draw_overlay

        voted = self._result.voted
        pages = [grid.page for grid in voted.grids] + [field.cell.page for field in voted.fields]
        return draw_overlay(self._result, page or min(filter(None, pages), default=1), self._settings)

    def __repr__(self) -> str:
        tables = [f"{name}: {len(frame)} rows" for name, frame in self.items()]
        return "\n  ".join([self._headline(), *self.reasons, *tables])

    def _headline(self) -> str:
        return f"{self._result.voted.document.name}: {self.route} (confidence {self.confidence:.2f})"

    def _repr_html_(self) -> str:
        parts: list[Any] = [f"<p><b>{escape(self._headline())}</b></p>"]
        parts += [f"<p>{escape(reason)}</p>" for reason in self.reasons]
        for name in list(self)[:SHOWN_TABLES]:
            parts += [f"<h4>{escape(name)}</h4>", self[name].to_html(max_rows=SHOWN_ROWS)]
        if self._result.voted.document.kind != "sheet":
            self.overlay().save(png := io.BytesIO(), "PNG")
            encoded = base64.b64encode(png.getvalue()).decode()
            parts.append(f'<img alt="The page" src="data:image/png;base64,{encoded}">')
        # Notebooks would otherwise set the text between two dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
