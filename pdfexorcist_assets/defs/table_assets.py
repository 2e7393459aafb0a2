"""An asset for each published table, which users' own assets depend on, and `groups`, which lists the groups.

They have no step. Whatever changes a table reports it, and nothing is reported that the instance has already.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial

import dagster as dg

from pdfexorcist_assets.defs import metadata
from pdfexorcist_assets.defs.deployment import Deployment
from pdfexorcist_assets.defs.event_log import evaluation, target_of
from pdfexorcist_assets.defs.private import DATA_VERSION_IS_USER_PROVIDED_TAG, DATA_VERSION_TAG, CheckTarget
from pdfexorcist_assets.defs.verdicts import WARN
from pdfexorcist_assets.groups.addresses import group_link
from pdfexorcist_assets.groups.freshness import freshness
from pdfexorcist_assets.groups.inputs import digest, load_rules
from pdfexorcist_assets.groups.published_tables import TableFiles, contents, table_files, table_names
from pdfexorcist_assets.groups.standing import HELD, standing_of
from pdfexorcist_assets.groups.survey import GroupSurvey, survey_all
from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.store.locks import lock
from pdfexorcist_assets.store.places import Group, list_groups, warehouse_path
from pdfexorcist_assets.store.sql import quoted
from pdfexorcist_assets.store.warehouse import schema_name

USABLE = "usable"
TABLE_CHECKS = {
    "fresh": "An edition has been published as lately as the recipe's `expected_every` asks.",
    "complete": "No document of the group is held, so that none is missing from the table or stale in it.",
}
LISTED_DOCUMENTS = 100

# An asset's data version, and what makes its metadata if that version is new.
Versions = Mapping[dg.AssetKey, tuple[str, Callable[[], metadata.Metadata]]]


def declared_tables(deployment: Deployment) -> list[tuple[Group, str]]:
    tables = []
    for group in list_groups(deployment.data):
        try:
            recipe = load_rules(group).recipe
        except ExorcistError:  # it must not keep the code location from loading
            recipe = None
        tables += [(group, table) for table in table_names(group, recipe)]
    return tables


def table_definitions(deployment: Deployment) -> tuple[list[dg.AssetSpec], dg.AssetChecksDefinition]:
    tables = [
        dg.AssetSpec(
            deployment.table(group.name, table),
            deps=[deployment.published],
            description="The rows of every published edition.",
            group_name=deployment.name("exorcist"),  # with a second group, the lineage opens folded
            code_version=deployment.code_versions[deployment.published],
            kinds={"parquet", "duckdb"},
            metadata=_place(group, table),
        )
        for group, table in declared_tables(deployment)
    ]
    groups = dg.AssetSpec(
        deployment.groups,
        description="How many documents of each group are published, stale, withdrawn and held.",
        group_name=deployment.name("exorcist"),
        code_version=deployment.code_versions[deployment.published],
    )
    usable = "Each group's inbox is there, and its recipe, corrections and suite can be read."
    specs = [dg.AssetCheckSpec(USABLE, asset=groups.key, description=usable)]
    specs += [
        dg.AssetCheckSpec(name, asset=table.key, description=description)
        for table in tables
        for name, description in TABLE_CHECKS.items()
    ]

    @dg.multi_asset_check(name=deployment.name("group_checks"), specs=specs, can_subset=True)
    def check(context: dg.AssetCheckExecutionContext) -> Iterator[dg.AssetCheckResult]:
        surveys = survey_all(deployment.data)
        results = [_usable(deployment, surveys), *_table_results(deployment, surveys)]
        by_key = {(result.asset_key, result.check_name): result for result in results}
        for key in context.selected_asset_check_keys:
            gone = dg.AssetCheckResult(
                passed=True, asset_key=key.asset_key, check_name=key.name, description="The table is gone."
            )
            yield by_key.get((key.asset_key, key.name), gone)

    return [groups, *tables], check


def report_tables(
    deployment: Deployment, instance: dg.DagsterInstance, surveys: Sequence[GroupSurvey]
) -> None:
    with _reporting(deployment):
        versions: Versions = {
            deployment.table(found.group.name, name): (files.version, partial(_of_table, found, name, files))
            for found in surveys
            for name, files in table_files(found.group).items()
        }
        _report(instance, versions, list(_table_results(deployment, surveys)))


def report_groups(
    deployment: Deployment, instance: dg.DagsterInstance, surveys: Sequence[GroupSurvey]
) -> bool:
    """`surveys` are of every group. Returns whether the check `usable` has a new result."""
    counted: dict[str, str] = dict.fromkeys(("published", *HELD), "int")
    columns = {"group": "string", **counted, "error": "string"}
    rows = []
    for found in surveys:
        counts = Counter(map(standing_of, found.records))
        if not found.retired:
            rows.append((found.group.name, *(counts[name] for name in ("published", *HELD)), found.error))
    versions: Versions = {
        deployment.groups: (digest(repr(rows).encode()), lambda: {"groups": metadata.table(columns, rows)})
    }
    with _reporting(deployment):
        return _report(instance, versions, [_usable(deployment, surveys)])


def _reporting(deployment: Deployment) -> AbstractContextManager[object]:
    return lock(deployment.data / "_work" / "reporting.lock")


def _report(instance: dg.DagsterInstance, versions: Versions, results: Sequence[dg.AssetCheckResult]) -> bool:
    latest = _latest(instance, list(versions))
    changed = [
        key for key, (version, _) in versions.items() if key not in latest or latest[key][0] != version
    ]
    for key in changed:
        tags = {DATA_VERSION_TAG: versions[key][0], DATA_VERSION_IS_USER_PROVIDED_TAG: "true"}
        instance.report_runless_asset_event(
            dg.AssetMaterialization(key, metadata=versions[key][1](), tags=tags)
        )
    latest |= _latest(instance, changed)
    targets = {key: target for key, (_, target) in latest.items()}
    new = [evaluation(result, targets.get(result.asset_key)) for result in results if result.asset_key]
    keys = [check.asset_check_key for check in new]
    shown = instance.event_log_storage.get_latest_asset_check_execution_by_key(keys) if keys else {}
    news = False
    for check in new:
        record = shown.get(check.asset_check_key)
        old = record.evaluation if record and record.status.value != "PLANNED" else None
        same = old and (old.passed, old.description, old.metadata) == (
            check.passed,
            check.description,
            check.metadata,
        )
        if not (old and same and old.target_materialization_data == check.target_materialization_data):
            instance.report_runless_asset_event(check)
        news |= not same
    return news


def _latest(
    instance: dg.DagsterInstance, keys: Sequence[dg.AssetKey]
) -> dict[dg.AssetKey, tuple[str, CheckTarget]]:
    found = {}
    for record in instance.get_asset_records(keys) if keys else ():
        if (event := record.asset_entry.last_materialization_record) and event.asset_materialization:
            version = (event.asset_materialization.tags or {}).get(DATA_VERSION_TAG, "")
            found[record.asset_entry.asset_key] = (version, target_of(event))
    return found


def _place(group: Group, table: str) -> metadata.Metadata:
    return {
        "dagster/table_name": f"{quoted(schema_name(group.name))}.{quoted(table)}",
        "warehouse": dg.MetadataValue.path(warehouse_path(group.data)),
        "files": dg.MetadataValue.path(group.published / table / "*.parquet"),
    }


def _of_table(found: GroupSurvey, name: str, files: TableFiles) -> metadata.Metadata:
    (rows, columns), fresh = contents(files), freshness(found)
    shown: metadata.Metadata = {
        "dagster/row_count": rows,
        "dagster/column_schema": dg.TableSchema([dg.TableColumn(*column) for column in columns.items()]),
        "documents": len(files.names),
    }
    if fresh.edition and fresh.since:
        shown["last edition"] = fresh.edition
        shown["dagster/last_updated_timestamp"] = dg.MetadataValue.timestamp(fresh.since)
    return shown | _place(found.group, name)


def _usable(deployment: Deployment, surveys: Sequence[GroupSurvey]) -> dg.AssetCheckResult:
    rows = [(found.group.name, found.error) for found in surveys if found.error]
    return dg.AssetCheckResult(
        asset_key=deployment.groups,
        check_name=USABLE,
        passed=not rows,
        description=f"Groups that cannot run: {len(rows):,}." if rows else "Every group can run.",
        metadata={"errors": metadata.table({"group": "string", "error": "string"}, rows)} if rows else {},
    )


def _table_results(deployment: Deployment, surveys: Sequence[GroupSurvey]) -> Iterator[dg.AssetCheckResult]:
    for found in surveys:
        results = {"fresh": _fresh(found), "complete": _complete(found)}
        for table in table_names(found.group, found.recipe):
            for name, (passed, description, shown) in results.items():
                yield dg.AssetCheckResult(
                    asset_key=deployment.table(found.group.name, table),
                    check_name=name,
                    passed=passed,
                    severity=WARN,
                    description=description,
                    metadata=shown,
                )


def _fresh(found: GroupSurvey) -> tuple[bool, str, metadata.Metadata]:
    if found.error:
        return False, "The group cannot run, so no edition is published.", {"error": found.error}
    fresh = freshness(found)
    return (
        not fresh.overdue,
        "An edition is overdue." if fresh.overdue else "None is overdue.",
        {"editions": fresh.describe()},
    )


def _complete(found: GroupSurvey) -> tuple[bool, str, metadata.Metadata]:
    held = [record for record in found.records if standing_of(record) in HELD]
    if not held:
        return True, "No document is held.", {}
    counts = Counter(map(standing_of, held))
    rows = [(r.name, standing_of(r), " ".join(r.reasons[:1])) for r in sorted(held, key=lambda r: r.name)]
    shown = {
        "documents": metadata.table(
            dict.fromkeys(("file", "status", "reason"), "string"), rows[:LISTED_DOCUMENTS]
        ),
        "review": dg.MetadataValue.url(group_link(found.group)),
    }
    return False, ", ".join(f"{counts[name]:,} {name}" for name in HELD if counts[name]), shown
