"""Logs as spreadsheets, other languages and people write them. None may be misread without a word."""

import pytest
from pytest import approx
from test_logs import mlg

import fanwright
from fanwright import FanwrightError, audit_log
from fanwright.logs.model import Choices
from fanwright.logs.read import read_log

# From the table that comes with the files: the coolant's range, the seconds, and where the fan switches.
DRIVE = (96, 108, 24 * 60 + 58, (108, 103))
SHARED = {
    "stray-quote.csv": (90, 128, 240, None),
    "timestamp-ms.csv": (20, 59, 3 * 60 + 58, None),
    "vcds.csv": (90, 91, 0.49, None),
    "forscan-volts.csv": (92, 93, 1, None),
    "typed-by-hand.csv": (87.8, 108.9, 15 * 60, (108.9, 102.2)),
    **dict.fromkeys(("excel-serial.csv", "thousands-tab.csv", "mojibake.csv", "utf16.csv"), DRIVE),
    **dict.fromkeys(("german-cp1252.csv", "units-in-cells.csv", "minutes-seconds.csv"), DRIVE),
}
HEAD = "time (s),coolant (°C)"


def table(head, times, coolants=(90, 95, 100), separator=","):
    return "\n".join([head, *(f"{time}{separator}{coolant}" for time, coolant in zip(times, coolants, strict=True))])


def timed(label, *times, separator=","):
    return table(f"{label}{separator}coolant (°C)", times, separator=separator)


