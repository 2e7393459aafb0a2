"""Turn a table and its look into cells with spans, borders and fills, which each typesetter can set."""

from dataclasses import dataclass, field
from itertools import groupby

from pdfexorcist_tests.typeset.look import DARK, Look


@dataclass
class Cell:
    text: str
    row: int
    col: int
    rows: int = 1
    cols: int = 1
    align: str = "left"
    valign: str = "top"
    bold: bool = False
    italic: bool = False
    rotated: bool = False
    wraps: bool = False
    indent: float = 0  # ems
    hanging: float = 0  # ems
    mark: str = ""  # raised, after the text
    filler: str = ""  # a character that is repeated to the cell's right edge
    fill: str = ""
    borders: dict[str, float] = field(default_factory=dict)  # points, by side
    lines: list[str] = field(default_factory=list)  # as estimated

    @property
    def colour(self):
        return "FFFFFF" if self.fill in DARK else "000000"


@dataclass
class Grid:
    """Its columns are the typesetter's: a currency sign or a gap between groups may have one of its own."""

    look: Look
    kinds: list[str]  # of each column: that of the table's column, or sign, or gap
    roles: list[str] = field(default_factory=list)  # of each row: the table's, or title, header, gap, note
    cells: list[Cell] = field(default_factory=list)
    widths: list[float] = field(default_factory=list)  # points
    heights: list[float] = field(default_factory=list)  # points, as estimated
    align: str = "left"

    def by_row(self):
        return [list(cells) for _, cells in groupby(self.cells, lambda cell: cell.row)]

    def width_of(self, cell):
        return sum(self.widths[cell.col : cell.col + cell.cols])

    def padding(self, cell):
        """Points at the cell's left and right."""
        pad = self.look.pad_x * self.look.size
        if cell.cols == 1 and self.kinds[cell.col] in ("gap", "sign"):
            return pad * (self.kinds[cell.col] == "sign"), 0
        return pad, pad


