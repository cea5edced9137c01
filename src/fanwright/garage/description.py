"""A plan, written out as a commented description with every size in it."""

from collections.abc import Iterator, Mapping
from textwrap import wrap
from typing import Any

from fanwright import units
from fanwright.circuit.network import part_of
from fanwright.garage.circuit import Circuit, switch_points
from fanwright.garage.questions import Plan
from fanwright.garage.sizing import sized
from fanwright.generic.starters import HEAD
from fanwright.loading.loader import load_text
from fanwright.loading.toml_writing import toml_lines
from fanwright.system.model import System
from fanwright.system.wire import Run

Table = dict[str, Any]
_FANS = {"one": "One fan", "two": "Two fans", "two-speed": "A two-speed fan", "electronic": "A fan with electronics"}
_CONTROLS = {"computer": "Engine computer", "nano": "Arduino Nano", "uno": "Arduino Uno", "pi": "Raspberry Pi"}
_ARDUINO_PINS = {"pulsed": "D9", "outputs": ("D7", "D8"), "ac": "D4"}
_PI_PINS = {"pulsed": "GPIO18", "outputs": ("GPIO17", "GPIO22"), "ac": "GPIO23"}
_SIZES = (
    "Each rating and gauge was chosen for the currents and lengths here. For others, run `fanwright new` again; or "
    "change them, and delete the sizes that hang on them: `fanwright sheet` chooses any that is left out."
)
_RUNS = "Each is one piece of wire. Runs that name the same terminal are joined there."
_STAGES = "Stages rise in order. Any one cause is enough."
_OF_SWITCHES = "With no computer, stages only put names to what the switches do."


def description(plan: Plan) -> str:
    circuit = Circuit(plan)
    unsized = _text(circuit, circuit.parts, circuit.runs)
    system = sized(load_text(unsized, "the new design")).system
    parts = {name: table | _ratings(system, name) for name, table in circuit.parts.items()}
    runs = {run.name: run for _, run in system.runs}
    return _text(circuit, parts, [runs[run.name] for run in circuit.runs])


def title_of(plan: Plan) -> str:
    control = _CONTROLS.get(plan.control, "thermoswitch").replace("Engine", "engine")
    return f"{_FANS[plan.fans]} on {'an' if control[0] in 'Ae' else 'a'} {control}"


def _ratings(system: System, part: str) -> Table:
    return {key: rating.written for key, rating in system.parts[part].ratings.items() if rating.stated}


def _text(circuit: Circuit, parts: Mapping[str, Table], runs: list[Run]) -> str:
    plan = circuit.plan
    listed = (_comment(circuit.comments[part]) + toml_lines({part: table}) for part, table in parts.items())
    sections = [
        HEAD,
        toml_lines(
            {"format": 1, "name": title_of(plan)} | ({"notes": notes} if (notes := list(_guesses(circuit))) else {})
        ),
        "[engine]\n" + toml_lines({"thermostat": units.TEMPERATURE.show(plan.thermostat, 0)}),
        f"{_comment(_SIZES)}[parts]\n{''.join(listed)}",
        f"{_comment(_RUNS)}[wires]\n{toml_lines({run.name: _run_table(run) for run in runs})}",
        *_computer(circuit),
        _comment(_OF_SWITCHES if plan.control == "thermoswitch" else _STAGES)
        + "\n".join(f"[[stages]]\n{toml_lines(stage)}" for stage in _stages(circuit)),
    ]
    return "\n".join(sections)


def _guesses(circuit: Circuit) -> Iterator[str]:
    """The sheet shows these at its top."""
    plan = circuit.plan
    if not plan.knows_the_thermostat:
        opens = units.TEMPERATURE.show(plan.thermostat, 0)
        yield f"The thermostat is taken to open at {opens}. With a cooler one, the fans could start sooner."
    if plan.fans == "electronic":
        yield "The fan is taken to stop with its thin wire open, and to run at full speed with that grounded. Check it."
    if "ac_fuse" in circuit.parts:
        yield "The wire that taps the A/C relies on the car's own A/C fuse, which is taken to be 10 A. Check it."


