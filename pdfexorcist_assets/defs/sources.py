"""Download each group's editions on its recipe's schedule."""

import json
from datetime import UTC, datetime

import dagster as dg

from pdfexorcist_assets.defs.deployment import Deployment
from pdfexorcist_assets.defs.resources import plain_errors
from pdfexorcist_assets.groups import sources
from pdfexorcist_assets.groups.alerts.downloads import fetch_noting_failures
from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.store.places import find_group, list_groups

SENSOR_SECONDS = 30


class GroupConfig(dg.Config):
    group: str


def source_automation(deployment: Deployment) -> dg.Definitions:
    @dg.op(name=deployment.name("download"), out=dg.Out(dg.Nothing))
    def download(context: dg.OpExecutionContext, config: GroupConfig) -> None:
        with plain_errors():
            fetched = fetch_noting_failures(find_group(deployment.data, config.group))
        for file in fetched:
            context.log.info("%s: %s (%s)", file.change, file.detail, file.url)
        if failures := [file.detail for file in fetched if file.change == "failed"]:
            raise dg.Failure("\n".join(failures))

    @dg.job(name=deployment.name("fetch_source"), executor_def=dg.in_process_executor)
    def fetch_source() -> None:
        """A group's new and changed editions, from its source into its inbox."""
        download()

    @dg.sensor(
        name=deployment.name("source_sensor"),
        job=fetch_source,
        minimum_interval_seconds=SENSOR_SECONDS,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def source_sensor(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Fetches a source when it is first seen, and then on its schedule.

        A sensor, since a Dagster schedule for each group would need a reload whenever a recipe changes.
        """
        now, asked = datetime.now(UTC), json.loads(context.cursor or "{}").get("asked", {})
        requests = []
        for group in list_groups(deployment.data):
            try:
                source = sources.source_of(group)
            except ExorcistError:
                continue  # the inbox sensor reports it
            if source is None:
                continue
            sought, last = asked.get(group.name, (None, ""))
            if (
                sought != sources.fingerprint(source)
                or source.next_after(datetime.fromisoformat(last)) <= now
            ):
                asked[group.name] = sources.fingerprint(source), now.isoformat()
                config = dg.RunConfig(ops={download.name: GroupConfig(group=group.name)})
                requests.append(dg.RunRequest(run_config=config))
        return dg.SensorResult(
            run_requests=requests,
            skip_reason=None if requests else "No source is due.",
            cursor=json.dumps({"version": 1, "asked": asked}),
        )

    return dg.Definitions(jobs=[fetch_source], sensors=[source_sensor])