class GridBuilder:
    def __init__(self, table, look, gaps):
        """`gaps` says that the typesetter needs an empty column to part two rules that lie end to end."""
        self.table, self.look, self.has = table, look, look.features.__contains__
        kinds, self.first, self.last = [], [], []
        gaps = gaps and "header_columns" not in look.rules
        for before, column in zip([None, *table.columns], table.columns, strict=False):
            if gaps and before and (look.ruling == "ledger" or before.levels[:-1] != column.levels[:-1]):
                kinds.append("gap")
            self.first.append(len(kinds))
            kinds += ["sign"] * bool(column.currency and self.has("signs-apart")) + [column.kind]
            self.last.append(len(kinds) - 1)
        self.grid = Grid(look, kinds)

    def build(self):
        table, grid = self.table, self.grid
        if self.has("title-inside"):
            self._across(" ".join(table.title), "title", align="center", bold=True)
        if table.depth:
            self._header()
        self._body()
        if self.has("notes-inside"):
            self._across(" ".join(table.notes), "note")
        taken = {(c.row + r, c.col + k) for c in grid.cells for r in range(c.rows) for k in range(c.cols)}
        places = ((row, col) for row in range(len(grid.roles)) for col in range(len(grid.kinds)))
        grid.cells += [Cell("", *place) for place in places if place not in taken]
        grid.cells.sort(key=lambda cell: (cell.row, cell.col))
        self._fills()
        self._borders()
        return grid

    def _put(self, text, row, first, last=None, **style):
        col, end = self.first[first], self.last[first if last is None else last]
        self.grid.cells.append(cell := Cell(text, row, col, cols=end - col + 1, **style))
        return cell

    def _new_row(self, role):
        self.grid.roles.append(role)
        return len(self.grid.roles) - 1

    def _across(self, text, role, **style):
        self._put(text, self._new_row(role), 0, len(self.first) - 1, wraps=True, **style)

    def _align(self, column):
        return {"figure": self.look.figures, "code": self.look.codes}.get(column.kind, "left")

    def _header(self):
        columns, look = self.table.columns, self.look
        paths = [column.levels for column in columns]
        if self.has("header-over-rows") and not self.has("rotated-header"):
            paths = [_halves(path[0]) for path in paths]
        depth, split = max(map(len, paths)), paths != [column.levels for column in columns]
        top = [self._new_row("header") for _ in range(depth)][0]
        style = {"bold": self.has("bold-header"), "italic": self.has("italic-header"), "wraps": True}
        for level in range(depth - 1):
            runs = groupby(
                range(len(paths)), lambda n, k=level + 1: n if split else len(paths[n]) > k and paths[n][:k]
            )
            for run in (list(run) for _, run in runs):
                if len(paths[run[0]]) > level + 1:
                    cell = self._put(
                        paths[run[0]][level], top + level, run[0], run[-1], valign="bottom", **style
                    )
                    cell.align = self._name_align(columns[run[0]]) if split else "center"
                    if not split and not self._spans_are_plain():
                        cell.borders["bottom"] = look.rule
        for n, (column, path) in enumerate(zip(columns, paths, strict=True)):
            start = len(path) - 1 if self.has("merged-header") and not split else depth - 1
            cell = self._put(
                path[-1], top + start, n, rows=depth - start, align=self._name_align(column), **style
            )
            cell.valign = "top" if split else look.header_valign
            if self.has("rotated-header") and column.kind == "figure":
                cell.rotated, cell.wraps, cell.valign = True, False, "bottom"
        if self.has("header-mark") and cell.text[-1:].isalpha() and not cell.rotated:
            cell.mark = "a"
        numbers = [("({})" if look.header_lines % 2 else "{}").format(n + 1) for n in range(len(columns))]
        for texts in [column.unit for column in columns], numbers * self.has("column-numbers"):
            if any(texts):
                row = self._new_row("header")
                for n, text in enumerate(texts):
                    self._put(text, row, n, align=self._name_align(columns[n]))
        self._typed_rule(range(len(columns)))

    def _name_align(self, column):
        centred = self.look.names == "center" and (column.kind == "figure" or "columns" in self.look.rules)
        return "center" if centred else self._align(column)

    def _spans_are_plain(self):
        """Whether a reader can tell which columns each group covers with no rule under its name."""
        if "header_columns" in self.look.rules:
            return True
        paths = [column.levels for column in self.table.columns if column.kind == "figure"]
        groups = [tuple(path[1:] for path in run) for _, run in groupby(paths, lambda path: path[0])]
        repeated = self.table.depth == 2 and len(groups) > 1 and len(set(groups)) == 1 and len(groups[0]) > 1
        return repeated and (self.look.ruling in ("none", "typed") or self.look.header_lines > 2)

    def _typed_rule(self, columns):
        if self.look.ruling == "typed":
            row = self._new_row("gap")
            for n in columns:
                self._put("", row, n, filler="-")

    def _body(self):
        table, look, group = self.table, self.look, None
        heavy = self.has("bold-totals-and-headings")
        for n, line in enumerate(table.rows):
            if line.role == "heading":
                if n and self.has("spaced-groups"):
                    self._new_row("gap")
                align = "center" if self.has("centred-headings") else "left"
                self._across(line.texts[0], "heading", align=align, bold=heavy, italic=not heavy)
                continue
            if n and n % 5 == 0 and self.has("spaced-fives"):
                self._new_row("gap")
            if line.role == "total" and n == len(table.rows) - 1:
                self._typed_rule(k for k, column in enumerate(table.columns) if column.kind == "figure")
            row, bold = self._new_row(line.role), line.role == "total" and heavy
            for k, (column, text) in enumerate(zip(table.columns, line.texts, strict=True)):
                if table.grouped and k == 0 and group and group.text == text:
                    group.rows += 1
                    continue
                cell = self._put(text, row, k, align=self._align(column), valign=look.valign, bold=bold)
                cell.wraps = column.kind in ("label", "text")
                if cell.cols == 2:
                    sign = column.currency * text.startswith(column.currency)
                    self.grid.cells.append(Cell(sign, row, cell.col, valign=look.valign, bold=bold))
                    cell.text, cell.col, cell.cols = text.removeprefix(sign), cell.col + 1, 1
                if table.grouped and k == 0:
                    group, cell.valign = (
                        cell,
                        "middle" if "rows" in look.rules and look.valign != "top" else "top",
                    )
                elif k == table.label:
                    cell.indent, cell.mark, cell.bold = (
                        line.indent,
                        line.mark,
                        bold or self.has("bold-labels"),
                    )
                    cell.hanging, cell.filler = 0.8 * self.has("hanging-indent"), "." * self.has("leaders")

    def _fills(self):
        look, roles = self.look, self.grid.roles
        body = [row for row, role in enumerate(roles) if role in ("data", "total")]
        fills = dict.fromkeys(body, "EDEDED" * (look.ruling == "tiles")) | dict.fromkeys(
            body[look.header_lines % 2 :: 2], look.stripe
        )
        by_role = {"title": look.header_fill, "header": look.header_fill, "heading": look.heading_fill}
        for cell in self.grid.cells:
            cell.fill = by_role.get(roles[cell.row], fills.get(cell.row, ""))

    def _borders(self):
        look, grid = self.look, self.grid
        kinds, roles = grid.kinds, grid.roles
        for cell in grid.cells:
            role, end, right = roles[cell.row], cell.row + cell.rows, cell.col + cell.cols
            below = roles[end] if end < len(roles) else None
            wanted = {"top": cell.row == 0 and "top", "left": cell.col == 0 and "sides"}
            if right == len(kinds):
                wanted["right"] = "sides"
            elif kinds[right - 1] != "sign":
                wanted["right"] = "header_columns" if role == "header" else "columns"
            if below is None:
                wanted["bottom"] = "bottom"
            elif role == "title" or below == "note":
                wanted["bottom"] = "header"
            elif role == "header":
                wanted["bottom"] = "header_rows" if below == "header" else "header"
            else:
                wanted["bottom"] = "rows"
            for side, rule in wanted.items():
                if rule in look.rules:
                    cell.borders[side] = look.outer_rule if rule in ("top", "bottom", "sides") else look.rule
            if below == "total" and role == "data" and end + 1 == len(roles) and self.has("ruled-totals"):
                cell.borders["bottom"] = look.rule
            if look.ruling == "label_rule" and right == self.last[0] + 1:
                cell.borders["right"] = look.rule
            if look.ruling == "bare_labels" and right == 1:
                cell.borders = {"right": look.rule}
            if look.ruling == "ledger":
                if "total" in (role, below):
                    cell.borders["bottom"] = look.rule
                if kinds[cell.col] in ("label", "gap"):
                    cell.borders.clear()


def _halves(name):
    """A name as people type it over two rows of a sheet."""
    parts = name.split()
    half = len(parts) // 2
    return (" ".join(parts[:half]), " ".join(parts[half:])) if half else (name,)
