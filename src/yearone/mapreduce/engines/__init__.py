"""An engine schedules tasks and moves their bytes. It knows nothing of what a job computes."""

from typing import TYPE_CHECKING, Protocol

from yearone.errors import SettingsError

if TYPE_CHECKING:
    from yearone.home import Home
    from yearone.lake import Lake
    from yearone.mapreduce.outputs import Outputs
    from yearone.mapreduce.tasks import Plan

ENGINES = ("embedded", "hadoop", "spark")


class Engine(Protocol):
    @property
    def lake(self) -> Lake:
        """Where this engine's map tasks find their splits."""

    def run(self, plan: Plan, outputs: Outputs) -> None:
        """Map every split and reduce every partition, adding what they emit to `outputs`."""


def open_engine(name: str, home: Home) -> Engine:
    if name == "embedded":
        from yearone.mapreduce.engines.embedded import EmbeddedEngine

        return EmbeddedEngine(home.lake)
    if name == "hadoop":
        from yearone.mapreduce.engines.hadoop import HadoopEngine

        return HadoopEngine(home)
    if name == "spark":
        from yearone.mapreduce.engines.spark import SparkEngine

        return SparkEngine(home)
    raise SettingsError(f"There is no engine {name!r}. Use one of: {', '.join(ENGINES)}.")
