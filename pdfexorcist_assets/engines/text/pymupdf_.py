"""PyMuPDF: characters in the order of painting, and the rules, fills and figures around them."""

from pdfexorcist_assets.engines.scene.marks import marks
from pdfexorcist_assets.engines.scene.open_pdf import release, scene_of
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.glyphs import pack
from pdfexorcist_assets.model.reading import Reading


class PymupdfReader:
    def __init__(self, document: Document, settings: Settings) -> None:
        self._document, self._settings = document, settings

    def read(self, page: int) -> Reading:
        _, scene = scene_of(self._document, self._settings, page)
        rules, fills, figures = marks(scene.shapes)
        glyphs = pack(scene.text.table)
        return Reading(
            "pymupdf",
            page,
            scene.width,
            scene.height,
            rules=rules,
            fills=fills,
            glyphs=glyphs,
            figures=figures,
        )

    def close(self) -> None:
        release()
