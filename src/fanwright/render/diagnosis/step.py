"""A test, told so that a beginner can do it."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from fanwright import units
from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.circuit.network import part_of
from fanwright.diagnosis.explain.cavities import Cavities, cavities_to_identify
from fanwright.diagnosis.explain.finding_parts import before_an_ohmmeter, last_checks, telling_apart
from fanwright.diagnosis.safety.steps import Hazard, hazards
from fanwright.diagnosis.tables.circuit import Circuit
from fanwright.diagnosis.tables.costs import reaches_into_the_heat, units_handled
from fanwright.diagnosis.tables.sound_car import good_answers
from fanwright.observations import OBSERVATIONS
from fanwright.observations.command_wire import Signal
from fanwright.observations.cooling import UpperHose
from fanwright.observations.dials import Dial, as_reading
from fanwright.observations.observation import Observation
from fanwright.observations.place_names import holder_word, marked, point_words, unit_words, usual_places
from fanwright.observations.scales import Answer, Between
from fanwright.observations.scan_tool import Codes
from fanwright.observations.senses import Fuses
from fanwright.parts.kind import GROUND, CauseKind
from fanwright.parts.roles import Protector, Relay
from fanwright.render.diagnosis.warm_up import warm_up
from fanwright.render.setups import KEYS
from fanwright.system.model import System
from fanwright.system.wording import terminal_role, the
from fanwright.text import listed
from fanwright.vehicle.setup import Setup

_SKIP_IF_UNSURE = "If you cannot tell which is which, skip this test."
_SPIN_FIRST = (
    "Spin its blade by hand. If that is stiff or stuck, give it no power: skip this test, and add that finding."
)
_IF_THE_FUSE_BLOWS = (
    "If the jumper's fuse blows, skip this test. That proves nothing, as a sound fan draws far more while it starts."
)
_ANY_ANSWER = "any answer, as cars and gauges vary"
_PINS_FIRST = "Fit the pins and probes now, while the key is off, with their leads clear of the blades."
_AT_A_GLANCE = 175  # letters
_COOL_FIRST = "If the engine has been running, let it cool until you can hold the upper radiator hose."


class Instruction(NamedTuple):
    words: str
    about: Observation | tuple[str, str] | str = ""  # for its picture: an observation, a jumper's ends, or a part


def instructions(case: Case, step: Entry) -> list[str]:
    return [each.words for each in illustrated(case, step)]


def illustrated(case: Case, step: Entry) -> list[Instruction]:
    """Each may be done before the next is read, so a limit comes before what it limits, and probes before the key."""
    system, setup, observing = case.system, step.setup, list(_observing(case.system, step))
    pins: list[Instruction] = []
    if setup.key != "off" and Hazard.PINS in hazards(system, step):
        pins = [Instruction(_PINS_FIRST, observing[0].about)]
        if not step.observes(Signal):  # whose own instruction goes on to what the engine does
            pins, observing = [*pins, *observing], [Instruction("Read the meter.", observing[0].about)]
    if isinstance(setup.coolant, float):
        told = [*pins, *map(Instruction, warm_up(case, step, setup.coolant)), *_preparations(case, step)]
        starting = " ".join((*_once_warm(step), *_controls(system, step)))
    else:
        told = [*_preparations(case, step), *pins]
        starting = " ".join((*_while_cold(system, step), *_controls(system, step)))
    if starting and observing and len(starting + observing[0].words) <= _AT_A_GLANCE:
        return [*told, observing[0]._replace(words=f"{starting} {observing[0].words}"), *observing[1:]]
    return [*told, *([Instruction(starting)] if starting else []), *observing]


def _observing(system: System, step: Entry) -> Iterator[Instruction]:
    yield from (Instruction(words, step.observations[0]) for words in before_an_ohmmeter(system, step))
    for key, group in groupby(step.observations, lambda observation: observation.key):
        together = list(group)
        yield from map(Instruction, OBSERVATIONS[key].instructions(system, step.setup, together), together)


def whereabouts(case: Case, step: Entry) -> list[Instruction]:
    """What each part looks like and where it usually is, the first time that it comes up."""
    done = [entry for entry in case.seen if not entry.recalled]
    known = {unit for entry in done for unit in _units_in(case.system, entry)}
    units = [unit for unit in _units_in(case.system, step) if unit not in known]
    places = [Instruction(words, unit) for unit, words in usual_places(case.system, units).items()]
    return [*places, *(Instruction(*each) for each in telling_apart(case.system, step, known, done))]


def _units_in(system: System, step: Entry) -> list[str]:
    named = (name for observation in step.observations for name in observation.at if name in system.units)
    return list(dict.fromkeys((*units_handled(system, step), *named)))


def good_result(circuit: Circuit, step: Entry, thermometer: str) -> str:
    """Of what is measured or heard. What a good part looks like goes without saying."""
    system, told = circuit.system, []
    if len(circuit.adapted(step).observations) < len(step.observations):
        return ""
    for observation, answers in zip(step.observations, good_answers(circuit, step, thermometer), strict=True):
        if not (observation.by_eye or observation.provokes or isinstance(observation, Codes)):
            words = _good_words(system, observation, answers)
            told.append(f"{observation.subject(system)}: {words}" if step.observations[1:] else words)
    if system.family and any(_ANY_ANSWER in words for words in told):
        return ""
    may_call_in_vain = system.family and (step.setup.ac or set(step.setup.remove) & set(system.sensors))
    but = " But on some sound cars, this calls for no fan." if may_call_in_vain and step.setup.key != "off" else ""
    return f"In a sound car, by our estimate: {'; '.join(told)}.{but}" if told else ""


def _good_words(system: System, observation: Observation, answers: list[Answer]) -> str:
    scale = observation.scale_in(system)
    if isinstance(scale, Dial):
        return scale.words(Between(as_reading(answers[0]), as_reading(answers[-1])))
    if len(answers) == len(scale.answers):
        return _ANY_ANSWER
    return " or ".join(map(scale.words, answers))


def _preparations(case: Case, step: Entry) -> Iterator[Instruction]:
    system, setup = case.system, step.setup
    if _is_as_the_last_left_it(case, step):
        verbs = ((unit, "out" if system.is_socketed(unit) else "unplugged") for unit in setup.remove)
        left = listed(f"{the(system.label(unit))} {verb}" for unit, verb in verbs)
        yield Instruction(f"Have {left}, as for the last test.", setup.remove[-1])
        return
    if reaches_into_the_heat(system, step):
        yield Instruction(_COOL_FIRST, UpperHose())
    if step.clear_codes:
        yield Instruction("Write down any stored codes, then clear them with the scan tool.", Codes())
    for fuse in step.renew:
        renewal = system.parts_as(Protector)[fuse].renewal
        blown = "the blown fuse" if system.family else unit_words(system, fuse)
        yield Instruction(f"With the key off, {renewal.format(blown)}.", Fuses())
    yield from (Instruction(*each) for each in last_checks(system, step))
    yield from _removals(case, step)
    for a, b in setup.swap:
        yield Instruction(f"With the key off, exchange {unit_words(system, a)} and {unit_words(system, b)}.", a)
    yield from _jumpers(system, setup)


def _is_as_the_last_left_it(case: Case, step: Entry) -> bool:
    """Say whether the same parts are off, and the step needs nothing else done to them or to the car."""
    last, setup = case.seen[-1] if case.seen else step, step.setup
    is_ours = bool(last.answers) and not (last.recalled or last.own or last.repaired)
    has_more = setup.jumper or setup.swap or step.renew or step.clear_codes or last.setup.jumper or last.setup.swap
    is_handled = any(part_of(place) in setup.remove for each in step.observations for place in each.at)
    return is_ours and bool(setup.remove) and last.setup.remove == setup.remove and not (has_more or is_handled)


def _removals(case: Case, step: Entry) -> Iterator[Instruction]:
    """With how to tell the cavities apart, of each socket or plug that is probed for the first time."""
    system, setup = case.system, step.setup
    known = [cavities for entry in case.seen if not entry.recalled for cavities in cavities_to_identify(system, entry)]
    unknown = [cavities for cavities in cavities_to_identify(system, step) if cavities not in known]
    by_eye = [cavities for cavities in unknown if cavities.read_alike and not setup.jumper]
    by_meter = [cavities for cavities in unknown if cavities not in by_eye]
    for cavities in by_meter:
        told = _identification(system, cavities, bool(setup.jumper), is_alone=len(setup.remove) == 1)
        yield from (Instruction(words, cavities.part.unit) for words in told)
    if setup.remove and not (by_meter and len(setup.remove) == 1):
        verbs = {unit: "pull out" if system.is_socketed(unit) else "unplug" for unit in setup.remove}
        removals = listed(f"{verb} {unit_words(system, unit)}" for unit, verb in verbs.items())
        yield Instruction(f"With the key off, {removals}.", setup.remove[-1])
    for cavities in by_eye:
        holder = f"{the(system.label(cavities.part.unit))}'s {holder_word(system, cavities.part.unit)}"
        to_tell = f"These cavities of {holder} read alike on a meter: {_by_eye(system, cavities)}."
        yield Instruction(" ".join([*_layout(system, cavities), to_tell]), step.observations[0])


def _jumpers(system: System, setup: Setup) -> Iterator[Instruction]:
    """The one to ground comes last, since the last connection sparks."""
    fed = [part_of(end) for jumper in setup.jumper for end in jumper if part_of(end) in system.fans]
    if fed:
        yield Instruction(_SPIN_FIRST, CauseKind.MOTOR)
    if fed or setup.bridges_the_car:
        yield Instruction(_IF_THE_FUSE_BLOWS, min(setup.jumper, key=lambda pair: GROUND in pair))
    for pair in sorted(setup.jumper, key=lambda pair: GROUND in pair):
        if GROUND in pair:
            start = point_words(system, setup, pair[pair[0] == GROUND])
            lead = "a second lead" if setup.jumper[1:] else "a fused jumper"
            words = (
                f"Connect {lead} to {start}. Last, touch its other end to bare metal on the engine or the body, "
                "well away from the battery and the blades. Take that end off first."
            )
        else:
            words = f"Connect a fused jumper {_between(system, setup, pair)}."
        yield Instruction(words, pair)


def _between(system: System, setup: Setup, ends: tuple[str, str]) -> str:
    part = system.part_at.get(ends[0])
    if part and set(part.points) == set(ends) and part.name in setup.remove:
        return f"across the two cavities of {the(system.label(part.name))}'s {holder_word(system, part.name)}"
    start, end = (point_words(system, setup, point) for point in ends)
    return f"from {start} to {end}"


def _identification(system: System, cavities: Cavities, for_a_jumper: bool, is_alone: bool) -> Iterator[str]:
    unit = cavities.part.unit
    verb = "Pull out" if system.is_socketed(unit) else "Unplug"
    yield f"{verb} {unit_words(system, unit)}{'' if is_alone else ' alone'}, and turn the key on."
    finding = f"Find the cavities of its {holder_word(system, unit)} by measuring to ground, as numbers vary."
    expected = "; ".join(f"the {terminal_role(system, point)} {shows.value}" for point, shows in cavities.shows.items())
    yield " ".join([finding, *_layout(system, cavities), f"In a sound car {expected}."])
    if_alike = _SKIP_IF_UNSURE if for_a_jumper else f"If they read alike, {_by_eye(system, cavities)}."
    yield f"{if_alike} Turn the key off{'' if is_alone else ', and refit it'}."


def _layout(system: System, cavities: Cavities) -> Iterator[str]:
    part = cavities.part
    if isinstance(part.kind, Relay) and not part.inside:
        is_the_coil = part.point(part.kind.coil_feed) in cavities.shows
        yield f"The drawing on the relay's case shows which pins are its {'coil' if is_the_coil else 'contacts'}."


def _by_eye(system: System, cavities: Cavities) -> str:
    if system.family:
        return "try each, and give the higher voltage, or the lower resistance"
    marks = {point: marked(cavities.part, point.partition(".")[2]) for point in cavities.shows}
    known = [f"the {terminal_role(system, point)} is {mark}" for point, mark in marks.items() if mark]
    return known[0] if known else "follow the wires"


def _once_warm(step: Entry) -> Iterator[str]:
    if step.setup.key == "on":
        yield "Turn the key on, but do not start the engine."


def _while_cold(system: System, step: Entry) -> Iterator[str]:
    setup = step.setup
    if setup.key_off_for is not None:
        yield "Run the engine for a moment, and stop it."
        return
    tries_the_fuses = step.observes(Fuses) and setup.key != "off"
    if all(observation.by_eye for observation in step.observations) and not tries_the_fuses:
        yield "Key out, and the engine cold."
        return
    warmth_shows = setup.key != "off" and any(observation.minds_warmth for observation in step.observations)
    conditions = ["Start the engine" if setup.key == "running" else KEYS[setup.key]]
    if warmth_shows or system.senses_any(setup.remove):
        conditions.append("while it is cold" if setup.key == "running" else "coolant cold")
    if setup.ac:
        conditions.append("and turn the A/C on" if setup.key == "running" else "A/C on")
    has_just_been_said = setup.remove and conditions == [KEYS["off"]]
    if not has_just_been_said:
        yield ", ".join(conditions) + "."
    if setup.key == "running" and (setup.remove or setup.swap):
        yield "Run it for a minute or two at most, as its fans may not work like this."
    if tries_the_fuses:
        yield "After a minute, or at once if anything smells hot, switch off and take the key out."


def _controls(system: System, step: Entry) -> Iterator[str]:
    setup = step.setup
    if setup.key_off_for is not None:
        yield f"Do what follows about {units.TIME.show(setup.key_off_for)} after key-off, while a fan may still run on."
    elif setup.key == "off" and system.rules.after_run and not all(each.by_eye for each in step.observations):
        yield "If a fan is running on after the engine has stopped, wait for that to end."
    for switch in setup.switch:
        yield f"Turn {the(system.label(switch))} on."
    if setup.command:
        yield f"With the scan tool, command {system.rules.stages[system.rules.level(setup.command)].spoken} on."
