"""The kinds of observation: how each is written, asked for, predicted and weighed."""

from fanwright.observations import instruments, peak, scan_tool, senses, switch_points
from fanwright.observations.observation import Observation

OBSERVATIONS: dict[str, type[Observation]] = {
    kind.key: kind
    for kind in (
        senses.Fans,
        senses.Clicks,
        senses.Blown,
        senses.Turns,
        senses.Compressor,
        instruments.Volts,
        instruments.Ohms,
        instruments.AcVolts,
        instruments.Duty,
        instruments.Light,
        instruments.Amps,
        scan_tool.Codes,
        scan_tool.ScanCoolant,
        switch_points.Switches,
        peak.Peak,
    )
}
