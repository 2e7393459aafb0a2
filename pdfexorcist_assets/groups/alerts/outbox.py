"""Each address has an outbox. An alert enters it once, and leaves it only when it has been delivered."""

import os
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pdfexorcist_assets.groups.addresses import review_url
from pdfexorcist_assets.groups.alerts.conditions import Alert, AlertKind, conditions
from pdfexorcist_assets.groups.alerts.delivery import DeliveryError, deliver
from pdfexorcist_assets.groups.inputs import digest
from pdfexorcist_assets.groups.survey import SETTLE_SECONDS, GroupSurvey, survey_all
from pdfexorcist_assets.store import codec
from pdfexorcist_assets.store.locks import lock
from pdfexorcist_assets.store.places import alerts_folder

ADDRESSES = "EXORCIST_ALERTS"
MOST_SINGLE = 5  # more alerts than this go as one summary, and more documents due are a backlog
LISTED_ALERTS = 15  # in a summary
GATHERING_SECONDS = 3_600  # that the alerts of a backlog wait for its end, at most
OF_DOCUMENTS: tuple[AlertKind, ...] = ("held", "withdrawn")
# While a recipe is broken these cannot be judged, so they have not ended.
OF_RECIPES: tuple[AlertKind, ...] = ("overdue", "download")
COUNTED: dict[AlertKind, str] = {
    "recipe": "cannot run",
    "mirror": "not mirrored",
    "withdrawn": "withdrawn",
    "download": "not downloaded",
    "overdue": "overdue",
    "held": "held",
}


@dataclass
class Outbox:
    seen: dict[str, tuple[AlertKind, str]] = field(default_factory=dict)  # lasting conditions: kind and group
    waiting: list[Alert] = field(default_factory=list)
    backlog_since: float | None = None


def addresses() -> list[str]:
    return list(dict.fromkeys(os.environ.get(ADDRESSES, "").split()))


def send_alerts(data: Path, *, gather: bool = False) -> int:
    """Returns the number of messages. With `gather`, the alerts of a backlog wait until it is through.

    Raises DeliveryError, after it has tried every address.
    """
    if not addresses():
        return 0
    sent, failures = 0, []
    with lock(alerts_folder(data) / "lock"):
        surveys = survey_all(data, settle_seconds=SETTLE_SECONDS)
        current = [alert for found in surveys for alert in conditions(found)]
        for number, address in enumerate(addresses(), 1):
            path = alerts_folder(data) / "outboxes" / digest(address.encode())
            outbox = codec.load_kept(path, Outbox) or Outbox()
            _post(outbox, current, surveys)
            gathering = _gathering(outbox, surveys if gather else ())
            codec.save(path, outbox)
            ready = [alert for alert in outbox.waiting if not (gathering and alert.kind in OF_DOCUMENTS)]
            try:
                for alerts, title, body in _messages(ready, data):
                    deliver(address, title, body)
                    delivered = set(alerts)
                    outbox.waiting = [alert for alert in outbox.waiting if alert not in delivered]
                    codec.save(path, outbox)
                    sent += 1
            except DeliveryError as error:
                failures.append(f"Address {number} of {ADDRESSES} {error} Its alerts wait for the next try.")
    if failures:
        raise DeliveryError("\n".join(failures))
    return sent


def _post(outbox: Outbox, current: Sequence[Alert], surveys: Sequence[GroupSurvey]) -> None:
    broken = {found.group.name for found in surveys if found.error}
    # An edition that waits to be read may well be the one that is overdue.
    unsure = {f.group.name for f in surveys if f.due or any(j.file and not j.file.settled for j in f.jobs)}
    current = [a for a in current if a.id in outbox.seen or not (a.kind == "overdue" and a.group in unsure)]
    waiting = {alert.id for alert in outbox.waiting}
    outbox.waiting += [alert for alert in current if alert.id not in outbox.seen and alert.id not in waiting]
    unjudged = {(kind, group) for kind in OF_RECIPES for group in broken} | {("overdue", g) for g in unsure}
    kept = {name: subject for name, subject in outbox.seen.items() if subject in unjudged}
    outbox.seen = kept | {alert.id: (alert.kind, alert.group) for alert in current}


def _gathering(outbox: Outbox, surveys: Sequence[GroupSurvey]) -> bool:
    due = sum(len(found.due) for found in surveys)
    since = outbox.backlog_since
    if not due or (since and time.time() - since > GATHERING_SECONDS):
        outbox.backlog_since = None
    elif since is None and due > MOST_SINGLE:
        outbox.backlog_since = time.time()
    return outbox.backlog_since is not None


def _messages(alerts: Sequence[Alert], data: Path) -> Iterator[tuple[Sequence[Alert], str, str]]:
    if len(alerts) <= MOST_SINGLE:
        yield from (([alert], alert.title, "\n".join([*alert.reasons, alert.link])) for alert in alerts)
        return
    counts = Counter(alert.kind for alert in alerts)
    title = f"{len(alerts):,} alerts: " + ", ".join(
        f"{counts[k]:,} {w}" for k, w in COUNTED.items() if counts[k]
    )
    listed = sorted(alerts, key=lambda alert: list(COUNTED).index(alert.kind))[:LISTED_ALERTS]
    lines = [f"{alert.title}. {alert.reasons[0]}" for alert in listed]
    if len(alerts) > len(listed):
        lines.append(f"… and {len(alerts) - len(listed):,} more.")
    yield alerts, title, "\n".join([*lines, review_url(data)])
