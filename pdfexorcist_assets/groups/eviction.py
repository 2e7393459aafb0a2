"""Delete from _work what no run can use again: the work of other code, and that of departed files."""

import shutil
from contextlib import suppress
from pathlib import Path

from pdfexorcist_assets.groups.survey import SETTLE_SECONDS
from pdfexorcist_assets.pipeline.versions import code_version
from pdfexorcist_assets.store.inbox import scan
from pdfexorcist_assets.store.places import Group, cache_folder, list_groups, slug

KEPT_BY_DOCUMENT = ("votes", "agreement", "outcomes", "printed")  # a new verdict overwrites these


def evict(data: Path) -> None:
    """Safe beside a run. Entries are listed before the inboxes, so those of a file that arrives stay."""
    cache, code = cache_folder(data), code_version("reading")
    with suppress(OSError):  # it only saves space
        readings = list(cache.glob(f"{code}/*/*"))
        groups = {group.name: group for group in list_groups(data)}
        groups |= {path.name: Group(data, path.name) for path in Group(data, "").work.glob("*")}
        present = set()
        for group in groups.values():
            stored = [path for kind in KEPT_BY_DOCUMENT for path in group.work.glob(f"{kind}/[!.]*")]
            files = scan(group, settle_seconds=SETTLE_SECONDS, remember=group.inbox.is_dir())
            present |= {file.sha256 for file in files.values()}
            names = set(map(slug, files))
            for path in stored:
                if path.name.partition(".")[0] not in names:
                    path.unlink(missing_ok=True)
        outdated = [path for path in cache.glob("*") if path.name != code]
        for path in (*outdated, *(path for path in readings if path.name not in present)):
            shutil.rmtree(path, ignore_errors=True)
