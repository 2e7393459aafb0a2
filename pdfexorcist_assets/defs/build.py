"""All the definitions of one data folder."""

import dagster as dg

from pdfexorcist_assets.defs.assets import document_assets
from pdfexorcist_assets.defs.automation import document_automation
from pdfexorcist_assets.defs.checks import document_checks
from pdfexorcist_assets.defs.deployment import Deployment
from pdfexorcist_assets.defs.outbound import outbound_automation
from pdfexorcist_assets.defs.resources import documents, resource_key
from pdfexorcist_assets.defs.sources import source_automation
from pdfexorcist_assets.defs.table_assets import table_definitions


def definitions_of(deployment: Deployment) -> dg.Definitions:
    resources = {resource_key(deployment): documents(deployment)}
    tables, table_checks = table_definitions(deployment)
    graph = dg.Definitions(
        assets=[*dg.with_resources(document_assets(deployment), resources), *tables],
        asset_checks=[*dg.with_resources(document_checks(deployment), resources), table_checks],
    )
    automation = (document_automation, source_automation, outbound_automation)
    return dg.Definitions.merge(graph, *(build(deployment) for build in automation))
