"""Dagster's SQLite event log, for one process that writes very many events.

The stock class opens the database, compiles its SQL and inspects its schema anew for every statement, which
costs more than reading a page does. The files and their contents are the same. This leans on private
methods, which is safe only because Dagster's version is pinned.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import sqlalchemy
from dagster._core.storage.event_log import SqliteEventLogStorage

BUSY_SECONDS = 60


class BulkEventLog(SqliteEventLogStorage):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._connections: dict[str, sqlalchemy.Connection] = {}
        self._schema: dict[tuple[str, str], bool] = {}
        super().__init__(*arguments, **options)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> "BulkEventLog":
        return cls(inst_data=inst_data, **config_value)

    @contextmanager
    def _connect(self, shard: str) -> Iterator[sqlalchemy.Connection]:
        with self._db_lock:
            if shard not in self._connections:
                url = self.conn_string_for_shard(shard)
                engine = sqlalchemy.create_engine(
                    url, poolclass=sqlalchemy.NullPool, connect_args={"timeout": BUSY_SECONDS}
                )
                self._initdb(engine)
                self._connections[shard] = engine.connect()
                # A power cut may then cost the last events, which the next run records again.
                self._connections[shard].exec_driver_sql("PRAGMA synchronous = NORMAL")
                self._connections[shard].commit()
            with self._connections[shard].begin():
                yield self._connections[shard]

    def has_table(self, table_name: str) -> bool:
        if ("table", table_name) not in self._schema:
            self._schema["table", table_name] = super().has_table(table_name)
        return self._schema["table", table_name]

    def _has_asset_key_col_on_connection(self, conn: sqlalchemy.Connection, column_name: str) -> bool:
        if ("column", column_name) not in self._schema:
            self._schema["column", column_name] = super()._has_asset_key_col_on_connection(conn, column_name)
        return self._schema["column", column_name]

    def dispose(self) -> None:
        while self._connections:
            self._connections.popitem()[1].close()
        super().dispose()
