import re
import subprocess
import sys
from pathlib import Path

import pdfexorcist_assets

PAGE = (Path(__file__).parents[2] / "docs" / "library.md").read_text("utf-8")


def test_every_example_on_the_library_page_runs(permits, monkeypatch, plug_ins):
    monkeypatch.chdir(permits.parent)
    examples, names = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL), {}
    assert len(examples) > 5
    for example in examples:
        exec(example, names)


def test_every_public_name_exists_and_is_documented():
    for name in pdfexorcist_assets.__all__:
        assert getattr(pdfexorcist_assets, name) is not None
        assert name.lower() in PAGE.lower()


def test_the_library_loads_neither_dagster_nor_great_expectations():
    program = "import sys; from pdfexorcist_assets import *; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert not {"dagster", "great_expectations", "pymupdf", "onnxruntime"} & set(loaded.stdout.split())