# Each holds 90, 95 and 100 °C, at 0, 600 and 1200 s from its start.
SPELLINGS = {
    "unix seconds": timed("time", 1_750_000_000, 1_750_000_600, 1_750_001_200),
    "unix milliseconds": timed("timestamp", 1_750_000_000_000, 1_750_000_600_000, 1_750_001_200_000),
    "unix milliseconds called seconds": timed("time (s)", "1.75e12", 1_750_000_600_000, 1_750_001_200_000),
    "unix nanoseconds": timed("time", *(seconds * 10**9 for seconds in range(1_750_000_000, 1_750_001_201, 600))),
    "day numbers": timed("Date Time", "46000.5", "46000.50694444", "46000.51388889"),
    "fractions of a day": timed("time", "0.5", "0.50694444", "0.51388889"),
    "commas for thousands": timed("time (s)", 0, 600, "1,200", separator="\t"),
    "quoted thousands": timed("time (ms)", 0, '"600,000"', '"1,200,000"'),
    "points for thousands": timed("time (s)", 0, 600, "1.200", separator=";"),
    "three decimals": timed("time (min)", "1.000", "11.000", "21.000"),
    "a stopwatch": timed("time (m:ss)", "0:00", "10:00", "20:00"),
    "a stopwatch past 24": timed("time", "15:00", "25:00", "35:00"),
    "a stopwatch past the hour": timed("time", "45:00", "55:00", "1:05:00"),
    "a stopwatch through a spreadsheet": timed("time (mm:ss)", "15:00", "25:00:00", "35:00:00"),
    "hours lost in a spreadsheet": timed("time", "49:59.5", "59:59.5", "09:59.5"),
    "hours and minutes": timed("time (hh:mm)", "23:50", "0:00", "0:10"),
    "am and pm": timed("time", "11:50 a.m.", "12pm", "12:10 PM"),
    "pm on some rows": timed("time", "2:05", "2:15 pm", "2:25"),
    "a 12-hour clock": timed("time", "12:45:00", "12:55:00", "1:05:00"),
    "a date on the first row only": timed("time", "1/6/2026 2:05 pm", "2:15 pm", "about 2:25 pm"),
    "p for pm": timed("time", "12:55p", "1:05p", "1:15p"),
    "minutes by name": timed("Minutes", 0, 10, 20),
    "commas in a last note": f"{HEAD},note\n0,90,idle\n600,95,uphill, 65, 3\n1200,100,,",
    "each row in one cell": "\n".join(f'"{row}"' for row in timed("time (s)", 0, 600, 1200).split("\n")),
    "a last row cut short": timed("time (s)", 0, 600, 1200) + "\n1800,10",
    "a Mac's ring": timed("time (s)", 0, 600, 1200).replace("°", "¡"),
    "a unit changed on the way": "SECONDS;PID;VALUE;UNITS\n0;ECT;90;℃\n600;ECT;203;℉\n1200;ECT;212;℉",
    "a date and no seconds": timed("Device Time", "1/6/2026 14:00", "1/6/2026 14:10", "1/6/2026 14:20"),
    "units in cells": table("time,coolant", ("0s", "10 min", "1200 s"), ("194F", "95 °C", "212℉")),
    "a cell's own unit outranks the header's": table(HEAD, (0, 600, 1200), (90, "203F", "100°")),
    "scrambled twice": timed("time (s)", 0, 600, 1200).replace(
        "°", "°".encode().decode("cp1252").encode().decode("cp1252")
    ),
    "a stray quote": f'{HEAD},note\n0,90,"hot\n600,95,\n1200,100,a 16" fan',
    "two stray quotes": 'time (s),note,coolant (°C)\n0,"hot,90\n600,,95\n1200,hotter",100',
    "a note of two lines": 'time (s),note,"coolant\n(°C)"\n0,"hot,\nand smelly",90\n600,,95\n1200,,100',
    "zeros after a power cut": timed("time (s)", 0, 600, 1200) + "\n1800,1" + "\0" * 300_000,
    "the same header again": f"{HEAD}\n0,90\n{HEAD}\n600,95\n1200,100",
    "volts under the same name": "time(s);ECT(V);ECT(°C)\n0;0.6;90\n600;0.5;95\n1200;0.4;100",
    "msl with no units": '"MS3"\n"Capture Date: x"\nTime\tCLT\n0\t194\n600\t203\n1200\t212',
    "vcds": "Friday,2,May,2025,10:00:00,VCDS\n04E 906,ADVMB,1.4l,\n\n,,G001,F0,G002,F0,\n"
    "Marker,TIME,Loc. IDE00021,TIME,Loc. IDE00025,\n,STAMP,Engine speed,STAMP,Coolant temperature,\n,, /min,, °C,\n"
    ",0.4,800,0.1,90,\n,599.7,810,600.1,95,\n,900,810,900.1,65535,\n1,1200.5,790,1200.1,100,",
    "vcds in German, by blocks": "Freitag,2,Mai,2025\n1J0 906,,1.8l,\n\n,Gruppe A:,'001,,Gruppe B:, Not Running\n"
    ",,Drehzahl,Kühlmittel-,,\n,ZEIT,(G28),temperatur (G62),ZEIT,\nMarkierung,MARKE, /min,*C,MARKE,\n"
    ",0,800,90,,\n,600,800,95,,\n,1200,800,100,,",
}


@pytest.mark.parametrize("name", SHARED)
def test_each_shared_file_gives_its_stated_result(shared, name):
    low, high, seconds, switching = SHARED[name]
    found = audit_log(shared / "inputs" / name)
    assert found.coolant_range == approx((low, high), abs=0.5)
    assert found.log.time[-1] - found.log.time[0] == approx(seconds, abs=0.01)
    assert [(p.on_c, p.off_c) for p in found.switch_points] == ([approx(switching, abs=0.5)] if switching else [])
    assert not found.log.resets
    assert {remark.kind for remark in found.remarks} <= {"overheating"}


def test_the_other_shared_files_give_theirs(cli, shared):
    inputs = shared / "inputs"
    assert "'timestamp' is taken as ms" in cli("audit", inputs / "timestamp-ms.csv").text
    rounded = cli("audit", inputs / "excel-sci.csv")
    assert (rounded.out, "rounded" in rounded.err, "1.71725E+09" in rounded.err) == ("", True, True)
    assert fanwright.replay("cherokee", inputs / "key-words.csv").changes[-1].stage == "on"
    assert audit_log(inputs / "fan-words.csv").switch_points[0].on_c == approx(108, abs=0.5)
    assert fanwright.state(inputs / "description-cp1252.toml", coolant="96 °C").stage == "on"
    assert "12.6 V" in cli("diagnose", inputs / "case-bare-volts.toml").text


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_the_same_drive(write, name):
    coolant = read_log(write(SPELLINGS[name], "log.csv")).channels["coolant"]
    assert coolant.values == approx([90, 95, 100])
    assert coolant.time - coolant.time[0] == approx([0, 600, 1200], abs=0.01)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("rows", [3, 9000])
