"""How much a proposal is like a table at all, and how much like a chart, a form or prose."""

import math

from pdfexorcist_assets.core.arrange.audits.subject import AuditedTable
from pdfexorcist_assets.core.propose import contrast
from pdfexorcist_assets.core.text import shapes

MATHS = frozenset("=+−×|<>{}\ufffd") | {"<-", ":="}
PROSE_WORDS = 7  # on a line
FIGURE_EM = 2.5  # the least size of a curve or a picture that is no icon
MANY_ROWS = 7  # more make it no likelier a table, and so for the next two
MANY_RULES = 3
MANY_SIZES = 3
WORD_CHARACTERS = 3
MANY_SIGNS_ONE_IN_WORDS = 4
FEWEST_CONTENTS_ROWS = 4
PAGE_NUMBER_DIGITS = 4  # a page number has fewer


def likeness(table: AuditedTable) -> dict[str, float]:
    """Measures of about 0 to 1, which the fitted weights turn into a chance."""
    box, draft, page = table.box, table.draft, table.part.page
    rows = table.body[: contrast.SAMPLE_ROWS]
    cells = [cell for row in rows for cell in row]
    runs = [run for cell in cells for run in cell.runs]
    words = [page.words[n] for run in runs for n in run.words]
    full, width = [row for row in rows if len(row) > 1], len(table.columns)
    drawn = [f for f in page.figures if f.overlaps(box) and max(f.width, f.height) > FIGURE_EM * table.size]
    leaves = [path[-1] for path in table.paths if path]
    styled = bool(leaves and full) and contrast.style_of(table.part, leaves) != contrast.style_of(
        table.part, full[0]
    )
    measures = {
        "rows": math.log2(1 + min(len(full), MANY_ROWS)) / math.log2(1 + MANY_ROWS),
        "two_columns": width == 2,
        "filled": sum(cell.cols for row in full for cell in row) / (len(rows) * width),
        "figures": min(
            2 * sum(cell.col in table.typed and cell.runs[0].value for cell in cells) / len(cells), 1
        ),
        "named": len(leaves) / width,
        "styled_names": styled,
        "ruled": min(len(draft.ruling.across), MANY_RULES) / MANY_RULES,
        "ruled_rows": table.ruled_share,
        "prose": sum(len(run.words) >= PROSE_WORDS for run in runs) / len(runs),
        "letters": sum(len(run.text) < WORD_CHARACTERS and not run.value for run in runs) / len(runs),
        "labels_with_colons": sum(cell.text.endswith(":") for cell in table.columns[0]) / len(table.body),
        "markers": sum(shapes.is_marker(cell.text) for cell in table.columns[0]) / len(table.body),
        "on_figure": bool(drawn),
        "from_pixels": not page.scanned and sum(word.from_pixels for word in words) / len(words),
        "sizes": min(len({round(run.size) for run in runs}) - 1, MANY_SIZES) / MANY_SIZES,
        "signs": min(MANY_SIGNS_ONE_IN_WORDS * sum(word.text in MATHS for word in words) / len(words), 1),
        "unnamed_words": not leaves and not table.typed - {0},
        "page_numbers": _ends_in_page_numbers(table),
        "wordless": all(run.value for line in draft.lines for run in line.runs),
        "headless": not leaves,
        "turned": sum(bool(run.angle) for run in runs) / len(runs),
    }
    return {f"table.{name}": float(value) for name, value in measures.items() if value}


def _ends_in_page_numbers(table: AuditedTable) -> bool:
    """Its only figures are small, whole and never fall, as in a list of contents."""
    texts = [run.text for cell in table.columns[-1] for run in cell.runs]
    if len(texts) < FEWEST_CONTENTS_ROWS or table.typed - {0, len(table.columns) - 1}:
        return False
    return all(text.isdecimal() and len(text) < PAGE_NUMBER_DIGITS for text in texts) and texts == sorted(
        texts, key=int
    )
