"""The whole `audit` command beside a process that only loads the same log with pandas."""

import math
import random
import sys
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

from measuring import process_cost


def write_torque_log(path, megabytes):
    """80 columns, a third of them never filled, as Torque writes them."""
    dice, start = random.Random(1), datetime(2026, 1, 1)
    names = ["Device Time", "Engine Coolant Temperature(°C)", "Engine RPM(rpm)", "Speed (OBD)(km/h)"]
    fillers = [",".join("-" if n % 3 == 0 else f"{dice.uniform(0, 200):.2f}" for n in range(76)) for _ in range(997)]
    with path.open("w", encoding="utf-8") as file:
        size, second = file.write(",".join([*names, *(f"Sensor {n}(%)" for n in range(76))]) + "\n"), 0
        while size < megabytes * 1e6:
            stamp, coolant = start + timedelta(seconds=(second := second + 1)), round(92 + 3 * math.sin(second / 16))
            size += file.write(
                f"{stamp:%d-%b-%Y %H:%M:%S}.000,{coolant},{dice.uniform(750, 850):.2f},0,{dice.choice(fillers)}\n"
            )


def main():
    with tempfile.TemporaryDirectory() as folder:
        for megabytes in (1, 10, 100):
            write_torque_log(path := Path(folder, "log.csv"), megabytes)
            ours = process_cost([sys.executable, "-m", "fanwright", "audit", path], runs=3)
            theirs = process_cost(
                [sys.executable, "-c", "import sys, pandas; pandas.read_csv(sys.argv[1])", path], runs=3
            )
            print(
                f"{megabytes:3} MB: audit {ours[0]:.2f} s, {ours[1]:.0f} MB; pandas {theirs[0]:.2f} s, "
                f"{theirs[1]:.0f} MB"
            )


if __name__ == "__main__":
    main()
