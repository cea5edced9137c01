"""What a sensible owner would do without us. They pay our prices, and are never sent to a part that their car lacks."""

from copy import copy

from finding_by_looks import on_the_lid
from mending import Bill

from fanwright.case.entry import Entry
from fanwright.circuit.network import BENCH
from fanwright.diagnosis.prices import CHEAP_TOOLS, job_usd, time_usd
from fanwright.diagnosis.tables import costs
from fanwright.diagnosis.tables.fan_calls import OFF, Calls, without
from fanwright.observations.inspection import LOOSE, Plug
from fanwright.observations.instruments import Ohms, Volts
from fanwright.observations.senses import Fans, Fuses, fed_directly, looks
from fanwright.parts.kind import GROUND, CauseKind
from fanwright.parts.roles import Fan
from fanwright.system.faults import distinct_faults
from fanwright.system.repairs import job_for, jobs, sorts_of_part
from fanwright.vehicle.modes import AC_ON

GOOD_VOLTS, MOST_OHMS = 11.0, 2.0
RUNS_TOO_MUCH = {"always-runs", "runs-key-off", "roars"}
NOT_BY_HEAT = {"never-runs", "only-with-ac", "hot-in-traffic", "overheats", "no-high-speed", "no-low-speed"}
SWAPPED = (
    "fuse",
    "relay",
    "resistor",
    "thermoswitch",
    "coolant-sensor",
    "pressure-switch",
    "pressure-sensor",
    "module",
)
SWAPPED += ("motor", "thermostat")


def parts_for(system, job):
    return list(dict.fromkeys(fault.group for fault in distinct_faults(system) if job_for(fault).name == job))


def price(system, job, part):
    return job_usd(jobs()[job].worded_for(*sorts_of_part(system, part)))


def is_mended_by(car, job, parts):
    return bool(car.faults) and all(fault.group in parts and job_for(fault).name == job for fault in car.faults)


