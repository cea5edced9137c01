import math
import random
import struct
import subprocess
import sys
from pathlib import Path

import pytest
from pytest import approx

from fanwright import FanwrightError, audit_log
from fanwright.logs.model import Choices
from fanwright.logs.read import read_log

# From the table that comes with the logs: the coolant's range, and where the fan switches.
REAL = {
    "ms3-idle-one-cycle.mlg": (90.8, 95.8, (95.0, 92.0, 0.5)),
    "ms3-cycle-and-keyoff.mlg": (89.7, 98.2, (95.0, 92.0, 0.5)),
    "ms3-v2-resets.mlg": (81.3, 94.2, (90.6, 87.8, 0.5)),
    "speeduino-noisy.mlg": (84, 96, (94, 87, 1.5)),
    "speeduino-markers.mlg": (65, 70, None),
    "rusefi-782-fields.mlg": (-33.0, -32.7, None),
    "speeduino-fahrenheit.msl": (62.8, 115, None),
    "speeduino-nan-time.msl": (81, 82, None),
    "torque-warmup.csv": (8, 65, None),
    "torque-infinity.csv": (10, 42, None),
    "obdfusion-winter-drive.csv": (86, 92, None),
    "hptuners-idle.csv": (90, 93, None),
    "carscanner-glitch.csv": (80, 91, None),
    "haltech.csv": (70.2, 70.7, None),
    "etios-idle39.csv": (88, 95, (95, 89.5, 1)),
    "etios-idle29.csv": (82, 95, (95, 89.5, 1)),
}
PLAIN = "time (s),coolant (°C),speed (km/h)\n0,90.5,10\n1.5,91,0\n3,95,0\n"
# Made-up files with each program's quirks. All hold the same three readings.
FORMS = {
    "plain": PLAIN,
    "semicolons and decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "tabs, capitals and a mark": "\ufeff" + PLAIN.replace(",", "\t").upper(),
    "title and empty rows": "My drive, Tuesday\n\n" + PLAIN.replace("\n", "\r\n,,\r\n"),
    "a spare row of units": PLAIN.replace("\n", "\ns,-,-\n", 1),
    "points for thousands": "time (ms);coolant (°C);speed (km/h)\n0;90,5;10\n1.500;91;0\n3.000;95;0\n",
    "units in names": "Time_ms,Coolant_F,speed_kph\n0,194.9,10\n1500,195.8,0\n3000,203,0\n",
    "torque at midnight": "GPS Time, "
    "Device Time,GPS Speed (Meters/second),Engine Coolant Temperature(°C),Speed (OBD)(km/h)\n"
    "-,31-déc.-2025 23:59:58.500,9,90.5,10\n-,01-janv.-2026 00:00:00.000,9,91,-\n"
    "-,01-janv.-2026 00:00:01.000,9,∞,0\n-,01-janv.-2026 00:00:01.500,9,95,0\n",
    "car scanner long": '"SECONDS";"PID";"VALUE";"UNITS";\n"86399";"Температура охлаждающей жидкости";"90.5";"℃";\r\n'
    '"86399";"Vehicle speed";"10";"km/h";\r\n"86399.5";"Average speed";"77";"km/h";\r\n'
    '"0.5";"Температура охлаждающей жидкости";"91";"℃";\r\n"2";"Температура охлаждающей жидкости";"95";"℃";\r\n',
    "car scanner wide": 'time,"[PCM] Engine coolant temperature (℉)",Vehicle speed (km/h),Latitude,Longtitude,\n'
    "10:00:00.000,194.9,,,,\n10:00:00.000,,10,,,\n10:00:01.500,195.8,,,,\n10:00:03.000,203,,,,\n",
    "obd fusion": "\ufeff# StartTime = 01/02/2026 05:02:19.3740 PM\nTime (sec), Vehicle speed (km/h), "
    "Engine coolant temperature (°F)\n"
    "0.0,10,194.9\n1.5,0,195.8\n3.0,0,203\n",
    "hp tuners": "HP Tuners CSV Log File\n\n[Channel Information]\n0,99,5,13\n"
    "Offset,Status, with comma,Engine Coolant Temp (SAE),Vehicle Speed (SAE)\ns,,°C,km/h\n\n[Channel Data]\n"
    "0,CL - Normal,90.5,10\n1.5,Off,91,0\n99999,Off,,0\n3,No,95,0\n",
    "haltech": "%DataLog%\nChannel : Generic Output 7 Out (Coolant Temp Gauge)\nType : Percentage\nChannel : "
    "Coolant Temperature\n"
    "Type : Temperature\nChannel : Vehicle Speed\nType : Speed\nLog : 20260101 01:00:00\n13:00:00.000,5,3636.5,100\n"
    "13:00:01.500,5,3641.5,0\n13:00:02.000,5,-2147483617,0\n13:00:03.000,5,3681.5,0\n",
    "msl": '"MS3 Format"\n"Capture Date: Thu Jan 01 2026"\nTime\tCLT\tVSS1\ns\t°C\tkm/h\n982.4\t20\t0\n0\t90.5\t10\n'
    "MARK 000 - Manual\n1.5\t91\t0\n3\t95\t0\n",
}


