"""The life of a group's documents: what changed, its stages, and publication. Nothing here knows Dagster."""
