"""Reads a table line by line under the header that its recipe names, whatever detection made of the page.

The header and the declared columns are evidence that detection lacks. With them, a report's small blocks,
the headings between them and items of several lines can be told apart by a few plain rules.
"""

from pdfexorcist_assets.core.locate.by_line.search import LineReading, page_grids, read_by_line

__all__ = ["LineReading", "page_grids", "read_by_line"]
