"""What a table says, whatever it looks like, and its truth."""

from dataclasses import dataclass, field


@dataclass
class Column:
    levels: tuple[str, ...]  # of its header, from the top
    kind: str = "figure"  # or label, text (both may wrap), code (short, never wraps)
    unit: str = ""  # printed in a row under the names
    currency: str = ""  # the sign that some of its cells start with


@dataclass
class Row:
    texts: list[str]
    role: str = "data"  # or heading, total
    indent: int = 0
    mark: str = ""  # a footnote mark after the label


@dataclass
class Table:
    columns: list[Column]
    rows: list[Row]
    title: list[str] = field(default_factory=list)  # its lines
    notes: list[str] = field(default_factory=list)
    grouped: bool = False  # the first column's label is printed once for a run of rows
    traits: set[str] = field(default_factory=set)

    @property
    def depth(self):
        return max(len(column.levels) for column in self.columns)

    @property
    def label(self):
        """The column that names the rows."""
        return next((n for n, column in enumerate(self.columns) if column.kind == "label"), 0)

    def truth(self):
        """Headings and totals may be delivered as data or not, so they only widen the count."""
        rows = [row.texts for row in self.rows if row.role == "data"]
        return {
            "title": " ".join(self.title),
            "columns": [" / ".join(filter(None, (*column.levels, column.unit))) for column in self.columns],
            "count": len(rows) if len(rows) == len(self.rows) else [len(rows), len(self.rows)],
            "rows": rows,
            "traits": sorted(self.traits),
        }
