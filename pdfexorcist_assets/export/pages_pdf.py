"""The pages that hold a table, as a PDF of their own."""

import threading
from pathlib import Path

from pdfexorcist_assets.model.result import Result

_PDFIUM = threading.Lock()  # it is not thread-safe


def write_pages(result: Result, folder: Path, stem: str, password: str | None = None) -> list[Path]:
    """One file for each table. The pages are copied whole, with any hidden text that they carry."""
    document = result.voted.document
    if document.kind != "pdf":
        return []
    import pypdfium2

    written = []
    with _PDFIUM, pypdfium2.PdfDocument(document.path, password) as source:
        for table in result.tables:
            if pages := sorted({page - 1 for page, _ in table.grids}):
                written.append(folder / f"{stem}.{table.name}.pdf")
                with pypdfium2.PdfDocument.new() as copy:
                    copy.import_pages(source, pages)
                    copy.save(written[-1])
    return written
