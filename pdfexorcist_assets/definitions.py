"""The code location that Dagster loads. It finds the data folder through EXORCIST_DATA."""

import dagster as dg

from pdfexorcist_assets.code_location import build_definitions

# The executor is for runs that are launched from the lineage, which belong to no job of the product's own.
defs = dg.Definitions.merge(build_definitions(), dg.Definitions(executor=dg.in_process_executor))