def _comment(text: str) -> str:
    return "".join(f"# {line}\n" for line in wrap(text, 110))


def _run_table(run: Run) -> Table:
    sizes = {"gauge": run.gauge and str(run.gauge), "length": units.length(run.length_m or 0), "colour": run.colour}
    return {"from": run.start, "to": run.end} | {key: value for key, value in sizes.items() if value}


def _computer(circuit: Circuit) -> Iterator[str]:
    if not circuit.outputs:
        return
    scanned = {"scan_tool": False} if circuit.has_a_board else {}
    yield "[pcm]\n" + toml_lines({"label": _CONTROLS[circuit.plan.control], **scanned})
    if stated := {name: keys for name, keys in circuit.outputs.items() if keys}:
        yield f"[outputs]\n{toml_lines(stated)}"
    if circuit.has_a_board:
        comment = _comment("Each input comes through an optocoupler: never put 12 V on a pin.")
        yield f"{comment}[board]\n{toml_lines(_board(circuit))}"


def _board(circuit: Circuit) -> Table:
    plan = circuit.plan
    pins = _PI_PINS if plan.control == "pi" else _ARDUINO_PINS
    steady, is_pulsed = iter(pins["outputs"]), plan.fans == "electronic"
    outputs = {}
    for name, keys in circuit.outputs.items():
        # A pilot relay is let go to ask for a fan, so its output is on while it is low.
        pin = pins["pulsed"] if keys.get("pwm") else next(steady)
        outputs[name] = {"pin": pin, "active": "high" if is_pulsed else "low"}
    inputs = {"ac": pins["ac"]} if plan.ac == "request" else {}
    inputs |= {"ignition": "GPIO27"} if plan.control == "pi" else {}
    board: Table = {"model": plan.control, "outputs": outputs}
    board |= {"inputs": {name: {"pin": pin, "active": "low"} for name, pin in inputs.items()}} if inputs else {}
    board |= {"pwm_frequency": "100 Hz"} if is_pulsed else {}
    return board | ({} if plan.control == "pi" else {"thermistor": {"pin": "A0", "pull_up": "470 Ω"}})


def _stages(circuit: Circuit) -> list[Table]:
    plan = circuit.plan
    if plan.control == "thermoswitch":
        return _stages_of_switches(circuit)
    low, high = ({"coolant": on, "until": off} for on, off in switch_points(plan))
    by_the_ac = [{"ac": True}] * (plan.ac == "request")
    works = "on" if circuit.has_a_board else "ground"
    if plan.fans == "electronic":
        ramp = low | {"full_at": high["coolant"].removeprefix("above "), "duty": "20 % to 90 %"}
        lamp = {works: ["lamp"]} if plan.lamp else {}
        return [{"name": "variable", **lamp, "when": [ramp, *(cause | {"duty": "50 %"} for cause in by_the_ac)]}]
    if not plan.is_staged:
        return [{"name": "on", works: ["fan"], "when": [low, *by_the_ac]}]
    return [
        {"name": "low", works: ["low"], "when": [low, *by_the_ac]},
        {"name": "high", works: ["low", "high"], "delay": "2 s", "when": [high]},
    ]


def _stages_of_switches(circuit: Circuit) -> list[Table]:
    def causes(*switches: str) -> list[Table]:
        return [{"switch": switch} for switch in switches if part_of(switch) in circuit.parts]

    if not circuit.plan.is_staged:
        return [{"name": "on", "when": causes("thermoswitch", "ac_switch", "trinary", "override")}]
    return [
        {"name": "low", "when": causes("thermoswitch.2", "ac_switch")},
        {"name": "high", "when": causes("thermoswitch.3", "trinary", "override")},
    ]