def mlg(version=2, rows=((0, 1949, 0), (1.5, 1958, 0), (3, 2030, 2)), marker=b"Going Offline"):
    """Time, coolant in tenths of °F scaled to °C, and a nameless bit field whose second bit is the fan."""
    head, width = (">6sHIHIHH", 55) if version == 1 else (">6sHIIIHH", 89)
    names_at, names = struct.calcsize(head) + 3 * width, b"status: Ready\0status: Fan\0"
    fields = [
        struct.pack(">B34s10sBffb", 7, b"Time", b"s", 0, 1, 0, 3),
        struct.pack(">B34s10sBffb", 3, b"CLT", "°C".encode(), 0, 1 / 18, -320, 1),
        struct.pack(">B34s10sBBIB3x", 16, b"", b"bits", 0, 0, names_at, 2),
    ]
    start = names_at + len(names)
    records = [struct.pack(">fhB", *row) for row in rows]
    blocks = [b"\0\0\0\0" + record + bytes([sum(record) % 256]) for record in records]
    blocks.insert(1, b"\1\0\0\0" + marker.ljust(50, b"\0"))
    return b"".join(
        [
            struct.pack(head, b"MLVLG", version, 0, start, start, 7, 3),
            *(f.ljust(width, b"\0") for f in fields),
            names,
            *blocks,
        ]
    )


@pytest.mark.parametrize("name", REAL)
def test_each_real_log_gives_its_true_figures(cli, shared, name):
    low, high, switching = REAL[name]
    found = cli("audit", shared / "logs" / name, "--json").json
    assert (found["coolant"]["min_c"], found["coolant"]["max_c"]) == approx((low, high), abs=1)
    points = [(point["on_c"], point["off_c"]) for point in found["switch_points"]]
    assert points == ([approx(switching[:2], abs=switching[2])] if switching else [])
    assert found["verdict"] == "cannot-tell"


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_readings(write, form):
    log = read_log(write(FORMS[form], "log.txt"))
    assert log.channels["coolant"].values == approx([90.5, 91, 95])
    assert log.channels["coolant"].time == approx([0, 1.5, 3])
    assert log.channels["speed"].values[0] == 10


@pytest.mark.parametrize("version", [1, 2])
def test_an_mlg_adds_before_it_scales_and_finds_a_named_bit(tmp_path, version):
    (path := tmp_path / "log.bin").write_bytes(mlg(version, marker=b"RESET"))
    log = read_log(path)
    assert log.channels["coolant"].values == approx([90.5, 91, 95])
    assert (log.channels["fan"].values.tolist(), log.resets) == ([0, 0, 1], (1.5,))


def test_cleaning_is_counted(write):
    rows = "0,0\n1,190\n2,-33\n3,190\nNaN,191\n4,191\n5,191\n0,192\n1,192\n2,192\n200,193\n"
    found = audit_log(write(f"Time (sec),Engine coolant temperature (°F)\n{rows}", "log.csv")).to_json()
    assert found["cleaning"] == {
        "rows with no time": 1,
        "resets": 1,
        "placeholders": 1,
        "coolant glitches": 1,
        "gaps": 1,
    }
    assert found["coolant"] == {"min_c": 87.8, "max_c": 89.4, "samples": 8}


@pytest.mark.parametrize(
    ("text", "words", "choices"),
    [
        ("Time\tCLT\ns\t\n0\t68\n1\t86\n", "--unit coolant=C or --unit coolant=F", Choices(units={"coolant": "C"})),
        ("t (s),ECT (°C),CLT (°C)\n0,68,20\n1,86,21\n", "--column coolant=NAME", Choices({"coolant": "ECT"})),
        ("t (s),Wasser (°C)\n0,68\n1,86\n", r"perhaps 'Wasser \(°C\)'", Choices({"coolant": "wasser (°c)"})),
    ],
)
def test_what_is_ambiguous_names_the_flag_that_settles_it(write, text, words, choices):
    path = write(text, "log.csv")
    with pytest.raises(FanwrightError, match=words):
        read_log(path)
    assert read_log(path, choices).channels["coolant"].values.tolist() == [68, 86]


def fuzz(folder):
    """Run by the test below in a process with a cap on its memory."""
    dice, path, fates = random.Random(11), Path(folder, "fuzzed.mlg"), set()
    rows = [(n / 10, 1900 + round(100 * math.sin(n / 40)), 2 * (n % 90 > 45)) for n in range(300)]
    for _ in range(3000):
        data = bytearray(mlg(dice.choice((1, 2)), rows))
        for _ in range(dice.choice((1, 1, 4))):
            at = dice.randrange(6, dice.choice((24, 320, len(data))))
            damage = dice.choice((bytes([dice.randrange(256)]), b"\xff" * 4, b"\x7f\xff", b"\0" * 4))
            data[at : at + len(damage)] = damage
        path.write_bytes(data[: dice.randrange(len(data))] if dice.random() < 0.3 else data)
        try:
            fates.add("warned" if audit_log(path).to_json()["notes"][:-1] else "read")
        except FanwrightError:
            fates.add("refused")
    assert fates == {"read", "warned", "refused"}


def test_a_damaged_mlg_gives_a_clear_error_or_its_good_records(tmp_path):
    capped = (
        "import resource, sys, test_logs; resource.setrlimit(resource.RLIMIT_AS, (2**30,) * 2); "
        "test_logs.fuzz(sys.argv[1])"
    )
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", capped, tmp_path]
    done = subprocess.run(
        command,
        cwd=Path(__file__).parent,
        env={"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
