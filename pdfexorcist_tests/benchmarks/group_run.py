"""What a group costs beyond extraction, as ratios of CPU time within this one run.

python -m pdfexorcist_tests.benchmarks.group_run [DOCUMENTS]
"""

import os
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from unittest import mock

import dagster as dg

from pdfexorcist_assets.definitions import defs
from pdfexorcist_assets.defs.deployment import Deployment
from pdfexorcist_assets.defs.event_log import DocumentEvents
from pdfexorcist_assets.defs.instance import open_instance
from pdfexorcist_assets.defs.runs import recording_run
from pdfexorcist_assets.defs.updates import AssetUpdate, of_published
from pdfexorcist_assets.groups.backlog import key_of
from pdfexorcist_assets.groups.plan import plan
from pdfexorcist_assets.store import inbox
from pdfexorcist_assets.store.records import load_records, save_record
from pdfexorcist_tests.benchmarks.measure import EXORCIST, extract, measure, report
from pdfexorcist_tests.defs.daemon import Daemon
from pdfexorcist_tests.group_folder import GroupFolder
from pdfexorcist_tests.samples.clinic_visits import PLAIN_RECIPE, edition

FILES_A_DOCUMENT = 10  # the tick looks at ten times as many files as were run


def main(documents=1_000):
    os.environ.pop("DAGSTER_HOME", None)
    with tempfile.TemporaryDirectory() as scratch:
        # Column rules cost the same on both sides, and would flatter the ratio.
        folder = GroupFolder(Path(scratch) / "data", recipe=PLAIN_RECIPE)
        files = [folder.drop(f"{seed}.pdf", edition(seed)) for seed in range(1, documents + 1)]
        alone = extract(files, Path(scratch) / "out", "--recipe", folder.group.recipe)
        first, again = (measure(EXORCIST, "run", "--data", folder.data, ok=(0,)) for _ in range(2))
        assert len(folder.documents()) == documents
        folder.edit_recipe("adults + children = total", "children + adults = total")
        edited = measure(EXORCIST, "run", "--data", folder.data, ok=(0,))
        tick, hashed = sensor_tick(folder, documents * FILES_A_DOCUMENT)
    print(f"CPU s: extract {alone.cpu:.1f}, run {first.cpu:.1f}, edited {edited.cpu:.1f}")
    print(f"again {again.cpu:.1f}, tick {tick:.2f}")
    report(f"run against extract, {documents:,} one-page documents", first.cpu / alone.cpu, "at most 1.5")
    report("run with nothing changed, % of the first", 100 * again.cpu / first.cpu, "under 5")
    report(
        f"a tick over {documents * FILES_A_DOCUMENT:,} files, % of the first run",
        100 * tick / first.cpu,
        "under 5",
    )
    report("files that the tick hashed", hashed, "0")
    report("run after editing a check, % of the first", 100 * edited.cpu / first.cpu, "at most 20")


def sensor_tick(folder, files):
    """The CPU seconds of a tick that finds nothing to do, and the files that it hashed.

    The further files get a copy of a real record, since reading them all would only measure `run` again.
    """
    records = load_records(folder.group)
    model = records["1.pdf"]
    for number in range(len(records), files):
        folder.drop(f"more-{number}.pdf", str(number).encode())
    found = inbox.scan(folder.group)
    for name in found.keys() - records.keys():
        inputs, published = (
            replace(own, source=found[name].sha256) for own in (model.inputs, model.published)
        )
        save_record(folder.group, replace(model, name=name, inputs=inputs, published=published), folder.data)
    os.environ["EXORCIST_DATA"], copies = str(folder.data), []
    with open_instance(folder.data) as instance, mock.patch.object(inbox, "hash_file") as hash_file:
        deployment, jobs = Deployment(), plan(folder.group)
        instance.add_dynamic_partitions("documents", list(map(key_of, jobs)))
        with recording_run(deployment, instance, "copies", ()) as writer:
            for job in (job for job in jobs if job.name not in records):
                judged = AssetUpdate(deployment.tables, {}, job.digest)
                copies.append(
                    DocumentEvents(key_of(job), [judged, of_published(deployment, job, job.record, True)])
                )
            writer.write(copies)
        Daemon(defs, instance).tick()  # the first one fills Dagster's cache of statuses
        context = dg.build_sensor_context(instance, definitions=defs, instance_ref=instance.get_ref())
        start = time.process_time()
        result = defs.resolve_sensor_def("inbox_sensor").evaluate_tick(context)
        assert not result.run_requests
        return time.process_time() - start, hash_file.call_count


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
