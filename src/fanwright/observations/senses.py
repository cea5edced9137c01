"""What eyes, ears and hands can tell."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Self

import numpy as np

from fanwright.arrays import Number, any_of, as_number
from fanwright.circuit.network import BENCH
from fanwright.control.inputs import Key
from fanwright.errors import FanwrightError
from fanwright.observations.observation import Observation, OfPart, Scene
from fanwright.observations.place_names import unit_words
from fanwright.observations.scales import Answer, FanSpeed, Scale, Tabled, YesNo, row_of
from fanwright.parts.kind import CauseKind
from fanwright.parts.roles import Fan, Protector, Relay
from fanwright.system.model import System
from fanwright.system.outside_faults import BAD_BEARING, FINS_BLOCKED, LOOSE_BLADE
from fanwright.system.repair_groups import group_of
from fanwright.text import listed
from fanwright.vehicle.computer import pressure_fails
from fanwright.vehicle.fans import STANDING, blade_share, heard_speed, rpms
from fanwright.vehicle.setup import Setup

_CLUTCH_PULLS_IN_AT = 9.0  # volts
_LARGE_FUSE_A = 20
_HOLDS_PAPER = (0.3, 0.6)  # of a fan's full air: perhaps, and surely


class Fans(OfPart):
    key, title, noun = "fans", "Look at a fan", "fan"
    scale = FanSpeed()
    minutes = 0.5

    @classmethod
    def names(cls, system: System) -> tuple[str, ...]:
        return system.fans

    @classmethod
    def read(cls, system: System, setup: Setup, written: Any) -> Iterator[tuple[Self, Any]]:
        """One word may stand for all of them."""
        is_one_word = isinstance(written, str | bool)
        return super().read(system, setup, dict.fromkeys(system.fans, written) if is_one_word else written)

    def predict(self, scene: Scene) -> Number:
        return heard_speed(scene.system, scene.held.circuit, self.name)

    def is_repeated_by(self, system: System, setup: Setup, observation: Observation) -> bool:
        """The one look at them that people try by themselves is with the A/C on."""
        return observation == self and setup.ac and not (setup.remove or setup.jumper or setup.swap)

    @classmethod
    def instructions(cls, system: System, setup: Setup, together: Iterable[Self]) -> list[str]:
        fans = " and ".join(unit_words(system, look.name) for look in together)
        return [f"Look at and listen to {fans}."]


def looks(system: System) -> tuple[Fans, ...]:
    """A look at each fan."""
    return tuple(Fans((fan,)) for fan in system.fans)


class Direct(OfPart):
    key, title, noun = "direct", "A fan fed straight from the battery", "fan"
    scale = FanSpeed()
    in_a_setup = False
    is_test = False
    by_eye = True

    @classmethod
    def names(cls, system: System) -> tuple[str, ...]:
        return system.fans

    def predict(self, scene: Scene) -> Number:
        """A fan with electronics inside stands still on battery power alone."""
        setups = fed_directly(scene.system, self.name)
        return heard_speed(scene.system, scene.in_use(setups[-1]).circuit, self.name) if setups else 0.0

    def examines(self, system: System) -> set[str]:
        return {self.name}

    def is_repeated_by(self, system: System, setup: Setup, observation: Observation) -> bool:
        return self.name in system.fans and setup in fed_directly(system, self.name)

    def subject(self, system: System) -> str:
        return f"{super().subject(system)}, fed from the battery,"


def fed_directly(system: System, fan: str) -> list[Setup]:
    """Each way to run a fan straight from the battery."""
    part, setups = system.parts[fan], []
    for hookup in system.parts_as(Fan)[fan].bench_hookups():
        leads = tuple((BENCH + part.point(terminal), rail) for terminal, rail in hookup.items())
        setups.append(Setup(key="off", remove=(fan,), jumper=leads))
    return setups


class Air(OfPart):
    key, title, noun = "air", "A sheet of paper at the grille", "fan"
    scale = Tabled(
        (
            ("good", "the paper is held against the grille"),
            ("weak", "the paper drops"),
            ("backward", "the paper is blown away"),
        ),
        rows=((0.01, 0.99, 0), (0.5, 0.5, 0), (0.98, 0.02, 0), (0, 0.08, 0.92)),
        uncommon=("backward",),
    )

    @classmethod
    def names(cls, system: System) -> tuple[str, ...]:
        return system.fans

    def predict(self, scene: Scene) -> Number:
        system, held = scene.system, scene.held
        way = np.sign(rpms(system, held.circuit)[system.fans.index(self.name)])
        air = way * heard_speed(system, held.circuit, self.name) * blade_share(system, held.rig.cars, self.name)
        air = air * np.where(scene.has(lambda fault: fault.mode is FINS_BLOCKED), 0.5, 1)
        return row_of(air > _HOLDS_PAPER[0], air > _HOLDS_PAPER[1], air < -STANDING)

    def examines(self, system: System) -> set[str]:
        """Not the blade, since a slow motor moves as little air."""
        return {f"plug:{self.name}"}

    def subject(self, system: System) -> str:
        return f"air from {super().subject(system)}"

    def instruction(self, system: System, setup: Setup) -> str:
        return f"Hold a sheet of paper flat on the outside of the grille, before {unit_words(system, self.name)}."


class Turns(OfPart):
    key, title, noun = "turns", "Spin a fan by hand", "fan"
    scale = YesNo("is stiff, rough, wobbly or stuck", "turns freely")
    minds_warmth = False
    by_eye = True

    @classmethod
    def names(cls, system: System) -> tuple[str, ...]:
        return system.fans

    def predict(self, scene: Scene) -> Number:
        is_rough = scene.has(lambda fault: fault.mode is BAD_BEARING and fault.group == self.name)
        wobbles = scene.has(lambda fault: fault.mode is LOOSE_BLADE and fault.holder == self.name)
        return as_number(scene.held.circuit.part(self.name, Fan).turns_by_hand() & np.logical_not(is_rough | wobbles))

    def examines(self, system: System) -> set[str]:
        return {self.name, f"blade:{self.name}"}

    def instruction(self, system: System, setup: Setup) -> str:
        fan = unit_words(system, self.name)
        return f"Unplug {fan} so that it cannot start, spin and rock the blade by hand, and plug it back."


class Clicks(OfPart):
    key, title, noun = "clicks", "Feel a relay click", "relay"
    scale = YesNo("does not click", "clicks")
    minutes = 1.5  # it must be found, and a helper fetched

    @classmethod
    def names(cls, system: System) -> tuple[str, ...]:
        return system.relays

    @classmethod
    def named(cls, system: System, written: str) -> str:
        if written in system.parts and written not in system.relays:
            kind = system.parts[written].kind.name.replace("-", " ")
            raise FanwrightError(f"{written} is a {kind}, which does not click")
        return super().named(system, written)

    def predict(self, scene: Scene) -> Number:
        circuit = scene.held.circuit
        relay = circuit.part(self.name, Relay)
        pulls = (relay.energized > 0) | circuit.chattering.get(self.name, False)
        return as_number(pulls & relay.can_move())

    @classmethod
    def instructions(cls, system: System, setup: Setup, together: Iterable[Self]) -> list[str]:
        units = list(dict.fromkeys(system.parts[click.name].unit for click in together))
        if set(units) <= set(setup.remove):
            return ["Listen for a click as the last jumper touches."]
        relays = listed(unit_words(system, unit) for unit in units)
        in_turn = " in turn" if units[1:] else ""
        return [f"Keep a finger on {relays}{in_turn}, and feel for a click while a helper {_once_more(setup)}."]


def _once_more(setup: Setup) -> str:
    if setup.command or setup.switch:
        return "does the last of the above again"
    if setup.ac:
        return "turns the A/C off and on again"
    return "stops the engine and starts it again" if setup.key == "running" else "turns the key off and on again"


class Blown(OfPart):
    key, title, noun = "blown", "Inspect a fuse", "fuse"
    scale = YesNo("is whole", "is blown")
    minds_warmth = False
    by_eye = True

    @classmethod
    def names(cls, system: System) -> tuple[str, ...]:
        return system.fuses

    def scale_in(self, system: System) -> Scale:
        return YesNo("is whole", f"is {system.parts_as(Protector)[self.name].opened}")

    def predict(self, scene: Scene) -> Number:
        return scene.held.circuit.part(self.name, Protector).blown

    def examines(self, system: System) -> set[str]:
        return {system.parts[self.name].unit}

    def instruction(self, system: System, setup: Setup) -> str:
        return f"Inspect {unit_words(system, self.name)}. A blown one has a gap in its metal strip."


class Fuses(Observation):
    key, title = "fuses", "The fan's fuses, as a lot"
    scale = Tabled(
        (("sound", "all are whole"), ("blown", "at least one is blown")), rows=((1, 0), (0, 1)), uncommon=("blown",)
    )
    minds_warmth = False
    by_eye = True

    @classmethod
    def why_not(cls, system: System, setup: Setup) -> str:
        return "" if system.lasting_fuses else "this system has no fuse"

    def predict(self, scene: Scene) -> Number:
        is_open = scene.held.circuit.blown()
        return as_number(any_of(is_open[fuse] for fuse in scene.system.lasting_fuses))

    def examines(self, system: System) -> set[str]:
        groups = {group_of(system, system.parts[fuse]) for fuse in system.lasting_fuses}
        return groups if len(groups) == 1 else set()

    def is_repeated_by(self, system: System, setup: Setup, observation: Observation) -> bool:
        return isinstance(observation, Fuses | Blown)

    def subject(self, system: System) -> str:
        return "the fuses"

    def instruction(self, system: System, setup: Setup) -> str:
        if system.family:
            return (
                "By the map on the fuse box's lid, find every fuse named FAN, COOL, RAD, RDI or CDS, large or small. "
                "Check the small ones for the ignition too. A blown fuse has a gap in its metal strip."
            )
        fuses = listed(unit_words(system, fuse) for fuse in system.lasting_fuses)
        return f"Find {fuses} by the map on the fuse box's lid. A blown fuse has a gap in its metal strip."


class _FuseSize(Tabled):
    def read_typed(self, typed: str) -> Answer:
        """Asked to read the number on it, people type that."""
        if amps := re.fullmatch(r"(?i)(\d+(?:\.\d+)?) ?(a|amps?)?", typed):
            return "large" if float(amps[1]) >= _LARGE_FUSE_A else "small"
        return self.read(typed)


class BlownFuse(Observation):
    """Which one, for someone who cannot name it."""

    key, title = "blown_fuse", "The size of the fuse that is blown"
    scale = _FuseSize(
        (("large", "20 A or more"), ("small", "under 20 A"), ("none", "none is blown after all")),
        rows=((0, 0, 1), (0.03, 0.97, 0), (0.97, 0.03, 0)),
    )
    minds_warmth = False
    by_eye = True

    def predict(self, scene: Scene) -> Number:
        system, is_open = scene.system, scene.held.circuit.blown()
        large = [fuse for fuse in system.lasting_fuses if system.parts[fuse].figures["rating"].value >= _LARGE_FUSE_A]
        return row_of(*(any_of(is_open[fuse] for fuse in fuses) for fuses in (system.lasting_fuses, large)))

    def subject(self, system: System) -> str:
        return "the blown fuse's rating"

    def instruction(self, system: System, setup: Setup) -> str:
        return "Pull out the blown fuse, hold it to the light to be sure of the gap, and read the number on it."


class Relays(Observation):
    key, title = "relays", "The relays, checked by your own means"
    scale = Tabled((("sound", "they seem sound"), ("faulty", "one seems faulty")), rows=((0.97, 0.03), (0.4, 0.6)))
    in_a_setup = False
    is_test = False

    def predict(self, scene: Scene) -> Number:
        return as_number(scene.has(lambda fault: fault.cause is CauseKind.RELAY))

    def is_repeated_by(self, system: System, setup: Setup, observation: Observation) -> bool:
        return observation.stands_alone(setup) and not set(setup.remove).isdisjoint(system.relays)

    def subject(self, system: System) -> str:
        return "the relays"


class Compressor(Observation):
    key, title = "compressor", "See whether the A/C compressor turns"
    scale = YesNo("does not turn", "turns")
    minutes = 0.5
    minds_warmth = False

    def predict(self, scene: Scene) -> Number:
        system, held = scene.system, scene.held
        if feed := compressor_feed(system):
            is_clutched = held.circuit.volts(feed) > _CLUTCH_PULLS_IN_AT
        else:
            is_clutched = np.logical_not(pressure_fails(system, held.read["ac_pressure"])) & scene.setup.ac
        return as_number(is_clutched & (held.rig.cars.cooling.charged > 0) & (held.now.key is Key.RUNNING))

    def subject(self, system: System) -> str:
        return "the compressor"

    def instruction(self, system: System, setup: Setup) -> str:
        return "Find the pulley on the pump that the A/C's two pipes run to, and see whether its center turns too."


def compressor_feed(system: System) -> str | None:
    """The point that feeds its clutch."""
    for name, relay in system.parts_as(Relay).items():
        if relay.chosen.get("feeds") == "compressor":
            return system.parts[name].point(relay.throws[0])
    return None
