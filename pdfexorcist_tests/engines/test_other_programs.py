"""Files and programs that differ from the usual ones."""

import os
import subprocess

import pytest
from PIL import Image, ImageOps

from pdfexorcist_assets.engines.render import render
from pdfexorcist_assets.engines.survey import identify
from pdfexorcist_assets.engines.text.pdftotext_ import PdftotextReader
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_tests.group_folder import EXORCIST

# What turns an upright picture into the one that is stored under each orientation.
STORED = {
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_90",
    7: "TRANSVERSE",
    8: "ROTATE_270",
}


@pytest.mark.parametrize(("mode", "compression"), [("L", "raw"), ("1", "group4")])
@pytest.mark.parametrize("orientation", STORED)
def test_each_page_of_a_fax_is_upright_and_square(tmp_path, mode, compression, orientation):
    upright = Image.new(mode, (400, 200), "white")
    upright.paste("black", (0, 0, 100, 50))
    stored = upright.transpose(Image.Transpose[STORED[orientation]])
    dpi = (100, 200) if orientation > 4 else (200, 100)
    options = {"compression": compression, "tiffinfo": {274: orientation}, "dpi": dpi}
    stored.save(tmp_path / "fax.tif", save_all=True, append_images=[stored], **options)
    for page in (1, 2):
        shown = render(identify(tmp_path / "fax.tif", Settings()), Settings(), page, 100, grey=True)
        dark = ImageOps.invert(shown).point(lambda level: 255 * (level > 128))
        assert (shown.size, dark.getbbox()) == ((200, 200), (0, 0, 50, 50))


def test_an_old_poppler_is_named_as_the_cause(permits, tmp_path, monkeypatch):
    program = tmp_path / "pdftotext"
    program.write_text(
        "#!/bin/sh\necho 'pdftotext version 0.86.1\nUsage: pdftotext [options]' >&2\nexit 99\n"
    )
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(RuntimeError, match="install Poppler 21.03 or later"):
        PdftotextReader(identify(permits, Settings()), Settings()).read(1)
    listed = subprocess.run([*EXORCIST, "engines"], capture_output=True, text=True).stdout
    assert "too old: pdftotext 0.86.1" in listed
