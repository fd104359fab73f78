"""The task of the DAG that runs a job from the catalogue."""

from typing import Any

from airflow.sdk import Context, Param

from yearone.airflow.base import ApplicationLink, YearoneOperator
from yearone.airflow.deployment import Deployment
from yearone.airflow.form import place_params
from yearone.home import Home
from yearone.support.errors import SettingsError

# Named here, since parsing a DAG may read no folder.
CATALOGUE = (
    "convert",
    "grep",
    "inverted_index",
    "max_grade",
    "mutual_contacts",
    "sort",
    "url_frequency",
    "word_count",
)


def job_params(deployment: Deployment) -> dict[str, Any]:
    return {
        "job": Param("max_grade", type="string", enum=list(CATALOGUE), title="Job"),
        "input": Param(
            deployment.exports,
            type="string",
            title="Input",
            description="A file, a folder, or cassandra://host/keyspace/table.",
            pattern=r"^((/|cassandra://)[^\x00-\x1f]*)?$",
        ),
        "output": Param(
            "result.csv",
            type="string",
            title="Output",
            description="A .csv, .tsv or .parquet to make in HOME/outputs, or cassandra://...",
            pattern=r"^(\w[\w.-]*\.(csv|tsv|parquet)|cassandra://\S+)$",
        ),
        "job_params": Param(
            {},
            type=["object", "null"],
            title="The job's params",
            description='Such as {"pattern": "404"} for grep, or {"by": "mark"} for sort.',
            additionalProperties={"type": ["string", "number", "boolean"]},
        ),
        **place_params(deployment),
    }


class RunJob(YearoneOperator):
    """Returns where the output is, and how many rows it has."""

    operator_extra_links = (ApplicationLink(),)

    def work(self, context: Context, home: Home) -> dict[str, Any]:
        from yearone import jobs
        from yearone.airflow.connections import connect_cassandra, connect_engine
        from yearone.jobs.addresses import is_cassandra
        from yearone.jobs.chain import ANY_INPUT

        params = context["params"]
        if params["job"] not in CATALOGUE:
            raise SettingsError("Only a job of the catalogue can be run from here.")
        source, target = params["input"], params["output"]
        for url in filter(is_cassandra, (source, target)):
            connect_cassandra(url)
        if not is_cassandra(source):
            source = Deployment().allowed_input(source)
        if not is_cassandra(target):
            home.outputs.mkdir(mode=0o700, parents=True, exist_ok=True)
            target = home.outputs / target
        connect_engine(params["engine"])
        with self.linking_to_application(context):
            rows = jobs.run(
                params["job"],
                {ANY_INPUT: source},
                target,
                params=params["job_params"],
                engine=params["engine"],
                home=home.path,
            )
        return {"output": str(target), "rows": rows}
