"""What Dagster's daemon does with the sensors, in this process, and what its UI would then show."""

import dagster as dg

from pdfexorcist_assets.defs.deployment import Deployment


class Daemon:
    def __init__(self, defs, instance, prefix=()):
        self.defs, self.instance, self.deployment = defs, instance, Deployment(prefix=prefix)
        self.cursors = {}

    def tick(self, sensor="inbox_sensor"):
        """Returns the requests for runs."""
        context = dg.build_sensor_context(
            self.instance,
            self.cursors.get(sensor),
            definitions=self.defs,
            instance_ref=self.instance.get_ref(),
        )
        result = self.defs.resolve_sensor_def(self.deployment.name(sensor)).evaluate_tick(context)
        self.cursors[sensor] = result.cursor
        for request in result.dynamic_partitions_requests or ():
            self.instance.add_dynamic_partitions(request.partitions_def_name, request.partition_keys)
        return result.run_requests

    def run(self, request, job="process_document"):
        return self.defs.resolve_job_def(self.deployment.name(job)).execute_in_process(
            request.run_config, self.instance, request.partition_key, raise_on_error=False
        )

    def settle(self):
        """Runs what the inbox sensor asks for, until it asks for nothing. Returns the keys."""
        keys = []
        while requests := self.tick():
            keys += [self.run(request) and request.partition_key for request in requests]
        return keys

    def partitions(self, asset="published"):
        """The colour of each."""
        partitions = self.deployment.partitions
        keys = self.instance.get_dynamic_partitions(partitions.name)
        found = self.instance.get_status_by_partition(self.deployment.key(asset), keys, partitions)
        return {key: found and found[key] and found[key].value for key in keys}

    def shown(self, asset, partition=None):
        """The metadata of the latest materialization or, where there is none, observation."""
        key = self.deployment.key(*asset.split("/"))
        wanted = dg.AssetRecordsFilter(key, asset_partitions=[partition] if partition else None)
        fetchers = (self.instance.fetch_materializations, self.instance.fetch_observations)
        events = [record.asset_event for fetch in fetchers for record in fetch(wanted, limit=1).records]
        return {name: value.value for name, value in events[0].metadata.items()} if events else {}

    def check(self, asset, name, partition=None):
        key = dg.AssetCheckKey(self.deployment.key(*asset.split("/")), name)
        history = self.instance.event_log_storage.get_asset_check_execution_history(key, limit=1000)
        return next(record.evaluation for record in history if record.partition == partition)
