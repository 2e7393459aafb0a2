"""Download each group's editions on its recipe's schedule."""

import json
from datetime import UTC, datetime

import dagster as dg

from pdfexorcist_assets.defs.environment import data_folder
from pdfexorcist_assets.defs.resources import plain_errors
from pdfexorcist_assets.groups import sources
from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.store.places import find_group, list_groups

SENSOR_SECONDS = 30


class GroupConfig(dg.Config):
    group: str


@dg.op
def download(context: dg.OpExecutionContext, config: GroupConfig) -> None:
    with plain_errors():
        fetched = sources.fetch(find_group(data_folder(), config.group))
    for file in fetched:
        context.log.info("%s: %s (%s)", file.change, file.detail, file.url)
    if failures := [file.detail for file in fetched if file.change == "failed"]:
        raise dg.Failure("\n".join(failures))


@dg.job(description="A group's new and changed editions, from its source into its inbox.")
def fetch_source() -> None:
    download()


@dg.sensor(
    job=fetch_source, minimum_interval_seconds=SENSOR_SECONDS, default_status=dg.DefaultSensorStatus.RUNNING
)
def source_sensor(context: dg.SensorEvaluationContext) -> dg.SensorResult:
    """Fetches a source when it is first seen, and then on its schedule.

    A sensor, since a Dagster schedule for each group would need a reload whenever a recipe changes.
    """
    now, asked = datetime.now(UTC), json.loads(context.cursor or "{}").get("asked", {})
    requests = []
    for group in list_groups(data_folder()):
        try:
            source = sources.source_of(group)
        except ExorcistError:
            continue  # the inbox sensor reports it
        if source is None:
            continue
        sought, last = asked.get(group.name, (None, ""))
        if sought != sources.fingerprint(source) or source.next_after(datetime.fromisoformat(last)) <= now:
            asked[group.name] = sources.fingerprint(source), now.isoformat()
            config = dg.RunConfig(ops={"download": GroupConfig(group=group.name)})
            requests.append(dg.RunRequest(run_config=config))
    return dg.SensorResult(
        run_requests=requests,
        skip_reason=None if requests else "No source is due.",
        cursor=json.dumps({"version": 1, "asked": asked}),
    )
