"""All the definitions of one data folder."""

from collections.abc import Sequence
from pathlib import Path

import dagster as dg

from pdfexorcist_assets.defs.assets import document_assets
from pdfexorcist_assets.defs.automation import document_automation
from pdfexorcist_assets.defs.checks import document_checks
from pdfexorcist_assets.defs.deployment import Deployment
from pdfexorcist_assets.defs.outbound import outbound_automation
from pdfexorcist_assets.defs.resources import documents, resource_key
from pdfexorcist_assets.defs.sources import source_automation
from pdfexorcist_assets.defs.table_assets import table_definitions


def build_definitions(
    data: Path | str | None = None, key_prefix: str | Sequence[str] | None = None
) -> dg.Definitions:
    """The assets, checks, jobs and sensors of a data folder, for `Definitions.merge`.

    `key_prefix` goes before every asset key and every name. The defaults come from EXORCIST_DATA and
    EXORCIST_KEY_PREFIX. It sets no executor and needs no resource, so the code location keeps its own.
    """
    deployment = Deployment.of(data, key_prefix)
    resources = {resource_key(deployment): documents(deployment)}
    tables, table_checks = table_definitions(deployment)
    graph = dg.Definitions(
        assets=[*dg.with_resources(document_assets(deployment), resources), *tables],
        asset_checks=[*dg.with_resources(document_checks(deployment), resources), table_checks],
    )
    automation = (document_automation, source_automation, outbound_automation)
    return dg.Definitions.merge(graph, *(build(deployment) for build in automation))
