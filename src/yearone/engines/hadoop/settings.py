"""Which Hadoop to use, and how.

These come from the environment and not from yearone.toml: they change no result, and whoever can
drop an export must not be able to choose what the cluster executes.
"""

import getpass
import sys
from pathlib import Path
from typing import Annotated

from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from yearone.engines.hadoop.cluster import Cluster
from yearone.home import Home
from yearone.support.errors import SettingsError
from yearone.support.parallel import cores

PREFIX = "YEARONE_HADOOP_"


class HadoopSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True)

    namenodes: str | None = None
    """WebHDFS URLs, separated by commas."""
    conf_dir: Annotated[Path | None, Field(validation_alias="HADOOP_CONF_DIR")] = None
    local: bool = False
    user: str = Field(default_factory=getpass.getuser)
    kerberos: bool = False
    root: Annotated[str, Field(pattern=r"^/[\w./@=-]*$")] | None = None
    queue: str | None = None
    tasks: Annotated[int, Field(ge=1)] = 8
    """How many tasks the cluster can run at once."""
    task_memory_mb: Annotated[int, Field(ge=1024)] = 2048
    python: str | None = None
    packed_env: str | None = None

    @property
    def packed_env_uri(self) -> str:
        packed = str(self.packed_env)
        return packed if "://" in packed else Path(packed).resolve().as_uri()

    @property
    def interpreter(self) -> str:
        return self.python or ("env/bin/python" if self.packed_env else sys.executable)


def read_hadoop_settings() -> HadoopSettings:
    try:
        return HadoopSettings()
    except ValidationError as error:
        faults = (f"{PREFIX}{str(f['loc'][0]).upper()}: {f['msg']}" for f in error.errors())
        raise SettingsError(f"Correct {'; '.join(faults)}.") from None


def load_hadoop_settings(home: Home) -> HadoopSettings:
    """The environment's cluster or local mode if it names one, else the home's own cluster."""
    settings = read_hadoop_settings()
    if settings.local or settings.namenodes:
        return settings
    cluster = Cluster(home)
    if not cluster.pages():
        raise SettingsError(
            f"No Hadoop cluster is set up for {home.path}. Start one with `yearone cluster up`, "
            f"or name yours with {PREFIX}NAMENODES and HADOOP_CONF_DIR."
        )
    own = {"namenodes": cluster.pages()["namenode"], "conf_dir": cluster.conf, "kerberos": False}
    return settings.model_copy(
        update=own if "tasks" in settings.model_fields_set else own | {"tasks": cores()}
    )
