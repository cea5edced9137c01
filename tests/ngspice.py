"""Running ngspice on a netlist, as a program independent of our solver."""

import re
import subprocess


def run(netlist):
    return subprocess.run(["ngspice", "-b"], input=netlist, capture_output=True, text=True, timeout=120).stdout


def point_volts(netlist):
    """Each point's voltage, or None if ngspice finds no operating point."""
    printed = dict(re.findall(r"^v\((\S+)\) = (\S+)$", run(netlist), re.M))
    nodes = dict(re.findall(r"^\* point (\S+)\nprint v\((\S+)\)$", netlist, re.M))
    return {point: float(printed[node]) for point, node in nodes.items()} if printed else None


def printed(elements, expressions):
    """The value of each expression, at the operating point of these lines of a netlist."""
    prints = [f"print {expression}" for expression in expressions]
    netlist = "\n".join(["* test", *elements, ".control", "op", *prints, "quit", ".endc", ".end", ""])
    output = run(netlist)
    values = re.findall(r"^[@v]\S+ = (\S+)$", output, re.M)
    assert len(values) == len(expressions), output
    return [float(value) for value in values]
