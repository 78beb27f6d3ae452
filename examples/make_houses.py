#!/usr/bin/env python3
"""Writes houses.csv and new-houses.csv: simulated sales, untidy as a spreadsheet's export is."""

import argparse
import random
from datetime import date, timedelta
from pathlib import Path

HEADER = "Ref;District;Area;Built;Garden;Sold;Price"
# Euros for a square metre.
DISTRICTS = {"Old Town": 4600, "Harbour": 3900, "Parkside": 3300, "Northfield": 2500}
FIRST_DAY = date(2022, 1, 1)
UNKNOWN_YEAR = "-1"


def sale(number: int, rng: random.Random) -> list[str]:
    district = rng.choice(list(DISTRICTS))
    area = round(rng.lognormvariate(4.5, 0.35), 1)
    built = rng.randint(1900, 2021)
    has_garden = rng.random() < 0.4
    days = rng.randrange(3 * 365)
    # Buyers like old houses and new ones, and prices rise by 4% a year.
    charm = 1 + 0.2 * ((built - 1965) / 60) ** 2
    price = DISTRICTS[district] * area * charm * 1.04 ** (days / 365) + 25_000 * has_garden
    price = round(price * rng.lognormvariate(0, 0.05), -2)
    return [
        f"H-{number:03}",
        district,
        "n/a" if rng.random() < 0.02 else str(area).replace(".", ","),
        UNKNOWN_YEAR if rng.random() < 0.05 else str(built),
        "yes" if has_garden else "no",
        f"{FIRST_DAY + timedelta(days):%d.%m.%Y}",
        f"{price:,.0f} €".replace(",", "."),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path(__file__).parent)
    folder = parser.parse_args().folder
    rng = random.Random(1)
    sales = [sale(number, rng) for number in range(1, 404)]
    # A mansion, unlike any house that was sold before.
    sales[-1][2], sales[-1][-1] = "640,0", "2.100.000 €"
    files = {
        "houses.csv": [
            "House sales 2022 to 2024;;;;;;",
            ";;;;;;",
            HEADER,
            *map(";".join, sales[:400]),
        ],
        "new-houses.csv": [HEADER, *map(";".join, sales[400:])],
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join([*lines, ""]), encoding="utf-8-sig", newline="\r\n")


if __name__ == "__main__":
    main()
