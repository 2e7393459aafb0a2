"""A spreadsheet through the pipeline, in this process."""

import zipfile

from pdfexorcist_assets.core.conform.arrow import to_arrow
from pdfexorcist_assets.model.document import Document, Limits, Settings
from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_assets.pipeline.sheets import vote_sheets
from pdfexorcist_assets.store.recipes import load_recipe


def judged(path, recipe_text=None, limits=Limits(), **options):  # noqa: B008
    recipe = None
    if recipe_text:
        path.with_name("recipe.toml").write_text(recipe_text)
        recipe = load_recipe(path.with_name("recipe.toml"))
    document = Document(str(path), path.name, "ab" * 32, path.stat().st_size, "sheet", 1)
    return judge(vote_sheets(document, Settings(limits=limits), recipe), recipe, **options)


def rows(result):
    assert result.verdict.reasons == ()
    return [list(row.values()) for row in to_arrow(result.output[0]).to_pylist()]


def held(result):
    assert result.verdict.route != "publish"
    return " ".join(result.verdict.reasons)


def save_ods(path, body):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Costs">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
