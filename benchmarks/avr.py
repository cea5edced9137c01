"""Building a sketch for the ATmega328P and running it in simavr. By itself: flash, RAM and time per step."""

import subprocess
import tempfile
from collections import namedtuple
from pathlib import Path

from fanwright.export.arduino import sketch
from fanwright.generic.starters import starter
from fanwright.loading.loader import load_text

HARNESS = Path(__file__).parent.parent / "tests/firmware/bench.c"
BUILDER = (
    *("arduino-builder", "-compile", "-warnings", "all", "-tools", "/usr/bin"),
    *("-hardware", "/usr/share/arduino/hardware", "-hardware", "/usr/share/arduino-builder"),
    *("-prefs", "compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__"),  # Debian's core needs it with Debian's gcc
)
BOARDS = {"uno": "arduino:avr:uno", "nano": "arduino:avr:nano:cpu=atmega328"}
Chip = namedtuple("Chip", "pins tccr1a tccr1b icr1 ocr1a watchdog longest_step_us")


def output_of(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr
    return done


class Firmware:
    """A sketch as the Arduino IDE builds it: from a .ino, which the builder rewrites before it compiles it."""

    def __init__(self, source, folder, board="uno"):
        ino, build = folder / "sketch/sketch.ino", folder / "build"
        ino.parent.mkdir()
        build.mkdir()
        ino.write_text(source)
        built = output_of(*BUILDER, "-fqbn", BOARDS[board], "-build-path", build, ino)
        assert str(ino) not in built.stderr, built.stderr  # the core has warnings of its own, but the sketch may not
        self.elf, self._bench = build / "sketch.ino.elf", folder / "bench"
        output_of("gcc", "-O2", "-I/usr/include/simavr", HARNESS, "-lsimavr", "-o", self._bench)
        text, data, bss = map(int, output_of("avr-size", self.elf).stdout.splitlines()[1].split()[:3])
        self.flash, self.ram = text + data, data + bss

    def run(self, stimuli):
        """The chip after each (mV on A0, mV on A1, levels of D4 and D5 as two bits, ms), and all that it printed."""
        symbols = output_of("avr-nm", self.elf).stdout.splitlines()
        address = next(line.split()[0] for line in symbols if "control_once" in line)
        done = output_of(
            self._bench, self.elf, address, input="".join(" ".join(str(round(v)) for v in s) + "\n" for s in stimuli)
        )
        return [
            Chip(*map(int, line.split()[1:])) for line in done.stdout.splitlines() if line.startswith("state")
        ], done.stderr


if __name__ == "__main__":
    for design in ("arduino-relays", "arduino-pwm"):
        with tempfile.TemporaryDirectory() as scratch:
            firmware = Firmware(sketch(load_text(starter(design), design)), Path(scratch))
            chips, _ = firmware.run([(millivolts, 0, 1, 500) for millivolts in (4000, 1500, 1200, 700, 5000)])
        print(
            f"{design}: flash {firmware.flash} B, static RAM {firmware.ram} B, "
            f"longest step {chips[-1].longest_step_us} µs"
        )
