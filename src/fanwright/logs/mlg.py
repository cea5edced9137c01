"""TunerStudio's binary .mlg, versions 1 and 2. The layout is the one that karniv00l/mlg-converter describes."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from fanwright import units
from fanwright.errors import FanwrightError
from fanwright.logs.headings import heading, rank, wanted
from fanwright.logs.model import Choices, Floats, Heading, Progress, Recording

SIGNATURE = b"MLVLG\0"
_HEADERS = {1: (">6xH4xHIHH", 55), 2: (">6xH4xIIHH", 89)}  # with the size of a field's descriptor
_SCALARS = dict(enumerate(("u1", "i1", ">u2", ">i2", ">u4", ">i4", ">i8", ">f4")))
_BIT_FIELDS = {10: "u1", 11: ">u2", 12: ">u4", 16: "u1", 17: ">u2", 18: ">u4"}
_BLOCK_HEAD, _MARKER_TEXT = 4, 50
_MS3_FAN_BIT = 6  # of Status6, in firmware that does not name it
_MOST_COLUMNS = 64


@dataclass(frozen=True)
class _Field:
    heading: Heading
    offset: int
    dtype: str
    scale: float = 1.0
    transform: float = 0.0
    bit: int | None = None

    def values(self, data: Any, records: Any) -> Floats:
        span = np.arange(np.dtype(self.dtype).itemsize) + self.offset
        raw = data[records[:, None] + span].view(self.dtype)[:, 0]
        if self.bit is not None:
            return np.asarray(raw.astype(np.int64) >> self.bit & 1, dtype=float)
        with np.errstate(all="ignore"):
            return np.asarray((raw.astype(float) + self.transform) * self.scale)


def read_mlg(data: bytes, choices: Choices, progress: Progress) -> Recording:
    version = int.from_bytes(data[6:8])
    if version not in _HEADERS:
        raise FanwrightError(f"this is .mlg version {version}; Fanwright reads versions 1 and 2")
    header, descriptor_size = _HEADERS[version]
    table_at = struct.calcsize(header)
    _, info_at, data_at, record_size, count = struct.unpack_from(header, data.ljust(table_at, b"\xff"))
    if not table_at + count * descriptor_size <= data_at <= len(data):
        raise FanwrightError("the .mlg header is damaged, or the file is cut short within it")
    descriptors = [
        data[at : at + descriptor_size] for at in range(table_at, table_at + count * descriptor_size, descriptor_size)
    ]
    fields = list(_fields(descriptors, data, record_size))
    clock = next((field for field in fields if rank("time", field.heading, choices) is not None), None)
    if clock is None:
        raise FanwrightError("this .mlg file has no Time field")
    recording = Recording(f"TunerStudio .mlg version {version}", np.empty(0), [], [f.heading.label for f in fields])
    raw = np.frombuffer(data, np.uint8)
    records = _sound_records(raw, _walk(data, data_at, record_size, recording, progress), record_size, recording)
    recording.time = clock.values(raw, records)
    kept = [field for field in fields if wanted(field.heading, choices)][:_MOST_COLUMNS]
    recording.columns = [(field.heading, field.values(raw, records)) for field in kept]
    recording.tune = _tune(data[info_at:data_at])
    return recording


def _text(raw: bytes) -> str:
    return raw.partition(b"\0")[0].decode(errors="replace").strip()


def _fields(descriptors: list[bytes], data: bytes, record_size: int) -> Iterator[_Field]:
    dtypes = [_SCALARS.get(d[0]) or _BIT_FIELDS.get(d[0], "") for d in descriptors]
    if not all(dtypes) or sum(np.dtype(dtype).itemsize for dtype in dtypes) != record_size:
        raise FanwrightError("the .mlg table of fields is damaged: it does not add up to a record")
    offset, unnamed_fan = 0, []
    named_bits: list[_Field] = []
    for descriptor, dtype in zip(descriptors, dtypes, strict=True):
        name = _text(descriptor[1:35])
        if descriptor[0] in _SCALARS:
            yield _Field(
                heading(name, _text(descriptor[35:45])), offset, dtype, *struct.unpack_from(">ff", descriptor, 46)
            )
        else:
            names_at, bits = struct.unpack_from(">IB", descriptor, 47)
            names = data[names_at : names_at + 2048].split(b"\0")[: min(bits, 8 * np.dtype(dtype).itemsize)]
            named_bits += [_Field(heading(_text(n), " "), offset, dtype, bit=bit) for bit, n in enumerate(names)]
        if name.lower() == "status6" and dtype == "u1":
            unnamed_fan = [_Field(Heading(f"{name} bit {_MS3_FAN_BIT}", "fan", ""), offset, dtype, bit=_MS3_FAN_BIT)]
        offset += np.dtype(dtype).itemsize
    yield from named_bits
    if b"MS3" in data[: 1 << 20]:
        yield from unnamed_fan


def _walk(data: bytes, at: int, record_size: int, recording: Recording, progress: Progress) -> list[int]:
    """Where each record's values start. Markers lie between the records, so each block must be visited."""
    records: list[int] = []
    while at < len(data):
        is_marker = data[at] == 1
        end = at + _BLOCK_HEAD + (_MARKER_TEXT if is_marker else record_size + 1)
        if data[at] > 1 or end > len(data):
            fault = "damaged" if data[at] > 1 else "cut short"
            recording.warnings.append(f"The file is {fault} at byte {at}; the records before that are used.")
            break
        if not is_marker:
            records.append(at + _BLOCK_HEAD)
        elif b"RESET" in data[at + _BLOCK_HEAD : end].upper():
            recording.resets.append(len(records))
        if len(records) % 20_000 == 0:
            progress(at / len(data))
        at = end
    return records


def _sound_records(raw: Any, starts: list[int], record_size: int, recording: Recording) -> Any:
    records = np.array(starts, dtype=np.intp)
    if not starts:
        return records
    spans = np.column_stack([records, records + record_size]).ravel()
    checksums = raw[records + record_size]
    # A card that lost its power leaves zeros, which pass the checksum. So may the record in which they start.
    blank = np.maximum.reduceat(raw, spans)[::2] == 0
    blank[:-1] |= blank[1:] & (checksums[:-1] == 0)
    damaged = ~blank & (np.add.reduceat(raw, spans, dtype=np.uint8)[::2] != checksums)
    for left_out, cause in ((damaged, "fail their checksum"), (blank, "are blank, as after a power cut,")):
        if left_out.any():
            recording.warnings.append(f"{np.count_nonzero(left_out)} records {cause} and are left out.")
    sound = ~(blank | damaged)
    before = np.append(0, np.cumsum(sound))
    recording.resets = [int(before[row]) for row in recording.resets]
    return records[sound]


def _tune(info: bytes) -> tuple[float, float] | None:
    """A MegaSquirt's own fan settings, where the log embeds its tune."""
    found = []
    for name in (b"fanctl_ontemp", b"fanctl_offtemp"):
        match = re.search(
            rb'name="' + name + rb'"[^>]{0,200}units="([^"]{0,9})"[^>]{0,200}>(\d{1,3}(?:\.\d{1,9})?)<', info
        )
        if not match or not (unit := units.TEMPERATURE.unit(_text(match[1]))):
            return None
        found.append(unit.to_base(float(match[2])))
    return found[0], found[1]
