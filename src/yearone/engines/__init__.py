"""An engine schedules tasks and moves their bytes. It knows nothing of what a job computes."""

from typing import TYPE_CHECKING

from yearone.support.errors import SettingsError

if TYPE_CHECKING:
    from yearone.home import Home
    from yearone.mapreduce.runner import Engine

ENGINES = ("embedded", "hadoop", "spark")


def open_engine(name: str, home: Home) -> Engine:
    if name == "embedded":
        from yearone.engines.embedded.engine import EmbeddedEngine

        return EmbeddedEngine(home.lake)
    if name == "hadoop":
        from yearone.engines.hadoop.engine import HadoopEngine

        return HadoopEngine(home)
    if name == "spark":
        from yearone.engines.spark.engine import SparkEngine

        return SparkEngine(home)
    raise SettingsError(f"There is no engine {name!r}. Use one of: {', '.join(ENGINES)}.")
