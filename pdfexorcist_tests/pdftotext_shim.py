"""Make a real engine stall or misbehave, in whichever process runs it."""

import os
import shutil

import pytest

SHIM = """#!/bin/sh
for argument; do
    case "$argument" in *.pdf)
        here="{folder}" document="${{argument##*/}}"
        {script}
    esac
done
exec "{program}" "$@"
"""


def before_pdftotext(script, folder, monkeypatch):
    """Runs the shell script before each reading, with the new `folder` as $here and the file as $document."""
    program = shutil.which("pdftotext") or pytest.skip("Poppler is not installed")
    folder.mkdir()
    (folder / "pdftotext").write_text(SHIM.format(folder=folder, script=script, program=program))
    (folder / "pdftotext").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    return folder
