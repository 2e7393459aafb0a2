"""Each document's last vote, so that a new check, mapping or correction runs no engine."""

from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.store import codec
from pdfexorcist_assets.store.places import Group


def save_vote(group: Group, name: str, key: str, voted: Voted) -> None:
    codec.save(group.work_file("votes", name), (key, voted))


def load_vote(group: Group, name: str, key: str) -> Voted | None:
    """None unless it was stored under this key."""
    stored = codec.load(group.work_file("votes", name), tuple[str, Voted])
    return stored[1] if stored and stored[0] == key else None
