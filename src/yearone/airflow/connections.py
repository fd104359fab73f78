"""Airflow Connections, as the environment variables that the command line would read.

Each task is a process of its own, so what is set here ends with it.
"""

import os
from collections.abc import Iterable
from contextlib import suppress

from airflow.sdk import Connection
from airflow.sdk.exceptions import AirflowNotFoundException

from yearone.config.settings import password_variable
from yearone.support.errors import SettingsError


def connect_engine(engine: str) -> None:
    """`yearone_spark` has the master. `yearone_hadoop` has the NameNode, the user and the rest."""
    if engine == "spark" and (spark := _find("yearone_spark")) and spark.host:
        os.environ["YEARONE_SPARK_MASTER"] = spark.host + (f":{spark.port}" if spark.port else "")
    if engine == "embedded" or not (connection := _find("yearone_hadoop")):
        return
    values = {"user": connection.login}
    if connection.host:
        host = connection.host.rpartition("://")
        scheme = host[0] or connection.schema or "http"
        values["namenodes"] = f"{scheme}://{host[2]}:{connection.port or 9870}"
    for name, value in (values | connection.extra_dejson).items():
        if value is not None:
            variable = "HADOOP_CONF_DIR" if name == "conf_dir" else f"YEARONE_HADOOP_{name.upper()}"
            os.environ[variable] = str(value)


def connect_sources(sources: Iterable[str]) -> None:
    """`yearone_grades` and the like: the password of a source that has a `url`."""
    for source in sources:
        if (connection := _find(f"yearone_{source}")) and connection.password:
            os.environ[password_variable(source)] = connection.password


def connect_cassandra(url: str) -> None:
    """A param may name only the hosts of `yearone_cassandra`, which also has the login."""
    from yearone.jobs.addresses import PASSWORD_VARIABLE, USER_VARIABLE, Address

    address, connection = Address.parse(url), _find("yearone_cassandra")
    if not (
        connection
        and set(address.hosts) <= set((connection.host or "").split(","))
        and address.port == (connection.port or 9042)
        and (connection.schema or address.keyspace).lower() == address.keyspace.lower()
    ):
        raise SettingsError(f"{url} is not what the Connection yearone_cassandra allows.")
    os.environ[USER_VARIABLE] = connection.login or ""
    os.environ[PASSWORD_VARIABLE] = connection.password or ""


def _find(name: str) -> Connection | None:
    with suppress(AirflowNotFoundException):
        found: Connection = Connection.get(name)
        return found
    return None
