#!/usr/bin/env python3
"""Writes rides.csv and new-rides.csv: simulated bicycle rides, and how long each took."""

import argparse
import csv
import random
from pathlib import Path

GRAVITY = 9.81
ROLLING_RESISTANCE = 0.005
DRAG_AREA = 0.4  # square metres
BICYCLE_KG = 10
TIMING_NOISE = 0.03  # relative


def speed(watts: float, kg: float, slope: float, headwind: float, celsius: float) -> float:
    """The speed in m/s at which gravity, the tyres and the air take all of the rider's power."""
    air_density = 353 / (273.15 + celsius)
    slow, fast = 0.0, 40.0
    for _ in range(50):
        guess = (slow + fast) / 2
        airspeed = guess + headwind
        drag = air_density * DRAG_AREA * airspeed * abs(airspeed) / 2
        force = (kg + BICYCLE_KG) * GRAVITY * (slope + ROLLING_RESISTANCE) + drag
        slow, fast = (guess, fast) if force * guess < watts else (slow, guess)
    return slow


def ride(rng: random.Random) -> dict[str, float]:
    celsius = round(rng.uniform(0, 35))
    kg = round(rng.uniform(55, 100))
    headwind_kmh = round(rng.uniform(-12, 12))
    watts = round(rng.uniform(120, 300))
    slope_percent = round(rng.uniform(-1, 5), 1)
    km = round(rng.uniform(3, 40), 1)
    seconds = 1000 * km / speed(watts, kg, slope_percent / 100, headwind_kmh / 3.6, celsius)
    return {
        "celsius": celsius,
        "rider_kg": kg,
        "headwind_kmh": headwind_kmh,
        "watts": watts,
        "slope_percent": slope_percent,
        "distance_km": km,
        "minutes": round(seconds / 60 * (1 + rng.uniform(-TIMING_NOISE, TIMING_NOISE)), 1),
    }


def write(path: Path, rides: list[dict[str, float]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rides[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rides)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path(__file__).parent)
    folder = parser.parse_args().folder
    rng = random.Random(1)
    write(folder / "rides.csv", [ride(rng) for _ in range(600)])
    write(folder / "new-rides.csv", [ride(rng) for _ in range(5)])


if __name__ == "__main__":
    main()
