"""The check of a repair: the fans at rest and at every speed."""

from functools import lru_cache

from fanwright.case.entry import Entry
from fanwright.case.setup import Setup
from fanwright.diagnosis import costs
from fanwright.diagnosis.table import Table
from fanwright.system.model import System
from fanwright.vehicle.modes import operating_modes
from fanwright.vehicle.state import settle


@lru_cache(maxsize=8)
def repair_check(table: Table) -> dict[str, Entry]:
    """For each way that the fans run, the quickest look that shows it; then a warm-up, which proves the sensing."""
    system, minutes = table.system, table.minutes(costs.AT_REST)
    looks = [s for s in table.steps if s.checks[0].kind == "fans" and not (s.setup.swap or s.clear_codes or s.renew)]
    looks = [s for s in looks if s.setup.key != "off" and all(_is_sensor(system, unit) for unit in s.setup.remove)]
    looks.sort(key=lambda step: minutes[table.place[step]] + 20 * _is_chancy(system, step.setup))
    speeds = {step: _speeds(system, step.setup) for step in looks}
    check: dict[str, Entry] = {}
    for name, setup in operating_modes(system).items():
        wanted = _speeds(system, setup)
        alike = (step for step in looks if all(abs(a - b) < 0.12 for a, b in zip(speeds[step], wanted, strict=True)))
        if (step := next(alike, None)) and step not in check.values():
            check[name] = step
    warm = [step for step in looks if step.setup.coolant != "cold"]
    if warm and (hottest := max(warm, key=lambda step: step.setup.temperature(system))) not in check.values():
        check["warm-up"] = hottest
    return dict(sorted(check.items(), key=lambda item: item[1].setup.temperature(system)))


def _is_sensor(system: System, unit: str) -> bool:
    return unit in system.parts and bool(system.parts[unit].kind.senses) and not system.parts[unit].kind.contacts


def _is_chancy(system: System, setup: Setup) -> bool:
    """A jumper bypasses what was repaired, and nobody can set the A/C's pressure."""
    return bool(setup.jumper) or (setup.ac and "ac" not in system.rules.inputs)


def _speeds(system: System, setup: Setup) -> list[float]:
    fans = settle(system, setup).tick.fans
    return [fan.rpm / system.parts[name].figures["speed"].value * 14 / setup.supply for name, fan in fans.items()]
