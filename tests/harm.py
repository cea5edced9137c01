"""What a step would do to a car, by ngspice's reckoning and against limits stated here."""

import re
from functools import cache

import ngspice

from fanwright.export.spice import elements, node_name
from fanwright.observations.instruments import Ohms, Volts
from fanwright.observations.observation import clips_for
from fanwright.parts.kind import Role
from fanwright.vehicle.modes import operating_modes
from fanwright.vehicle.setup import Setup
from fanwright.vehicle.state import settle
from fanwright.vehicle.steady_state import Memory

FIVE_VOLT_POINT = re.compile(r"pcm\.(coolant|pressure|reference|sensor_ground)|.*\.(command|signal|return)")
FUSE_HOLDS, JUMPER_AMPS, DRIVER_AMPS, MOST_LOGIC_VOLTS, DEAD_VOLTS = 1.25, 30, 0.99, 6.5, 0.1


def amps_limit(system, name, branch):
    if name.startswith("jumper"):
        return FUSE_HOLDS * JUMPER_AMPS
    if branch.role is Role.DRIVER:
        return DRIVER_AMPS
    rating = system.parts[name].figures["closed_rating" if branch.b == "87a" else "rating"].value
    return FUSE_HOLDS * rating if branch.role is Role.FUSE else rating


@cache
def past_their_limits(system, setup, observations, faults):
    """What a setup would blow, overload or overvolt. Fuses that it blows are left whole, to show what blew them."""
    meters = [Volts(o.at) if isinstance(o, Ohms) else o for o in observations]
    settled = settle(system, setup, faults, clips_for(meters))
    whole = settle(system, setup, faults, clips_for(meters), Memory())
    found = set()
    for circuit in (whole.held.rig.at_rest(whole.held.now).with_fuses_holding(), settled.circuit):
        if not any(circuit.chattering.values()):
            found |= reckoned(
                system, circuit, [o.at for o in observations if isinstance(o, Ohms)], circuit is settled.circuit
            )
    return found


def reckoned(system, circuit, ohmmeters, fuses_have_acted):
    limits = {}
    roles = (Role.CONTACT, Role.DRIVER) if fuses_have_acted else (Role.FUSE,)
    for path in circuit.network.with_role(*roles):
        branch = circuit.parts[path.component].branches[path.number]
        limits[f"{node_name(path.component)}__{path.number}", path.component] = amps_limit(
            system, path.component, branch
        )
    netlist = list(elements(circuit))
    names = {line.split()[0][1:]: line.split()[0] for line in netlist if line[0] in "RB"}
    wanted = {(f"@{names[element]}[i]", part): limit for (element, part), limit in limits.items()}
    if fuses_have_acted:
        for point in filter(FIVE_VOLT_POINT.fullmatch, system.part_at):
            part = system.part_at[point]
            node = circuit.network.components[part.name].node(point.removeprefix(part.name).removeprefix("."))
            wanted[f"v({node_name(node)})", point] = MOST_LOGIC_VOLTS
        for red, black in ohmmeters:
            volts = f"v({node_name(red)})" if black == "ground" else f"v({node_name(red)},{node_name(black)})"
            wanted[volts, "the ohmmeter"] = DEAD_VOLTS
    values = ngspice.printed(netlist, [expression for expression, _ in wanted])
    return {what for ((_, what), limit), value in zip(wanted.items(), values, strict=True) if abs(value) > limit}


def harm_done(system, step, faults):
    """Beyond what ordinary driving does to such a car, and the fuse of a lead that powers a loose part."""
    harm = past_their_limits(system, step.setup, step.observations, faults)
    if all(end.startswith("bench:") or end in ("ground", "battery.+") for ends in step.setup.jumper for end in ends):
        harm = {what for what in harm if not what.startswith("jumper")}
    everyday = (Setup(key="off"), Setup(ac=True), Setup(coolant="hot"), *operating_modes(system).values())
    for setup in everyday if harm else ():
        harm = harm - past_their_limits(system, setup, (), faults)
    return harm
