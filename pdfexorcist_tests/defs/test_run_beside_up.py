"""The real `exorcist run`, started while the real `exorcist up` has the same documents in hand."""

import subprocess
from collections import Counter

import dagster as dg

from pdfexorcist_assets.defs.automation import UNFINISHED
from pdfexorcist_assets.defs.instance import open_instance
from pdfexorcist_assets.groups.plan import plan
from pdfexorcist_tests.group_folder import EXORCIST, GroupFolder
from pdfexorcist_tests.samples.clinic_visits import PLAIN_RECIPE, edition, figures
from pdfexorcist_tests.servers import running, wait_until

# A parser runs once for each engine in each vote, in whichever process takes it.
COUNTING = '[tables.none]\nparser = "counting.py:note"\noptional = true\ncolumns.a = "text"\n'
NOTE = """
MONTHS = "January", "February", "March"

def note(pages):
    with open({log!r}, "a") as log:
        print(*(word for _, lines in pages for word in MONTHS if word in str(lines)), file=log)
    return []
"""
QUEUED, LATER = (1, 2), (3,)


def test_a_run_beside_up_loses_and_repeats_nothing(tmp_path, monkeypatch):
    monkeypatch.delenv("DAGSTER_HOME", raising=False)
    folder, log = GroupFolder(tmp_path / "data", recipe=PLAIN_RECIPE + COUNTING), tmp_path / "votes"
    (folder.group.folder / "counting.py").write_text(NOTE.format(log=str(log)))
    for seed in QUEUED:
        folder.drop(f"{seed}.pdf", edition(seed))
    up = [*EXORCIST, "up", "--data", folder.data, "--port", 0, "--review-port", 0]
    with open_instance(folder.data) as instance, running(up, stdout=subprocess.DEVNULL):

        def unfinished():
            return instance.get_runs(dg.RunsFilter(statuses=UNFINISHED))

        wait_until(lambda: any(run.status.name == "STARTED" for run in unfinished()), "a run of the sensor")
        for seed in LATER:
            folder.drop(f"{seed}.pdf", edition(seed))
        subprocess.run([*EXORCIST, "run", "--data", folder.data], check=True)
        wait_until(lambda: not unfinished(), "the sensor's runs")
        assert {run.status.name for run in instance.get_runs()} == {"SUCCESS"}
        shown = instance.get_materialized_partitions(dg.AssetKey("published"))
    seeds = (*QUEUED, *LATER)
    assert shown == {f"clinics/{seed}.pdf" for seed in seeds}
    assert [row["total"] for row in folder.rows()] == [row[3] for s in seeds for row in figures(s)[:-1]]
    assert not any(job.due() for job in plan(folder.group))
    assert not (folder.data / "_published" / "_history").exists()
    votes = Counter(log.read_text().split())
    assert len(votes) == len(seeds) and len(set(votes.values())) == 1 and max(votes.values()) <= 4, votes
