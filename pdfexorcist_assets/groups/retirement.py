"""Take a file, or a whole group, out of publication. Nothing is deleted: it moves to `_retired`."""

import shutil
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from pdfexorcist_assets.groups.inputs import load_rules
from pdfexorcist_assets.groups.plan import Job, find_job
from pdfexorcist_assets.groups.publication import set_aside
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.store.formats import require_known_format
from pdfexorcist_assets.store.locks import document_lock
from pdfexorcist_assets.store.places import Group
from pdfexorcist_assets.store.records import load_records

RETIRED = "_retired"


def remove_file(group: Group, name: str) -> Path:
    """Withdraws the file's rows, and returns where the file is kept."""
    job = find_job(group, name)
    if job.file is None:
        raise UsageError(f"{group.inbox} has no file {name!r}.")
    with document_lock(group, name):
        kept = _put_away(job.file.path, group, Path("inbox", name))
        set_aside(replace(job, file=None, duplicate_of=None, renamed_to=None))
    return kept


def retire_group(group: Group) -> Path | None:
    """Withdraws all its rows. Returns where its folder is kept, unless that was gone already."""
    require_known_format(group.data)
    # The folder goes first, so that nothing is published again. If this is stopped, it can be repeated.
    kept = _put_away(group.folder, group, Path()) if group.folder.exists() else None
    rules = load_rules(group)
    for name, record in load_records(group).items():
        if record.route != "removed" or not record.complete:
            set_aside(Job(group, name, rules, None, record))
    return kept


def _put_away(path: Path, group: Group, inside: Path) -> Path:
    today = f"{group.name}.{datetime.now(UTC):%Y-%m-%d}"
    places = (group.data / RETIRED / (f"{today}.{n}" if n else today) / inside for n in count())
    target = next(place for place in places if not place.exists())
    target.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.move(path, target))
