"""Dagster's view of the groups: assets, checks, sensor and schedule. The work itself is in groups/."""

import warnings

import dagster as dg

# Checks per partition are a preview feature. The version of Dagster is pinned, and a test covers them.
warnings.filterwarnings("ignore", message=".*partitions_def on an AssetCheckSpec", category=dg.PreviewWarning)
