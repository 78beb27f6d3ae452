"""Writes tests/samples/tables with other programs than kgp's readers.

It needs LibreOffice's soffice on the PATH, and openpyxl, XlsxWriter, pandas, Polars and pyarrow.
"""

import csv
import datetime as dt
import random
import shutil
import subprocess
import tempfile
from decimal import Decimal
from pathlib import Path
from typing import Any

import openpyxl
import pandas as pd
import polars as pl
import xlsxwriter

FOLDER = Path(__file__).resolve().parent / "tables"
NAMES = ["area", "age", "town", "sold", "garden", "price"]


def houses() -> list[list[Any]]:
    draw = random.Random(1)
    rows = []
    for number in range(60):
        area, age = round(draw.uniform(40, 200), 3), draw.randrange(80)
        town, garden = draw.choice(["Ayr", "Köln", "St Ives"]), draw.random() < 0.5
        sold = dt.datetime(2023, 1, 1) + dt.timedelta(minutes=draw.randrange(1_000_000))
        price = round(2 * area - age + 20 * len(town) + 30 * garden + draw.gauss(0, 5), 2)
        row: list[Any] = [area, age, town, sold, garden, price]
        if number % 7 == 3:
            row[number % 5] = None
        rows.append(row)
    return rows


def resave(source: Path, name: str) -> None:
    """LibreOffice computes the formulas, and writes the format of the name's suffix."""
    with tempfile.TemporaryDirectory() as folder:
        suffix = Path(name).suffix
        profile = f"-env:UserInstallation=file://{folder}/profile"
        command = ["soffice", profile, "--convert-to", suffix[1:], "--outdir", folder, str(source)]
        subprocess.run(command, check=True, capture_output=True)
        shutil.copy(Path(folder, source.stem + suffix), FOLDER / name)


def write_houses() -> None:
    rows = houses()
    with (FOLDER / "houses.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([NAMES, *rows])
    book = openpyxl.Workbook()
    book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    sheet = book.active
    sheet.title = "Sales"
    for row in ["Houses sold"], [], NAMES, *rows, [None, None, None, None, None, "=SUM(F4:F63)"]:
        sheet.append(row)
    sheet.merge_cells("A1:F1")
    book.create_sheet("Notes", 0).append(["Prices are in thousands."])
    book.save(FOLDER / "houses-1904.xlsx")
    resave(FOLDER / "houses-1904.xlsx", "houses.ods")
    with xlsxwriter.Workbook(FOLDER / "houses.xlsx", {"default_date_format": "d/m/yy"}) as plain:
        page = plain.add_worksheet()
        for number, row in enumerate([NAMES, *rows]):
            page.write_row(number, 0, row)
    resave(FOLDER / "houses.xlsx", "houses-plain.ods")
    frame = pl.DataFrame(rows, schema=NAMES, orient="row")
    frame.with_columns(pl.col("town").cast(pl.Categorical)).write_parquet(
        FOLDER / "houses.parquet", row_group_size=25
    )


def write_cells() -> None:
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Types"
    sheet.append(["day", "clock", "span", "rate", "cost", "open", "zip", "twice", "word", "gap"])
    for line in 2, 3, 4:
        times = [dt.date(1970, 1, line), dt.time(line, 30), dt.timedelta(hours=12 * line)]
        formulas = [f"=E{line}*2", f'="a  "&E{line}', f'=IF(E{line}=3,NA(),IF(E{line}=4,"",1))']
        sheet.append([*times, line / 100, line, line == 3, f"0213{line}", *formulas])
        sheet[f"D{line}"].number_format = "0.0%"
        sheet[f"E{line}"].number_format = '#,##0.00 "days";[Red]-0'
    sheet["A2"].comment = openpyxl.comments.Comment("A comment", "Ann")
    sheet.row_dimensions[3].hidden = True

    row: Any
    sheet = book.create_sheet("Merged")
    for row in ["town", "size", None], [None, "area", "rooms"], ["Ayr", 1, 1], [None, 2, 2]:
        sheet.append(row)
    for row in ["Rye", 3, 3], ["Rye", 3, 3], ["Rye", 3, 3], [], ["Source: a survey"]:
        sheet.append(row)
    for cells in "A1:A2", "B1:C1", "A3:A4":
        sheet.merge_cells(cells)

    sheet = book.create_sheet("Errors")
    for row in ["x", "ratio"], [1, "=1/A2"], [0, "=1/A3"], [2, "=1/A4"]:
        sheet.append(row)
    sheet.sheet_state = "hidden"
    book.save(FOLDER / "cells-uncomputed.xlsx")
    resave(FOLDER / "cells-uncomputed.xlsx", "cells.xlsx")
    resave(FOLDER / "cells-uncomputed.xlsx", "cells.ods")

    with xlsxwriter.Workbook(FOLDER / "zeros.xlsx") as zeros:
        page = zeros.add_worksheet()
        for number, row in enumerate([["x", "y"], [1, "=A2*2"], [2, "=A3*2"]]):
            page.write_row(number, 0, row)


def write_parquet() -> None:
    rows = range(12)
    frame = pd.DataFrame(
        {
            "zip": pd.Categorical([f"2024-01-0{1 + row % 3}" for row in rows]),
            "wait": pd.to_timedelta([90 * row for row in rows], unit="s"),
            "cost": [Decimal(row) / 4 for row in rows],
            "tags": [[row] for row in rows],
            "y": [row * row % 7 + 0.5 for row in rows],
        },
        index=[row * row for row in rows],
    )
    frame.to_parquet(FOLDER / "types.parquet", write_page_checksum=True)
    pl.select(x=pl.repeat(None, 260_000_000, dtype=pl.Boolean)).write_parquet(
        FOLDER / "huge.parquet", row_group_size=260_000_000, data_page_size=1 << 30
    )


if __name__ == "__main__":
    write_houses()
    write_cells()
    write_parquet()