class Routine:
    """The steps of a repair video, each left out where the complaint or an earlier step makes it pointless."""

    def __init__(self, owner, tools):
        self.car, self.system, self.tools, self.has_ac = copy(owner.car), owner.system, tools, owner.has_ac
        self.complaint, self.check = owner.complaint[0].answers[0], owner.minutes_to_see_the_trouble
        self.bill, self.done, self.seen_to_run = Bill(), [], set()

    def follow(self):
        steps = (self.plugs, self.ac_on, self.fuses, self.relays, self.resistor, self.motors, self.switch, self.volts)
        steps = (self.relays, self.false_call) if self.complaint in RUNS_TOO_MUCH else steps
        self.bill.workshop = not any(step() for step in steps)
        self.bill.minutes += costs.minutes_in_turn(self.system, self.done)
        return self.bill

    def see(self, setup, *observations):
        self.done.append(Entry(setup, observations))
        return self.car.answer(self.done[-1]).answers

    def replace(self, job, part):
        if not (is_mended := is_mended_by(self.car, job, [part])):
            self.bill.parts_usd += price(self.system, job, part)
            self.bill.minutes += self.check
        return is_mended

    def leads(self):
        if "jumper" not in self.tools:
            self.tools |= {"jumper"}
            self.bill.parts_usd += CHEAP_TOOLS[0].usd

    def plugs(self):
        fans = self.system.fans
        answers = self.see(OFF, *(Plug((fan,)) for fan in fans))
        return any(
            self.replace("push-plug", f"plug:{fan}") for fan, seen in zip(fans, answers, strict=True) if seen == LOOSE
        )

    def ac_on(self):
        answers = self.see(AC_ON, *looks(self.system)) if self.has_ac else ()
        self.seen_to_run = {fan for fan, speed in zip(self.system.fans, answers, strict=False) if speed == "fast"}

    def fuses(self):
        """A new one that blows again costs little but the look."""
        if not self.system.lasting_fuses or self.see(OFF, Fuses()) != ("blown",):
            return False
        is_mended = is_mended_by(self.car, "fuse", self.system.fuses)
        self.bill.minutes += 0 if is_mended else self.check
        return is_mended

    def relays(self):
        """All at once, each for a twin from elsewhere in the box, or for a new one."""
        relays = on_the_lid(self.system)
        is_mended = is_mended_by(self.car, "relay", relays)
        self.bill.parts_usd += (len(relays) - is_mended) * job_usd(jobs()["relay"])
        self.bill.minutes += self.check if relays and not is_mended else 0
        return is_mended

    def resistor(self):
        """With a meter it is measured first."""
        for name in parts_for(self.system, "resistor") if self.complaint in ("no-low-speed", "not-with-ac") else ():
            ohms = Ohms(tuple(BENCH + point for point in self.system.parts[name].points))
            unplugged = without(OFF, self.system.parts[name].unit)
            if ("meter" not in self.tools or self.see(unplugged, ohms)[0] > MOST_OHMS) and self.replace(
                "resistor", name
            ):
                return True
        return False

    def motors(self):
        for fan in (fan for fan in self.system.fans if fan not in self.seen_to_run):
            for setup in fed_directly(self.system, fan)[-1:]:
                self.leads()
                if self.see(setup, Fans((fan,)))[0] in ("off", "slow") and self.replace("motor", fan):
                    return True
        return False

    def switch(self):
        """Fans that run as they should with the switch bridged, or the sensor unplugged, put the blame on that."""
        calls = (
            Calls(self.system, frozenset({"jumper"}), self.system.stop_at).all if self.complaint in NOT_BY_HEAT else ()
        )
        for job, part in self._senses_of_heat()[:1]:
            for setup in [setup for setup in calls if part in setup.remove and not setup.ac][:1]:
                self.leads() if setup.jumper else None
                speeds = set(self.see(setup, *looks(self.system)))
                return (speeds == {"fast"} or (job == "thermoswitch" and speeds != {"off"})) and self.replace(job, part)
        return False

    def false_call(self):
        return self.complaint != "runs-key-off" and any(self.replace(*each) for each in self._senses_of_heat()[:1])

    def _senses_of_heat(self):
        return [(job, part) for job in ("thermoswitch", "coolant-sensor") for part in parts_for(self.system, job)]

    def volts(self):
        """Under load, at a fan that falls short. That tells the fan from its ground side, and that from its feed."""
        fans = [fan for fan in self.system.fans if fan not in self.seen_to_run] if "meter" in self.tools else []
        setup = next(iter(Calls(self.system, self.tools - {"scan-tool"}, self.system.stop_at).for_most), AC_ON)
        for fan in fans:
            part, (feed, back) = self.system.parts[fan], self.system.parts_as(Fan)[fan].power_pins()[-1]
            feed, back = part.point(feed), part.point(back)
            speed, across = self.see(setup, Fans((fan,)), Volts((feed, back)))
            if speed == "fast" and across > GOOD_VOLTS:
                continue
            if across > GOOD_VOLTS:
                return part.kind.electronic and self.replace("motor", fan)
            is_the_ground = self.see(setup, Volts((back, GROUND)))[0] > 1
            return self.replace("wire", self.system.wire_at[back if is_the_ground else feed].key)
        return False


def swaps(owner):
    """For each kind of part: whether new ones would mend this car, and what is wasted on the way."""
    found, check = {}, time_usd(owner.minutes_to_see_the_trouble)
    for job in SWAPPED:
        parts = parts_for(owner.system, job) if job != CauseKind.THERMOSTAT else ["cooling:thermostat"]
        mends = [is_mended_by(owner.car, job, [part]) for part in parts]
        in_vain = parts[: mends.index(True)] if any(mends) else parts
        found[job] = any(mends), sum(price(owner.system, job, part) + check for part in in_vain)
    return found


def swapping(cars, fee):
    """Return each car's bill, for the order that is best in hindsight, which stops as soon as a workshop is cheaper."""

    def mends_for_a_dollar(job):
        return sum(car[job][0] for car in cars) / (sum(car[job][1] for car in cars) or 1)

    order = sorted(SWAPPED, key=mends_for_a_dollar, reverse=True)
    ways = ([_swapped_in_turn(car, order[:count]) for car in cars] for count in range(1, len(order) + 1))
    return min(ways, key=lambda bills: sum(bill.usd(fee) for bill in bills))


def _swapped_in_turn(car, order):
    bill = Bill()
    for mends, wasted in map(car.get, order):
        bill.parts_usd += wasted
        if mends:
            return bill
    bill.workshop = True
    return bill
