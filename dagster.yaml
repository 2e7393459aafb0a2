# For plain `dagster dev` in this checkout. `exorcist up` keeps its settings in data/_dagster.
telemetry:
  enabled: false
nux:
  enabled: false
concurrency:
  runs:
    max_concurrent_runs: 2
