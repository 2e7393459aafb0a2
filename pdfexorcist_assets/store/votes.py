"""Each document's last vote, so that a new check, mapping or correction runs no engine."""

from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.store import codec
from pdfexorcist_assets.store.outcomes import Agreement
from pdfexorcist_assets.store.places import Group


def save_vote(group: Group, name: str, key: str, voted: Voted, agreement: tuple[Agreement, ...]) -> None:
    codec.save(group.work_file("votes", name), (key, voted))
    codec.save(group.work_file("agreement", name), (key, agreement))


def load_vote(group: Group, name: str, key: str) -> Voted | None:
    """None unless it was stored under this key."""
    stored = codec.load(group.work_file("votes", name), tuple[str, Voted])
    return stored[1] if stored and stored[0] == key else None


def load_agreement(group: Group, name: str, key: str) -> tuple[Agreement, ...] | None:
    """Kept apart from the vote, which takes long to load for a long document."""
    stored = codec.load(group.work_file("agreement", name), tuple[str, tuple[Agreement, ...]])
    return stored[1] if stored and stored[0] == key else None


def discard_vote(group: Group, name: str) -> None:
    for kind in ("agreement", "votes"):
        group.work_file(kind, name).unlink(missing_ok=True)
