"""The code location that Dagster loads. It finds the data folder through EXORCIST_DATA."""

import dagster as dg

from pdfexorcist_assets.defs import assets, automation, checks, sources
from pdfexorcist_assets.defs.resources import documents


def build_definitions() -> dg.Definitions:
    resources = {"documents": documents}
    return dg.Definitions(
        assets=dg.with_resources(assets.all_assets(), resources),
        asset_checks=dg.with_resources([checks.dissent(), checks.gate(), checks.history()], resources),
        jobs=[automation.process_document, sources.fetch_source],
        sensors=[automation.inbox_sensor, sources.source_sensor],
        schedules=[automation.hourly_sweep],
        # The engines have worker processes of their own. A process for each step would cost ten times more.
        executor=dg.in_process_executor,
    )


defs = build_definitions()
