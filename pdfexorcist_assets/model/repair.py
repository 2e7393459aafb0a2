"""A change to a table's structure, as a correction stores it and as a recipe keeps it for later editions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, Self, get_args

RepairAction = Literal[
    "header",
    "move_edge",
    "split_column",
    "merge_columns",
    "split_row",
    "merge_rows",
    "no_table",
    "rival",
    "confirm",
]
Side = Literal["left", "top", "right", "bottom"]

REPAIR_ACTIONS: tuple[RepairAction, ...] = get_args(RepairAction)
SIDES: tuple[Side, ...] = get_args(Side)  # in the order of a Box
NEED_WORDS = ("move_edge", "split_column", "split_row")  # the others need only the cells
_NEEDED_KEYS = {
    "move_edge": ("side", "by"),
    "split_column": ("column", "by"),
    "merge_columns": ("column",),
    "split_row": ("by",),
    "rival": ("source",),
}


@dataclass(frozen=True, slots=True)
class Repair:
    """It names its table by the first row and the width, which another edition shares."""

    action: RepairAction
    first_row: str
    columns: int
    rows: int = 0  # of the header
    column: int = 0  # from 1; a merge takes in the next
    row: str = ""  # its first text; a merge takes in the next
    side: Literal["left", "top", "right", "bottom", ""] = ""  # as the table's text stands upright
    by: float = 0.0  # points that the edge moves outward, or from the start of the column or row to the cut
    text: str = ""  # the outermost that an edge takes in or leaves out; the caption of what is no table
    source: str = ""  # the rival's proposer

    def __post_init__(self) -> None:
        if self.side not in (*SIDES, ""):
            raise ValueError(f"the side “{self.side}” is none of {', '.join(SIDES)}")
        if self.rows < 0 or not 0 <= self.column <= self.columns or not math.isfinite(self.by):
            raise ValueError("rows, column or by lies outside the table")
        for key in _NEEDED_KEYS.get(self.action, ()):
            if not getattr(self, key):
                raise ValueError(f"{self.action} needs {key}")

    @property
    def keys(self) -> dict[str, Any]:
        """Those that say something, without the action."""
        given = ((field, getattr(self, field.name)) for field in fields(self)[1:])
        header = self.action == "header"
        return {f.name: value for f, value in given if value != f.default or (header and f.name == "rows")}

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(f"{key}={value}" for key, value in self.keys.items())

    @classmethod
    def from_texts(cls, action: str, texts: Sequence[str]) -> Self:
        kinds = {field.name: field.type if field.type in (int, float) else str for field in fields(cls)[1:]}
        pairs = (text.partition("=") for text in texts)
        try:
            return cls(action, **{key: kinds[key](value) for key, _, value in pairs})  # type: ignore[arg-type]
        except (KeyError, TypeError):
            raise ValueError(f"a repair needs first_row and columns, and takes {', '.join(kinds)}") from None

    @property
    def summary(self) -> str:
        way = "out" if self.by > 0 else "in"
        return {
            "header": f"Made the header {self.rows} row{'s' * (self.rows != 1)} deep",
            "move_edge": f"Moved the table's {self.side} edge {way}, past “{self.text}”",
            "split_column": f"Split column {self.column}",
            "merge_columns": f"Merged columns {self.column} and {self.column + 1}",
            "split_row": f"Split the row “{self.row}”",
            "merge_rows": f"Merged the row “{self.row}” with the next",
            "no_table": f"Said that “{self.first_row}” starts no table",
            "rival": f"Took the table as {self.source} proposes it",
            "confirm": "Confirmed the table's header, rows and columns",
        }[self.action]
