import shutil
from dataclasses import fields

import msgspec
import pytest

from pdfexorcist_assets.groups.eviction import evict
from pdfexorcist_assets.groups.source_ledger import Known
from pdfexorcist_assets.groups.stages import open_session
from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.pipeline import versions
from pdfexorcist_assets.store import codec
from pdfexorcist_assets.store.places import cache_folder, slug
from pdfexorcist_assets.store.records import DocumentState, Inputs, Publication, load_record
from pdfexorcist_assets.store.revisions import Keying
from pdfexorcist_tests.group_folder import GroupFolder
from pdfexorcist_tests.samples.clinic_visits import PLAIN_RECIPE, edition

# What users have on their disks. Add to these, and never take away.
STORED_FIELDS = {
    DocumentState: "name inputs route confidence reasons warnings unreadable retry unresolved duplicate_of "
    "published files complete",
    Inputs: "source recipe corrections suite code",
    Publication: "source rows",
    Keying: "key edition fields",
    Known: "name sha256 conditions",
}


@pytest.mark.parametrize("kind", STORED_FIELDS)
def test_no_stored_field_is_renamed(kind):
    assert set(STORED_FIELDS[kind].split()) <= {field.name for field in fields(kind)}


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [("unresolved", "open", "`open`"), ("rows", "counts", "`rows`"), ("suite", "rules", "`suite`")],
)
def test_a_record_with_a_renamed_field_is_refused_and_not_read_in_part(folder, old, new, named):
    record = DocumentState("a", Inputs(*"abcde"), "publish", unresolved=2, published=Publication("a", ()))
    path = folder.group.records / slug("a")
    codec.save(path, record)
    assert load_record(folder.group, "a") == record
    renamed = msgspec.json.encode(record).replace(f'"{old}"'.encode(), f'"{new}"'.encode())
    codec.save(path, msgspec.json.decode(renamed))
    with pytest.raises(ExorcistError, match=named):
        load_record(folder.group, "a")


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A copy of the source, which the fingerprints are taken of."""
    ignored = shutil.ignore_patterns("__pycache__")
    monkeypatch.setattr(
        versions, "PACKAGE", shutil.copytree(versions.PACKAGE, tmp_path / "p", ignore=ignored)
    )
    return versions.PACKAGE


def fingerprints():
    return [versions.code_version.__wrapped__(result) for result in ("reading", "verdict")]


@pytest.mark.parametrize(
    ("file", "changed"),
    [
        ("core/words/scrub.py", [True, True]),
        ("engines/structure/weights.bin", [True, True]),
        ("export/record.py", [False, True]),
        ("cli/main.py", [False, False]),
    ],
)
def test_an_edit_outdates_what_it_can_change(package, file, changed):
    before = fingerprints()
    with (package / file).open("a") as edited:
        edited.write("\n")
    assert [old != new for old, new in zip(before, fingerprints(), strict=True)] == changed


def test_a_folder_that_has_moved_is_noticed(package):
    (package / "core").rename(package / "stages")
    with pytest.raises(FileNotFoundError, match="folder core"):
        fingerprints()


def test_the_work_of_old_code_and_of_departed_files_is_deleted(tmp_path):
    with open_session(tmp_path) as session:
        folder, other = (GroupFolder(tmp_path, session, name, PLAIN_RECIPE) for name in ("kept", "deleted"))
        for seed, name in enumerate(("stays.pdf", "leaves.pdf", "replaced.pdf"), 1):
            folder.drop(name, edition(seed))
        other.drop("a.pdf", edition(4))
        folder.run()
        other.run()
    (cache_folder(tmp_path) / "older-code" / "entry").mkdir(parents=True)
    (folder.group.inbox / "leaves.pdf").unlink()
    folder.drop("replaced.pdf", edition(5))
    shutil.rmtree(other.group.folder)
    published = folder.published_bytes()
    evict(tmp_path)
    assert [path.name for path in cache_folder(tmp_path).iterdir()] == [versions.code_version("reading")]
    assert [path.name for path in cache_folder(tmp_path).glob("*/*/*")] == [
        folder.job("stays.pdf").file.sha256
    ]
    for kind in ("votes", "outcomes"):
        assert {p.stem for p in tmp_path.glob(f"_work/groups/*/{kind}/*")} == {
            slug("stays.pdf"),
            slug("replaced.pdf"),
        }
    assert folder.published_bytes() == published
