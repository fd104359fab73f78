import pyarrow as pa

from yearone.mapreduce.steps import Task


def run(task: Task, rows: pa.Table) -> pa.Table:
    position = rows[task.params["by"] or 0]
    if task.params["numeric"]:
        position = task.run("as_number.sql", None, texts=pa.table({"text": position}))[0]
    return rows.append_column("_position", position)
