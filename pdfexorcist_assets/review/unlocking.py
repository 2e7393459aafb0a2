"""A PDF without its password, so that no password is ever stored."""

from pathlib import Path

from pdfexorcist_assets.store.atomic import replacing


def unlock(path: Path, password: str) -> None:
    """In place. The same file always gives the same bytes, so that a second upload is seen to be a copy."""
    import pymupdf

    from pdfexorcist_assets.engines.scene.open_pdf import open_pdf

    with replacing(path) as partial, open_pdf(str(path), path.name, password) as pdf:
        pdf.save(partial, encryption=pymupdf.mupdf.PDF_ENCRYPT_NONE, no_new_id=True)
