"""The public tables as a workbook or as CSV, and the chart as SVG."""

from pathlib import Path

import xlsxwriter

from yearone import bundled
from yearone.home import PUBLIC_DATABASE
from yearone.releases.reading import columns_by_table, named_table, open_database
from yearone.releases.rule import read_rule
from yearone.support.errors import SettingsError
from yearone.support.spreadsheets import write_csv
from yearone.warehouse.declarations import stored_tables

MOST_ROWS, LONGEST_SHEET_NAME = 1_048_575, 31
FIRST_SHEET = "failure_index"


def export(release: Path, target: Path, table: str) -> None:
    ending = target.suffix.lower()
    if ending == ".xlsx":
        _write_workbook(release, target)
    elif ending == ".csv":
        _write_table(release, target, table)
    elif ending == ".svg":
        from yearone.report.chart import draw_whole_chart
        from yearone.report.content import read_study

        target.write_text(draw_whole_chart(read_study(release)), "utf-8")
    else:
        raise SettingsError(f"{target} must end in .xlsx, .csv or .svg.")


def _write_table(release: Path, target: Path, table: str) -> None:
    with open_database(release / PUBLIC_DATABASE) as db:
        if table not in (names := list(columns_by_table(db))):
            raise SettingsError(f"There is no public table {table!r}. Use: {', '.join(names)}.")
        rows = named_table(db, table)
        # Without the mark, Excel misreads every accent.
        with target.open("w", encoding="utf-8-sig", newline="") as file:
            write_csv(file, rows.columns, rows.fetchall())


def _write_workbook(release: Path, target: Path) -> None:
    options = {
        "strings_to_formulas": False,
        "strings_to_urls": False,
        "default_date_format": "yyyy-mm-dd hh:mm",
    }
    with (
        open_database(release / PUBLIC_DATABASE) as db,
        target.open("wb") as file,
        xlsxwriter.Workbook(file, options) as workbook,
    ):
        names = columns_by_table(db)
        shares = {table.name: table.named("rate", "share") for table in stored_tables("public")}
        sheets = {
            name: named_table(db, name) for name in sorted(names, key=lambda n: n != FIRST_SHEET)
        }
        sheets["rule"] = db.sql(
            "SELECT unnest($lines) AS rule", params={"lines": read_rule(release).lines()}
        )
        sheets["definitions"] = db.sql(bundled.sql("definitions"))
        heading = workbook.add_format({"bold": True, "bottom": 1, "bg_color": "#f3f5f7"})
        share = workbook.add_format({"num_format": "0.0%"})
        for name, table in sheets.items():
            rows = [[str(v) if isinstance(v, list) else v for v in row] for row in table.fetchall()]
            if len(rows) > MOST_ROWS:
                raise SettingsError(f"{name} is too long for a workbook. Export it as .csv.")
            sheet = workbook.add_worksheet(name[:LONGEST_SHEET_NAME])
            sheet.write_row(0, 0, table.columns, heading)
            for number, row in enumerate(rows, start=1):
                sheet.write_row(number, 0, row)
            for at, column in enumerate(table.columns):
                texts = [row[at] for row in rows if isinstance(row[at], str)]
                width = min(max(map(len, [column, *texts])) + 4, 110)
                sheet.set_column(at, at, width, share if column in shares.get(name, ()) else None)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(rows), len(table.columns) - 1)
