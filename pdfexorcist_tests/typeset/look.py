"""Choose how a table looks, within what leaves a careful reader in no doubt of its structure."""

from dataclasses import dataclass

from pdfexorcist_tests.typeset.words import weighted

# The rules that each ruling draws: at the table's top, bottom and sides, under the header, between the
# header's rows and columns, and between the body's.
RULINGS = {
    "grid": "top bottom sides header header_rows header_columns rows columns",
    "open_grid": "top bottom header header_rows header_columns rows columns",
    "bare_labels": "top bottom sides header header_rows header_columns rows columns",
    "tiles": "header header_rows header_columns rows columns",
    "booktabs": "top bottom header",
    "horizontal": "top bottom header rows",
    "vertical": "top bottom sides header header_rows header_columns columns",
    "vertical_only": "header_columns columns",
    "boxed_header": "top bottom header header_rows header_columns",
    "frame": "top bottom sides header",
    "label_rule": "header",
    "header_rule": "header",
    "ledger": "header",
    "typed": "",
    "none": "",
}
DARK = ["1F3864", "000000", "2E6B34", "9C4A00", "4472C4", "595959"]
LIGHT = ["D9D9D9", "DDEBF7", "FFF2CC", "E2EFDA", "F2F2F2", "CCEEFF", "FCE4D6"]


@dataclass
class Look:
    ruling: str
    rules: set[str]
    font: str
    size: float  # points
    leading: float  # ems
    pad_x: float  # ems
    pad_y: float  # ems
    rule: float  # points
    outer_rule: float  # points
    rule_colour: str
    header_fill: str
    stripe: str
    heading_fill: str
    figures: str  # the alignment of figures, of codes, and of the headers over them
    codes: str
    names: str
    valign: str
    header_valign: str
    header_lines: int  # about how many lines a long header takes
    wrap: float  # ems, the widest that a column of text gets before it is stretched
    stretch: float  # the share of the spare width that the table takes
    features: set[str]


def _ruling(rng, genre, typesetter):
    if genre == "accounts" and rng.random() < 0.55:
        return weighted(rng, ledger=6, typed=1)
    if typesetter == "latex" or genre == "paper":
        return weighted(
            rng,
            booktabs=10,
            grid=4,
            horizontal=2,
            vertical=2,
            label_rule=1.5,
            header_rule=1,
            open_grid=1,
            none=1,
        )
    return weighted(
        rng,
        grid=16 if genre in ("roster", "descriptions", "election") else 9,
        open_grid=1,
        bare_labels=3 * (genre == "election"),
        tiles=2,
        booktabs=3,
        horizontal=3,
        vertical=3,
        vertical_only=0.7,
        boxed_header=1.5,
        frame=1,
        header_rule=1.5,
        typed=0.5,
        none=8 if genre == "data_sheet" else 3,
    )


def _features(rng, table, genre, rules):
    figures = sum(column.kind == "figure" for column in table.columns)
    named, lettered = table.depth > 0, all(any(map(str.isalpha, row.texts[0])) for row in table.rows)
    long_names = any(" " in level for column in table.columns for level in column.levels)
    roles = {row.role for row in table.rows}
    chances = {
        "bold-header": 0.65 * named,
        "italic-header": 0.05 * named,
        "capital-header": 0.1 * named,
        "bold-totals-and-headings": 0.7 * (len(roles) > 1),
        "bold-labels": 0.07,
        "ruled-totals": 0.6 * (table.rows[-1].role == "total" and bool(rules)),
        "merged-header": (0.8 if "header_rows" in rules else 0.5) * (table.depth > 1),
        "spaced-groups": 0.4 * ("rows" not in rules and "heading" in roles),
        "spaced-fives": 0.2 * ("rows" not in rules and "rows:plain" in table.traits and len(table.rows) > 14),
        "centred-headings": 0.2 * ("heading" in roles),
        "hanging-indent": 0.4 * (genre in ("statistics", "accounts")),
        "rotated-header": (0.5 if genre == "election" else 0.06) * (figures > 4 and named),
        "column-numbers": 0.12 * (genre == "statistics" and named),
        "header-over-rows": 0.3 * (table.depth == 1 and "header_rows" not in rules and long_names),
        "signs-apart": 0.65 * any(column.currency for column in table.columns),
        "leaders": 0.15 * (genre in ("statistics", "accounts") and "rows" not in rules and lettered),
        "title-inside": 0.18 * ("sides" in rules and bool(table.title)),
        "notes-inside": 0.15 * ("sides" in rules and bool(table.notes)),
        "header-mark": 0.1 * named,
    }
    return {name for name, chance in chances.items() if rng.random() < chance}


def choose_look(rng, table, genre, typesetter, font):
    ruling = _ruling(rng, genre, typesetter)
    rules = set(RULINGS[ruling].split())
    # In LaTeX a cell's fill paints over the partial rule above it.
    may_fill = ruling not in ("typed", "bare_labels") and (
        typesetter != "latex" or table.depth < 2 and rng.random() < 0.3
    )
    tiles, light = ruling == "tiles", rng.choice(LIGHT)
    filled = tiles or may_fill and ruling != "ledger" and rng.random() < 0.42
    striped = tiles or may_fill and not table.grouped and rng.random() < (0.5 if ruling == "ledger" else 0.18)
    wordy = sum(column.kind in ("label", "text") for column in table.columns) > 1
    pad_y = rng.choice([0.03, 0.08, 0.12, 0.2, 0.2, 0.3, 0.5])
    pad_x = rng.choice([0.2, 0.3, 0.45, 0.6] if "columns" in rules else [0.4, 0.5, 0.6, 0.9])
    figures = weighted(
        rng, right=4 if genre == "paper" else 16, center=5, left=3 if genre == "paper" else 0.7
    )
    figures = "right" if genre == "accounts" else figures
    rule = rng.choice([0.25, 0.4, 0.5, 0.75, 1])
    header_fill = rng.choice([light, "C9C9C9", rng.choice(DARK), rng.choice(DARK)]) if filled else ""
    rule_colour = rng.choice(["000000"] * 5 + ["808080", "A6A6A6", "4472C4"])
    if header_fill in DARK and table.depth > 1:
        rule_colour = "A6A6A6"  # the rules that show the spans must be seen against the fill
    return Look(
        ruling=ruling,
        rules=rules,
        font=font,
        size=rng.choice([7, 7.5, 8, 8, 9, 9, 10, 10, 11]),
        leading=rng.choice([1.15, 1.2, 1.3]),
        pad_x=max(pad_x, 0.55)
        if "columns" not in rules and (wordy or "numbers:spaced" in table.traits)
        else pad_x,
        pad_y=pad_y,
        rule=1.5 if tiles else rule,
        outer_rule=rule * rng.choice([1, 1, 2]),
        rule_colour="FFFFFF" if tiles else rule_colour,
        header_fill=header_fill,
        stripe=light if striped else "",
        heading_fill=rng.choice(LIGHT) if filled and rng.random() < 0.5 else "",
        figures=figures,
        codes=rng.choice(["left", "center"]),
        names=rng.choice(
            ["center", "center", "same"] if "header_columns" in rules else ["center", "same", "same"]
        ),
        valign=weighted(
            rng, top=5, middle=3, bottom=6 if typesetter == "calc" or genre == "accounts" else 0.7
        ),
        header_valign=weighted(rng, top=2, middle=3, bottom=4),
        header_lines=rng.choice([1, 2, 2, 3, 4]),
        wrap=rng.uniform(11, 32),
        stretch=rng.choice([0, 0.2, 0.5, 1, 1, 1]),
        features=_features(rng, table, genre, rules),
    )
