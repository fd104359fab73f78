"""The folders that stand at the top of a checkout, and inside the package in a wheel."""

from pathlib import Path

PACKAGE = Path(__file__).parent
_ROOT = PACKAGE if (PACKAGE / "include").is_dir() else PACKAGE.parents[1]

DAGS = _ROOT / "dags"
PLUGINS = _ROOT / "plugins"
INCLUDE = _ROOT / "include"

DEMO_DEGREES = INCLUDE / "demo_degrees.csv"
HADOOP = INCLUDE / "hadoop"
JOBS = INCLUDE / "mapreduce"
JOB_TEMPLATE = INCLUDE / "job_template"
SQL = INCLUDE / "sql"
SUITES = INCLUDE / "checks"
TABLES = SQL / "tables"


def sql(name: str) -> str:
    return (SQL / f"{name}.sql").read_text("utf-8")
