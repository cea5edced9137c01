"""Building a sketch for the ATmega328P and running it in simavr. By itself: flash, RAM and time per step."""

import subprocess
import tempfile
from collections import namedtuple
from pathlib import Path

from fanwright.export.arduino import sketch
from fanwright.system.loader import load_text
from fanwright.system.starters import starter

CORE = Path("/usr/share/arduino/hardware/arduino/avr")
HARNESS = Path(__file__).parent.parent / "tests/firmware/bench.c"
_CORE_FILES = (
    "wiring.c wiring_analog.c wiring_digital.c hooks.c main.cpp HardwareSerial.cpp HardwareSerial0.cpp Print.cpp "
    "abi.cpp"
)
Chip = namedtuple("Chip", "pins tccr1a tccr1b icr1 ocr1a watchdog longest_step_us")


def output_of(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done


class Firmware:
    def __init__(self, source, folder):
        self.elf, self._bench = folder / "sketch.elf", folder / "bench"
        (folder / "sketch.cpp").write_text(source)
        flags = ["-mmcu=atmega328p", "-DF_CPU=16000000L", "-Os", "-flto", "-ffunction-sections", "-fdata-sections"]
        flags += ["-I", CORE / "variants/standard", "-I", CORE / "cores/arduino"]
        objects = []
        for file in (folder / "sketch.cpp", *(CORE / "cores/arduino" / name for name in _CORE_FILES.split())):
            strict = ["-Wall", "-Wextra", "-Werror"] * (file.parent == folder)
            language = ["-std=gnu++11", "-fno-threadsafe-statics"] * (file.suffix == ".cpp")
            objects.append(folder / f"{file.name}.o")
            output_of("avr-gcc", *flags, *strict, *language, "-c", file, "-o", objects[-1])
        output_of("avr-gcc", *flags, "-Wl,--gc-sections", *objects, "-o", self.elf)
        output_of("gcc", "-O2", "-I/usr/include/simavr", HARNESS, "-lsimavr", "-o", self._bench)
        text, data, bss = map(int, output_of("avr-size", self.elf).stdout.splitlines()[1].split()[:3])
        self.flash, self.ram = text + data, data + bss

    def run(self, stimuli):
        """The chip after each (mV on A0, mV on A1, level of D4, ms), and all that it printed."""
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
