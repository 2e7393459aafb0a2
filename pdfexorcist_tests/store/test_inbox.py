import os

import pytest

from pdfexorcist_assets.store import inbox
from pdfexorcist_assets.store.places import Group


@pytest.fixture
def group(tmp_path):
    group = Group(tmp_path, "reports")
    group.inbox.mkdir(parents=True)
    return group


def test_hidden_and_half_downloaded_files_are_ignored(group):
    for name in (
        ".DS_Store",
        "._a.pdf",
        "~$b.xlsx",
        "c.pdf.crdownload",
        "d.pdf",
        "d.pdf.part",
        "Thumbs.db",
        "e.pdf",
    ):
        (group.inbox / name).write_bytes(b"x")
    os.mkfifo(group.inbox / "pipe.pdf")
    (group.inbox / "loop").symlink_to(group.inbox)
    assert list(inbox.scan(group)) == ["e.pdf"]


def test_a_file_is_hashed_again_only_after_it_is_touched(group, monkeypatch):
    for name in "ab":
        (group.inbox / name).write_text(name)
    inbox.scan(group)
    hashed, hash_file = [], inbox.hash_file
    monkeypatch.setattr(inbox, "hash_file", lambda path: hashed.append(path.name) or hash_file(path))
    (group.inbox / "b").write_text("longer")
    assert inbox.scan(group) == inbox.scan(group)
    assert hashed == ["b"]


def test_a_file_that_is_still_growing_is_listed_but_not_opened(group):
    (group.inbox / "a.pdf").write_bytes(b"%PDF")
    [file] = inbox.scan(group, settle_seconds=600).values()
    assert (file.settled, file.sha256) == (False, "")