def test_every_encoding_gives_the_same_names(tmp_path, encoding, rows):
    text = "Zeit (s);Kühlmittel (°C);Notiz\r\n" + "".join(f"{n};90,5;{'ü' * (n % 7)}\r\n" for n in range(rows))
    (tmp_path / "log.csv").write_bytes(("\ufeff" * (encoding == "utf-16-be") + text).encode(encoding))
    log = read_log(tmp_path / "log.csv")
    assert (log.channels["coolant"].column, set(log.channels["coolant"].values)) == ("Kühlmittel (°C)", {90.5})
    assert (len(log.time), log.warnings) == (rows, ())


@pytest.mark.parametrize(
    "names",
    [
        "Zeit,Kühlwassertemperatur,Lüfter",
        "Uhrzeit,Kuehlmitteltemperatur,Kühlerlüfter",
        "Temps,Température du liquide de refroidissement,Ventilateur",
        "Heure,Température d'eau moteur,Motoventilateur",
        "Tiempo,Temperatura del refrigerante del motor,Ventilador",
        "Hora,Temp. refrigerante,Electroventilador",
        "Tempo,Temperatura del liquido di raffreddamento,Ventola",
        "Ora,Temperatura acqua,Elettroventola",
        "Tempo,Temperatura do líquido de arrefecimento do motor,Ventoinha",
        "Hora,Temperatura da água,Ventilador",
    ],
)
def test_names_in_other_languages_are_known(write, names):
    time, coolant, fan = names.split(",")
    log = read_log(write(f"{time} (s),Temperatura aria (°C),{coolant} (°C),{fan}\n0,20,90,0\n1,20,91,1", "log.csv"))
    assert {name: channel.values.tolist() for name, channel in log.channels.items()} == {
        "coolant": [90, 91],
        "fan": [0, 1],
    }


def test_a_mark_means_thousands_only_in_what_runs_into_thousands(write):
    log = read_log(write("time (s)\tcoolant (°C)\trpm\n0\t96,125\t1,250\n1\t97\t800", "log.csv"))
    assert (log.channels["coolant"].values.tolist(), log.channels["rpm"].values.tolist()) == ([96.125, 97], [1250, 800])


@pytest.mark.parametrize(
    ("text", "words", "unit"),
    [
        (timed("time", "14:05", "14:15", "14:25"), "14:25 on line 4 could be hours and minutes", "h:mm"),
        (timed("timestamp", 0, 600_000, 1_200_000), "--unit time=s or --unit time=ms", "ms"),
        (timed("time (s)", "1,500", "2,500", "3,500", separator="\t"), "1,500 on line 2 could be read two ways", None),
        (timed("timestamp", *["1.75E+09"] * 3), r"rounded.*1\.75E\+09", None),
        (table(HEAD, [*["1.75E+12"] * 9, "1.75001E+12"], range(10)), "rounded", None),
        (table("time,coolant (°C)", [f"1/6/26 14:0{n // 5}" for n in range(20)], range(20)), "the seconds", None),
        (table(HEAD, (0, 1, 2), ("90,5", "91", "91,5")), "line 2 has more cells than the header", None),
        ("time (s),rpm,coolant (F),fan\n0,800,190,off\n1,1,200,230,on\n2,2,150,240,on", "line 3 has more cells", None),
        ("time (s),rpm,coolant (F),note\n0,800,190,\n1,1,200,230,\n2,2,150,240,", "line 3 has more cells", None),
        ("time (s),rpm,coolant (F)\n0,800,190.5\n1,1,200,230.5\n2,2,150,240.5", "line 3 has more cells", None),
        (table("time (s),ECT (V)", (0, 1, 2), (0.6, 0.5, 0.4)), "raw signal; record the temperature", None),
        (timed("timestamp", 20260601140500, 20260601141500, 20260601142500), "lost its marks", None),
        (timed("timestamp", 140510, 140620, 140730), "lost its marks", None),
        (timed("Uhrzeit", "14.50", "14.55", "15.00"), "has no unit", None),
        (f"{HEAD},rpm\n0,90,800\ntime (s),rpm,coolant (°C)\n1,800,90", "second header on line 3", None),
        (table("time (s),coolant", (0, 1, 2), ("194F", "91C", 92)), "mixes units", None),
    ],
)
def test_what_cannot_be_known_is_refused_with_its_cause(write, text, words, unit):
    path = write(text, "log.csv")
    with pytest.raises(FanwrightError, match=words):
        read_log(path)
    if unit:
        assert read_log(path, Choices(units={"time": unit})).time.tolist() == [0, 600, 1200]


