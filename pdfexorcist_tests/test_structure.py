"""What docs/architecture.md says of the code, where no linter holds it to that."""

import ast
import re
import tomllib
from collections import defaultdict

import grimp
import pytest

from pdfexorcist_assets.core import STAGES
from pdfexorcist_assets.pipeline.versions import FOLDERS, PACKAGE

# Where the making of each stored result begins. The registry loads engines by name, and the pool its worker.
STARTS = {
    "reading": ("engines", "pipeline.page", "pipeline.vision"),
    "verdict": ("engines", "pipeline", "groups"),
}


@pytest.fixture(scope="module")
def imports():
    return grimp.build_graph(PACKAGE.name, exclude_type_checking_imports=True, cache_dir=None)


def left_out(imports, result, folders):
    starts = [f"{PACKAGE.name}.{start}" for start in STARTS[result]]
    run = {module for start in starts for module in imports.find_upstream_modules(start, as_package=True)}
    paths = {module.partition(".")[2].replace(".", "/") + "/" for module in (*run, *starts)}
    return sorted(path for path in paths if not path.startswith(tuple(f"{folder}/" for folder in folders)))


@pytest.mark.parametrize("result", FOLDERS)
def test_a_key_covers_all_the_code_that_its_stage_can_run(imports, result):
    assert left_out(imports, result, FOLDERS[result]) == []
    for folder in FOLDERS[result]:
        assert left_out(imports, result, set(FOLDERS[result]) - {folder}), f"{folder} is never run"


def test_the_stages_are_the_folders_of_core_and_the_layers_of_the_import_contract():
    folders = {path.parent.name for path in PACKAGE.glob("core/*/__init__.py")}
    contracts = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text())["tool"]["importlinter"][
        "contracts"
    ]
    [contract] = [c for c in contracts if c.get("containers") == [f"{PACKAGE.name}.core"]]
    assert (sorted(STAGES), list(STAGES)) == (sorted(folders), contract["layers"][::-1])


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(str(path.relative_to(PACKAGE)))
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def test_one_module_holds_every_private_import_of_dagster():
    homes = set()
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [f"{getattr(node, 'module', '')}.{alias.name}".strip(".") for alias in node.names]
                if any(name.startswith("dagster") and "._" in name for name in names):
                    homes.add(path.relative_to(PACKAGE).as_posix())
    assert homes == {"defs/private.py"}


def test_the_architecture_page_names_the_stages_in_order_and_files_that_exist():
    page = (PACKAGE.parent / "docs" / "architecture.md").read_text("utf-8")
    assert tuple(re.findall(r"^\| `(\w+)` \|.*\|.*\|$", page, re.M)) == STAGES
    paths = re.findall(r"`(\w+/[\w/.]+)`", page)
    assert [
        path for path in paths if not ((PACKAGE / path).exists() or (PACKAGE.parent / path).exists())
    ] == []


def test_its_steps_through_a_page_find_the_misprint(monkeypatch, capsys):
    monkeypatch.chdir(PACKAGE.parent)
    [steps] = re.findall(
        r"```python\n(.*?)```", (PACKAGE.parent / "docs/architecture.md").read_text("utf-8"), re.S
    )
    exec(steps, {})
    assert "the printed total is 7,945" in capsys.readouterr().out
