"""What leaves the machine: alerts, and the mirror in a bucket.

Each has a sensor of its own, so that a server which does not answer holds up no document.
"""

import json
import time

import dagster as dg

from pdfexorcist_assets.defs.deployment import Deployment
from pdfexorcist_assets.defs.resources import plain_errors
from pdfexorcist_assets.defs.sources import GroupConfig
from pdfexorcist_assets.groups.alerts import outbox
from pdfexorcist_assets.groups.backlog import RETRY_SECONDS
from pdfexorcist_assets.store import mirror
from pdfexorcist_assets.store.places import known_groups

SENSOR_SECONDS = 30
RUNNING = dg.DefaultSensorStatus.RUNNING


def outbound_automation(deployment: Deployment) -> dg.Definitions:
    @dg.sensor(
        name=deployment.name("alert_sensor"), minimum_interval_seconds=SENSOR_SECONDS, default_status=RUNNING
    )
    def alert_sensor() -> dg.SkipReason:
        """Sends new alerts to the addresses in EXORCIST_ALERTS. It fails if one cannot be reached."""
        with plain_errors():
            sent = outbox.send_alerts(deployment.data, gather=True)
        return dg.SkipReason(
            f"Messages sent: {sent}." if outbox.addresses() else f"{outbox.ADDRESSES} is not set."
        )

    @dg.op(name=deployment.name("mirror_group"), out=dg.Out(dg.Nothing))
    def mirror_group(config: GroupConfig) -> None:
        with plain_errors():
            for group in known_groups(deployment.data):
                if group.name == config.group:
                    mirror.update(group, verify=True)

    @dg.job(name=deployment.name("update_mirror"), executor_def=dg.in_process_executor)
    def update_mirror() -> None:
        """A group's published Parquet, to the bucket."""
        mirror_group()

    @dg.sensor(
        name=deployment.name("mirror_sensor"),
        job=update_mirror,
        minimum_interval_seconds=SENSOR_SECONDS,
        default_status=RUNNING,
    )
    def mirror_sensor(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Brings the bucket of EXORCIST_MIRROR_URL up to date, and tries again for as long as that fails."""
        now, before = time.time(), json.loads(context.cursor or "{}").get("asked", {})
        requests, asked = [], {}
        for group in filter(mirror.is_behind, known_groups(deployment.data)):
            times, when = asked[group.name] = before.get(group.name, (0, 0))
            if now - when >= RETRY_SECONDS[min(times, len(RETRY_SECONDS) - 1)]:
                asked[group.name] = times + 1, now
                config = dg.RunConfig(ops={mirror_group.name: GroupConfig(group=group.name)})
                requests.append(dg.RunRequest(run_config=config))
        return dg.SensorResult(
            run_requests=requests,
            skip_reason=None if requests else "It will try again." if asked else "No mirror is behind.",
            cursor=json.dumps({"version": 1, "asked": asked}),
        )

    return dg.Definitions(jobs=[update_mirror], sensors=[alert_sensor, mirror_sensor])
