"""The definitions in a code location of the user's own."""

import dagster as dg
import pytest

from pdfexorcist_assets import UsageError, build_definitions
from pdfexorcist_assets.defs.instance import open_instance
from pdfexorcist_tests.defs.daemon import Daemon
from pdfexorcist_tests.group_folder import GroupFolder, exorcist
from pdfexorcist_tests.samples.clinic_visits import PLAIN_RECIPE, edition, figures
from pdfexorcist_tests.test_docs import blocks


def test_the_asset_in_the_docs_reruns_when_rows_change_and_only_then(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("EXORCIST_DATA")
    clinics = GroupFolder(folder.data, folder.session, "clinic-visits", PLAIN_RECIPE)
    example = {}
    exec(dict(blocks("dagster.md"))["python"], example)
    defs, own, cursor = example["defs"], example["visits_by_month"], None
    dg.Definitions.validate_loadable(defs)

    def reruns():
        nonlocal cursor
        result = dg.evaluate_automation_conditions(defs, instance, cursor=cursor)
        cursor = result.cursor
        if result.total_requested:
            assert dg.materialize([own], instance=instance).success
            return [
                int(line.split(",")[1])
                for line in (tmp_path / "visits_by_month.csv").read_text().splitlines()[1:]
            ]
        return None

    january, february = (figures(seed)[-1][3] for seed in (1, 2))
    with open_instance(tmp_path / "elsewhere") as instance:
        daemon = Daemon(defs, instance, ("reports",))
        assert reruns() is None
        first = clinics.drop("1.pdf", edition(1))
        assert daemon.settle() == ["clinic-visits/1.pdf"]
        assert reruns() == [january]

        clinics.drop("3.pdf", edition(3, misprint=True))
        clinics.edit_recipe("adults + children", "children + adults")
        exorcist(clinics, "run")
        assert (daemon.settle(), reruns()) == ([], None)

        clinics.drop("2.pdf", edition(2))
        exorcist(clinics, "run")
        assert (daemon.settle(), reruns()) == ([], [january, february])

        first.unlink()
        exorcist(clinics, "run")
        assert (daemon.settle(), reruns()) == ([], [february])


def test_two_folders_fit_in_one_location_with_its_own_executor_and_names(tmp_path):
    for name in ("one", "two"):
        GroupFolder(tmp_path / name)
    GroupFolder(tmp_path / "two", name="broken", recipe="[")
    own = dg.Definitions(
        assets=[dg.asset(name="published")(lambda: None)],
        resources={"documents": object()},
        executor=dg.multiprocess_executor,
    )
    defs = dg.Definitions.merge(
        own, build_definitions(tmp_path / "one", "a"), build_definitions(tmp_path / "two", "b/c")
    )
    dg.Definitions.validate_loadable(defs)
    graph = defs.resolve_asset_graph()
    assert graph.get(dg.AssetKey(["b", "c", "clinics", "visits"])).parent_keys == {
        dg.AssetKey(["b", "c", "published"])
    }
    assert [node.key for node in graph.asset_nodes if not node.code_version] == [dg.AssetKey("published")]
    with pytest.raises(UsageError, match="key prefix"):
        build_definitions(tmp_path, "my reports")