@pytest.mark.parametrize("words", ["Off Low High", "N Y Y", "FALSE TRUE TRUE", "aus an an", "0% 40% 100%", "off lo hi"])
def test_a_fan_in_words_is_seen_to_start(write, words):
    off, low, high = words.split()
    rows = "".join(f"{t},{100 + t / 10},{off if t < 50 else low if t < 80 else high}\n" for t in range(0, 99, 5))
    assert audit_log(write(f"{HEAD},fan\n{rows}", "log.csv")).switch_points[0].on_c == 105


def test_a_fan_that_goes_from_low_to_high_has_not_started(write):
    rows = "".join(f"{t},{100 + t / 10},{'Low' if t < 50 else 'High'}\n" for t in range(0, 99, 5))
    assert audit_log(write(f"{HEAD},fan\n{rows}", "log.csv")).switch_points == []


def test_the_keys_words_are_known_and_a_strange_one_cannot_hold_the_fans_off(cli, write):
    keys = read_log(write(f"{HEAD},key\n0,20,LOCK\n1,20,acc\n2,20,On\n3,20,start\n4,20,run", "log.csv")).channels["key"]
    assert keys.values.tolist() == [0, 0, 1, 2, 3]
    strange = write(f"{HEAD},key\n0,20,off\n10,90,drive\n20,120,drive", "log.csv")
    ran = cli("replay", "cherokee", strange, "--json").json
    assert ran["changes"][-1]["stage"] == "on"
    assert "'drive' on line 3" in " ".join(ran["notes"])
    assert "'drive' on line 3" in cli("run", "cherokee", "--input", f"log:{strange}", "--pace", "1000").err


def test_a_dash_for_off_draws_a_warning(write):
    log = read_log(write(f"{HEAD},ac\n0,90,-\n1,90,on\n2,90,-", "log.csv"))
    assert "'ac' is never off" in log.warnings[0]


def test_a_word_among_readings_is_named_and_is_no_zero(write):
    log = read_log(write(table(HEAD, (0, 1, "noon", 3, 4), (90, "off", 91, "92 psi", 93)), "log.csv"))
    assert log.channels["coolant"].values.tolist() == [90, 93]
    assert all(named in " ".join(log.warnings) for named in ("'off' on line 3", "'noon' on line 4", "psi' on line 5"))


@pytest.mark.parametrize("zeros", [12, 512, 65_536])
def test_the_zeros_that_end_an_mlg_after_a_power_cut_are_no_readings(tmp_path, zeros):
    (tmp_path / "log.mlg").write_bytes(
        mlg(rows=[(0, 1949, 0), (1, 1958, 0), (2, 2030, 2), (3, 2030, 2)]) + bytes(zeros)
    )
    log = read_log(tmp_path / "log.mlg")
    assert (log.channels["coolant"].values.tolist(), log.resets) == ([90.5, 91, 95, 95], ())
    assert "blank" in " ".join(log.warnings)
